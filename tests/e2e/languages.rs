//! What ABI 1.1 gives plugins in C and in Rust: languages, starts, and the world's edges.

use rulelab_sdk::chance;

use crate::support::naive::Live;
use crate::support::{assert_says, compile, library_name};
use crate::workbench::Workbench;

fn with_language() -> Workbench {
    let bench = Workbench::new();
    bench.write(&library_name("digits"), compile("tests/plugins/language.c", &[]));
    bench.write("rules/in-c.digits", "01\r\n");
    bench
}

#[test]
fn another_language_makes_rules_of_its_files() {
    let bench = with_language();
    assert_says(&bench.succeeds("list"), "in-c: In c");
    assert!(!bench.succeeds("list").contains("digits:"));
    bench.succeeds("check in-c");
    bench.succeeds(&format!("check {}", library_name("digits")));
    bench.write("elsewhere/wrong.digits", "01x\n");
    bench.fails("run elsewhere/wrong.digits --steps 0", "wrong.digits:1:3: expected a digit");

    bench.succeeds("run --rule in-c --steps 0 --out world.toml");
    let recipient = Workbench::new();
    recipient.write("world.toml", bench.read("world.toml"));
    recipient.fails("run world.toml --steps 0", "needs the language of `.digits` files");
}

#[test]
fn rules_in_c_and_rust_make_their_start_and_read_a_neighbors_chance() {
    let bench = with_language();
    bench.add_rust_rule("seams", include_str!("../plugins/seams.rs"));
    bench.succeeds("check seams");
    // With this seed, the first cell draws a 1, which the last sees only across a seam.
    let seed = (1..).find(|&seed| chance(seed, 0, -10, 2, 0) >> 31 == 1).unwrap();
    for (edges, last) in [("wrap", 9), ("dead", 8)] {
        let right_of = |x: i64| if x == 9 { -10 } else { x + 1 };
        let born = (-10..=last).filter(|&x| chance(seed, 0, right_of(x), 2, 0) >> 31 == 1);
        let expected: Live = born.map(|x| ((2, x), 1)).collect();
        for rule in ["in-c", "seams"] {
            for update in ["sync", "async"] {
                let options = format!(
                    "--rule {rule} --size 20x5 --seed {seed} --edges {edges} --update {update}"
                );
                assert_eq!(bench.cells(&format!("{options} --steps 1")), expected, "{options}");
            }
        }
    }
    assert_eq!(bench.json("--rule seams --size 20x5 --density 1 --steps 0")["population"], 100);
}

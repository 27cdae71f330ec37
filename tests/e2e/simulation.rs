//! The options of a run reach the engines. `host/src/engine/tests` tests the engines themselves.

use crate::support::faults::faulty;
use crate::support::library_name;
use crate::support::naive::{self, Live, Next, Xoshiro, soup};
use crate::workbench::{Workbench, isas};

#[test]
fn a_run_equals_the_naive_simulator_whatever_its_options() {
    let life = "life --set birth=2,4 --set survival=1,3 --set states=3 --set neighborhood=hex";
    let rules: [(&str, Next); 2] = [
        (life, &|at, _| naive::life(&[2, 4], &[1, 3], 3, "hex", at)),
        ("R2/T3/C2/NN", &|at, _| naive::cyclic(2, 3, 2, false, at)),
    ];
    let bench = Workbench::new();
    for (rule, next) in rules {
        for (edges, update) in [("wrap", "sync"), ("dead", "async")] {
            let mut grid = soup(65, 17, edges == "wrap", 3, 1);
            bench.write("in.rle", grid.rle());
            for generation in 0..5 {
                if update == "sync" {
                    grid.step(next);
                } else {
                    grid.step_in_random_order(next, 9, generation);
                }
            }
            let world =
                format!("in.rle --rule {rule} --size 65x17 --edges {edges} --update {update}");
            for (threads, isa) in (1..).zip(isas()) {
                let options = format!("{world} --seed 9 --steps 5 --isa {isa} --threads {threads}");
                assert!(bench.cells(&options) == grid.live(), "{options}");
            }
        }
    }
}

/// Saved seeds depend on this: it must never change.
#[test]
fn a_random_fill_follows_its_definition() {
    let mut expected = Live::new();
    for y in -4i64..5 {
        let mut random = Xoshiro::keyed([1, 77, 0, y as u64]);
        expected.extend((-35..35).map(|x| ((y, x), 1 + (((random.next() >> 32) * 5) >> 32) as u8)));
    }
    assert_eq!(
        Workbench::new().cells("--rule R1/T1/C5/NM --size 70x9 --seed 77 --steps 0"),
        expected
    );
}

#[test]
fn chance_is_the_same_in_a_worker_and_in_process() {
    let bench = Workbench::new();
    let run = |how: &str| {
        bench.cells(&format!("--rule ecosystem --size 130x70 --seed 4 --steps 20 {how}"))
    };
    assert!(run("--in-process --threads 1") == run("--threads 3"));
}

#[test]
fn a_users_life_in_c_gets_the_bits_engine() {
    let bench = Workbench::new();
    bench.write(&library_name("mine"), faulty(&["ID=\"mine\""]));
    let [theirs, ours] = ["mine", "B3/S23"].map(|rule| {
        bench.write("start.toml", format!("rule = '{rule}'\n[start]\nseed = 1\ndensity = 0.5"));
        bench.json("start.toml --steps 99")
    });
    assert_eq!((&theirs["engine"], &theirs["counts"]), (&"bits".into(), &ours["counts"]));
}

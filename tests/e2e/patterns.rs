//! Pattern files: every format, as people really have them, and damaged.

#[cfg(target_os = "linux")]
mod memory;

use std::io::Write;

use proptest::prelude::*;

use crate::support::assert_says;
use crate::support::naive::{moved, normalized, read_rle, soup};
use crate::workbench::{Workbench, cases};

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_format_is_told_by_its_content_however_it_was_saved() {
    let bench = Workbench::new();
    let glider = read_rle("bo$2bo$3o!");
    for text in [
        "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
        "[M2] (golly 2.0)\n#R B3/S23\n$$..*$...*$.***$\n4 0 0 0 1\n",
        "[M1]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n",
        "!Name: Glider\n!\n.O\n..O\nOOO\n",
        ".*.\n..*\n***\n",
        "! Glider\n1k1h@!\n.O\n2.O\n3O\n",
        "#Life 1.05\n#D Café\n#N\n#P -1 1\n***\n#P 0 -1\n*\n.*\n",
        "#Life 1.06\n1 1\n0 -1\n1 0\n-1 1\n0 1\n0 1\n",
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D Glider\n#L .A$..\n#L A$3A\n",
    ] {
        let indented: String = text.lines().map(|line| format!("  {line} \r\n")).collect();
        let posted = format!("Look what I found!\n[code]{text}[/code]\nIsn't it nice?");
        for bytes in [
            text.as_bytes().to_vec(),
            gzipped(text.as_bytes()),
            text.to_lowercase().replace(".a", ".A").replace("a$3a", "A$3A").into_bytes(),
            text.replace('\n', "\r").chars().map(|character| character as u8).collect(),
            format!("\u{feff}{indented}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            posted.into_bytes(),
            format!("Try this:\n```\n{text}```\n").into_bytes(),
        ] {
            bench.write("pattern.gz", &bytes);
            assert_eq!(
                normalized(&bench.cells("pattern.gz --steps 0")),
                glider,
                "{}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
}

#[test]
fn files_that_other_simulators_misread() {
    let bench = Workbench::new();
    for (text, steps, expected) in [
        ("x=3, y=1, rule=B3/S23\n3o!", 0, "3o!"),
        ("x = 1, y = 4\no3$o!", 0, "o3$o!"),
        ("4o!", 0, "4o!"),
        // Found by fuzzing.
        ("3o0$b0o!", 0, "3o$bo!"),
        ("x = 2, y = 1, rule = B2/S\n2o!", 1, "2o2$2o!"),
        ("x = 2, y = 1, rule = B3/S23:T2,2\n2o!", 1, "2o!"),
        ("\u{feff}X = 3, Y = 1, RULE = b3/s23\r\n3o", 1, "o$o$o!"),
        ("x = 1, y = 1, rule = 23/3\n2o$2o!", 1, "2o$2o!"),
        ("x = 3, y = 1, rule = Life\noxy!", 0, "3o!"),
        ("!Name: dots\r\n.*\r\n\r\n*\r\n", 0, "bo2$o!"),
        ("! dblife\n12.2O\n\n10O.O", 0, "12b2o2$10obo!"),
        ("#Life 1.05\n#P-3 -1\n*\n#P+1 1\n**", 0, "o2$4b2o!"),
        ("*\n#P 3 2\n*", 0, "o2$3bo!"),
        ("#Pair\nO\n\nO", 0, "o2$o!"),
        ("#MCell 4.20\n#RULE 345/2/256\n#L 2aB.jOc\n#L X", 0, "2pB.yOrX!"),
        ("#MCell 4.20\n#L bo$2bo$3ob", 0, "bo$2bo$3o!"),
        ("x = 2, y = 2\n2o$2o!\n#r /2", 1, "2o$2o!"),
    ] {
        bench.write("case", text);
        assert_eq!(
            normalized(&bench.cells(&format!("case --steps {steps}"))),
            read_rle(expected),
            "{text}"
        );
    }
}

proptest! {
    #![proptest_config(cases(20))]

    #[test]
    fn each_format_round_trips(
        (width, height, seed) in (1..150i64, 1..80i64, any::<u64>()),
        states in prop::sample::select(&[2u16, 2, 3, 256][..]),
        (x, y, generation) in (-(1i64 << 58)..1 << 58, -200..200i64, 0..1u64 << 62),
    ) {
        let bench = Workbench::new();
        let grid = soup(width, height, false, states, seed);
        let rle = grid.rle().replacen('\n', &format!(", rule = 3/25/{states}\n"), 1);
        bench.write("in.rle", format!("#CXRLE Pos={x},{y} Gen={generation}\n#N A name\n#C Name: x = 1, $!\n#C\n#C  Café [code]\n{rle}"));
        let cells = bench.cells("in.rle --steps 0 --out a.mc --out a.rle");
        prop_assert!(cells == moved(&grid.live(), x + width / 2, y + height / 2));
        assert_says(&bench.read("a.rle"), &format!("Gen={generation}\n#N A name\n#C Name: x = 1, $!\n#C\n#C  Café [code]\nx = "));
        for name in ["a.mc", "a.rle"] {
            bench.cells(&format!("{name} --steps 0"));
            prop_assert_eq!(bench.read("out.rle"), bench.read("a.rle"));
        }
        if states == 2 {
            bench.succeeds("run in.rle --steps 0 --out a.cells");
            prop_assert!(bench.cells("a.cells --steps 0") == normalized(&cells));
            assert_says(&bench.read("out.rle"), "#N A name\n#C Name: x = 1, $!\n#C\n#C  Café [code]\n");
        }
    }
}

/// A full square of 2^`level` cells a side.
fn solid(level: u32) -> String {
    let nodes = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n{}\n{}", "********$".repeat(8), nodes.collect::<String>())
}

#[test]
fn a_macrocell_file_is_not_expanded() {
    let bench = Workbench::new();
    bench.write("solid.mc", solid(60));
    assert_says(
        &bench.succeeds("run solid.mc --steps 0 --memory 5 --out a.png --out a.mc"),
        &(1u128 << 120).to_string(),
    );
    assert_eq!(bench.json("a.mc --steps 2 --memory 5")["bounds"][2], (1u64 << 60) + 4);
    bench.fails("run solid.mc --steps 0 --out a.rle", "use macrocell");
    bench.fails("run solid.mc --steps 0 --out a.cells", "use .rle or .mc");
    bench.fails("run solid.mc --steps 0 --engine bytes", "raise it with --memory");
}

#[test]
fn bad_files_are_refused_by_cause() {
    let bench = Workbench::new();
    let whole = gzipped(soup(50, 50, false, 2, 1).rle().as_bytes());
    let bomb = gzipped(&vec![b' '; 1 << 24]).repeat(65);
    for (bytes, message) in [
        (&b"x = 1, y = 1, rule = Nonsense\no!"[..], "bad:1: unknown rule `Nonsense`"),
        (
            b"x = 30, y = 1, rule = B3/S23:T20,10\n30o!",
            "30x1 at (-15, 0), does not fit in the 20x10 world",
        ),
        (b"x = 1, y = 1, rule = 23/3/4\nD!", "state 4, but the rule's states end at 3"),
        (b"x = 3, y = 3\nbo$\n2b", "bad:3: the pattern is cut short"),
        (b"x = 3, y = 1\n3o12", "cut short in the middle of a run"),
        (b"", "holds no pattern"),
        (b"yP!", "the last is 255"),
        (b"99999999999o!", "too many live cells"),
        (b"99999999999999999999bo!", "larger than the limit"),
        (b"#CXRLE Pos=9223372036854775807,0\no!", "within 2^59"),
        (b"#Life 1.06\n0 0\n1 x", "bad:3: `1 x` is no position"),
        (b"!Name: a\n.O\n.?", "bad:3: `?` is no cell"),
        (b"[M2]\n*$\n4 1 2 0 0", "bad:3: node 2 is not an earlier node"),
        (b"[M2]\n*$\n5 1 0 0 0", "of level 4"),
        (b"[M2]\n*$\n4 1 0 0 0\n.*$", "cut short"),
        (b"[M2]\n*********$", "is no leaf"),
        (solid(62).as_bytes(), "the limit is 61"),
        (&whole[..whole.len() / 2], "damaged or cut short"),
        (&bomb, "decompresses to more than the limit"),
    ] {
        bench.write("bad", bytes);
        bench.fails("run bad --steps 1", message);
    }
}

mod shared {
    use super::*;
    use crate::support::project;

    #[test]
    #[ignore = "needs ../shared"]
    fn the_shared_cases_hold() {
        let bench = Workbench::new();
        for name in ["cases", "misreads"] {
            let cases = std::fs::read_to_string(project(&format!("../shared/inputs/{name}.toml")))
                .expect("../shared is beside the project");
            for case in cases.parse::<toml::Table>().unwrap()["case"].as_array().unwrap() {
                bench.write("case", case["text"].as_str().unwrap());
                let cells = bench.cells(&format!("case --steps {}", case["steps"]));
                let expected = read_rle(case["expect"].as_str().unwrap());
                assert_eq!(normalized(&cells), normalized(&expected), "{}", case["name"]);
            }
        }
    }
}

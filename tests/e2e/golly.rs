//! Against Golly, which Debian's `golly` package provides.

use std::path::Path;
use std::process::Command;

use crate::support::naive::{Live, normalized, read_rle, soup};
use crate::workbench::{Outcome, Workbench};

pub const PATTERNS: &str = "/usr/share/golly/Patterns";

/// The cells at `generation`, without their position, which Golly's RLE drops.
fn bgolly(bench: &Workbench, algorithm: &str, file: &Path, generation: u64) -> Live {
    let mut bgolly = Command::new("bgolly");
    bgolly
        .args(["-q", "-q", "-a", algorithm, "-m", &generation.to_string(), "-o"])
        .arg(bench.path("golly.rle"))
        .arg(file);
    let outcome = Outcome::of(&mut bgolly);
    assert_eq!(outcome.status, Some(0), "{}", outcome.err);
    normalized(&read_rle(&bench.read("golly.rle")))
}

#[test]
#[ignore = "needs Golly"]
fn soups_equal_bgolly() {
    let bench = Workbench::new();
    for (rule, states) in [
        ("B3/S23", 2),
        ("B36/S23", 2),
        ("B3678/S34678", 2),
        ("B2/S34H", 2),
        ("B13/S012V", 2),
        ("/2/3", 3),
        ("345/2/4", 4),
        ("23/34/30", 30),
        ("12/2/5H", 5),
    ] {
        for (grid, wraps) in [("T", true), ("P", false)] {
            let rle = soup(97, 66, wraps, states.min(3), 2).rle().replacen(
                '\n',
                &format!(", rule = {rule}:{grid}97,66\n"),
                1,
            );
            bench.write("soup.rle", rle);
            let expected = bgolly(
                &bench,
                if states == 2 { "QuickLife" } else { "Generations" },
                &bench.path("soup.rle"),
                50,
            );
            assert!(
                !expected.is_empty() && normalized(&bench.cells("soup.rle --steps 50")) == expected,
                "{rule}:{grid}"
            );
        }
    }
}

#[test]
#[ignore = "needs Golly"]
fn golly_patterns_on_a_torus_equal_bgolly() {
    let bench = Workbench::new();
    for (name, algorithm) in [
        ("Life/Guns/gun-p165mwss.rle", "QuickLife"),
        ("Life/Breeders/switch-engine-breeder.rle", "QuickLife"),
        ("Life/Puffers/puffer-2c5.rle", "QuickLife"),
        ("Life/Spaceships/short-thin.rle", "QuickLife"),
        ("Generations/Sawfish.rle", "Generations"),
        ("Generations/Delta.rle", "Generations"),
    ] {
        // Golly runs our copy, so this also shows that it reads what we write.
        let start = bench.cells(&format!("{PATTERNS}/{name} --size 500x400 --steps 0"));
        let text = String::from_utf8_lossy(&std::fs::read(format!("{PATTERNS}/{name}")).unwrap())
            .replace('\r', "\n");
        assert!(normalized(&start) == normalized(&read_rle(&text)), "{name}");
        bench.write("torus.rle", bench.read("out.rle"));
        let expected = bgolly(&bench, algorithm, &bench.path("torus.rle"), 900);
        assert!(normalized(&bench.cells("torus.rle --steps 900")) == expected, "{name}");
    }
}

//! Reloading a rule, and surviving it.

use std::sync::Arc;

use super::Lab;
use crate::catalog::Language;
use crate::support::faults::{self, Shows, faulty};
use crate::support::{assert_says, library_name, naive, replace_in};
use crate::world::{Speed, Value};

fn faulty_lab(library: &[u8]) -> Lab {
    let preset = b"[world]\nsize = [40, 30]\n[start]\nseed = 1\ngeneration = 980";
    let files = [
        (&*library_name("faulty"), library),
        ("presets/faulty/controls.toml", b"default_preset = 'late'"),
        ("presets/faulty/late.toml", preset),
    ];
    Lab::new("faulty", &files)
}

/// Makes a change to the rule's files, and waits until the new version runs.
fn reload(lab: &mut Lab, change: impl FnOnce(&Lab)) {
    let old = lab.experiment().rule().clone();
    change(lab);
    lab.until("the rule reloads", |lab| {
        !Arc::ptr_eq(lab.experiment().rule(), &old) && !lab.experiment().is_busy()
    });
}

#[test]
fn no_fault_in_a_new_version_costs_the_world() {
    let (name, good) = (library_name("faulty"), faulty(&[]));
    let mut lab = faulty_lab(&good);
    for fault in faults::all() {
        lab.experiment().restart();
        lab.paint(0, (-15, -9), (15, 9));
        let before = lab.world();
        if fault.shows == Shows::AtOnce {
            lab.write(&name, &fault.library);
            lab.until(&fault.message, |lab| lab.complaints().contains(&fault.message));
        } else {
            reload(&mut lab, |lab| lab.write(&name, &fault.library));
        }
        assert!(lab.world() == before, "{}", fault.message);

        if fault.shows == Shows::AtGeneration1000 {
            // Steps and an edit that are in no checkpoint.
            lab.experiment().step();
            lab.paint(0, (-15, 9), (15, -9));
            let (generation, mut expected) = lab.world();
            (generation..1000).for_each(|_| expected.step(&naive::conway));
            lab.experiment().config.speed = Speed::UNLIMITED;
            lab.experiment().toggle_running();
            lab.until(&fault.message, |lab| lab.complaints().contains(&fault.message));
            assert!(
                !lab.experiment().running && lab.world() == (1000, expected),
                "{}",
                fault.message
            );
        }
        reload(&mut lab, |lab| lab.write(&name, &good));
        lab.until("all is well again", |lab| lab.complaints().is_empty());
        if fault.shows == Shows::AtGeneration1000 {
            lab.until("the run carries on", |lab| {
                lab.experiment().status().world.generation > 1000
            });
            lab.experiment().toggle_running();
        }
    }
}

#[test]
fn a_slider_that_kills_the_rule_is_taken_back() {
    // The second dies when the `bits` engine asks it about its neighborhoods.
    for when in ["WHEN=AT_LEVEL_9", "WHEN=STEP_AT_LEVEL_9"] {
        let mut lab = faulty_lab(&faulty(&["FAULT=SEGFAULTS", when]));
        lab.experiment().set_param("level", Value::Integer(4));
        lab.experiment().step();
        lab.experiment().clear();
        lab.experiment().set_param("level", Value::Integer(9));
        lab.paint(0, (0, 0), (6, 0));
        lab.until("it is taken back", |lab| lab.param("level") == Some(Value::Integer(4)));
        assert_says(&lab.complaints(), "segmentation fault");
        assert_eq!(lab.world().1.live().len(), 7);
    }
}

#[test]
fn printed_output_reaches_the_console() {
    let mut lab = faulty_lab(&faulty(&["FAULT=PRINTS"]));
    lab.experiment().set_param("level", Value::Integer(3));
    lab.until("it is printed", |lab| {
        lab.session.console.lines().kept.contains(&"level is 3".into())
    });
}

#[test]
fn a_saved_source_runs_on_the_same_world_with_its_parameters_adapted() {
    for (language, limits, narrowed, added) in [
        (Language::Rust, "1..=30, 6)", "1..=3, 2)", "1..=3, 2), Param::bool(\"extra\", true)"),
        (
            Language::C,
            "\"6\", 1, 30, NULL, NULL},",
            "\"2\", 1, 3, NULL, NULL},",
            "\"2\", 1, 3, NULL, NULL}, {sizeof(rulelab_param), RULELAB_KIND_BOOL, \"extra\", \"true\", 0, 0, NULL, NULL},",
        ),
    ] {
        let mut lab = Lab::new("life", &[]);
        let source = lab.session.new_rule("mine", language).unwrap();
        lab.until("it opens", |lab| lab.session.experiment().is_some());
        lab.experiment().set_param("recovery", Value::Integer(5));
        lab.experiment().restart();
        lab.experiment().step();
        let before = lab.world();

        replace_in(&source, "firing >= 1", "firin >= 1");
        lab.until("the error shows", |lab| lab.complaints().contains("firin"));
        assert_says(&lab.complaints(), "rules/mine/");
        reload(&mut lab, |_| replace_in(&source, "firin >= 1", "firing >= 2"));
        assert!(lab.world() == before && lab.complaints().is_empty());
        assert_eq!(lab.param("recovery"), Some(Value::Integer(5)));

        reload(&mut lab, |_| replace_in(&source, limits, added));
        assert_eq!(
            (lab.param("recovery"), lab.param("extra")),
            (Some(Value::Integer(3)), Some(Value::Bool(true)))
        );
        let after = lab.world();
        assert!(after.0 == before.0 && before.1.cells.contains(&6));
        assert!(
            before
                .1
                .cells
                .iter()
                .zip(&after.1.cells)
                .all(|(&old, &new)| new <= 4 && (old > 4 || old == new))
        );
        reload(&mut lab, |_| replace_in(&source, added, narrowed));
        assert_eq!(lab.param("extra"), None);
    }
}

#[test]
fn a_rule_that_does_not_build_at_launch_opens_once_it_is_mended() {
    let mut lab = Lab::new("wireworld", &[("rules/wireworld/wireworld.c", b"not C")]);
    assert_says(&lab.complaints(), "rules/wireworld/wireworld.c:1: ");
    lab.write(
        "rules/wireworld/wireworld.c",
        std::fs::read(crate::support::project("rules/wireworld/wireworld.c")).unwrap(),
    );
    lab.until("it opens", |lab| lab.session.experiment().is_some());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "takes minutes, and counts what the whole process holds"]
fn five_hundred_reloads_leave_everything_flat() {
    const ALONE: &str = "RULELAB_TEST_ALONE";
    if std::env::var_os(ALONE).is_none() {
        let temporary = tempfile::tempdir().unwrap();
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        alone
            .args(["five_hundred_reloads", "--ignored"])
            .env(ALONE, "1")
            .env("TMPDIR", temporary.path());
        let output = alone.output().unwrap();
        return assert_says(&String::from_utf8_lossy(&output.stdout), "ok. 1 passed");
    }
    let library = faulty(&[]);
    let mut lab = faulty_lab(&library);
    let count = |folder: std::path::PathBuf| std::fs::read_dir(folder).unwrap().count();
    let held = || {
        [
            count("/proc/self/fd".into()),
            count("/proc/self/task".into()),
            count(std::env::temp_dir()),
        ]
    };
    let pages = || {
        std::fs::read_to_string("/proc/self/statm")
            .unwrap()
            .split(' ')
            .nth(1)
            .unwrap()
            .parse::<i64>()
            .unwrap()
    };
    let reloads = |lab: &mut Lab, count| {
        (0..count).for_each(|_| reload(lab, |lab| lab.write(&library_name("faulty"), &library)))
    };
    // More than the timeline keeps.
    reloads(&mut lab, 40);
    let (before, memory) = (held(), pages());
    reloads(&mut lab, 500);
    lab.until("all is released", |_| held().iter().zip(before).all(|(&now, before)| now <= before));
    assert!(pages() - memory < 1000, "grew by {} pages", pages() - memory);
}

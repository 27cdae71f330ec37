//! Reloading a rule, and surviving it.

use std::sync::Arc;

use super::Lab;
use crate::catalog::Template;
use crate::session::{Command, EditCommand, PlaybackCommand};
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
    let old = lab.state().rule.clone();
    change(lab);
    lab.until("the rule reloads", |lab| !Arc::ptr_eq(&lab.state().rule, &old));
}

#[test]
fn no_fault_in_a_new_version_costs_the_world() {
    let (name, good) = (library_name("faulty"), faulty(&[]));
    let mut lab = faulty_lab(&good);
    for fault in faults::all() {
        lab.send(EditCommand::Restart);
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
            lab.send(PlaybackCommand::Step);
            lab.paint(0, (-15, 9), (15, -9));
            let (generation, mut expected) = lab.world();
            for _ in generation..1000 {
                expected.step(&naive::conway);
            }
            lab.send(PlaybackCommand::SetSpeed(Speed::UNLIMITED));
            lab.send(PlaybackCommand::RunOrPause);
            lab.until(&fault.message, |lab| lab.complaints().contains(&fault.message));
            assert!(
                !lab.state().is_running && lab.world() == (1000, expected),
                "{}",
                fault.message
            );
        }
        reload(&mut lab, |lab| lab.write(&name, &good));
        lab.until("all is well again", |lab| lab.complaints().is_empty());
        if fault.shows == Shows::AtGeneration1000 {
            lab.until("the run carries on", |lab| lab.state().status.world.generation > 1000);
            lab.send(PlaybackCommand::RunOrPause);
        }
    }
}

#[test]
fn a_slider_that_kills_the_rule_is_taken_back() {
    // The second dies when the `bits` engine asks it about its neighborhoods.
    for when in ["WHEN=AT_LEVEL_9", "WHEN=STEP_AT_LEVEL_9"] {
        let mut lab = faulty_lab(&faulty(&["FAULT=SEGFAULTS", when]));
        lab.set_param("level", Value::Integer(4));
        lab.send(PlaybackCommand::Step);
        lab.send(EditCommand::Clear);
        lab.set_param("level", Value::Integer(9));
        lab.paint(0, (0, 0), (6, 0));
        lab.until("it is taken back", |lab| lab.param("level") == Some(Value::Integer(4)));
        assert_says(&lab.complaints(), "segmentation fault");
        assert_eq!(lab.world().1.live().len(), 7);
    }
}

#[cfg(unix)]
#[test]
fn a_step_with_no_worker_is_refused_and_the_world_comes_back() {
    let folder = tempfile::tempdir().unwrap();
    let flag = folder.path().join("fail");
    let condition = format!("ONLY_WITH_FILE={flag:?}");
    let mut lab = faulty_lab(&faulty(&["FAULT=ABORTS", "WHEN=AT_LOAD", &condition]));
    lab.paint(0, (-15, -9), (15, 9));
    let before = lab.world();
    std::fs::write(&flag, "").unwrap();
    lab.kill_worker();
    lab.until("no worker can be had", |lab| lab.complaints().contains("waits until"));
    lab.send(PlaybackCommand::Step);
    lab.send(PlaybackCommand::GoTo(before.0 + 1));
    assert!(!lab.state().is_stepping);

    std::fs::remove_file(&flag).unwrap();
    let mut expected = before.1;
    expected.step(&naive::conway);
    assert!(lab.step() == (before.0 + 1, expected));
}

#[test]
fn undo_brings_back_the_cells_that_a_version_with_fewer_states_redrew() {
    let mut lab = Lab::new("life", &[]);
    lab.send(Command::NewRule { id: "mine".into(), template: Template::C });
    lab.rewind();
    lab.send(PlaybackCommand::Step);
    let before = lab.world();
    let source = lab.path("rules/mine/mine.c");
    reload(&mut lab, |_| replace_in(&source, "\"6\", 1, 30,", "\"2\", 1, 2,"));
    assert!(lab.world() != before);
    reload(&mut lab, |_| replace_in(&source, "\"2\", 1, 2,", "\"6\", 1, 30,"));
    lab.send(super::UNDO);
    assert!(lab.world() == before);
}

#[test]
fn a_step_that_the_rule_can_no_longer_undo_can_be_skipped() {
    let mut lab = faulty_lab(&faulty(&["WHEN=AT_LEVEL_9"]));
    lab.set_param("level", Value::Integer(9));
    lab.set_param("level", Value::Integer(4));
    let dislikes_nine = faulty(&["FAULT=ABORTS", "WHEN=AT_LEVEL_9"]);
    reload(&mut lab, |lab| lab.write(&library_name("faulty"), &dislikes_nine));
    lab.send(super::UNDO);
    assert_says(&lab.complaints(), "Try again to skip");
    lab.send(super::UNDO);
    assert_eq!(lab.param("level"), Some(Value::Integer(4)));
    lab.send(super::UNDO);
    assert_eq!(lab.param("level"), Some(Value::Integer(1)));
}

#[test]
fn printed_output_reaches_the_console() {
    let mut lab = faulty_lab(&faulty(&["FAULT=PRINTS"]));
    lab.set_param("level", Value::Integer(3));
    lab.until("it is printed", |lab| lab.session.output().kept.contains(&"level is 3".into()));
    let printer = lab.shown_rule();
    lab.send(Command::SelectRule("life".into()));
    lab.settle();
    assert_eq!(lab.session.output().total, 0, "another rule shows none of it");
    lab.send(Command::SelectRule(printer));
    lab.settle();
    assert!(lab.session.output().kept.contains(&"level is 3".into()));
}

#[test]
fn a_saved_source_runs_on_the_same_world_with_its_parameters_adapted() {
    for (language, limits, narrowed, added) in [
        (Template::Rust, "1..=30, 6)", "1..=3, 2)", "1..=3, 2), Param::bool(\"extra\", true)"),
        (
            Template::C,
            "\"6\", 1, 30, NULL, NULL},",
            "\"2\", 1, 3, NULL, NULL},",
            "\"2\", 1, 3, NULL, NULL}, {sizeof(rulelab_param), RULELAB_KIND_BOOL, \"extra\", \"true\", 0, 0, NULL, NULL},",
        ),
    ] {
        let mut lab = Lab::new("life", &[]);
        lab.send(Command::NewRule { id: "mine".into(), template: language });
        lab.settle();
        let source = lab.path(match language {
            Template::Rust => "rules/mine/src/lib.rs",
            _ => "rules/mine/mine.c",
        });
        lab.set_param("recovery", Value::Integer(5));
        lab.send(EditCommand::Restart);
        lab.send(PlaybackCommand::Step);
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

/// The test rule as a source in the workbench. Each process that loads it prints its id.
fn announcing_source(ending: &str) -> String {
    let source = std::fs::read_to_string(crate::support::project("tests/plugins/faulty.c"));
    format!("#define WHEN AT_LOAD\n#define ANNOUNCE\n{}\n{ending}", source.unwrap())
}

#[test]
fn a_saved_source_takes_two_processes() {
    let name = "rules/faulty/faulty.c";
    let source = announcing_source("");
    let mut lab = Lab::new("faulty", &[(name, source.as_bytes()), ("presets/faulty/a.toml", b"")]);
    let processes = |lab: &Lab| lab.session.output().total;
    let before = processes(&lab);
    let presets = lab.state().presets;
    reload(&mut lab, |lab| lab.write(name, announcing_source("/* Changed. */")));
    lab.until("the presets are checked too", |lab| {
        !Arc::ptr_eq(&lab.state().presets, &presets) && processes(lab) >= before + 2
    });
    lab.step();
    assert_eq!(processes(&lab), before + 2);
}

#[test]
fn an_older_version_that_is_slow_to_load_does_not_erase_a_newer_error() {
    let name = "rules/faulty/faulty.c";
    let mut lab = Lab::new("faulty", &[(name, announcing_source("").as_bytes())]);
    let gate = lab.path("gate");
    let waits = format!(
        "__attribute__((constructor)) static void wait_for_gate(void) {{
            puts(\"waiting\");
            while (access({gate:?}, F_OK) != 0) usleep(1000);
        }}"
    );
    let first = lab.state().rule;
    lab.write(name, announcing_source(&waits));
    lab.until("it loads", |lab| lab.session.output().kept.contains(&"waiting".into()));
    lab.write(name, "not C");
    lab.until("the error shows", |lab| lab.complaints().contains("faulty.c:1: "));
    lab.write("gate", "");
    lab.write("presets/faulty/later.toml", "");
    lab.until("a later change is seen", |lab| lab.state().presets.presets().len() == 1);
    assert_says(&lab.complaints(), "faulty.c:1: ");
    assert!(Arc::ptr_eq(&lab.state().rule, &first));
}

#[test]
fn a_header_outside_the_rules_folder_is_live() {
    let source = announcing_source("#include \"../../far/extra.h\"");
    let files = [("rules/faulty/faulty.c", source.as_bytes()), ("far/extra.h", b"")];
    let mut lab = Lab::new("faulty", &files);
    lab.write("far/extra.h", "not C");
    lab.until("the error shows", |lab| lab.complaints().contains("extra.h:1: "));
    reload(&mut lab, |lab| lab.write("far/extra.h", "/* Mended. */"));
    assert_eq!(lab.complaints(), "");
}

#[test]
fn a_rule_that_does_not_build_at_launch_opens_once_it_is_mended() {
    let mut lab = Lab::new("wireworld", &[("rules/wireworld/wireworld.c", b"not C")]);
    assert_says(&lab.complaints(), "rules/wireworld/wireworld.c:1: ");
    lab.write(
        "rules/wireworld/wireworld.c",
        std::fs::read(crate::support::project("rules/wireworld/wireworld.c")).unwrap(),
    );
    lab.until("it opens", |lab| lab.session.state().experiment.is_some());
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
        for _ in 0..count {
            reload(lab, |lab| lab.write(&library_name("faulty"), &library));
        }
    };
    // More than the timeline keeps.
    reloads(&mut lab, 40);
    let (before, memory) = (held(), pages());
    reloads(&mut lab, 500);
    lab.until("all is released", |_| held().iter().zip(before).all(|(&now, before)| now <= before));
    assert!(pages() - memory < 1000, "grew by {} pages", pages() - memory);
}

#[test]
fn a_rule_is_listed_by_its_own_title_before_it_is_opened() {
    let formula = b"# Majority vote\nstates no, yes\nno -> yes if count(yes) > 4";
    let mut lab = Lab::new("life", &[("rules/mv.ca", formula)]);
    let entry = ("mv".to_owned(), "Majority vote".to_owned());
    lab.until("it has its title", |lab| lab.session.state().rules.contains(&entry));
}

#[test]
fn a_library_and_its_helper_may_arrive_in_either_order() {
    let (caller, helper) = faults::caller_and_helper();
    let files = [("caller", &caller), ("libhelper", &helper)];
    for [(first, first_bytes), (second, second_bytes)] in [files, [files[1], files[0]]] {
        let mut lab = Lab::new("life", &[(&library_name(first), first_bytes)]);
        lab.until("the first is refused", |lab| lab.complaints().contains(first));
        lab.write(&library_name(second), second_bytes);
        lab.until("the rule is known, and neither is refused", |lab| {
            let is_known = lab.session.state().rules.iter().any(|(id, _)| id == "faulty");
            is_known && lab.complaints().is_empty()
        });
    }
}

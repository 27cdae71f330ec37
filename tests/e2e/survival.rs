//! No rule can take the workbench down.

use crate::support::faults::{self, Shows, faulty};
use crate::support::{assert_says, library_name};
use crate::workbench::Workbench;

#[test]
fn every_fault_is_named_by_check_and_by_run() {
    for fault in faults::all() {
        let (bench, name) = (Workbench::new(), library_name("faulty"));
        bench.write(&name, &fault.library);
        let patience = if fault.message.contains("hung") { "--hang-timeout 0.5" } else { "" };
        bench.fails(&format!("check {name} {patience}"), &fault.message);
        let run = bench
            .run(&format!("run --rule faulty --size 20x10 --steps 1001 --engine bytes {patience}"));
        if fault.shows == Shows::OnlyInCheck {
            assert_eq!(run.status, Some(0), "{}", run.err);
        } else {
            assert_eq!(run.status, Some(1));
            assert_says(&run.err, &format!("{name}: "));
            assert_says(&run.err, &fault.message);
        }
    }
}

#[test]
fn broken_and_hanging_libraries_stop_no_other_rule() {
    let bench = Workbench::new();
    let hanging = faulty(&["FAULT=HANGS", "WHEN=AT_LOAD"]);
    (0..20).for_each(|number| bench.write(&library_name(&format!("hang{number}")), &hanging));
    bench.write(&library_name("junk"), "junk");
    bench.write(&library_name("works"), faulty(&["FAULT=PRINTS"]));
    let run = || {
        let outcome = bench.run("run --rule faulty --steps 1 --hang-timeout 2");
        assert_eq!(outcome.status, Some(0), "{}", outcome.err);
        assert_says(&outcome.err, "level is 1");
        outcome.err.matches("hung while loading").count()
    };
    assert_eq!(run(), 20);
    // The remembered verdict is used without loading the library again.
    let marker =
        std::fs::read_dir(bench.path(".cache/hangs")).unwrap().next().unwrap().unwrap().path();
    crate::support::replace_in(&marker, "hung while loading", "is remembered");
    assert_eq!(run(), 19);
    bench.write(&library_name("hang0"), faulty(&["ID=\"mended\""]));
    bench.succeeds("run --rule mended --steps 1 --hang-timeout 2");
}

#[test]
fn a_library_replaces_a_built_in_and_two_with_one_id_get_a_message() {
    let bench = Workbench::new();
    for name in ["a", "b"] {
        bench.write(&library_name(name), faulty(&["ID=\"ecosystem\""]));
    }
    bench.write("mine.toml", "rule = 'ecosystem'");
    bench.write("presets/ecosystem/controls.toml", "");
    let outcome = bench.run("run mine.toml --steps 1 --json");
    assert_says(&outcome.out, "\"level\":1");
    assert_says(
        &outcome.err,
        &format!(
            "{}: it has the same id, `ecosystem`, as {}",
            library_name("b"),
            library_name("a")
        ),
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_hanging_worker_ends_with_its_host_and_leaves_no_files() {
    use std::io::{BufRead, BufReader};
    let bench = Workbench::new();
    bench.write(&library_name("faulty"), faulty(&["FAULT=HANGS", "WHEN=AT_1000", "ANNOUNCE"]));
    bench.write("tmp/.keep", "");
    let mut command = bench.command("run --rule faulty --steps 2000 --hang-timeout 100");
    let mut host = command
        .env("TMPDIR", bench.path("tmp"))
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let worker = BufReader::new(host.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    let is_alive = || {
        std::fs::read_to_string(format!("/proc/{worker}/stat"))
            .is_ok_and(|stat| !stat.contains(") Z"))
    };
    assert!(is_alive());
    host.kill().unwrap();
    host.wait().unwrap();
    crate::support::wait_until("the worker ends", || !is_alive());
    assert_eq!(std::fs::read_dir(bench.path("tmp")).unwrap().count(), 1);
}

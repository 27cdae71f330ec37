//! No signal that asks for an end costs a run its results.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Child, Command, Stdio};

use crate::support::{assert_says, wait_until};
use crate::workbench::Workbench;

/// Starts rulelab from a shell that first runs `prelude`, and waits until it is at work.
fn start(bench: &Workbench, prelude: &str, line: &str) -> Child {
    let rulelab = bench.command(line);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{prelude} exec \"$0\" \"$@\"")]);
    shell.arg(rulelab.get_program()).args(rulelab.get_args()).current_dir(bench.path(""));
    let child = shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("rows are being written", || bench.has_draft(1));
    child
}

fn workers_of(host: &Child) -> Vec<String> {
    let mut workers = Vec::new();
    for thread in fs::read_dir(format!("/proc/{}/task", host.id())).unwrap().flatten() {
        let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        workers.extend(children.split_whitespace().map(str::to_owned));
    }
    assert!(!workers.is_empty());
    workers
}

fn signal(name: &str, processes: &[String]) {
    let kill = format!("kill -{name} {}", processes.join(" "));
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

const RUN: &str =
    "run --rule life --size 64x64 --seed 1 --steps 1000000000 --out t.csv --out w.toml";

/// The run ended with status 130, and both files hold it up to the same generation.
#[track_caller]
fn assert_run_is_whole(bench: &Workbench, host: Child) {
    let output = host.wait_with_output().unwrap();
    let generation = bench.json("w.toml --steps 0")["generation"].clone();
    assert_says(&String::from_utf8_lossy(&output.stderr), &format!("at generation {generation}."));
    assert_eq!(output.status.code(), Some(130));
    let table = bench.read("t.csv");
    assert!(table.lines().last().unwrap().starts_with(&format!("{generation},")));
    let straight = format!("--rule life --size 64x64 --seed 1 --steps {generation}");
    assert_eq!(bench.cells("w.toml --steps 0"), bench.cells(&straight));
}

#[test]
fn an_ignored_signal_stays_ignored_and_the_others_are_still_caught() {
    let bench = Workbench::new();
    // This is how `nohup rulelab … &` starts it in a script.
    let host = start(&bench, "trap '' HUP INT;", RUN);
    let status = fs::read_to_string(format!("/proc/{}/status", host.id())).unwrap();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    assert_eq!(u64::from_str_radix(ignored.trim(), 16).unwrap() & 0b11, 0b11);
    signal("TERM", &[host.id().to_string()]);
    assert_run_is_whole(&bench, host);
}

#[test]
fn a_signal_to_the_workers_too_and_twice_over_loses_nothing() {
    for name in ["TERM", "INT", "HUP"] {
        let bench = Workbench::new();
        let host = start(&bench, "", RUN);
        let id = host.id().to_string();
        signal(name, &[workers_of(&host), vec![id.clone(), id]].concat());
        assert_run_is_whole(&bench, host);
    }
}

#[test]
fn a_sweep_that_is_signaled_with_its_workers_has_no_failed_rows() {
    let bench = Workbench::new();
    let line = "sweep --rule rps --size 20x20 --seeds 1000000 --steps 20 --threads 2 --out t.csv";
    let host = start(&bench, "", line);
    signal("TERM", &[workers_of(&host), vec![host.id().to_string()]].concat());
    let output = host.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let table = bench.read("t.csv");
    let rows = table.lines().count() - 1;
    assert_says(&String::from_utf8_lossy(&output.stderr), &format!("Interrupted after {rows} of"));
    assert!(rows > 0 && !table.contains("failed"));
}

//! The commands of `docs/experiments.md` and the program of `docs/python.md`, as they are printed.

use std::path::Path;
use std::process::Command;

use crate::manual::{listings, manual};
use crate::support::assert_says;
use crate::tables::{column, mean_and_deviation, numbers};
use crate::workbench::{Outcome, Workbench};

/// Runs the guide's sweep that has `word` in it, and returns the table of that name. The test is
/// made smaller by a `change` to the command.
fn sweep(bench: &Workbench, word: &str, change: [&str; 2], table: &str) -> String {
    let page = manual("docs/experiments.md");
    let command = listings(&page, "sh").into_iter().find(|command| command.contains(word)).unwrap();
    assert_says(command, change[0]);
    let command = command.replace(change[0], change[1]);
    bench.succeeds(&command.strip_prefix("rulelab ").unwrap().replace("\\\n", ""));
    bench.read(table)
}

/// The shares are those of a plain C program with 200 runs each, at the guide's size and time.
#[test]
fn one_sweep_gives_the_extinction_curve() {
    let bench = Workbench::new();
    let table = sweep(&bench, "may-leonard", ["--seeds 200", "--seeds 40"], "extinction.csv");
    let outcomes = column(&table, "outcome");
    assert_eq!(outcomes.len(), 6 * 40);
    for (runs, expected) in outcomes.chunks(40).zip([0.03, 0.08, 0.42, 0.63, 0.95, 1.0]) {
        let share = runs.iter().filter(|outcome| *outcome == "stopped").count() as f64 / 40.0;
        let error = f64::sqrt(expected * (1.0 - expected) * (1.0 / 40.0 + 1.0 / 200.0));
        assert!((share - expected).abs() <= 2.5 * error + 0.01, "{share} for {expected}");
    }
    assert_says(&bench.read("extinction.svg"), "share of the runs that stopped");
}

/// Onsager's transition is at 2.269. At 2, Yang's magnetization is 0.911 and the energy -1.746.
#[test]
fn one_sweep_finds_the_ising_magnetization_and_transition() {
    let table = sweep(&Workbench::new(), "ising", ["--seeds 4", "--seeds 1"], "ising.csv");
    let temperatures = numbers(&table, "temperature");
    let at = |name: &str, temperature: f64| {
        numbers(&table, name)[temperatures.iter().position(|&t| t == temperature).unwrap()]
    };
    assert!((at("mean_magnetization", 2.0) - 0.911).abs() < 0.005);
    assert!((at("mean_energy", 2.0) + 1.746).abs() < 0.01);
    assert!(at("mean_magnetization", 2.8) < 0.15);
    let swings = numbers(&table, "sd_magnetization").into_iter().zip(&temperatures);
    let (_, widest) = swings.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    assert!((2.25..2.45).contains(widest), "{widest}");
}

#[test]
fn an_outbreak_is_large_only_above_its_threshold() {
    let table = sweep(&Workbench::new(), "epidemic", ["100x100", "80x80"], "outbreak.csv");
    assert!(column(&table, "outcome").iter().all(|outcome| outcome == "stopped"));
    let sizes = numbers(&table, "immune_share");
    let mean = |runs: &[f64]| mean_and_deviation(runs).0;
    assert!(mean(&sizes[..10]) < 0.05 && mean(&sizes[sizes.len() - 10..]) > 0.9);
}

#[test]
#[ignore = "needs Python with numpy and pandas"]
fn the_round_trip_from_python_works() {
    let bench = Workbench::new();
    let page = manual("docs/python.md");
    bench.write("trip.py", listings(&page, "python").concat());
    let folder = Path::new(env!("CARGO_BIN_EXE_rulelab")).parent().unwrap().to_owned();
    let old_path = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&old_path)));
    let mut python = Command::new("python3");
    python.arg("trip.py").current_dir(bench.path("")).env("PATH", path.unwrap());
    let outcome = Outcome::of(python.env("RULELAB_DIR", bench.path("")));
    assert_eq!(outcome.status, Some(0), "{}", outcome.err);
    assert_eq!(outcome.out, listings(&page, "text").concat());
}

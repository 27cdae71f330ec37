//! Events and needs, in formulas, in C and in Rust.

use crate::support::events::{FOUR_NEIGHBORS, step_gas, step_may_leonard};
use crate::support::faults::gas;
use crate::support::naive::{Grid, Xoshiro, soup};
use crate::support::{assert_says, library_name};
use crate::workbench::{Workbench, isas};

fn world_options(grid: &Grid) -> String {
    let edges = if grid.wraps { "wrap" } else { "dead" };
    format!("in.rle --size {}x{} --edges {edges} --seed 7", grid.width, grid.height)
}

#[test]
fn one_rule_in_three_languages_has_the_cells_and_the_measures_of_a_naive_run() {
    let bench = Workbench::new();
    bench.write(&library_name("gas"), gas("NONE"));
    bench.write("rules/gas-formula.ca", include_str!("../plugins/gas.ca"));
    bench.add_rust_rule("gas-rust", include_str!("../plugins/gas.rs"));
    let rules = ["gas-c", "gas-rust", "gas-formula"];
    for rule in rules {
        bench.succeeds(&format!("check {rule}"));
        bench.fails(
            &format!("run --rule {rule} --size 9x10 --steps 1"),
            "height that is a multiple of 3",
        );
    }
    assert_says(&bench.succeeds("bench gas-c"), "bytes, events");
    for (width, height, wraps) in [(71, 69, true), (13, 9, false), (1, 3, true), (2, 3, false)] {
        let mut grid = soup(width, height, wraps, 3, 5);
        bench.write("in.rle", grid.rle());
        (0..5).for_each(|generation| step_gas(&mut grid, 7, generation));
        let particles = || (0..grid.cells.len()).filter(|&index| grid.cells[index] == 1);
        let gaps = particles().filter(|&index| grid.at(index, -1, 2) == 0).count();
        for rule in rules {
            let options = format!("{} --rule {rule} --steps 5", world_options(&grid));
            assert!(bench.cells(&options) == grid.live(), "{options}");
            let expected = serde_json::json!({ "particles": particles().count(), "gaps": gaps });
            assert_eq!(bench.json(&options)["measures"], expected, "{options}");
        }
    }
}

/// Saved worlds depend on this schedule.
#[test]
fn may_leonard_follows_the_pinned_draws_on_any_processor_and_across_a_save() {
    let bench = Workbench::new();
    for wraps in [true, false] {
        let mut grid = soup(67, 35, wraps, 4, 3);
        bench.write("in.rle", grid.rle());
        (0..6).for_each(|generation| step_may_leonard(&mut grid, 7, generation));
        let options = format!("{} --rule may-leonard --set exchange=3", world_options(&grid));
        for (isa, threads) in isas().iter().zip([1, 4, 2, 3]) {
            let cells =
                bench.cells(&format!("{options} --steps 6 --isa {isa} --threads {threads}"));
            assert!(cells == grid.live(), "{isa}");
        }
        bench.succeeds(&format!("run {options} --steps 2 --out saved.toml"));
        assert!(bench.cells("saved.toml --steps 4") == grid.live());
    }
}

/// The simulator here knows nothing of shared draws: each event picks one line, by its rate.
#[test]
fn rates_are_those_of_a_naive_simulator_within_sampling_error() {
    const RATES: [f64; 4] = [0.7, 2.0, 0.3, 1.2];
    const RUNS: u64 = 40;
    let total: f64 = RATES.iter().sum();
    let bench = Workbench::new();
    for wraps in [true, false] {
        let start = soup(41, 25, wraps, 3, 1);
        bench.write("in.rle", start.rle());
        let naive_run = |seed: u64| {
            let (mut grid, mut random) = (start.clone(), Xoshiro::new(seed));
            let mut uniform = || (random.next() >> 11) as f64 / 2f64.powi(53);
            for _ in 0..(3.0 * total * grid.cells.len() as f64) as usize {
                let own = (uniform() * grid.cells.len() as f64) as usize;
                let other = grid.neighbor(own, FOUR_NEIGHBORS[(uniform() * 4.0) as usize]);
                let draw = uniform() * total;
                let line = (0..4).find(|&line| draw < RATES[..=line].iter().sum()).unwrap();
                match (line, grid.cells[own], other.map(|other| (other, grid.cells[other]))) {
                    (0, 1, Some((other, 0))) => grid.cells[other] = 1,
                    (1, 2, Some((other, 1))) => grid.cells[other] = 2,
                    (2, 2, _) => grid.cells[own] = 0,
                    (3, _, Some((other, 0))) => grid.cells.swap(own, other),
                    _ => {}
                }
            }
            grid.cells
        };
        let naive: Vec<Vec<u8>> = (0..RUNS).map(naive_run).collect();
        let table = bench.succeeds(&format!(
            "sweep {} --rule predators-and-prey --set breeding=0.7 --set hunting=2 --set death=0.3 \
             --set wandering=1.2 --steps 3 --seeds {RUNS}",
            world_options(&start)
        ));
        for state in 0..3 {
            let count =
                |cells: &Vec<u8>| cells.iter().filter(|&&cell| cell == state).count() as f64;
            let theirs: Vec<f64> = naive.iter().map(count).collect();
            let ours = crate::tables::numbers(&table, &format!("state_{state}"));
            let [(mean, deviation), (our_mean, _)] =
                [&theirs, &ours].map(|all| crate::tables::mean_and_deviation(all));
            let error = deviation * (2.0 / RUNS as f64).sqrt();
            assert!((mean - our_mean).abs() < 3.5 * error, "{state}: {mean} {our_mean} ± {error}");
        }
    }
}

#[test]
fn sand_and_a_pure_exchange_conserve_every_count_on_odd_sizes_and_both_edges() {
    let bench = Workbench::new();
    for rule in ["sand", "may-leonard --set selection=0 --set reproduction=0"] {
        for (width, height, wraps) in [(37, 23, true), (37, 23, false), (1, 7, true), (3, 1, false)]
        {
            let grid = soup(width, height, wraps, 4, 2);
            bench.write("in.rle", grid.rle());
            let options = format!("{} --rule {rule} --steps 60", world_options(&grid));
            let count = |state| grid.cells.iter().filter(|&&cell| cell == state).count();
            assert_eq!(bench.json(&options)["counts"], serde_json::json!([0, 1, 2, 3].map(count)));
            assert!(width < 37 || bench.cells(&options) != grid.live());
        }
    }
}

#[test]
fn sand_sinks_below_water_and_water_below_air() {
    let cells = Workbench::new().cells("--preset sand/settling --size 31x30 --seed 1 --steps 1500");
    let depths =
        |state: u8| cells.iter().filter(move |&(_, &cell)| cell == state).map(|(&(y, _), _)| y);
    assert!(depths(1).min() > Some(0) && depths(2).min() > Some(-8) && depths(2).max() < Some(10));
}

const BLOCKS: &str = "let is_left = (x + generation) % 2 == 0\n\
    any -> at(1, 0) if is_left\nany -> at(-1, 0)\nconserves all\n";

#[test]
fn settings_that_do_not_suit_a_rule_are_refused_and_its_defaults_suit_it() {
    let bench = Workbench::new();
    let needs = "needs update sync\nneeds edges wrap\nneeds width multiple of 6\n";
    bench.write("blocks.ca", format!("{BLOCKS}{needs}"));
    bench.succeeds("check blocks.ca");
    assert_eq!(bench.json("blocks.ca --density 1 --steps 1")["population"], 258 * 256);
    for (options, reason) in [
        (
            "blocks.ca --size 31x31",
            "a width that is a multiple of 6, so 31x31 does not suit it; use 36x31",
        ),
        ("blocks.ca --edges dead", "made for other edges; use a world whose edges wrap"),
        ("blocks.ca --update async", "cannot run in random order"),
        ("--rule sand --update sync", "cannot update all cells at once"),
        ("--rule sand --edges infinite", "cannot run on the infinite plane"),
    ] {
        bench.fails(&format!("run {options} --steps 1"), reason);
    }
    // A pattern would otherwise lie on the plane.
    bench.write("dot.rle", "o!");
    assert_eq!(bench.json("dot.rle --rule sand --steps 1")["counts"][0], 256 * 256 - 1);
}

#[test]
fn check_finds_the_worlds_in_which_a_block_rule_loses_its_particles() {
    let bench = Workbench::new();
    for (needs, world) in [
        ("", "--size 31x23 --edges wrap --update sync"),
        ("needs size multiple of 2", "--size 32x24 --edges dead --update sync"),
        ("needs size multiple of 2\nneeds edges wrap", "--update async"),
    ] {
        bench.write("blocks.ca", format!("{BLOCKS}{needs}"));
        bench.fails("check blocks.ca", world);
    }
}

#[test]
fn check_catches_each_faulty_use_of_events_needs_and_measures() {
    let bench = Workbench::new();
    for (fault, message) in [
        ("THIRD_CELL", "more than its own two cells"),
        ("VARIES_BY_LIST", "how they are cut into lists"),
        ("INVALID_STATE", "invalid state 3"),
        ("LEAKS", "claims to conserve state 0, but does not under --size 31x24 --edges dead"),
        ("FAR_NEIGHBOR", "(0, 2), beyond its range"),
        ("NEGATIVE_RATE", "the rate -1"),
        ("UNKNOWN_ABILITY", "needs the ability `teleport`"),
        ("NO_WORLD", "no world meets its `needs`"),
        ("TAKEN_NAME", "cannot be named `seed`"),
        ("UNWRITTEN_MEASURE", "`finish` leaves some values unwritten"),
        ("QUANTITY_IGNORES_X", "quantities vary between tilings"),
        ("MEASURE_CRASHES", "while measuring"),
    ] {
        bench.write(&library_name("gas"), gas(fault));
        bench.fails(&format!("check {}", library_name("gas")), message);
    }
}

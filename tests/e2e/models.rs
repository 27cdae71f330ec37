//! The built-in formulas against published figures.

use crate::support::naive::Live;
use crate::tables::{mean_and_deviation, numbers};
use crate::workbench::Workbench;

/// The mean of `measure` over the rows from `first` on, given the share of cells not in state 0.
fn mean(options: &str, cells: u32, first: usize, measure: fn(f64) -> f64) -> f64 {
    let bench = Workbench::new();
    bench.succeeds(&format!("run {options} --seed 1 --out series.csv"));
    let table = bench.read("series.csv");
    let populations = table.lines().skip(1 + first).map(|row| row.split(',').nth(1).unwrap());
    let values: Vec<f64> = populations
        .map(|count| measure(count.parse::<f64>().unwrap() / f64::from(cells)))
        .collect();
    values.iter().sum::<f64>() / values.len() as f64
}

/// Onsager's transition is at 2.269, and Yang's magnetization at 2 is 0.911.
#[test]
fn the_ising_magnet_is_ordered_only_below_its_transition() {
    let magnetization = |temperature: f64| {
        let options = format!(
            "--rule ising --set temperature={temperature} --size 64x64 --density 1 --steps 1500"
        );
        mean(&options, 64 * 64, 500, |up| (2.0 * up - 1.0).abs())
    };
    let [cold, below, above] = [2.0, 2.2, 2.5].map(magnetization);
    assert!((cold - 0.911).abs() < 0.005 && below > 0.7 && above < 0.25, "{cold} {below} {above}");
}

/// Nowak and May found 0.318.
#[test]
fn nearly_a_third_of_the_prisoners_cooperate() {
    let options = "--rule prisoners-dilemma --size 200x200 --steps 400";
    let cooperators = mean(options, 200 * 200, 200, |defectors| 1.0 - defectors);
    assert!((0.308..0.328).contains(&cooperators), "{cooperators}");
}

/// With recovery after one generation it is bond percolation, whose threshold is 1/2 (Kesten).
#[test]
fn an_epidemic_crosses_the_world_only_above_its_threshold() {
    let reached = |infection: f64| {
        let options = format!(
            "--rule epidemic --set recovery=1 --set infection={infection} --size 200x200 --steps 900"
        );
        mean(&options, 200 * 200, 900, |share| share)
    };
    let [below, above] = [0.45, 0.55].map(reached);
    assert!(below < 0.05 && above > 0.8, "{below} {above}");
}

#[test]
fn the_same_cells_live_with_age_as_without() {
    let bench = Workbench::new();
    let [aged, plain] = ["aging-r-pentomino", "life/r-pentomino"]
        .map(|preset| bench.cells(&format!("--preset {preset} --steps 300")));
    assert!(aged.values().any(|&age| age == 100));
    assert!(aged.keys().map(|&cell| (cell, 1)).collect::<Live>() == plain);
}

/// The numbers of cells are A151723 in the On-Line Encyclopedia of Integer Sequences.
#[test]
fn the_snowflake_grows_as_packards_does() {
    let bench = Workbench::new();
    for (steps, cells) in [1, 7, 13, 31, 37, 55, 85, 127].into_iter().enumerate() {
        assert_eq!(bench.json(&format!("--rule snowflake --steps {steps}"))["population"], cells);
    }
}

/// A plain C program gives these shares at generation 300.
#[test]
fn a_tenth_of_the_may_leonard_world_is_empty() {
    for (exchange, expected) in [(2.0, 0.100), (0.2, 0.073)] {
        // One run strays from the mean by about 0.006, and the mean of 16 by a quarter of that.
        let table = Workbench::new().succeeds(&format!(
            "sweep --rule may-leonard --set exchange={exchange} --size 200x200 --steps 300 --seeds 16"
        ));
        let empty = mean_and_deviation(&numbers(&table, "state_0")).0 / 40_000.0;
        assert!((empty - expected).abs() < 0.004, "{empty}");
    }
}

//! Rules in Rust and C that say what one cell becomes, against the naive simulator.

use rulelab_sdk::chance;

use crate::support::naive::{Grid, moved, soup};
use crate::workbench::{Workbench, isas};

/// With seed 5. `shift` is added to the place from which a cell's chance is drawn.
fn step_contagion(grid: &mut Grid, generation: u64, range: i64, shape: u8, shift: i64) {
    let is_neighbor = |dx: i64, dy: i64| match shape {
        0 => true,
        1 => dx.abs() + dy.abs() <= range,
        _ => (dx - dy).abs() <= range,
    };
    grid.step(&|at, (x, y)| {
        if at(0, 0) == 1 {
            return at(range, -range);
        }
        let square = (-range..=range).flat_map(|dy| (-range..=range).map(move |dx| (dx, dy)));
        let sick = square.filter(|&(dx, dy)| is_neighbor(dx, dy) && at(dx, dy) == 1).count();
        u8::from(
            f64::from(chance(5, generation, x + shift, y, 7)) / 2f64.powi(32) < sick as f64 / 32.0,
        )
    });
}

#[test]
fn a_chance_for_each_count_is_right_at_every_range_in_both_languages() {
    let bench = Workbench::new();
    bench.add_rust_rule("contagion", include_str!("../plugins/contagion.rs"));
    bench.write("rules/contagion-c/contagion.c", include_str!("../plugins/contagion.c"));
    let start = soup(131, 19, true, 2, 1);
    bench.write("start.rle", start.rle());
    for (range, shape) in [(1, 0), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1), (3, 2), (4, 0)] {
        let mut grid = start.clone();
        for generation in 0..3 {
            step_contagion(&mut grid, generation, range, shape, 0);
        }
        let mut rules = vec![format!("contagion --set shape={shape}")];
        if shape == 0 {
            rules.push("contagion-c".into());
        }
        for rule in rules {
            for isa in isas() {
                let cells = bench.cells(&format!(
                    "start.rle --rule {rule} --set range={range} --size 131x19 --seed 5 --steps 3 --isa {isa}"
                ));
                assert!(cells == grid.live(), "{rule} at range {range} with {isa}");
            }
        }
    }

    // At x = 2^31, the cells of one row stop sharing the key of their chance.
    let far = 1 << 31;
    let mut grid = Grid { width: 140, height: 30, wraps: false, cells: vec![0; 140 * 30] };
    for (y, row) in start.cells.chunks(131).enumerate() {
        grid.cells[(y + 6) * 140 + 5..][..131].copy_from_slice(row);
    }
    bench.write("far.rle", format!("#CXRLE Pos={},-15\n{}", far - 70, grid.rle()));
    step_contagion(&mut grid, 0, 2, 0, far);
    for rule in ["contagion", "contagion-c"] {
        let options =
            format!("far.rle --rule {rule} --set range=2 --edges infinite --seed 5 --steps 1");
        assert!(bench.cells(&options) == moved(&grid.live(), far, 0), "{rule}");
    }
}

#[test]
fn nowak_and_may_with_loops_over_neighbors_equals_the_naive_simulator() {
    let bench = Workbench::new();
    bench.add_rust_rule("dilemma", include_str!("../plugins/dilemma.rs"));
    let mut grid = soup(70, 33, true, 2, 1);
    // Too many defectors would soon be all that is left.
    for (cell, other) in grid.cells.iter_mut().zip(soup(70, 33, true, 8, 2).cells) {
        *cell &= u8::from(other == 0);
    }
    bench.write("start.rle", grid.rle());
    let block = || (0..9).map(|place| (place % 3 - 1, place / 3 - 1));
    for _ in 0..6 {
        grid.step(&|at, _| {
            let hundredths_earned = |&(x, y): &(i64, i64)| {
                let partners = block().filter(|(dx, dy)| at(x + dx, y + dy) == 0).count();
                partners * [100, 185][usize::from(at(x, y))]
            };
            let (x, y) = block().chain([(0, 0)]).max_by_key(hundredths_earned).unwrap();
            at(x, y)
        });
    }
    assert!((200..2100).contains(&grid.live().len()));
    for isa in isas() {
        let options = format!("start.rle --rule dilemma --size 70x33 --steps 6 --isa {isa}");
        assert!(bench.cells(&options) == grid.live(), "{isa}");
    }
}

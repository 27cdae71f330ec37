//! The infinite plane: far places, long runs and limits.

use super::model::{Model, Rule};
use super::*;
use crate::support::assert_says;
use crate::support::naive::{self, Next, moved, read_rle, soup};
use EngineChoice::{Auto, Bits, Bytes, Hash};

#[test]
fn every_engine_equals_the_naive_simulator_far_from_the_origin() {
    let rules = [
        (vec![3], vec![2, 3], 2, "moore"),
        (vec![1, 5], vec![0, 4, 8], 2, "moore"),
        (vec![3, 6], vec![1, 2, 5], 2, "moore"),
        (vec![2], vec![3, 4], 2, "hex"),
        (vec![2], vec![], 3, "moore"),
        (vec![2, 4], vec![1, 3], 5, "hex"),
    ];
    let places = [(-60, 1), (7, 65), (60, 1 << 45), ((1 << 31) + 1, 10), (-(1 << 50), 65)];
    for (number, (birth, survival, states, neighborhood)) in (0..).zip(rules) {
        let rule = Rule::Life { birth, survival, states, neighborhood };
        let start = soup(20, 20, false, states, number).live();
        let settings = Setup::plane(&rule.text(), &start).world.settings;
        let mut model =
            Model { rule: rule.clone(), settings, seed: 0, generation: 0, cells: start.clone() };
        for (x, y) in places {
            for _ in 0..7 + number % 2 {
                model.step();
            }
            for engine in [Bytes, Auto, Hash] {
                for isa in Isa::available() {
                    let setup =
                        Setup::plane(&rule.text(), &moved(&start, x, y)).engine(engine).isa(isa);
                    let cells = live(&mut setup.after(model.generation));
                    assert!(
                        cells == moved(&model.cells, x, y),
                        "{rule:?} on {engine:?} with {isa}"
                    );
                }
            }
        }
    }
}

/// Without a limit, HashLife takes several MiB for each of these.
#[test]
fn engines_agree_on_long_runs_that_force_collection() {
    for (rule, side, steps) in [
        ("B3/S23", 400, 1277),
        ("B36/S23", 400, 1200),
        ("B38/S238", 400, 1231),
        ("345/2/4", 150, 463),
        ("R1/T3/C3/NM", 200, 555),
    ] {
        let setup = Setup::new(rule, side, side, Edges::Infinite);
        let expected = live(&mut setup.clone().engine(Bytes).after(steps));
        assert!(live(&mut setup.clone().engine(Hash).memory(1).after(steps)) == expected, "{rule}");
        assert!(live(&mut setup.threads(3).after(steps)) == expected, "{rule}");
    }
}

#[test]
fn wide_ranges_and_chance_run_as_on_a_large_finite_world() {
    let start = soup(70, 70, false, 3, 1).live();
    for rule in ["R7/T20/C3/NM", "forest-fire growth=0 lightning=0.01"] {
        let mut finite = Setup::new(rule, 200, 200, Edges::Dead).cells(&start).after(23);
        assert!(live(&mut Setup::plane(rule, &start).after(23)) == live(&mut finite), "{rule}");
    }
}

#[test]
fn gliders_far_apart_cost_almost_nothing() {
    let gliders = read_rle("3o$o$bo999999999999$999999999999bbo$999999999999b2bo$999999999999b3o!");
    for engine in [Bytes, Bits, Hash] {
        let summary =
            Setup::plane("B3/S23", &gliders).engine(engine).memory(1).after(4000).summary();
        assert_eq!(summary.population, 10);
        assert_eq!(summary.bounds.unwrap().left, -1000);
    }
}

#[test]
fn a_combination_with_no_engine_is_refused_by_name() {
    let plane = |rule| Setup::new(rule, 8, 8, Edges::Infinite);
    let torus = |rule| Setup::new(rule, 8, 8, Edges::Wrap);
    for (setup, message) in [
        (plane("23/03/3"), "fills empty space"),
        (plane("life").update(Update::Async), "asynchronous order needs a finite world"),
        (torus("life").engine(Hash), "needs the infinite plane"),
        (plane("R2/T5/C3/NM").engine(Hash), "needs a pure rule of range 1"),
        (torus("/2/3").engine(Bits), "a pure two-state rule of range 1"),
    ] {
        assert_says(&setup.try_start().err().unwrap(), message);
    }
}

#[test]
fn auto_gets_as_far_in_little_memory_as_the_direct_engine() {
    let [auto, bits] = [Auto, Bits].map(|engine| {
        let mut simulation =
            Setup::new("B2/S", 780, 780, Edges::Infinite).engine(engine).memory(1).start();
        let Err(StepError::Limit(cause)) = try_advance(&mut simulation, 1_000_000) else {
            panic!("{engine:?} met no limit");
        };
        assert_says(&cause, "raise it with --memory");
        simulation.generation()
    });
    assert!(auto + 64 >= bits, "{auto} against {bits}");
}

/// The limit forces collections, and more threads than cores interrupt each other anywhere.
#[test]
fn hashlife_on_many_threads_equals_one_thread_in_little_memory() {
    for (rule, side, density, steps) in
        [("B3/S23", 600, 0.5, 2048), ("B3/S2-i34q", 900, 0.5, 777), ("R1/T3/C3/NM", 400, 1.0, 256)]
    {
        let mut setup = Setup::new(rule, side, side, Edges::Infinite).engine(Hash);
        setup.fill.density = density;
        let expected = live(&mut setup.after(steps));
        for (threads, mib) in [(1, 4), (2, 4), (16, 4), (5, 4096)] {
            COLLECTIONS.set(0);
            let mut shared = setup.clone().threads(threads).memory(mib).after(steps);
            assert_eq!(COLLECTIONS.get() > 0, mib == 4, "{rule} in {mib} MiB");
            assert!(live(&mut shared) == expected, "{rule} on {threads} threads in {mib} MiB");
        }
    }
}

/// A thin soup of many tiles, so that the naive simulator can follow it.
#[test]
fn bits_on_many_threads_equal_the_naive_simulator() {
    let tlife: Next = &|at, _| {
        let is_line = at(-1, 0) + at(1, 0) == 2 || at(0, -1) + at(0, 1) == 2;
        let survival: &[u8] = if is_line { &[3] } else { &[2, 3] };
        naive::life(&[3], survival, 2, "moore", at)
    };
    let high_life: Next = &|at, _| naive::life(&[3, 6], &[2, 3], 2, "moore", at);
    for (rule, next) in
        [("B3/S23", &naive::conway as Next), ("B36/S23", high_life), ("B3/S2-i3", tlife)]
    {
        let mut grid = soup(16, 45_000, false, 2, 1);
        for (index, cell) in grid.cells.iter_mut().enumerate() {
            let is_inside = (5..11).contains(&(index % 16)) && (5..44_995).contains(&(index / 16));
            *cell &= u8::from(is_inside);
        }
        let setup = Setup::plane(rule, &grid.live()).engine(Bits);
        for _ in 0..5 {
            grid.step(next);
        }
        let expected = grid.live();
        for (isa, threads) in Isa::available().zip([3, 1, 2, 3]) {
            let cells = live(&mut setup.clone().isa(isa).threads(threads).after(5));
            assert!(cells == expected, "{rule} with {isa} on {threads} threads");
        }
    }
}

#[test]
fn squares_and_tiles_sleep_and_wake_as_bytes_do() {
    for rule in
        ["B3/S2-i34q", "B2-a/S12", "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8", "B3/S23"]
    {
        let setup = Setup::new(rule, 64, 30_000, Edges::Infinite);
        let expected = setup.clone().engine(Bytes).threads(2).after(150).cells();
        for (isa, threads) in Isa::available().skip(1).zip([1, 2, 3]) {
            let cells = setup.clone().engine(Bits).isa(isa).threads(threads).after(150).cells();
            assert!(cells == expected, "{rule} with {isa} on {threads} threads");
        }
    }
}

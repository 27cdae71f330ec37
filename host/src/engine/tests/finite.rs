//! Finite worlds at the sizes where bands, sleeping tiles and long passes begin.

use super::*;
use crate::support::naive::{self, Grid, Next, soup};

fn setup_of(rule: &str, grid: &Grid) -> Setup {
    let edges = if grid.wraps { Edges::Wrap } else { Edges::Dead };
    Setup::new(rule, grid.width, grid.height, edges).cells(&grid.live())
}

/// Compares five generations, on every instruction set and on several thread counts.
fn compare(rule: &str, mut grid: Grid, update: Update, next: Next) {
    let setup = setup_of(rule, &grid).update(update);
    for generation in 0..5 {
        match update {
            Update::Sync => grid.step(next),
            Update::Async => grid.step_in_random_order(next, setup.world.seed, generation),
        }
    }
    let expected = grid.live();
    for isa in Isa::available() {
        for (threads, engine) in
            [(1, EngineChoice::Auto), (2, EngineChoice::Bytes), (5, EngineChoice::Auto)]
        {
            let setup = setup.clone().isa(isa).threads(threads).engine(engine);
            assert!(live(&mut setup.after(5)) == expected, "{rule} with {:?}", setup.resources);
        }
    }
}

#[test]
fn square_worlds_around_a_words_width_equal_the_naive_simulator() {
    for (side, wraps, update) in [
        (63, true, Update::Sync),
        (64, false, Update::Async),
        (65, true, Update::Async),
        (129, false, Update::Sync),
    ] {
        compare("B3/S23", soup(side, side, wraps, 2, 1), update, &naive::conway);
        compare("R2/T3/C8/NN", soup(side, side, wraps, 9, 1), update, &|at, _| {
            naive::cyclic(8, 3, 2, false, at)
        });
    }
}

#[test]
fn dying_cells_leave_the_last_state() {
    for states in [3, 4, 30, 256] {
        let mut grid = soup(65, 17, true, 3, 1);
        for state in &mut grid.cells {
            if *state == 2 {
                *state = (states - 2).max(2) as u8;
            }
        }
        compare(&format!("345/2/{states}"), grid, Update::Sync, &|at, _| {
            naive::life(&[2], &[3, 4, 5], states, "moore", at)
        });
    }
}

#[test]
fn a_world_of_many_bands_equals_the_naive_simulator() {
    compare("R1/T3/C3/NM", soup(700, 333, true, 4, 1), Update::Sync, &|at, _| {
        naive::cyclic(3, 3, 1, true, at)
    });
}

#[test]
fn wide_ranges_equal_the_naive_simulator() {
    for (range, threshold, moore) in
        [(6, 42, true), (9, 81, true), (12, 155, true), (20, 210, false)]
    {
        let rule = format!("R{range}/T{threshold}/C3/N{}", if moore { 'M' } else { 'N' });
        let next: Next = &|at, _| naive::cyclic(3, threshold, range, moore, at);
        compare(&rule, soup(67, 45, true, 4, 1), Update::Sync, next);
        for update in [Update::Sync, Update::Async] {
            // These are narrower than the range.
            compare(&rule, soup(5, 17, true, 4, 1), update, next);
            compare(&rule, soup(17, 5, false, 4, 1), update, next);
        }
    }
}

#[test]
fn sweeps_of_bits_equal_the_naive_simulator() {
    compare("B3/S23", soup(833, 259, true, 2, 1), Update::Sync, &naive::conway);
    compare("B36/S125", soup(385, 17, false, 2, 1), Update::Sync, &|at, _| {
        naive::life(&[3, 6], &[1, 2, 5], 2, "moore", at)
    });
}

#[test]
fn several_generations_a_pass_equal_the_naive_simulator_at_the_seams() {
    for (wraps, threads) in [(true, 1), (false, 2), (true, 3)] {
        // Narrow, so that padding makes it large for the cache but not for the naive simulator.
        let mut grid = soup(3, 65_536, wraps, 4, 1);
        let mut simulation = setup_of("R2/T5/C3/NM", &grid).threads(threads).after(11);
        for _ in 0..11 {
            grid.step(&|at, _| naive::cyclic(3, 5, 2, true, at));
        }
        assert!(live(&mut simulation) == grid.live());
    }
}

/// The naive simulator is too slow at these sizes. The plain `bytes` loop stands in for it.
#[test]
fn large_worlds_are_the_same_in_one_pass_or_many() {
    for edges in [Edges::Wrap, Edges::Dead] {
        for (rule, width, height, steps) in
            [("B3/S23", 2371, 1801, 43), ("B36/S125", 700, 515, 500), ("B0123/S01", 449, 3, 9)]
        {
            let setup = Setup::new(rule, width, height, edges);
            let expected = setup.clone().engine(EngineChoice::Bytes).after(steps).cells();
            for (threads, isa) in (1..).zip(Isa::available().skip(1)) {
                let bits = setup.clone().engine(EngineChoice::Bits).threads(threads).isa(isa);
                assert!(bits.after(steps).cells() == expected, "{rule} with {:?}", bits.resources);
            }
        }
    }
}

#[test]
fn chance_is_the_same_on_every_instruction_set_and_thread_count() {
    for rule in ["forest-fire lightning=0.01", "ecosystem"] {
        let setup = Setup::new(rule, 130, 70, Edges::Wrap);
        let expected = setup.after(20).cells();
        for isa in Isa::available() {
            assert!(
                setup.clone().isa(isa).threads(3).after(20).cells() == expected,
                "{rule}, {isa}"
            );
        }
    }
}

#[test]
fn the_ecosystem_with_unlimited_food_and_harmless_waste_is_life() {
    let ground = soup(70, 50, true, 32, 5);
    let mut cells = live(&mut setup_of("ecosystem appetite=0 toxicity=0", &ground).after(40));
    cells.retain(|_, state| *state >= 16);
    let mut life = Grid { cells: ground.cells.iter().map(|state| state / 16).collect(), ..ground };
    for _ in 0..40 {
        life.step(&naive::conway);
    }
    assert!(cells.len() > 100 && cells.keys().eq(life.live().keys()));
}

#[test]
fn forest_fire_grows_and_strikes_at_its_rates() {
    // The last two need many chances, at one in a million.
    for (params, density, side, steps, state, rate) in [
        ("growth=0.01", 0.0, 1024, 1, 1, 0.01),
        ("lightning=0.001", 1.0, 1024, 1, 2, 0.001),
        ("growth=1e-6 lightning=0", 0.0, 1024, 300, 1, 300e-6),
        ("lightning=1e-6", 1.0, 8192, 1, 2, 1e-6),
    ] {
        let mut setup = Setup::new(&format!("forest-fire {params}"), side, side, Edges::Wrap);
        setup.world.seed = 3;
        setup.fill = Fill { states: [1].into_iter().collect(), density, ..Fill::default() };
        let count = setup.after(steps).census().counts[state] as f64;
        let mean = (side * side) as f64 * rate;
        assert!((count - mean).abs() < 4.0 * mean.sqrt(), "{count} for {mean} with {params}");
    }
}

#[test]
fn a_generation_in_random_order_can_stop_halfway_and_gives_way_to_an_edit() {
    let mut grid = soup(400, 300, true, 2, 1);
    let mut simulation = setup_of("B36/S23", &grid).update(Update::Async).start();
    let step_a_little = |simulation: &mut Simulation| {
        let goal = StepGoal { generations: 1, repeats: false, deadline: Instant::now() };
        simulation.advance(goal).unwrap()
    };
    for _ in 0..10 {
        assert_eq!(step_a_little(&mut simulation), 0);
    }
    assert!(live(&mut simulation) == grid.live());
    set_rule(&mut simulation, "B3/S23");
    while step_a_little(&mut simulation) == 0 {}
    grid.step_in_random_order(&naive::conway, 9, 0);
    assert!(live(&mut simulation) == grid.live());
}

/// In a small world, most cells of a batch see an earlier one change.
#[test]
fn random_order_in_batches_equals_the_naive_simulator() {
    for (width, height, wraps) in [(4, 9, true), (7, 6, false), (13, 11, true), (150, 90, true)] {
        compare("R1/T2/C3/NM", soup(width, height, wraps, 4, 1), Update::Async, &|at, _| {
            naive::cyclic(3, 2, 1, true, at)
        });
    }
}

/// These rules take each form of logic under some instruction set, and the seam falls on each bit of a byte.
#[test]
fn isotropic_rules_see_across_the_seam_at_any_width() {
    for rule in ["B2ce3ai/S23-a4i5cek6n", "B3/S2-i34q", "B2/S34H"] {
        for width in (57..=65).chain([1, 2, 100]) {
            let setup = Setup::new(rule, width, 20, Edges::Wrap);
            let expected = setup.clone().engine(EngineChoice::Bytes).after(3).cells();
            for isa in Isa::available() {
                let cells = setup.clone().engine(EngineChoice::Bits).isa(isa).after(3).cells();
                assert!(cells == expected, "{rule} at width {width} with {isa}");
            }
        }
    }
}

/// Beyond 2^19 cells, the shuffle draws ahead and the rule fetches ahead.
#[test]
fn random_order_in_a_world_beyond_the_cache_equals_the_naive_simulator() {
    let mut grid = soup(1000, 700, true, 4, 1);
    let mut simulation = setup_of("R1/T3/C3/NM", &grid).update(Update::Async).after(1);
    grid.step_in_random_order(&|at, _| naive::cyclic(3, 3, 1, true, at), 9, 0);
    assert!(live(&mut simulation) == grid.live());
}

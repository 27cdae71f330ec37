//! A change of parameters keeps the cells where they are, and forgets what the old rule implied.

use super::*;
use crate::support::naive::{self, moved, read_rle, soup};
use EngineChoice::{Auto, Bits, Bytes, Hash};

/// Goes through `rules`, and compares each stretch with a world that was started under its rule.
#[track_caller]
fn assert_changes_in_place(first: &Setup, rules: &[&str], steps: u64) {
    let mut simulation = first.after(steps);
    for rule in rules {
        let mut world = simulation.snapshot();
        world.settings.params = find_rule(rule).1;
        let expected = live(&mut Setup { world, ..first.clone() }.after(steps));
        let spaces = NEW_SPACES.get();
        set_rule(&mut simulation, rule);
        assert_eq!(NEW_SPACES.get(), spaces, "{rule} copied the world on {:?}", first.resources);
        assert!(!simulation.is_still());
        advance(&mut simulation, steps);
        assert!(live(&mut simulation) == expected, "{rule} on {:?}", first.resources);
    }
}

#[test]
fn a_finite_world_stays_in_place_through_other_states_and_ranges() {
    for edges in [Edges::Wrap, Edges::Dead] {
        for update in [Update::Sync, Update::Async] {
            let life = Setup::new("B3/S23", 450, 270, edges).update(update);
            assert_changes_in_place(&life, &["B36/S125", "B2/S34H", "345/2/4", "B3/S23"], 5);
            let cyclic = Setup::new("R5/T9/C8/NM", 130, 70, edges).update(update);
            assert_changes_in_place(&cyclic, &["R1/T3/C3/NM", "R20/T99/C4/NN", "R2/T5/C2/NM"], 3);
        }
    }
}

#[test]
fn the_plane_stays_in_place_on_every_engine() {
    for engine in [Auto, Bytes, Bits, Hash] {
        let life = Setup::new("B3/S23", 200, 150, Edges::Infinite).engine(engine);
        assert_changes_in_place(&life, &["B36/S125", "B2/S34H", "B24/S35H", "B3/S23"], 9);
    }
    let cyclic = Setup::new("R1/T3/C3/NM", 100, 80, Edges::Infinite);
    assert_changes_in_place(&cyclic.clone().engine(Hash), &["R1/T2/C3/NN", "R1/T1/C5/NM"], 9);
    assert_changes_in_place(&cyclic, &["R4/T9/C3/NM", "R1/T1/C5/NM"], 9);
}

#[test]
fn a_world_that_has_settled_wakes_under_a_new_rule() {
    let block = read_rle("#CXRLE Pos=100,100\n2o$2o!");
    let mut expected = naive::Grid { width: 12, height: 12, wraps: false, cells: vec![0; 144] };
    for index in [78, 79, 90, 91] {
        expected.cells[index] = 1;
    }
    for _ in 0..3 {
        expected.step(&|at, _| naive::life(&[2], &[], 2, "moore", at));
    }
    let finite = Setup::new("B3/S23", 1000, 1000, Edges::Wrap).cells(&block);
    let plane = Setup::plane("B3/S23", &block);
    for setup in
        [finite, plane.clone().engine(Bytes), plane.clone().engine(Bits), plane.engine(Hash)]
    {
        for settling in [4, 5] {
            let mut simulation = setup.start();
            // Single steps, so that HashLife has cached the very futures that it is asked for later.
            for _ in 0..settling {
                advance(&mut simulation, 1);
            }
            assert!(simulation.is_still());
            set_rule(&mut simulation, "B2/S");
            for _ in 0..3 {
                advance(&mut simulation, 1);
            }
            assert_eq!(live(&mut simulation), moved(&expected.live(), 100, 100));
        }
    }
}

#[test]
fn a_range_beyond_the_margin_gets_a_new_board() {
    let mut grid = soup(9, 7, true, 2, 3);
    let mut simulation =
        Setup::new("larger-than-life", 9, 7, Edges::Wrap).cells(&grid.live()).start();
    for range in [64i64, 65, 70, 2] {
        let half = (2 * range + 1).pow(2) * grid.live().len() as i64 / 63;
        let limits = format!("birth_min=0 birth_max={half} survival_min=0 survival_max={half}");
        set_rule(&mut simulation, &format!("larger-than-life range={range} {limits}"));
        advance(&mut simulation, 1);
        grid.step(&|at, _| {
            let row = |dy| (-range..=range).map(|dx| i64::from(at(dx, dy))).sum::<i64>();
            u8::from((-range..=range).map(row).sum::<i64>() <= half)
        });
        assert_eq!(live(&mut simulation), grid.live(), "range {range}");
    }
}

#[test]
fn a_redraw_on_the_plane_is_the_same_on_every_engine() {
    let [bytes, again, hash] = [Bytes, Bytes, Hash].map(|engine| {
        let mut simulation =
            Setup::new("R1/T3/C8/NM", 500, 400, Edges::Infinite).engine(engine).after(2);
        set_rule(&mut simulation, "R1/T3/C3/NM");
        live(&mut simulation)
    });
    assert!(bytes == again && bytes == hash);
}

#[test]
fn auto_chooses_again_after_a_change_of_rule() {
    // One small soup in each of 144 blocks plainly repeats itself.
    let patch = soup(6, 6, false, 2, 1).live();
    let copies =
        (0..144).flat_map(|index| moved(&patch, 64 * (index % 12) + 30, 64 * (index / 12) + 30));
    let mut simulation = Setup::plane("B3/S23", &copies.collect()).start();
    set_rule(&mut simulation, "B36/S23");
    advance(&mut simulation, 1);
    assert_eq!(simulation.engine(), "hash");

    let area = crate::world::Rect::new(0, 0, 768, 768);
    simulation
        .apply(&Edit::FillArea { area, fill: Fill::default(), sets: Vec::new(), seed: 1 })
        .unwrap();
    set_rule(&mut simulation, "B3/S23");
    advance(&mut simulation, 1);
    assert_eq!(simulation.engine(), "bits");
}

#[test]
fn auto_still_tries_hashlife_after_a_change_of_rule() {
    let glider = read_rle("bo$2bo$3o!");
    let mut simulation = Setup::plane("B36/S23", &glider).after(4);
    set_rule(&mut simulation, "B3/S23");
    advance(&mut simulation, 1 << 40);
    assert_eq!(live(&mut simulation), moved(&glider, (1 << 38) + 1, (1 << 38) + 1));
}

#[test]
fn a_refill_that_narrows_the_plane_to_a_strip_gives_the_same_cells_each_time() {
    let setup = Setup::new("345/2/9", 600, 300, Edges::Infinite);
    let strip = Edges::Strip(crate::world::Axis::X);
    let edit = Edit::Configure {
        settings: WorldSettings { edges: strip, ..setup.world.settings.clone() },
        fill: Fill::default(),
        refill: true,
        random_ground: false,
        may_drop: true,
    };
    let [first, second] = [(); 2].map(|()| {
        let mut simulation = setup.start();
        simulation.apply(&edit).unwrap();
        live(&mut simulation)
    });
    assert!(!first.is_empty() && first == second);
}

//! The built-in presets do what they say.

use crate::support::naive::{Live, moved, normalized};
use crate::workbench::Workbench;

fn after(preset: &str, steps: u64) -> Live {
    Workbench::new().cells(&format!("--preset {preset} --seed 1 --steps {steps}"))
}

#[test]
fn figure_eight_has_period_8() {
    let start = after("figure-eight", 0);
    assert_eq!((1..=8).find(|&steps| after("figure-eight", steps) == start), Some(8));
}

#[test]
fn the_glider_moves_down_and_right_in_4_generations() {
    assert_eq!(after("glider", 0).len(), 5);
    assert_eq!(after("glider", 4), moved(&after("glider", 0), 1, 1));
}

#[test]
fn a_glider_goes_round_a_torus_and_becomes_a_block_at_a_wall() {
    let start = after("glider-on-a-torus", 0);
    assert_eq!((1..=16).find(|&n| after("glider-on-a-torus", 4 * n) == start), Some(16));
    assert_eq!(after("glider-at-a-wall", 40), moved(&after("glider-at-a-wall", 0), 10, 10));
    let block: Live = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().map(|cell| (cell, 1)).collect();
    assert_eq!(normalized(&after("glider-at-a-wall", 100)), block);
}

#[test]
fn the_gun_adds_a_glider_every_30_generations() {
    for gliders in 0..4 {
        assert_eq!(after("gosper-glider-gun", 30 * gliders).len() as u64, 36 + 5 * gliders);
    }
}

#[test]
fn the_other_patterns_are_what_they_claim() {
    assert_eq!(after("still-lifes", 0).len(), 4 + 6 + 7 + 5 + 4);
    assert_eq!(after("still-lifes", 1), after("still-lifes", 0));
    assert_eq!(after("spaceships", 4), moved(&after("spaceships", 0), -2, 0));
    assert_eq!(after("r-pentomino", 1103).len(), 116);
    let replicator = after("highlife-replicator", 0);
    let both: Live =
        moved(&replicator, -2, -2).into_iter().chain(moved(&replicator, 2, 2)).collect();
    assert_eq!(normalized(&after("highlife-replicator", 12)), normalized(&both));
}

#[test]
fn the_three_worlds_are_still_changing_at_generation_1500() {
    for (preset, side, colors) in
        [("small-world", 100, 3), ("medium-world", 200, 6), ("large-world", 400, 8)]
    {
        let bench = Workbench::new();
        let now = bench.cells(&format!("--preset {preset} --seed 1 --steps 1500"));
        assert_eq!((now.len(), now.values().max()), (side * side, Some(&colors)));
        let next = bench.cells(&format!("out.rle --preset {preset} --steps 1"));
        assert!(
            now.values().zip(next.values()).filter(|(a, b)| a != b).count() > side * side / 100,
            "{preset}"
        );
    }
}

#[test]
fn ecosystems_boom_crash_and_coexist() {
    let organisms =
        |preset, steps| after(preset, steps).values().filter(|&&state| state >= 16).count();
    assert!(organisms("boom", 600) > 10 * organisms("boom", 0));
    assert!(organisms("crash", 100) > 2 * organisms("crash", 0));
    assert_eq!(organisms("crash", 1000), 0);
    assert!((500..8000).contains(&organisms("coexist", 2000)));
}

#[test]
fn one_diode_passes_the_clock_and_the_other_stops_it() {
    let bench = Workbench::new();
    let frames: Vec<Live> = (60..=72)
        .map(|steps| bench.cells(&format!("--preset clock-and-diodes --steps {steps}")))
        .collect();
    assert_eq!(frames.iter().rposition(|frame| *frame == frames[0]), Some(12));
    let right = frames[0].keys().map(|&(_, x)| x).max().unwrap();
    let heads = frames[..12].iter().flatten().filter(|&(&(_, x), &state)| x == right && state == 1);
    assert_eq!(heads.map(|(&(y, _), _)| y < 0).collect::<Vec<_>>(), [true]);
}

#[test]
fn a_preset_may_be_named_as_a_path_of_windows() {
    let bench = Workbench::new();
    assert_eq!(bench.json(r"--preset 'life\glider.toml' --steps 0")["population"], 5);
}

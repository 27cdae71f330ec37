//! A world of events gets all that other worlds do.

use super::*;
use crate::support::events::step_gas;
use crate::world::Update;

const GAS: &str = include_str!("../../../../tests/plugins/gas.ca");

fn lab_with(formula: &str) -> Lab {
    Lab::new(
        "gas",
        &[
            ("rules/gas.ca", formula.as_bytes()),
            ("presets/gas/controls.toml", b"default_preset = 'small'"),
            ("presets/gas/small.toml", b"world.size = [21, 15]\nstart.seed = 4"),
        ],
    )
}

#[test]
#[cfg(unix)]
fn it_is_painted_recovered_revisited_and_autosaved_exactly() {
    let mut lab = lab_with(GAS);
    let mut past = Vec::new();
    for generation in 0..8 {
        if generation % 3 == 1 {
            lab.paint(1, (-9, generation as i64 - 4), (9, 0));
        }
        let (_, mut grid) = lab.world();
        past.push(grid.clone());
        if generation == 5 {
            lab.kill_worker();
        }
        step_gas(&mut grid, 4, generation);
        assert!(lab.step() == (generation + 1, grid));
    }
    let present = lab.world();
    for generation in [4, 0, 7] {
        lab.send(PlaybackCommand::Seek(generation));
        assert!(lab.world() == (generation, past[generation as usize].clone()));
    }
    lab.send(Command::PrepareToQuit);
    lab.settle();
    assert!(lab.autosaved_worlds() == [("gas".into(), present)]);
}

#[test]
fn a_running_formula_may_gain_events_and_lose_them_again() {
    let transitions = "states 3\nany -> at(1, 0)";
    let mut lab = lab_with(transitions);
    let (_, mut grid) = lab.step();
    lab.rewrite("rules/gas.ca", GAS);
    step_gas(&mut grid, 4, 1);
    assert!(lab.step() == (2, grid.clone()));

    lab.resize(21, 16, Edges::Wrap);
    assert!(lab.complaints().contains("multiple of 3"));
    lab.rewrite("rules/gas.ca", transitions);
    assert_eq!(lab.state().settings.update, Update::Sync);
    grid.step(&|at, _| at(1, 0));
    assert!(lab.step() == (3, grid));
}

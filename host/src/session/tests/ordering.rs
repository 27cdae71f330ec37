//! Commands that follow one another with no pause, and slow ones that give way.

use super::{GLIDER, Lab};
use crate::session::{Command, EditCommand, Effect, Gesture, PlaybackCommand};
use crate::support::faults::faulty;
use crate::support::library_name;
use crate::support::naive::{self, read_rle};
use crate::world::{Speed, Value};

/// A pattern that grows for ever, in the middle of a step of 2^30 generations.
fn in_a_long_step() -> Lab {
    let preset = "step = 1073741824\n[world]\nsize = [999, 999]\nedges = 'infinite'\n[params]\nbirth = [3, 4]";
    let mut lab = Lab::new("life", &[("presets/life/soup.toml", preset.as_bytes())]);
    lab.send(PlaybackCommand::Step);
    lab.until("the step goes on in the background", |lab| {
        lab.pass_seconds(1);
        lab.session.is_idle()
    });
    lab.until("it is under way", |lab| lab.state().status.world.generation > 0);
    assert!(lab.state().is_stepping);
    lab
}

#[test]
fn a_long_step_can_be_interrupted() {
    let mut lab = in_a_long_step();
    lab.send(PlaybackCommand::RunOrPause);
    assert!(!lab.state().is_stepping && !lab.state().is_running);
    assert_eq!(lab.world().0, lab.world().0);
}

#[test]
fn a_long_step_ends_with_its_run() {
    let mut lab = in_a_long_step();
    lab.choose("glider");
    assert!(!lab.state().is_stepping);
    assert_eq!((lab.world().0, lab.world().0), (0, 0));
}

#[test]
fn a_sliders_ticks_merge_and_the_last_one_shows_at_once() {
    let library = faulty(&["FAULT=PRINTS"]);
    let mut lab = Lab::new("faulty", &[(&library_name("faulty"), &library)]);
    let instances = |lab: &Lab| lab.session.output().total;
    let before = instances(&lab);
    let gesture = Gesture::begin();
    for tick in 0..20_000 {
        let value = Value::Integer(2 + tick % 3);
        lab.send(EditCommand::SetParam { key: "level".into(), value, gesture });
    }
    lab.send(EditCommand::SetParam { key: "level".into(), value: Value::Integer(5), gesture });
    let shown = lab.session.state().experiment.as_ref().unwrap().settings.params["level"].clone();
    assert_eq!(shown, Value::Integer(5));
    lab.until("the last tick reaches the rule", |lab| {
        lab.session.output().kept.back().is_some_and(|line| line == "level is 5")
    });
    assert!(instances(&lab) - before < 10_000);
    lab.send(super::UNDO);
    assert_eq!(lab.param("level"), Some(Value::Integer(1)));
}

#[test]
fn opening_a_file_drops_no_save_and_later_commands_apply_to_it() {
    let mut lab = Lab::with_glider("size = [30, 30]");
    let mut expected = lab.world().1;
    lab.write("other.rle", "3o!");
    lab.save_as("glider.toml");
    lab.save_as("glider.rle");
    lab.open("other.rle");
    lab.open("glider.toml");
    lab.send(EditCommand::Restart);
    lab.send(PlaybackCommand::Seek(0));
    lab.send(Command::SetRuleString("B36/S23".into()));
    expected.step(&naive::conway);
    assert_eq!(lab.step(), (1, expected));
    assert_eq!(lab.param("birth"), Some(Value::Set(1 << 3 | 1 << 6)));
    let saved = std::fs::read_to_string(lab.path("glider.rle")).unwrap();
    assert_eq!(read_rle(&saved), read_rle(GLIDER));
}

#[test]
fn undo_and_seeks_keep_their_worker() {
    let mut lab = Lab::with_glider("size = [30, 30]");
    let worker = lab.state().worker_process;
    lab.step();
    lab.paint(0, (9, 9), (11, 9));
    lab.step();
    lab.send(PlaybackCommand::Seek(0));
    lab.send(super::UNDO);
    lab.send(super::REDO);
    assert_eq!(lab.world().0, 2);
    assert!(worker.is_some() && lab.state().worker_process == worker);
}

#[test]
fn a_cut_in_a_running_world_copies_the_generation_that_it_clears() {
    let mut lab = Lab::with_glider("size = [30, 30]");
    lab.send(PlaybackCommand::SetSpeed(Speed::UNLIMITED));
    for _ in 0..10 {
        lab.send(PlaybackCommand::RunOrPause);
        let start = lab.state().position;
        lab.until("it runs", |lab| lab.state().position > start);
        let area = lab.state().settings.size.rect();
        lab.send(Command::Cut(area));
        lab.send(super::UNDO);
        lab.send(Command::Copy(area));
        lab.settle();
        let mut texts = Vec::new();
        for effect in lab.effects.drain(..) {
            if let Effect::CopyToClipboard(text) = effect {
                texts.push(text);
            }
        }
        assert_eq!(texts[0], texts[1]);
    }
}

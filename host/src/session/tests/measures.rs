//! Measures, conditions, marks and arrays in a live session.

use super::*;
use crate::support::faults::gas;
use crate::support::library_name;
use crate::world::Speed;

/// The population is the generation modulo 10.
const COUNTER: &str = "param lit = 0 in 0..9\nany -> y == 0 and x in 1..(generation + 1) % 10 + lit\n\
    start 0\nmeasure twice = 2 * total(self)";

fn lab_with_counter() -> Lab {
    Lab::new("counter", &[("rules/counter.ca", COUNTER.as_bytes())])
}

#[test]
fn a_run_pauses_wherever_its_condition_comes_to_hold() {
    let mut lab = lab_with_counter();
    lab.send(Command::PauseWhen(Some("twise > 1".parse().unwrap())));
    assert!(lab.complaints().contains("did you mean `twice`?"));
    lab.send(Command::PauseWhen(Some("twice >= 14".parse().unwrap())));
    lab.send(PlaybackCommand::SetSpeed(Speed::UNLIMITED));
    for expected in [7, 17] {
        lab.send(PlaybackCommand::RunOrPause);
        lab.until("it pauses", |lab| !lab.state().is_running);
        assert_eq!(lab.world().0, expected);
    }
    // A replay is not stopped, but a step into the future is.
    lab.send(PlaybackCommand::Seek(0));
    lab.send(PlaybackCommand::GoTo(100));
    lab.until("it stops", |lab| !lab.state().is_stepping);
    assert_eq!(lab.world().0, 27);
    lab.send(Command::PauseWhen(None));
    lab.send(PlaybackCommand::GoTo(100));
    lab.until("it arrives", |lab| lab.world().0 == 100);
}

#[test]
fn an_edit_does_not_renew_a_condition_that_holds() {
    let mut lab = lab_with_counter();
    lab.send(Command::PauseWhen(Some("activity < 0.5".parse().unwrap())));
    lab.step();
    lab.set_param("lit", Value::Integer(1));
    lab.send(PlaybackCommand::GoTo(30));
    lab.until("it stops", |lab| !lab.state().is_stepping);
    assert_eq!(lab.world().0, 30);
}

#[test]
fn changes_are_marked_until_they_are_undone_and_old_measures_keep_their_column() {
    let mut lab = lab_with_counter();
    let marks = |lab: &mut Lab| {
        Vec::from_iter(lab.state().marks.iter().map(|mark| (mark.generation, mark.text.clone())))
    };
    let measured_step = |lab: &mut Lab| {
        let (generation, _) = lab.step();
        lab.until("it is measured", |lab| {
            lab.state()
                .series
                .read()
                .samples()
                .last()
                .is_some_and(|last| last.generation == generation)
        });
    };
    measured_step(&mut lab);
    lab.set_param("lit", Value::Integer(1));
    lab.set_param("lit", Value::Integer(2));
    assert_eq!(marks(&mut lab), [(1, "lit = 2".into())]);
    lab.send(UNDO);
    lab.send(UNDO);
    assert_eq!(marks(&mut lab), []);

    measured_step(&mut lab);
    lab.rewrite("rules/counter.ca", &COUNTER.replace("twice = 2", "thrice = 3"));
    measured_step(&mut lab);
    assert_eq!(marks(&mut lab), [(2, "a new version of the rule".into())]);
    let options = SaveOptions {
        area: Rect::new(0, 0, 1, 1),
        scale: 1,
        every: 1,
        frames: None,
        follows: false,
    };
    lab.send(SaveCommand::File(lab.path("plot.csv"), options));
    lab.wait_for_save();
    let table = std::fs::read_to_string(lab.path("plot.csv")).unwrap();
    assert!(
        table.contains(",twice,thrice\n")
            && table.contains(",1,2,\n")
            && table.ends_with(",3,,9\n"),
        "{table}"
    );
}

#[test]
fn a_measure_that_crashes_does_so_once_and_the_world_goes_on_without_it() {
    let mut lab = Lab::new("life", &[(&library_name("gas"), &gas("MEASURE_CRASHES"))]);
    lab.until("the rule is known", |lab| {
        lab.session.state().rules.iter().any(|(id, _)| id == "gas-c")
    });
    lab.send(Command::SelectRule("gas-c".into()));
    lab.until("it has crashed", |lab| lab.complaints().contains("while measuring"));
    let worker = lab.state().worker_process;
    let (generation, _) = lab.world();
    assert_eq!(lab.step().0, generation + 1);
    assert_eq!(lab.state().worker_process, worker);
}

#[test]
fn an_array_starts_a_run_of_the_shown_rule_with_its_present_parameters() {
    let mut lab = Lab::new("rps", &[]);
    lab.resize(9, 5, Edges::Dead);
    lab.send(EditCommand::AnswerDropQuestion(crate::session::DropAnswer::DropCells));
    let (_, saved) = lab.step();
    lab.save_as("small.npy");
    lab.wait_for_save();
    lab.resize(20, 20, Edges::Dead);
    lab.set_param("threshold", Value::Integer(1));
    let before = lab.step();

    lab.open("small.npy");
    assert!(lab.world() == (0, saved));
    assert_eq!(lab.param("threshold"), Some(Value::Integer(1)));
    lab.send(UNDO);
    assert!(lab.world() == before);
    lab.send(Command::SelectRule("life".into()));
    lab.open("small.npy");
    assert!(lab.complaints().contains("small.npy: the pattern has cells in state"));
}

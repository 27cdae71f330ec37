//! Autosaves, on a clock that the tests move.

use std::fs;
use std::path::PathBuf;

use super::Lab;
use crate::session::{Command, OpenRequest, PlaybackCommand};
use crate::support::assert_says;

fn autosave_of_life(lab: &Lab) -> Option<PathBuf> {
    let folders = fs::read_dir(lab.path("autosave")).ok()?.flatten();
    folders.map(|folder| folder.path().join("life.toml")).find(|path| path.exists())
}

fn wait_for_autosave(lab: &mut Lab) -> PathBuf {
    lab.until("it is autosaved", |lab| {
        lab.pass_seconds(1);
        autosave_of_life(lab).is_some()
    });
    autosave_of_life(lab).unwrap()
}

/// Draws, steps twice and steps back, with no pause.
fn draw_and_look_back(lab: &mut Lab) {
    lab.paint(0, (-9, 9), (-5, 9));
    lab.send(PlaybackCommand::Step);
    lab.send(PlaybackCommand::Step);
    lab.send(PlaybackCommand::StepBack);
}

#[test]
fn the_present_is_autosaved_while_the_past_is_shown() {
    let mut twin = Lab::with_glider("size = [30, 30]");
    draw_and_look_back(&mut twin);
    let present = vec![("life".to_owned(), twin.step())];
    assert_eq!(present[0].1.0, 2);

    let mut killed = Lab::with_glider("size = [30, 30]");
    draw_and_look_back(&mut killed);
    assert_eq!(killed.world().0, 1);
    wait_for_autosave(&mut killed);
    assert_eq!(killed.autosaved_worlds(), present);

    let mut quit = Lab::with_glider("size = [30, 30]");
    draw_and_look_back(&mut quit);
    assert_eq!(quit.session.save_all(), []);
    assert_eq!(quit.autosaved_worlds(), present);
}

#[test]
fn a_restored_world_is_offered_again_after_a_look_at_its_past() {
    let mut first = Lab::with_glider("size = [30, 30]");
    first.step();
    assert_eq!(first.session.save_all(), []);
    first.session = first.another_window("life").session;
    let mut second = first.another_window("life");
    let offer = second.session.state().autosave_offers[0].path.clone();
    second.send(Command::Open(OpenRequest::Autosave(offer)));
    draw_and_look_back(&mut second);
    assert_eq!(second.session.save_all(), []);
    let present = second.step();
    assert_eq!(second.autosaved_worlds(), [("life".to_owned(), present)]);
}

#[test]
fn a_deleted_autosave_is_written_again() {
    let mut lab = Lab::with_glider("size = [30, 30]");
    lab.step();
    fs::remove_file(wait_for_autosave(&mut lab)).unwrap();
    wait_for_autosave(&mut lab);
    assert_eq!(lab.session.save_all(), []);
    fs::remove_dir_all(lab.path("autosave")).unwrap();
    assert_eq!(lab.session.save_all(), []);
    let world = lab.world();
    assert_eq!(lab.autosaved_worlds(), [("life".to_owned(), world)]);
}

#[test]
fn a_failing_autosave_says_so_and_the_last_one_says_so_again() {
    let mut lab = Lab::with_glider("size = [30, 30]");
    lab.step();
    lab.write("autosave", "a file in the way");
    lab.pass_seconds(6);
    lab.until("it is reported", |lab| lab.complaints().contains("Autosave has failed"));
    let unsaved = lab.session.save_all();
    assert_eq!(unsaved.len(), 1);
    assert_says(&unsaved[0].cause, "The world of `life` was not autosaved");

    fs::remove_file(lab.path("autosave")).unwrap();
    wait_for_autosave(&mut lab);
    lab.until("the message goes", |lab| lab.complaints().is_empty());
}

#[test]
fn each_window_keeps_its_own_worlds_and_the_next_offers_them_once() {
    let offers = |lab: &Lab| lab.another_window("rps").session.state().autosave_offers.len();
    let mut first = Lab::new("rps", &[]);
    let mut second = first.another_window("rps");
    let worlds = [first.step(), second.step()];
    assert_eq!((first.session.save_all(), second.session.save_all()), (vec![], vec![]));
    assert_eq!(offers(&first), 0, "both are still open");

    drop(second);
    first.session = first.another_window("rps").session;
    let mut third = first.another_window("rps");
    let mut restored = Vec::new();
    for offer in third.session.state().autosave_offers.clone() {
        assert!(offer.title.is_some() && offer.generation.is_some());
        third.send(Command::Open(OpenRequest::Autosave(offer.path)));
        restored.push(third.world());
    }
    assert!(restored.len() == 2 && worlds.iter().all(|world| restored.contains(world)));
    assert!(third.session.state().autosave_offers.is_empty());
    assert_eq!(offers(&first), 2, "they are not safe yet");
    assert_eq!(third.session.save_all(), []);
    assert_eq!(offers(&first), 1, "the second has replaced the first, which is saved nowhere else");
}

#[test]
fn a_restored_world_that_a_preset_has_replaced_stays_on_offer() {
    let mut first = Lab::with_glider("size = [30, 30]");
    let world = first.step();
    assert_eq!(first.session.save_all(), []);
    first.session = first.another_window("life").session;
    let mut second = first.another_window("life");
    let offer = second.session.state().autosave_offers[0].path.clone();
    second.send(Command::Open(OpenRequest::Autosave(offer)));
    second.choose("soup");
    assert_eq!(second.session.save_all(), []);
    assert!(second.autosaved_worlds().contains(&("life".to_owned(), world)));
}

#[test]
fn a_preset_that_was_only_looked_at_is_not_offered_unless_it_ran_for_long() {
    let mut lab = Lab::new("life", &[]);
    lab.choose("glider");
    lab.send(PlaybackCommand::RunOrPause);
    lab.until("it runs", |lab| lab.state().position > 0);
    lab.pass_seconds(60);
    assert_eq!(lab.session.save_all(), []);
    assert_eq!(autosave_of_life(&lab), None);

    lab.send(PlaybackCommand::RunOrPause);
    lab.until("it is autosaved", |lab| {
        lab.pass_seconds(100);
        autosave_of_life(lab).is_some()
    });
}

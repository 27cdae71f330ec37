//! Selections, undo, opening and saving.

use super::{Lab, OPTIONS};
use crate::session::{Direction, Wanted};
use crate::support::assert_says;
use crate::support::naive::{Live, moved, read_rle};
use crate::world::{Edges, Rect, Size, Transform, Value, WorldSettings};

const GLIDER: &str = "bo$2bo$3o!";

fn lab(world: &str) -> Lab {
    let preset = format!("[world]\n{world}\n[start]\ncells = '''#CXRLE Pos=0,0\n{GLIDER}'''");
    Lab::new("life", &[("presets/life/soup.toml", preset.as_bytes())])
}

fn cells(lab: &mut Lab) -> Live {
    lab.world().1.live()
}

#[test]
fn restart_repeats_what_was_drawn_before_the_run() {
    let mut lab = lab("size = [30, 30]");
    let glider = lab.step().1;
    lab.experiment().clear();
    lab.experiment().restart();
    assert_eq!(lab.step().1, glider, "an empty world is not worth repeating");

    lab.experiment().clear();
    lab.world();
    lab.step();
    lab.paint(0, (-5, 9), (4, 9));
    let drawn = lab.world().1;
    lab.step();
    lab.paint(0, (-9, -9), (-7, -9));
    lab.experiment().restart();
    assert_eq!((lab.world(), drawn.live().len()), ((0, drawn.clone()), 10));

    lab.paint(0, (0, 0), (1, 0));
    lab.step();
    lab.experiment().restart();
    assert_eq!(cells(&mut lab).len(), 12);
    (0..2).for_each(|_| lab.experiment().go(Direction::Back));
    lab.world();
    lab.experiment().restart();
    assert_eq!(lab.world(), (0, drawn));
}

#[test]
fn another_rules_string_keeps_the_cells_if_they_suit_it() {
    let mut lab = lab("size = [30, 30]");
    lab.experiment().set_notation("B2-a/S12");
    lab.until("it switches", |lab| lab.session.current_id() == "isotropic");
    assert_eq!(cells(&mut lab), read_rle(GLIDER));

    let mut lab = Lab::new("rps", &[]);
    lab.experiment().set_notation("B36/S23");
    lab.until("it switches", |lab| lab.session.current_id() == "life");
    assert_eq!(lab.param("birth"), Some(Value::Set(1 << 3 | 1 << 6)));
    assert!(!cells(&mut lab).is_empty());
    lab.experiment().set_notation("no such rule");
    lab.until("it is refused", |lab| lab.complaints().contains("unknown rule"));
    lab.experiment().restart();
    lab.until("the message goes", |lab| lab.complaints().is_empty());
}

#[test]
fn every_edit_does_its_work_and_is_undone_and_redone() {
    for world in ["size = [150, 140]", "size = [150, 140]\nedges = 'infinite'"] {
        let (mut lab, glider, area) = (lab(world), read_rle(GLIDER), Rect::new(0, 0, 3, 3));
        let mut states = vec![(lab.world(), lab.experiment().settings())];
        let mut edit = |change: &dyn Fn(&mut Lab)| {
            change(&mut lab);
            states.push((lab.world(), lab.experiment().settings()));
            cells(&mut lab)
        };
        assert_eq!(
            edit(&|lab| lab.experiment().move_area(area, Some(Transform::Clockwise), (0, 0))),
            read_rle("o$obo$2o!")
        );
        assert_eq!(
            edit(&|lab| lab.experiment().move_area(area, Some(Transform::LeftRight), (0, 0))),
            read_rle("2bo$obo$b2o!")
        );
        assert_eq!(
            edit(&|lab| lab.experiment().move_area(area, Some(Transform::UpDown), (62, -1))),
            moved(&read_rle("b2o$obo$2bo!"), 62, -1)
        );
        let choose = |lab: &mut Lab| {
            let preset = lab.experiment().preset.clone().unwrap();
            lab.experiment().choose(preset);
        };
        assert_eq!(edit(&choose), glider);
        let solid = |lab: &mut Lab| {
            let brush = lab.experiment().controls().all_brushes().swap_remove(0);
            lab.experiment().fill_area(Rect::new(-70, -3, 140, 6), Some(&brush));
        };
        assert_eq!(edit(&solid).len(), 840);
        assert_eq!(
            edit(&|lab| lab.experiment().clear_area(Rect::new(-999, -999, 999, 2000))).len(),
            420
        );
        assert_eq!(edit(&|lab| lab.paint(0, (-9, 9), (0, 9))).len(), 430);
        edit(&|lab| lab.experiment().set_param("states", Value::Integer(3)));
        assert!(edit(&|lab| lab.experiment().randomize()).len() > 5000);
        assert_eq!(edit(&|lab| lab.experiment().clear()).len(), 0);

        let back = states.iter().rev().skip(1).map(|state| (Direction::Back, state));
        for (direction, state) in
            back.chain(states.iter().skip(1).map(|state| (Direction::Forward, state)))
        {
            lab.experiment().go(direction);
            assert!((lab.world(), lab.experiment().settings()) == *state);
        }
    }
}

#[test]
fn undo_returns_to_the_generation_of_the_edit_and_redo_to_the_present() {
    let mut lab = lab("edges = 'infinite'");
    lab.experiment().step();
    let before = lab.world();
    lab.paint(0, (9, 9), (11, 9));
    lab.experiment().config.step_log = 3;
    lab.experiment().step();
    lab.until("the step is done", |lab| lab.world().0 == 9);
    let present = lab.world();
    lab.experiment().go(Direction::Back);
    assert_eq!(lab.world(), before);
    lab.experiment().go(Direction::Forward);
    assert_eq!(lab.world(), present);
}

#[test]
fn cells_are_dropped_only_with_consent() {
    let mut lab = lab("edges = 'infinite'");
    let resize = |lab: &mut Lab, side| {
        let settings = WorldSettings {
            size: Size::new(side, side).unwrap(),
            edges: Edges::Wrap,
            ..lab.experiment().settings()
        };
        lab.experiment().configure(settings);
        lab.until("it is answered", |lab| {
            lab.experiment().dropping.is_some() || lab.world().1.width == side
        });
    };
    resize(&mut lab, 5);
    resize(&mut lab, 4);
    assert_eq!(lab.experiment().dropping.as_ref().map(|(_, cells)| *cells), Some(4));
    lab.experiment().answer_dropping(false);
    assert_eq!(cells(&mut lab), read_rle(GLIDER));
    resize(&mut lab, 4);
    lab.experiment().answer_dropping(true);
    assert_eq!(cells(&mut lab).len(), 1);
    lab.experiment().go(Direction::Back);
    assert_eq!(cells(&mut lab), read_rle(GLIDER));

    lab.experiment().move_area(Rect::new(0, 0, 3, 3), None, (1, 0));
    lab.until("it is refused", |lab| lab.complaints().contains("would lie outside the 5x5 world"));
    assert_eq!(lab.experiment().unmoved, Some(Rect::new(0, 0, 3, 3)));
    assert_eq!(cells(&mut lab), read_rle(GLIDER));
}

#[test]
fn a_long_step_can_be_interrupted() {
    let mut lab = Lab::new("life", &[("presets/life/soup.toml", b"step = 1073741824\n[world]\nsize = [999, 999]\nedges = 'infinite'\n[params]\nbirth = [3, 4]")]);
    lab.world();
    lab.experiment().step();
    lab.until("it is under way", |lab| {
        lab.experiment().status().stepping && lab.experiment().status().world.generation > 0
    });
    lab.experiment().toggle_running();
    lab.until("it stops", |lab| !lab.experiment().status().stepping);
    assert_eq!(lab.world().0, lab.world().0);
}

#[test]
fn saving_opening_and_a_refused_file() {
    let mut lab = lab("size = [20, 10]");
    let (glider, saved) = (lab.world(), lab.path("saved.rle"));
    lab.experiment().save_as(saved.clone(), OPTIONS);
    lab.until("it is saved", |lab| lab.experiment().remark.is_some());
    lab.experiment().randomize();
    let soup = lab.world();

    lab.write("bad.rle", "x = 1, y = 1, rule = Unheard\no!");
    lab.session.open(Wanted::File(lab.path("bad.rle")));
    lab.until("it is refused", |lab| !lab.session.is_opening());
    assert_says(&lab.complaints(), "bad.rle:1: unknown rule `Unheard`");
    assert_eq!(lab.world(), soup);

    lab.session.open(Wanted::File(saved));
    lab.until("it opens", |lab| !lab.session.is_opening());
    assert_eq!(lab.world(), glider);
    lab.experiment().go(Direction::Back);
    assert_eq!(lab.world(), soup);
    lab.session.open(Wanted::Paste("x = 0, y = 0\n!".into()));
    lab.until("an empty paste is refused", |lab| lab.complaints().contains("no live cells"));

    lab.experiment().go(Direction::Forward);
    lab.session.poll();
    let later = lab.path("later.mc");
    lab.experiment().save_as(later.clone(), OPTIONS);
    lab.until("a save during a redo is made", |_| later.exists());
    lab.session.open(Wanted::Paste("x = 2, y = 1, rule = R1/T1/C3/NM\nAB!".into()));
    lab.until("another rule's text opens", |lab| lab.session.current_id() == "rps");
}

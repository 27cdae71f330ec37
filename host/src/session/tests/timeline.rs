//! The timeline, the chart and the verdicts.

use super::Lab;
use crate::session::Direction;
use crate::session::history::journal::Journal;
use crate::session::rules::loaded::Probe;
use crate::support::naive::{self, Grid};
use crate::world::{
    Cells, Content, Edges, Fate, Fill, Rect, Size, Speed, Value, World, WorldSettings,
};

fn seek(lab: &mut Lab, generation: u64) -> (u64, Grid) {
    lab.experiment().seek(generation);
    lab.world()
}

fn choose(lab: &mut Lab, name: &str) {
    let presets = lab.experiment().shelf.presets();
    lab.experiment().choose(presets.into_iter().find(|own| own.file.stem() == name).unwrap());
}

#[test]
fn every_earlier_generation_comes_back_with_its_edits() {
    for (rule, preset) in [("rps", "medium-world"), ("forest-fire", "critical"), ("life", "soup")] {
        let mut lab = Lab::new(rule, &[]);
        choose(&mut lab, preset);
        lab.experiment().randomize();
        let mut past = vec![lab.world()];
        for generation in 1..=8 {
            lab.step();
            if generation % 3 == 0 {
                lab.paint(1, (-20, generation), (20, 0));
            }
            past.push(lab.world());
        }
        for generation in [2, 7, 0, 3, 8, 5] {
            assert!(seek(&mut lab, generation) == past[generation as usize], "{rule} {generation}");
        }
        assert!(lab.step() == past[6]);
        lab.experiment().step_back();
        lab.experiment().step_back();
        assert!(lab.world() == past[4]);
        assert_eq!(lab.experiment().span(), 0..=8);
    }
}

#[test]
fn an_edit_in_the_past_goes_on_from_there_and_undo_brings_the_old_future_back() {
    let mut lab = Lab::new("life", &[("presets/life/soup.toml", b"world.size = [40, 30]")]);
    let present = (0..5).map(|_| lab.step()).last().unwrap();
    seek(&mut lab, 2);
    lab.experiment().set_param("birth", Value::Set(1 << 3 | 1 << 6));
    let mut expected = lab.world().1;
    assert_eq!(lab.experiment().span(), 0..=2);
    expected.step(&|at, _| naive::life(&[3, 6], &[2, 3], 2, "moore", at));
    assert_eq!(lab.step(), (3, expected.clone()));
    lab.until("the chart follows", |lab| {
        let last = lab.experiment().chart().samples().last().unwrap();
        (last.generation, last.population()) == (3, expected.live().len() as u128)
    });
    (0..2).for_each(|_| lab.experiment().go(Direction::Back));
    assert_eq!(lab.world(), present);
    let charted = |lab: &mut Lab| {
        Vec::from_iter(lab.experiment().chart().samples().iter().map(|own| own.generation))
    };
    assert_eq!(charted(&mut lab), [0, 1, 2, 3, 4, 5]);
    lab.experiment().clear();
    lab.world();
    lab.experiment().go(Direction::Back);
    assert_eq!((lab.world(), charted(&mut lab)), (present, vec![0, 1, 2, 3, 4, 5]));
}

#[test]
fn a_long_run_at_full_speed_can_be_scrubbed() {
    let mut lab = Lab::new("life", &[("presets/life/soup.toml", b"world.size = [24, 20]")]);
    let mut expected = lab.world().1;
    lab.experiment().config.speed = Speed::UNLIMITED;
    lab.experiment().toggle_running();
    lab.until("it is far on", |lab| lab.world().0 > 300_000);
    (0..37).for_each(|_| expected.step(&naive::conway));
    assert_eq!(seek(&mut lab, 37), (37, expected));
    assert_eq!(seek(&mut lab, 299_999).0, 299_999);
}

#[test]
fn a_later_generation_is_reached_from_the_past() {
    let mut lab = Lab::new("life", &[("presets/life/soup.toml", b"world.size = [24, 20]")]);
    let mut expected = lab.world().1;
    (0..3).for_each(|_| drop(lab.step()));
    seek(&mut lab, 1);
    lab.experiment().reach(50);
    lab.until("it is there", |lab| lab.world().0 >= 50);
    (0..50).for_each(|_| expected.step(&naive::conway));
    assert_eq!(lab.world(), (50, expected));
}

#[test]
fn the_record_keeps_to_its_budget_and_still_reaches_its_start() {
    let rule = Lab::new("life", &[]).experiment().rule().clone();
    let cells = Cells::Grid { rect: Rect::new(0, 0, 2048, 1024), states: vec![0; 2 << 20] };
    let content = Content::Cells(cells.into());
    let world = |generation| World {
        settings: WorldSettings::default(),
        seed: 1,
        generation,
        content: content.clone(),
    };
    let mut record = Journal::new(world(0), Fill::default(), &rule);
    (1..=2000)
        .for_each(|generation| record.add_checkpoint(world(generation), Fill::default(), &rule));
    assert!((120..=129).contains(&record.cells().count()));
    assert_eq!(record.earliest(), 0);
    let kept = |generation| record.until(generation).cells().count();
    assert!((0..1900).all(|generation| kept(generation + 100) > kept(generation)));
}

#[test]
fn the_record_lets_go_of_all_but_the_last_32_versions_of_the_rule() {
    let mut lab = Lab::new("life", &[]);
    let (source, context) =
        (lab.experiment().rule().source.clone(), super::context_in(lab.folder.path()));
    let version = || Probe::load(&context, &source).unwrap().rule;
    let world = |generation| World {
        settings: WorldSettings::default(),
        seed: 1,
        generation,
        content: Content::Random,
    };
    let first = version();
    let mut record = Journal::new(world(0), Fill::default(), &first);
    for generation in 1..40 {
        record.add_checkpoint(world(generation), Fill::default(), &version());
        assert_eq!(record.earliest(), generation.saturating_sub(31));
    }
    assert_eq!(std::sync::Arc::strong_count(&first), 1);
}

fn fate_of(lab: &mut Lab) -> Fate {
    lab.world();
    lab.experiment().running = true;
    lab.until("a verdict", |lab| (lab.world(), lab.experiment().fate()).1.is_some());
    lab.experiment().fate().unwrap()
}

#[test]
fn known_patterns_get_their_verdicts_at_any_pace() {
    let glider = Fate::Spaceship { period: 4, by: (1, 1) };
    let figure_eight = "3o$3o$3o$3b3o$3b3o$3b3o!";
    for (cells, fate) in [
        ("2o!", Fate::Empty),
        ("2o$2o!", Fate::Frozen),
        ("3o!", Fate::Periodic { period: 2 }),
        (figure_eight, Fate::Periodic { period: 8 }),
        ("bo$2bo$3o!", glider),
    ] {
        for settings in [
            "speed = 100\nworld.edges = 'infinite'",
            "speed = 'unlimited'\nworld.size = [17, 16]",
            "speed = 100\nstep = 1048576\nworld.edges = 'infinite'",
        ] {
            let preset = format!("{settings}\nstart.cells = '{cells}'");
            let mut lab = Lab::new("life", &[("presets/life/soup.toml", preset.as_bytes())]);
            assert_eq!(fate_of(&mut lab), fate, "{preset}");
        }
    }
}

#[test]
fn the_cyclic_rule_has_period_14_until_it_is_edited() {
    let mut lab = Lab::new("rps", &[]);
    choose(&mut lab, "cca");
    lab.experiment().restart_with_seed(1);
    lab.experiment().config.speed = Speed::UNLIMITED;
    assert_eq!(fate_of(&mut lab), Fate::Periodic { period: 14 });
    lab.experiment().toggle_running();
    lab.experiment().randomize();
    lab.world();
    assert_eq!(lab.experiment().fate(), None);
}

#[test]
fn a_glider_that_will_meet_a_wall_is_no_spaceship() {
    let mut lab = Lab::new("life", &[]);
    choose(&mut lab, "glider");
    let settings = WorldSettings {
        edges: Edges::Dead,
        size: Size::new(30, 30).unwrap(),
        ..lab.experiment().settings()
    };
    lab.experiment().configure(settings);
    lab.experiment().config.speed = Speed(500.0);
    assert_eq!(fate_of(&mut lab), Fate::Frozen);
}

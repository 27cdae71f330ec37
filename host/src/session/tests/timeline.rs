//! The timeline, the series and the verdicts.

use std::sync::Arc;

use super::{Lab, UNDO};
use crate::engine::EngineChoice;
use crate::session::history::{Checkpoint, Journal};
use crate::session::{EditCommand, PlaybackCommand, Probe};
use crate::support::assert_says;
use crate::support::naive::{self, Grid};
use crate::world::{
    Array, Cells, Content, Edges, Edit, Fate, Fill, MemoryLimit, Rect, Speed, Value, World,
    WorldSettings,
};

fn seek(lab: &mut Lab, generation: u64) -> (u64, Grid) {
    lab.send(PlaybackCommand::Seek(generation));
    lab.world()
}

#[test]
fn every_earlier_generation_comes_back_with_its_edits() {
    for (rule, preset) in [("rps", "medium-world"), ("forest-fire", "critical"), ("life", "soup")] {
        let mut lab = Lab::new(rule, &[]);
        lab.choose(preset);
        lab.send(EditCommand::Randomize(9));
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
        lab.send(PlaybackCommand::StepBack);
        lab.send(PlaybackCommand::StepBack);
        assert!(lab.world() == past[4]);
        assert_eq!(lab.state().span, 0..=8);
    }
}

#[test]
fn an_edit_in_the_past_goes_on_from_there_and_undo_brings_the_old_future_back() {
    let mut lab = Lab::new("life", &[("presets/life/soup.toml", b"world.size = [40, 30]")]);
    let present = (0..5).map(|_| lab.step()).last().unwrap();
    seek(&mut lab, 2);
    lab.set_param("birth", Value::Set(1 << 3 | 1 << 6));
    let mut expected = lab.world().1;
    assert_eq!(lab.state().span, 0..=2);
    expected.step(&|at, _| naive::life(&[3, 6], &[2, 3], 2, "moore", at));
    assert_eq!(lab.step(), (3, expected.clone()));
    lab.until("the series follows", |lab| {
        let last = lab.state().series.read().samples().last().cloned().unwrap();
        (last.generation, last.population()) == (3, expected.live().len() as u128)
    });
    lab.send(UNDO);
    lab.send(UNDO);
    assert_eq!(lab.world(), present);
    let charted = |lab: &mut Lab| {
        Vec::from_iter(lab.state().series.read().samples().iter().map(|sample| sample.generation))
    };
    assert_eq!(charted(&mut lab), [0, 1, 2, 3, 4, 5]);
    lab.send(EditCommand::Clear);
    lab.world();
    lab.send(UNDO);
    assert_eq!((lab.world(), charted(&mut lab)), (present, vec![0, 1, 2, 3, 4, 5]));
}

#[test]
fn a_long_run_at_full_speed_can_be_scrubbed() {
    let mut lab = Lab::new("life", &[("presets/life/soup.toml", b"world.size = [24, 20]")]);
    let mut expected = lab.world().1;
    lab.send(PlaybackCommand::SetSpeed(Speed::UNLIMITED));
    lab.send(PlaybackCommand::RunOrPause);
    lab.until("it is far on", |lab| lab.world().0 > 300_000);
    for _ in 0..37 {
        expected.step(&naive::conway);
    }
    assert_eq!(seek(&mut lab, 37), (37, expected));
    assert_eq!(seek(&mut lab, 299_999).0, 299_999);
}

#[test]
fn a_later_generation_is_reached_from_the_past() {
    let mut lab = Lab::new("life", &[("presets/life/soup.toml", b"world.size = [24, 20]")]);
    let mut expected = lab.world().1;
    lab.send(PlaybackCommand::GoTo(3));
    seek(&mut lab, 1);
    lab.send(PlaybackCommand::GoTo(50));
    lab.until("it is there", |lab| lab.world().0 >= 50);
    for _ in 0..50 {
        expected.step(&naive::conway);
    }
    assert_eq!(lab.world(), (50, expected));
}

fn checkpoint(lab: &mut Lab, generation: u64, content: Content) -> Checkpoint {
    let world = World { settings: WorldSettings::default(), seed: 1, generation, content };
    Checkpoint { world, fill: Fill::default(), rule: lab.state().rule }
}

#[test]
fn the_journal_keeps_to_its_budget_and_still_reaches_its_start() {
    let mut lab = Lab::new("life", &[]);
    let mut of_two_mib = |generation| {
        let cells = Cells::Array(Array::of_states(Rect::new(0, 0, 2048, 1024), vec![0; 2 << 20]));
        checkpoint(&mut lab, generation, Content::Cells(cells.into()))
    };
    let mut journal = Journal::new(of_two_mib(0));
    for generation in 1..=2000 {
        journal.add_checkpoint(of_two_mib(generation));
    }
    assert!((240..=256).contains(&(journal.bytes() >> 20)));
    assert_eq!(journal.first_generation(), 0);
    for generation in 0..2000 {
        let mut earlier = journal.clone();
        earlier.truncate(generation);
        assert!(generation - earlier.newest_checkpoint().world.generation < 100);
    }
}

#[test]
fn the_files_of_parameters_count_toward_the_journals_budget() {
    let mut lab = Lab::new("life", &[]);
    let mut journal = Journal::new(checkpoint(&mut lab, 0, Content::Random));
    let mut first_file = None;
    for generation in 0..20 {
        let contents: Arc<[u8]> = vec![0; 30 << 20].into();
        first_file.get_or_insert(Arc::downgrade(&contents));
        let params = [("file".into(), Value::File { name: "Big".into(), contents })].into();
        let edit = Edit::Configure {
            settings: WorldSettings { params, ..WorldSettings::default() },
            fill: Fill::default(),
            refill: false,
            random_ground: false,
            may_drop: false,
        };
        journal.add_edit(generation, edit);
        journal.add_checkpoint(checkpoint(&mut lab, generation + 1, Content::Random));
    }
    assert_eq!(journal.first_generation(), 12, "eight such files fit in 256 MiB");
    assert_eq!(first_file.unwrap().strong_count(), 0);
}

#[test]
fn the_journal_lets_go_of_all_but_the_last_32_versions_of_the_rule() {
    let mut lab = Lab::new("life", &[]);
    let source = lab.state().rule.source.clone();
    let context = super::context_in(lab.folder.path());
    let mut of_new_version = |generation| Checkpoint {
        rule: Probe::load(&context, &source).unwrap().rule,
        ..checkpoint(&mut lab, generation, Content::Random)
    };
    let mut journal = Journal::new(of_new_version(0));
    let first = Arc::downgrade(&journal.newest_checkpoint().rule);
    for generation in 1..40 {
        journal.add_checkpoint(of_new_version(generation));
        assert_eq!(journal.first_generation(), generation.saturating_sub(31));
    }
    assert_eq!(first.strong_count(), 0);
}

#[test]
fn a_replay_that_meets_the_memory_limit_is_no_success() {
    let mut lab = Lab::new("life", &[]);
    let mut context = super::context_in(lab.folder.path());
    context.options.resources.engine = EngineChoice::Bytes;
    context.options.resources.memory = MemoryLimit { mib: 1 };
    // Under B1 a single cell fills an ever larger square.
    let mut start = checkpoint(&mut lab, 0, Content::Random);
    let cell = Cells::Array(Array::of_states(Rect::new(0, 0, 1, 1), vec![1]));
    start.world.content = Content::Cells(cell.into());
    start.world.settings.edges = Edges::Infinite;
    start.world.settings.params.insert("birth".into(), Value::Set(1 << 1));
    let rule = start.rule.clone();
    let replay = crate::session::history::Replay {
        context: &context,
        rule: &rule,
        fill: &Fill::default(),
        journal: &Journal::new(start),
        target: 100_000,
    };
    let problem = replay.run(None, None, &|| true).err().unwrap();
    assert_says(&problem.cause, "generation 100000 cannot be computed again");
    let salvaged = replay.recover().unwrap();
    assert!((1..100_000).contains(&salvaged.generation));
    assert_eq!(salvaged.journal.newest_checkpoint().world.generation, salvaged.generation);
}

fn fate_of(lab: &mut Lab) -> Fate {
    lab.world();
    lab.send(PlaybackCommand::RunOrPause);
    lab.until("a verdict", |lab| lab.state().fate().is_some());
    lab.state().fate().unwrap()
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
    lab.choose("cca");
    lab.send(EditCommand::RestartWithSeed(1));
    lab.send(PlaybackCommand::SetSpeed(Speed::UNLIMITED));
    assert_eq!(fate_of(&mut lab), Fate::Periodic { period: 14 });
    lab.send(PlaybackCommand::RunOrPause);
    lab.send(EditCommand::Randomize(9));
    lab.world();
    assert_eq!(lab.state().fate(), None);
}

#[test]
fn a_glider_that_will_meet_a_wall_is_no_spaceship() {
    let mut lab = Lab::new("life", &[]);
    lab.choose("glider");
    lab.resize(30, 30, Edges::Dead);
    lab.send(PlaybackCommand::SetSpeed(Speed(500.0)));
    assert_eq!(fate_of(&mut lab), Fate::Frozen);
}

#[test]
#[cfg(unix)]
fn a_replay_of_an_older_versions_past_survives_a_killed_worker() {
    use crate::session::history::Replay;
    use crate::session::{HeadlessRun, LaunchArgs, RuleRegistry};

    let folder = super::folder_with(&[]);
    let context = super::context_in(folder.path());
    let scan = crate::catalog::Scan::of(&context.workbench, None);
    let rules = RuleRegistry::complete(&context, &scan);
    let [old, new] = [(); 2].map(|()| {
        let run = HeadlessRun::open(&context, &scan, &rules, &LaunchArgs::of_rule("life"));
        run.unwrap().export().unwrap()
    });
    let fill = &old.controls.fill;
    let journal = Journal::new(Checkpoint { world: old.world, fill: fill.clone(), rule: old.rule });
    let worker = new.rule.start_worker(&context).unwrap();
    let process = worker.process_id().unwrap().to_string();
    assert!(
        std::process::Command::new("kill").args(["-KILL", &process]).status().unwrap().success()
    );

    let replay = Replay { context: &context, rule: &new.rule, fill, journal: &journal, target: 2 };
    assert_eq!(replay.run(Some(worker), None, &|| true).unwrap().generation, 2);
}

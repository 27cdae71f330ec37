//! Live TOML, and edits to the world.

use std::fs;

use super::Lab;
use crate::session::{Command, DropAnswer, EditCommand, PlaybackCommand};
use crate::support::{assert_says, replace_in};
use crate::world::{Edges, Update, Value};

const PRESET: &str = "presets/rps/medium-world.toml";

fn preset(threshold: u8) -> String {
    format!(
        "[world]\nsize = [40, 30]\n[params]\ncolors = 4\nthreshold = {threshold}\n[start]\nseed = 1\n"
    )
}

fn lab() -> Lab {
    Lab::new("rps", &[(PRESET, preset(2).as_bytes())])
}

fn threshold_becomes(lab: &mut Lab, threshold: i64) {
    lab.until("the threshold changes", |lab| {
        lab.param("threshold") == Some(Value::Integer(threshold))
    });
}

#[test]
fn a_save_applies_only_what_changed_however_it_is_made() {
    let mut lab = lab();
    lab.set_param("range", Value::Integer(2));
    lab.send(PlaybackCommand::Step);
    let world = lab.world();

    lab.write(PRESET, preset(3));
    threshold_becomes(&mut lab, 3);
    lab.write("draft", preset(4));
    fs::rename(lab.path("draft"), lab.path(PRESET)).unwrap();
    threshold_becomes(&mut lab, 4);
    assert_eq!((lab.world(), lab.param("range")), (world, Some(Value::Integer(2))));

    fs::remove_dir_all(lab.path("presets")).unwrap();
    lab.until("the built-in takes over", |lab| lab.param("colors") == Some(Value::Integer(6)));
    lab.write(PRESET, preset(5));
    threshold_becomes(&mut lab, 5);
    #[cfg(unix)]
    {
        lab.write("elsewhere/real.toml", preset(6));
        std::os::unix::fs::symlink(lab.path("elsewhere/real.toml"), lab.path("link")).unwrap();
        fs::rename(lab.path("link"), lab.path(PRESET)).unwrap();
        threshold_becomes(&mut lab, 6);
        lab.write("elsewhere/real.toml", preset(7));
        threshold_becomes(&mut lab, 7);
    }
}

#[test]
fn a_change_under_start_restarts() {
    let mut lab = lab();
    lab.send(PlaybackCommand::Step);
    assert_eq!(lab.world().0, 1);
    replace_in(&lab.path(PRESET), "seed = 1", "seed = 2");
    lab.until("the seed changes", |lab| lab.state().status.world.seed == 2);
    assert_eq!(lab.world().0, 0);
}

#[test]
fn a_broken_file_leaves_the_last_good_version_until_it_is_mended() {
    let mut lab = lab();
    lab.write(PRESET, preset(3).replace("colors = 4", "colors = 400"));
    lab.write("presets/rps/controls.toml", "[[brush]]\nradios = 3");
    lab.until("both are reported", |lab| lab.session.state().problems.len() == 2);
    assert_says(&lab.complaints(), "medium-world.toml:4: `colors` must be");
    assert_says(
        &lab.complaints(),
        "controls.toml:2: unknown key `radios` in [brush]; did you mean `radius`?",
    );
    assert_eq!(lab.param("threshold"), Some(Value::Integer(2)));
    assert_eq!(lab.state().brushes().len(), 3);

    lab.write(PRESET, preset(3));
    lab.write("presets/rps/controls.toml", "[[brush]]\nradius = 3");
    lab.until("both are mended", |lab| lab.complaints().is_empty());
    assert_eq!(lab.param("threshold"), Some(Value::Integer(3)));
    assert_eq!(lab.state().brushes().len(), 1);
}

#[test]
fn a_file_that_is_broken_at_launch_is_still_watched() {
    let mut lab = Lab::new("rps", &[(PRESET, b"[world")]);
    assert_says(&lab.complaints(), "medium-world.toml:1: ");
    assert_eq!(lab.param("colors"), Some(Value::Integer(6)));
    lab.write(PRESET, preset(3));
    threshold_becomes(&mut lab, 3);
}

#[test]
fn an_emptied_file_is_taken_for_an_unfinished_save() {
    let mut lab = lab();
    lab.write(PRESET, "");
    lab.until("it is reported", |lab| lab.complaints().contains("the file is empty"));
    assert_eq!(lab.param("colors"), Some(Value::Integer(4)));
}

#[test]
fn a_preset_opened_by_its_path_is_live_and_so_is_its_pattern() {
    let mut lab = lab();
    lab.write("elsewhere/mine.toml", "rule = 'life'\n[start]\nfile = 'cells.rle'");
    lab.write("elsewhere/cells.rle", "2o$2o!");
    lab.open("elsewhere/mine.toml");
    lab.until("it opens", |lab| lab.shown_rule() == "life");
    lab.write("elsewhere/cells.rle", "b2o$o2bo$b2o!");
    lab.until("the new pattern starts", |lab| lab.world().1.live().len() == 6);
    replace_in(&lab.path("elsewhere/mine.toml"), "life", "rps");
    lab.until("the other rule is reported", |lab| {
        lab.complaints().contains("mine.toml:1: this is no longer a preset of `life`")
    });
}

#[test]
fn presets_appear_and_vanish() {
    let mut lab = lab();
    let listed = |lab: &mut Lab| {
        lab.state().presets.presets().iter().any(|preset| preset.title() == "Brand new")
    };
    lab.write("presets/rps/brand-new.toml", "");
    lab.until("it appears", listed);
    fs::remove_file(lab.path("presets/rps/brand-new.toml")).unwrap();
    lab.until("it vanishes", |lab| !listed(lab));
}

#[test]
fn dead_cells_outlast_everything_but_revival_and_restart() {
    let mut lab = lab();
    let start = lab.world();
    let dead =
        |lab: &mut Lab| lab.world().1.cells.iter().map(|&state| state == 0).collect::<Vec<_>>();
    lab.paint(1, (-10, 0), (10, 0));
    let wall = dead(&mut lab);
    assert!(wall.iter().filter(|&&dead| dead).count() > 100);
    lab.paint(0, (-10, 0), (10, 0));
    lab.send(PlaybackCommand::Step);
    lab.set_param("colors", Value::Integer(9));
    assert_eq!(lab.world().1.cells.iter().max(), Some(&9));
    lab.send(EditCommand::Randomize(9));
    assert_eq!(dead(&mut lab), wall);

    let before = lab.world().1.cells;
    lab.paint(2, (-10, 0), (10, 0));
    assert!(
        before
            .iter()
            .zip(lab.world().1.cells)
            .all(|(&old, new)| new != 0 && (old == 0 || old == new))
    );
    lab.paint(1, (0, 0), (0, 0));
    lab.set_param("colors", Value::Integer(4));
    lab.send(EditCommand::RestartWithSeed(1));
    assert_eq!(lab.world(), start);
}

#[test]
fn a_larger_world_keeps_its_middle_and_a_refused_size_changes_nothing() {
    let mut lab = lab();
    let small = lab.world().1.live();
    lab.resize(30_000, 30_000, Edges::Wrap);
    assert_says(&lab.complaints(), "--memory");
    assert_eq!(lab.world().1.live(), small);
    lab.resize(71, 31, Edges::Wrap);
    let large = lab.world().1.live();
    assert!(large.len() == 71 * 31 && small.iter().all(|(cell, state)| large[cell] == *state));
}

#[test]
fn a_rule_file_is_live_wherever_it_lies_and_in_a_world_saved_from_it() {
    let table = |becomes: &str| {
        format!("@TABLE\nn_states:4\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,{becomes}")
    };
    let pattern = b"x = 1, y = 1, rule = Mine:T5,5\nA!";
    let mut lab =
        Lab::new("life", &[("far/Mine.rule", table("2").as_bytes()), ("far/a.rle", pattern)]);
    let becomes = |lab: &mut Lab, state: u8| {
        lab.until("the rule is in force", |lab| {
            lab.send(EditCommand::Restart);
            lab.step().1.cells[12] == state && lab.complaints().is_empty()
        })
    };
    for (file, state) in [("far/a.rle", 2), ("far/a.toml", 3)] {
        lab.open(file);
        becomes(&mut lab, state);
        lab.write("far/Mine.rule", table("9"));
        lab.until("it is refused", |lab| lab.complaints().starts_with("far/Mine.rule:5: "));
        lab.write("far/Mine.rule", table(&(5 - state).to_string()));
        becomes(&mut lab, 5 - state);
        lab.send(EditCommand::Restart);
        lab.save_as("far/a.toml");
        lab.wait_for_save();
    }
}

#[test]
fn a_second_save_during_the_question_about_cells_keeps_the_first_saves_changes() {
    let mut lab = lab();
    lab.write(PRESET, preset(3).replace("[40, 30]", "[20, 30]"));
    lab.until("it asks", |lab| lab.state().cells_to_drop == Some(600));
    replace_in(&lab.path(PRESET), "colors = 4", "colors = 5");
    lab.until("the second save applies", |lab| lab.param("colors") == Some(Value::Integer(5)));
    assert_eq!(lab.param("threshold"), Some(Value::Integer(3)));
    assert_eq!((lab.state().cells_to_drop, lab.world().1.width), (Some(600), 40));
    lab.send(EditCommand::AnswerDropQuestion(DropAnswer::DropCells));
    assert_eq!((lab.state().cells_to_drop, lab.world().1.width), (None, 20));
}

#[test]
fn the_changes_of_a_refused_save_come_with_the_next() {
    let text = "world.size = [20, 20]\nparams.birth = [3]\n";
    let mut lab = Lab::new("life", &[("presets/life/soup.toml", text.as_bytes())]);
    lab.resize(20, 20, Edges::Infinite);
    lab.settle();
    let changed = text.replace("[3]", "[3, 6]");
    lab.write("presets/life/soup.toml", format!("{changed}world.update = 'async'"));
    lab.until("it is refused", |lab| lab.complaints().contains("needs a finite world"));
    lab.write("presets/life/soup.toml", changed);
    lab.until("it is taken", |lab| lab.param("birth") == Some(Value::Set(1 << 3 | 1 << 6)));
    assert_eq!((lab.state().settings.update, lab.complaints()), (Update::Sync, String::new()));
}

#[test]
fn each_rules_opened_file_stays_live() {
    let mut lab = lab();
    lab.write("far/a.toml", "rule = 'rps'\nparams.threshold = 1");
    lab.write("farther/b.toml", "rule = 'life'\nparams.states = 3");
    lab.write("farther/c.toml", "rule = 'life'");
    for file in ["far/a.toml", "farther/b.toml", "farther/c.toml"] {
        lab.open(file);
    }
    lab.send(super::UNDO);
    lab.settle();
    replace_in(&lab.path("farther/b.toml"), "3", "4");
    lab.until("the states change", |lab| lab.param("states") == Some(Value::Integer(4)));
    replace_in(&lab.path("far/a.toml"), "1", "4");
    lab.send(Command::SelectRule("rps".into()));
    threshold_becomes(&mut lab, 4);
}

#[test]
fn a_file_that_is_rewritten_constantly_holds_back_no_other() {
    let mut lab = lab();
    lab.write(PRESET, preset(3));
    let mut count = 0;
    lab.until("the threshold changes", |lab| {
        count += 1;
        lab.write("presets/rps/log.txt", count.to_string());
        lab.param("threshold") == Some(Value::Integer(3))
    });
}

#[test]
fn what_has_no_effect_is_said_until_it_is_mended() {
    let mut lab = lab();
    lab.write("presets/rps/controls.toml", "fill.states = [1, 1, 2]");
    lab.until("it is said", |lab| lab.complaints().contains("controls.toml:1: `states` names"));
    lab.write("presets/rps/controls.toml", "fill.states = [1, 2]");
    lab.until("it is mended", |lab| lab.complaints().is_empty());
    lab.write("two.rle", "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n");
    lab.open("two.rle");
    assert_says(&lab.complaints(), "two.rle:3: ");
    assert_eq!(lab.state().status.world.generation, 0);
}

#[test]
fn a_huge_pattern_opens_with_long_steps_and_a_small_one_does_not() {
    let mut lab = Lab::new("life", &[]);
    for (gap, stride) in [(1 << 20, 1 << 12), (1000, 1)] {
        lab.write("blocks.rle", format!("2o{gap}b2o$2o{gap}b2o!"));
        lab.open("blocks.rle");
        assert_eq!(lab.state().config().stride(), stride);
    }
}

#[test]
fn new_limits_keep_the_world_and_apply_to_it_and_to_files() {
    use crate::engine::EngineChoice;
    use crate::session::Limits;
    use crate::world::{Edges, MemoryLimit};

    let mut lab = Lab::with_glider("size = [30, 30]");
    let world = lab.step();
    let usual = lab.session.state().limits.unwrap();
    lab.send(Command::SetLimits(Limits { engine: EngineChoice::Hash, ..usual }));
    assert_says(&lab.complaints(), "needs the infinite plane");
    assert_eq!(lab.session.state().limits, Some(usual));

    lab.send(Command::SetLimits(Limits { memory: MemoryLimit { mib: 1 }, ..usual }));
    assert_eq!((lab.complaints(), lab.world()), (String::new(), world));
    lab.resize(4000, 4000, Edges::Wrap);
    assert_says(&lab.complaints(), "the limit is 1;");
    lab.send(Command::SetLimits(usual));
    lab.resize(4000, 4000, Edges::Wrap);
    assert_eq!((lab.complaints(), lab.state().settings.size.width()), (String::new(), 4000));
}

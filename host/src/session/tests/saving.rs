//! Presets, animations and autosaves that the window writes.

use super::{Lab, OPTIONS, session_in};
use crate::session::Wanted;
use crate::support::naive;
use crate::support::{assert_says, replace_in};
use crate::world::{Speed, Value};

const HANDWRITTEN: &str = r#"# My notes
title = "Mine"   # short
button = 9

# The size matters
[world]
size = [ 30, 20 ]  # small
update = "async"

[params]
# N
colors = 4 # four

[view]
# In the middle
center = [0, 0]
"#;

fn saved(lab: &mut Lab) {
    lab.until("it is saved", |lab| lab.experiment().remark.take().is_some());
}

#[test]
fn saving_over_a_preset_keeps_its_comments_and_reloads_nothing() {
    let name = "presets/rps/medium-world.toml";
    let mut lab = Lab::new("rps", &[(name, HANDWRITTEN.as_bytes())]);
    lab.experiment().set_param("colors", Value::Integer(5));
    lab.experiment().viewpoint.center = None;
    let at_the_save = lab.step();
    lab.experiment().save_preset("Mine", true);
    saved(&mut lab);
    let later = lab.step();
    lab.until("the shelf has it", |lab| {
        lab.experiment().preset.as_ref().unwrap().config.start.cells.is_some()
    });
    assert_eq!(lab.world(), later);

    let text = std::fs::read_to_string(lab.path(name)).unwrap();
    let kept = [
        "# My notes\ntitle = \"Mine\"   # short\nbutton = 9",
        "# The size matters\n[world]\nsize = [ 30, 20 ]  # small",
    ];
    kept.into_iter()
        .chain(["# N\ncolors = 5 # four", "# In the middle"])
        .for_each(|part| assert_says(&text, part));
    let preset = lab.experiment().preset.clone().unwrap();
    lab.experiment().choose(preset);
    assert_eq!((lab.world(), lab.step()), (at_the_save, later));

    replace_in(&lab.path(name), "colors = 5", "colors = 6");
    lab.until("it is still live", |lab| lab.param("colors") == Some(Value::Integer(6)));
}

#[test]
fn any_title_makes_a_preset_that_repeats_the_run() {
    let mut lab = Lab::new("rps", &[]);
    lab.experiment().set_param("threshold", Value::Integer(1));
    let start = lab.world();
    for (title, stem) in
        [("../\"K\" = 1\n[x]", "k-1-x"), ("Controls", "controls-preset"), ("?", "preset")]
    {
        lab.step();
        lab.experiment().save_preset(title, false);
        lab.until(stem, |lab| lab.experiment().preset.as_ref().unwrap().file.stem() == stem);
        let preset = lab.experiment().preset.clone().unwrap();
        assert!(preset.title() == title && preset.config.start.cells.is_none());
        lab.experiment().choose(preset);
        assert!(lab.world() == start && lab.param("threshold") == Some(Value::Integer(1)));
    }
}

#[test]
fn settings_that_the_old_cells_do_not_suit_are_not_saved() {
    let preset = "title = 'Brain'\nparams.states = 3\nstart.cells = 'AB!'";
    let mut lab = Lab::new("life", &[("presets/life/soup.toml", preset.as_bytes())]);
    lab.experiment().set_param("states", Value::Integer(2));
    lab.experiment().save_preset("Brain", false);
    lab.until("it is refused", |lab| lab.complaints().contains("not saved, as it would not open"));
    assert_eq!(std::fs::read_to_string(lab.path("presets/life/soup.toml")).unwrap(), preset);
}

#[test]
fn a_recording_has_every_nth_generation_even_at_full_speed() {
    let mut lab = Lab::new("life", &[("presets/life/soup.toml", b"world.size = [10, 10]")]);
    let (mut expected, path) = (lab.world().1, lab.path("film.gif"));
    lab.experiment().config.speed = Speed::UNLIMITED;
    lab.experiment().save_as(path.clone(), OPTIONS);
    lab.until("it records", |lab| lab.experiment().recording.as_ref().unwrap().frames >= 6);
    lab.experiment().stop_recording();
    saved(&mut lab);
    let frames = crate::support::gif_frames(&path);
    assert!(frames.len() >= 6);
    for pixels in frames {
        let cells: Vec<u8> =
            pixels.chunks(40).flat_map(|rows| rows[..20].iter().step_by(2)).copied().collect();
        assert_eq!(cells, expected.cells);
        (0..3).for_each(|_| expected.step(&naive::conway));
    }
}

#[test]
fn each_window_keeps_its_own_worlds_and_the_next_offers_them_once() {
    let mut first = Lab::new("rps", &[]);
    let beside = |lab: &Lab| {
        let mut session = session_in(lab.folder.path(), "rps");
        session.experiment().unwrap().toggle_running();
        Lab { session, folder: tempfile::tempdir().unwrap(), looks: 0 }
    };
    let mut second = beside(&first);
    let worlds = [first.step(), second.step()];
    first.session.close();
    first.experiment().step_back();
    first.world();
    assert_eq!((first.session.close(), second.session.close()), (vec![], vec![]));
    assert!(beside(&first).session.autosave.offers.is_empty(), "both are still open");

    drop(second);
    first.session = beside(&first).session;
    let mut third = beside(&first);
    let mut restored = Vec::new();
    for offer in third.session.autosave.offers.clone() {
        assert!(offer.title.is_some() && offer.generation.is_some());
        third.session.open(Wanted::Leftover(offer.path));
        third.until("it opens", |lab| !lab.session.is_opening());
        restored.push(third.world());
    }
    assert!(restored.len() == 2 && worlds.iter().all(|world| restored.contains(world)));
    assert!(third.session.autosave.offers.is_empty());
    assert_eq!(beside(&first).session.autosave.offers.len(), 2, "they are not safe yet");
    third.session.close();
    assert!(beside(&first).session.autosave.offers.is_empty(), "both have been taken");
}

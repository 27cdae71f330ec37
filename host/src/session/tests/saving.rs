//! Presets and animations that the window writes.

use super::{Lab, UNDO};
use crate::session::{EditCommand, PlaybackCommand, PresetDetails, SaveCommand, SaveOptions};
use crate::support::naive;
use crate::support::{assert_says, replace_in};
use crate::world::{Rect, Speed, Value};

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

fn save_preset(lab: &mut Lab, title: &str, with_cells: bool) {
    let details =
        PresetDetails { title: title.into(), is_pinned: true, with_cells, about: String::new() };
    lab.send(SaveCommand::Preset(details));
}

#[test]
fn saving_over_a_preset_keeps_its_comments_and_reloads_nothing() {
    let name = "presets/rps/medium-world.toml";
    let mut lab = Lab::new("rps", &[(name, HANDWRITTEN.as_bytes())]);
    lab.set_param("colors", Value::Integer(5));
    let at_the_save = lab.step();
    save_preset(&mut lab, "Mine", true);
    lab.wait_for_save();
    let later = lab.step();
    lab.until("the store has it", |lab| lab.state().preset().unwrap().config.start.cells.is_some());
    assert_eq!(lab.world(), later);

    let text = std::fs::read_to_string(lab.path(name)).unwrap();
    let kept = [
        "# My notes\ntitle = \"Mine\"   # short\nbutton = 9",
        "# The size matters\n[world]\nsize = [ 30, 20 ]  # small",
    ];
    for part in kept.into_iter().chain(["# N\ncolors = 5 # four", "# In the middle"]) {
        assert_says(&text, part);
    }
    let preset = lab.state().preset().cloned().unwrap();
    lab.choose(preset.file.stem());
    assert_eq!((lab.world(), lab.step()), (at_the_save, later));

    replace_in(&lab.path(name), "colors = 5", "colors = 6");
    lab.until("it is still live", |lab| lab.param("colors") == Some(Value::Integer(6)));
}

#[test]
fn any_title_makes_a_preset_that_repeats_the_run() {
    let mut lab = Lab::new("rps", &[]);
    lab.set_param("threshold", Value::Integer(1));
    let start = lab.world();
    for (title, stem) in
        [("../\"K\" = 1\n[x]", "k-1-x"), ("Controls", "controls-preset"), ("?", "preset")]
    {
        lab.step();
        save_preset(&mut lab, title, false);
        lab.until(stem, |lab| lab.state().preset().unwrap().file.stem() == stem);
        let preset = lab.state().preset().cloned().unwrap();
        assert!(preset.title() == title && preset.config.start.cells.is_none());
        lab.choose(preset.file.stem());
        assert!(lab.world() == start && lab.param("threshold") == Some(Value::Integer(1)));
    }
}

#[test]
fn settings_that_the_old_cells_do_not_suit_are_not_saved() {
    let preset = "title = 'Brain'\nparams.states = 3\nstart.cells = 'AB!'";
    let mut lab = Lab::new("life", &[("presets/life/soup.toml", preset.as_bytes())]);
    lab.set_param("states", Value::Integer(2));
    save_preset(&mut lab, "Brain", false);
    lab.until("it is refused", |lab| lab.complaints().contains("not saved, as it would not open"));
    assert_eq!(std::fs::read_to_string(lab.path("presets/life/soup.toml")).unwrap(), preset);
}

#[test]
fn a_recording_has_every_nth_generation_even_at_full_speed() {
    let mut lab = Lab::new("life", &[("presets/life/soup.toml", b"world.size = [10, 10]")]);
    let mut expected = lab.world().1;
    lab.send(PlaybackCommand::SetSpeed(Speed::UNLIMITED));
    lab.save_as("film.gif");
    lab.until("it records", |lab| lab.state().recorded_frames >= Some(6));
    lab.send(SaveCommand::StopRecording);
    lab.wait_for_save();
    let frames = crate::support::gif_frames(&lab.path("film.gif"));
    assert!(frames.len() >= 6);
    for pixels in frames {
        let cells: Vec<u8> =
            pixels.chunks(40).flat_map(|rows| rows[..20].iter().step_by(2)).copied().collect();
        assert_eq!(cells, expected.cells);
        for _ in 0..3 {
            expected.step(&naive::conway);
        }
    }
}

#[test]
fn labels_are_saved_with_their_pattern_and_go_when_it_does() {
    let mut lab = Lab::new("life", &[]);
    let texts = |lab: &mut Lab| Vec::from_iter(lab.state().labels().iter().map(|l| l.text.clone()));
    let all = ["Block", "Beehive", "Loaf", "Boat", "Tub"];
    lab.choose("still-lifes");
    for command in [EditCommand::Clear, EditCommand::Randomize(1)] {
        lab.send(command);
        assert!(texts(&mut lab).is_empty());
        lab.send(UNDO);
        assert_eq!(texts(&mut lab), all);
    }
    lab.save_as("labeled.toml");
    lab.wait_for_save();
    lab.choose("glider");
    assert!(texts(&mut lab).is_empty());
    lab.open("labeled.toml");
    assert_eq!(texts(&mut lab), all);
}

#[test]
fn a_recording_ends_at_its_length_and_can_keep_a_glider_in_its_middle() {
    let mut lab = Lab::with_glider("edges = 'infinite'");
    lab.send(PlaybackCommand::SetSpeed(Speed::UNLIMITED));
    let area = Rect::new(100, 100, 5, 5);
    let options = SaveOptions { area, scale: 1, every: 4, frames: Some(30), follows: true };
    lab.send(SaveCommand::File(lab.path("film.gif"), options));
    lab.wait_for_save();
    let glider = ["00000", "00100", "00010", "01110", "00000"].concat();
    let glider: Vec<u8> = glider.bytes().map(|digit| digit - b'0').collect();
    assert_eq!(crate::support::gif_frames(&lab.path("film.gif")), vec![glider; 30]);
}

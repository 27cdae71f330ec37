//! Worlds with fields in a live session.

use super::*;
use crate::format::read_pattern;
use crate::world::{Appearance, Array, Cells, ColorMap, Layer};

const HEAT: &str = "param leak = 0.125 in 0.0..1e30
field heat = 0.0 in 0.0..1.0
next heat = heat + leak * laplacian(heat)
start heat = random()
";

const SMALL: &[u8] = b"[world]\nsize = [24, 16]";

fn lab_with_heat() -> Lab {
    let controls = b"default_preset = 'small'";
    Lab::new(
        "heat",
        &[
            ("rules/heat.ca", HEAT.as_bytes()),
            ("presets/heat/controls.toml", controls),
            ("presets/heat/small.toml", SMALL),
        ],
    )
}

impl Lab {
    fn arrays(&mut self) -> Array {
        self.settle();
        self.effects.clear();
        self.save_as("now.npz");
        self.wait_for_save();
        let pattern = read_pattern(&self.path("now.npz"), MemoryLimit::UNLIMITED).unwrap();
        let Cells::Array(array) = &*pattern.cells else { panic!("it holds arrays") };
        array.clone()
    }

    fn arrays_after_step(&mut self) -> Array {
        self.send(PlaybackCommand::Step);
        self.arrays()
    }
}

#[test]
fn undo_the_timeline_a_crash_and_the_autosave_bring_back_the_same_bits() {
    let mut lab = lab_with_heat();
    let start = lab.arrays();
    let first = lab.arrays_after_step();
    lab.paint(0, (-5, 0), (5, 3));
    let painted = lab.arrays();
    lab.set_param("leak", Value::Real(0.2));
    let second = lab.arrays_after_step();
    assert!(start != first && first != painted && painted != second);
    #[cfg(unix)]
    {
        lab.kill_worker();
        lab.until("it is back", |lab| lab.complaints().contains("The world is back"));
        assert!(lab.arrays() == second);
    }
    lab.send(PlaybackCommand::Seek(0));
    assert!(lab.arrays() == start);
    lab.send(PlaybackCommand::Seek(2));
    assert!(lab.arrays() == second);
    lab.send(UNDO);
    lab.send(UNDO);
    assert!(lab.arrays() == first);
    lab.send(REDO);
    assert!(lab.arrays() == painted);
    lab.send(REDO);
    assert!(lab.arrays() == second);

    assert_eq!(lab.session.save_all(), []);
    let third = lab.arrays_after_step();
    let Lab { session, folder, .. } = lab;
    drop(session);
    let mut next = Lab::start(context_in(folder.path()), folder, "life");
    let offer = next.session.state().autosave_offers[0].path.clone();
    next.send(Command::Open(OpenRequest::Autosave(offer)));
    assert!(next.arrays() == second && next.arrays_after_step() == third);
}

#[test]
fn a_reload_keeps_fields_by_name_and_undo_brings_back_one_that_was_lost() {
    let mut lab = lab_with_heat();
    let heat = lab.arrays_after_step().fields.remove(0);
    let moisture = "field moisture = 0.75 in 0.0..1.0\nnext moisture = moisture / 2\n";
    lab.rewrite("rules/heat.ca", &format!("{moisture}{HEAT}"));
    let fields = lab.arrays().fields;
    assert!(
        fields[0].name == "moisture" && fields[0].values == [0.75; 24 * 16] && fields[1] == heat
    );

    lab.rewrite("rules/heat.ca", moisture);
    assert_eq!(lab.arrays().fields.len(), 1);
    lab.rewrite("rules/heat.ca", HEAT);
    assert!(lab.arrays().fields[0].values == [0.0; 24 * 16]);
    lab.send(UNDO);
    lab.send(UNDO);
    assert!(lab.arrays().fields == [heat]);
}

#[test]
fn a_run_pauses_before_a_value_stops_being_finite_and_goes_on_once_that_is_mended() {
    let mut lab = lab_with_heat();
    lab.set_param("leak", Value::Real(1e30));
    lab.send(PlaybackCommand::RunOrPause);
    lab.until("it stops", |lab| lab.complaints().contains("`heat` is not finite at ("));
    assert!(lab.complaints().starts_with("rules/heat.ca:3:"), "{}", lab.complaints());
    assert!(!lab.state().is_running);
    assert_eq!(lab.world().0, 1);
    lab.set_param("leak", Value::Real(0.0));
    assert_eq!((lab.step().0, lab.complaints()), (2, String::new()));
}

#[test]
fn cutting_and_pasting_carry_fields() {
    let mut lab = lab_with_heat();
    let before = lab.arrays();
    let area = Rect::new(-3, 2, 7, 4);
    lab.send(Command::Cut(area));
    lab.settle();
    let copied = lab.effects.iter().find_map(|effect| match effect {
        Effect::CopyToClipboard(text) => Some(text.clone()),
        _ => None,
    });
    assert_eq!(lab.arrays().cropped(area).fields[0].values, [0.0; 28]);
    lab.send(Command::Open(OpenRequest::Paste(copied.unwrap())));
    lab.settle();
    let Some(Effect::FloatPaste(clip, _)) = lab.effects.pop() else { panic!("nothing floats") };
    lab.send(EditCommand::Paste(
        clip.moved(area.left - clip.frame.left, area.top - clip.frame.top).into(),
    ));
    assert!(lab.arrays() == before);

    lab.send(EditCommand::Clear);
    lab.send(EditCommand::FillAtRandom(area));
    let filled = lab.arrays();
    assert_eq!(filled.bounds(&lab.state().traits.fields), Some(area));
    assert_eq!(filled.census().population(), 0);
}

#[test]
fn what_is_shown_follows_the_preset_is_saved_and_outlives_its_field() {
    let mut lab = lab_with_heat();
    lab.rewrite(
        "rules/heat.ca",
        &format!("{HEAT}field cold = 0.0 in 0.0..1.0\nnext cold = 1 - heat"),
    );
    assert_eq!(lab.state().layer(), Layer::Field(0));
    lab.write("presets/heat/small.toml", [SMALL, b"\n[view]\nshow = 'cold'"].concat());
    lab.until("the preset applies", |lab| lab.state().layer() == Layer::Field(1));
    lab.send(Command::Show(Appearance { shown: None, color_map: Some(ColorMap::BlueRed) }));
    lab.save_as("both.toml");
    lab.wait_for_save();

    lab.rewrite("rules/heat.ca", HEAT);
    assert_eq!(lab.state().layer(), Layer::Field(0));
    lab.save_as("one.toml");
    lab.wait_for_save();
    for (name, layer) in [("both.toml", Layer::Field(1)), ("one.toml", Layer::Field(0))] {
        lab.open(name);
        assert_eq!((lab.state().layer(), lab.state().color_map()), (layer, ColorMap::BlueRed));
    }
}

#[test]
fn a_rule_string_takes_the_fields_along_if_the_other_rule_has_them() {
    let mut lab = lab_with_heat();
    lab.write("rules/warmth.ca", HEAT);
    lab.send(Command::Rescan);
    let before = lab.arrays_after_step();
    lab.send(Command::SetRuleString("warmth".into()));
    assert!(lab.shown_rule() == "warmth" && lab.arrays() == before);
    for rule in ["life", "heat"] {
        lab.send(Command::SetRuleString(rule.into()));
        assert_eq!(lab.shown_rule(), rule);
        assert!(lab.state().config().start.cells.is_none());
    }
    lab.send(Command::Open(OpenRequest::Paste(GLIDER.into())));
    assert!(lab.complaints().contains("this rule has only fields"));
}

//! A control for each of the rule's parameters.

use egui::{
    Align, Button, CollapsingHeader, ComboBox, DragValue, Id, Layout, SliderClamping, Ui, vec2,
};

use crate::catalog::Slider;
use crate::session::{
    Command, EditCommand, ExperimentState, Gesture, NoticeKind, RefusedText, Session,
};
use crate::ui::advice::in_window_words;
use crate::ui::widgets::{entry, list_item, named, note, row, toggle, warning, with_help};
use crate::world::{ParamKind, Value, fresh_seed};

pub const NUMBER_WIDTH: f32 = 68.0;
pub const RESET_WIDTH: f32 = 20.0;
/// A choice among more is a list.
const MOST_BUTTONS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Author,
    /// They get no fields for text, which need a keyboard and may name files.
    Visitors,
}

pub fn show(ui: &mut Ui, experiment: &ExperimentState, session: &mut Session, audience: Audience) {
    let rule = &experiment.rule.description;
    let presets = rule.adapt(&experiment.config().settings.params);
    let sliders = experiment.controls().all_sliders(rule);
    if sliders.is_empty() && audience == Audience::Author {
        ui.label(note("This rule has no settings."));
    }
    for slider in &sliders {
        let Ok(param) = rule.param(&slider.param) else { continue };
        let value = &experiment.settings.params[&param.key];
        let is_text = is_text(&param.kind);
        if is_text && audience == Audience::Visitors {
            continue;
        }
        let changed = ui.push_id(&param.key, |ui| {
            let typed_id = ui.scope_id().with("typed");
            let refused = if is_text { refused_text(ui, typed_id, session) } else { None };
            let value = refused.as_ref().unwrap_or(value);
            let changed = param_row(ui, slider, &param.kind, value, &presets[&param.key]);
            if let Some(Ok(new)) = &changed {
                ui.data_mut(|data| data.insert_temp(typed_id, new.clone()));
            }
            changed
        });
        match changed.inner {
            Some(Ok(new)) if new != *value => {
                let gesture = gesture_of_change(ui);
                session.send(EditCommand::SetParam { key: param.key.clone(), value: new, gesture });
            }
            // The text that was refused has been taken back.
            Some(Ok(_)) if is_text => session.send(Command::DismissNotice(NoticeKind::Refusal)),
            Some(Err(cause)) => session.report(cause),
            _ => {}
        }
    }
    end_gesture(ui);
}

fn is_text(kind: &ParamKind) -> bool {
    use ParamKind::{Bool, Choice, Integer, Real, Set};
    !matches!(kind, Integer { .. } | Real { .. } | Bool | Choice(_) | Set { .. })
}

/// What was last typed in a field, for as long as its refusal is shown, so that it can be mended.
fn refused_text(ui: &Ui, id: Id, session: &Session) -> Option<Value> {
    let is_refused =
        session.state().notices.iter().any(|notice| notice.kind == NoticeKind::Refusal);
    if session.is_idle() && !is_refused {
        ui.data_mut(|data| data.remove::<Value>(id));
    }
    ui.data(|data| data.get_temp(id))
}

fn param_row(
    ui: &mut Ui,
    slider: &Slider,
    kind: &ParamKind,
    value: &Value,
    preset: &Value,
) -> Option<Result<Value, String>> {
    row(ui, &slider.label, &slider.help, |ui, label| {
        let size = vec2(ui.available_width() - RESET_WIDTH - 6.0, ui.spacing().interact_size.y);
        let layout = Layout::left_to_right(Align::Center).with_main_wrap(true);
        let changed = ui.allocate_ui_with_layout(size, layout, |ui| {
            ui.set_min_size(size);
            control(ui, slider, kind, value, label)
        });
        changed.inner.or(reset(ui, &slider.label, value, preset).map(Ok))
    })
}

/// All changes within `ui` share one gesture for as long as the pointer stays down.
pub fn gesture_of_change(ui: &Ui) -> Gesture {
    ui.data_mut(|data| *data.get_temp_mut_or_insert_with(ui.scope_id(), Gesture::begin))
}

/// Call it for each frame, after the changes.
pub fn end_gesture(ui: &Ui) {
    if !ui.input(|input| input.pointer.any_down()) {
        ui.data_mut(|data| data.remove::<Gesture>(ui.scope_id()));
    }
}

/// Returns the preset's value if the user asks for it.
fn reset(ui: &mut Ui, label: &str, value: &Value, preset: &Value) -> Option<Value> {
    ui.spacing_mut().button_padding.x = 2.0;
    let button = ui.add_visible(value != preset, Button::new("⟲").frame(false));
    let button =
        named(button, &format!("Reset {label}")).on_hover_text(format!("Back to {preset}"));
    if button.clicked() { Some(preset.clone()) } else { None }
}

/// Returns the value that the user has given, or why the typed text is none.
fn control(
    ui: &mut Ui,
    slider: &Slider,
    kind: &ParamKind,
    value: &Value,
    label: Id,
) -> Option<Result<Value, String>> {
    match (kind, value) {
        (ParamKind::Integer { .. } | ParamKind::Real { .. }, _) => {
            number(ui, slider, kind, value, label).map(Ok)
        }
        (ParamKind::Bool, &Value::Bool(mut on)) => {
            let checkbox = ui.checkbox(&mut on, "").labelled_by(label);
            if checkbox.changed() { Some(Ok(Value::Bool(on))) } else { None }
        }
        (ParamKind::Choice(keys), Value::Text(chosen)) if keys.len() > MOST_BUTTONS => {
            list(ui, slider, keys, chosen, label).map(|key| Ok(Value::Text(key)))
        }
        (ParamKind::Choice(keys), Value::Text(chosen)) => {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 6.0;
            let mut clicked = None;
            for key in keys {
                let button = toggle(ui, key == chosen, &slider.label_of(key));
                if with_help(button, &slider.help).clicked() {
                    clicked = Some(Ok(Value::Text(key.clone())));
                }
            }
            clicked
        }
        (&ParamKind::Set { min, max }, &Value::Set(bits)) => {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 6.5;
            let mut clicked = None;
            for member in min..=max {
                let bit = 1 << member;
                let button = toggle(ui, bits & bit != 0, &member.to_string());
                if named(button, &format!("{} {member}", slider.label)).clicked() {
                    clicked = Some(Ok(Value::Set(bits ^ bit)));
                }
            }
            clicked
        }
        _ => entry(ui, "text", &value.to_string(), label, ui.available_width())
            .map(|text| kind.parse(&slider.param, &text)),
    }
}

fn list(ui: &mut Ui, slider: &Slider, keys: &[String], chosen: &str, label: Id) -> Option<String> {
    let mut clicked = None;
    let list = ComboBox::from_id_salt("choice")
        .selected_text(slider.label_of(chosen))
        .width(ui.available_width())
        .height(ui.content_rect().height())
        .truncate()
        .show_ui(ui, |ui| {
            for key in keys {
                if list_item(ui, key == chosen, slider.label_of(key)).clicked() {
                    clicked = Some(key.clone());
                }
            }
        });
    with_help(list.response.labelled_by(label), &slider.help);
    clicked
}

fn number(
    ui: &mut Ui,
    slider: &Slider,
    kind: &ParamKind,
    value: &Value,
    label: Id,
) -> Option<Value> {
    let (least, most) = kind.limits()?;
    let before = value.number()?;
    let whole = matches!(kind, ParamKind::Integer { .. });
    let mut number = before;
    // A new version of the rule may have narrower limits than its controls file.
    let [min, max] =
        [slider.min.unwrap_or(least), slider.max.unwrap_or(most)].map(|end| end.clamp(least, most));
    ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - 7.0;
    // A preset or typed value may lie beyond the slider's ends.
    let bar =
        egui::Slider::new(&mut number, min..=max).clamping(SliderClamping::Never).show_value(false);
    let step = slider.step.unwrap_or(if whole { 1.0 } else { 0.0 });
    let bar = ui.add(bar.logarithmic(slider.logarithmic).step_by(step)).labelled_by(label);
    let bar_changed = with_help(bar, &slider.help).changed();

    let speed =
        if slider.logarithmic { before.abs().max(min.abs()) / 100.0 } else { (max - min) / 300.0 };
    let field =
        DragValue::new(&mut number).range(least..=most).speed(speed).update_while_editing(false);
    let field = field
        .custom_formatter(|number, _| if whole { format!("{number:.0}") } else { brief(number) });
    // Leaving the field as it was must not round the value to what it shows.
    let field = field
        .custom_parser(|text| if text == brief(before) { None } else { text.trim().parse().ok() });
    ui.spacing_mut().button_padding.x = 2.0;
    let field =
        ui.add_sized([NUMBER_WIDTH, ui.spacing().interact_size.y], field).labelled_by(label);
    if (bar_changed || field.changed()) && number.is_finite() {
        kind.clamp(&Value::Real(number))
    } else {
        None
    }
}

/// At most four significant digits, and no long tail of zeros.
fn brief(number: f64) -> String {
    let rounded: f64 = format!("{number:.3e}").parse().unwrap_or(number);
    let plain = rounded.to_string();
    if plain.len() > 8 { format!("{rounded:.1e}") } else { plain }
}

/// The folded section with the rule string.
pub fn notation(ui: &mut Ui, experiment: &ExperimentState, session: &mut Session) {
    let Some(current) = &experiment.traits.notation else { return };
    let refused = experiment.refused_rule_string.as_ref();
    ui.add_space(4.0);
    CollapsingHeader::new("Type a rule").show_unindented(ui, |ui| {
        let help = "All the parameters as one string, as other programs write it. Type any rule's string, or a name such as HighLife, and press Enter; the cells stay.";
        let shown = refused.map_or(current, |refused| &refused.text);
        row(ui, "Rule string", help, |ui, label| {
            let width = ui.available_width() - RESET_WIDTH - 6.0;
            if let Some(text) = entry(ui, "notation", shown, label, width) {
                session.send(Command::SetRuleString(text));
            }
            let [shown, current] = [shown, current].map(|text| Value::Text(text.clone()));
            if reset(ui, "Rule string", &shown, &current).is_some() {
                session.send(Command::SetRuleString(String::new()));
            }
        });
        if let Some(RefusedText { cause, .. }) = refused {
            warning(ui, in_window_words(cause));
        }
        if experiment.traits.has_random_rules {
            let help = "Picks a rule of this family, and restarts with it.";
            if row(ui, "", "", |ui, _| ui.button("Random rule").on_hover_text(help).clicked()) {
                session.send(Command::RandomRule(fresh_seed()));
            }
        }
    });
}

//! A control for each of the rule's parameters.

use egui::{Align, Button, ComboBox, DragValue, Id, Layout, RichText, SliderClamping, Ui, vec2};

use crate::catalog::Slider;
use crate::session::{Command, EditCommand, ExperimentState, Gesture, Session};
use crate::ui::theme;
use crate::ui::widgets::{entry, named, row, section, toggle, with_help};
use crate::world::{ParamKind, Value, fresh_seed};

pub const NUMBER_WIDTH: f32 = 68.0;
pub const RESET_WIDTH: f32 = 20.0;
/// A choice among more is a list.
const MOST_BUTTONS: usize = 8;

pub fn show(ui: &mut Ui, experiment: &ExperimentState, session: &mut Session) {
    let rule = experiment.rule.clone();
    let params = &experiment.settings.params;
    let sliders = experiment.controls().all_sliders(&rule.description);
    if !sliders.is_empty() {
        section(ui, "Parameters");
    }
    let presets = rule.description.adapt(&experiment.config().settings.params);
    for slider in &sliders {
        let Ok(param) = rule.description.param(&slider.param) else { continue };
        let value = &params[&param.key];
        let preset = &presets[&param.key];
        let changed = ui.push_id(&param.key, |ui| {
            row(ui, &slider.label, &slider.help, |ui, label| {
                let size =
                    vec2(ui.available_width() - RESET_WIDTH - 6.0, ui.spacing().interact_size.y);
                let layout = Layout::left_to_right(Align::Center).with_main_wrap(true);
                let changed = ui.allocate_ui_with_layout(size, layout, |ui| {
                    ui.set_min_size(size);
                    control(ui, slider, &param.kind, value, label)
                });
                if changed.inner.is_some() {
                    return changed.inner;
                }
                reset(ui, &slider.label, value, preset).map(Ok)
            })
        });
        match changed.inner {
            Some(Ok(new)) if new != *value => {
                let gesture = gesture_of_change(ui);
                session.send(EditCommand::SetParam { key: param.key.clone(), value: new, gesture });
            }
            Some(Err(cause)) => session.report(cause),
            _ => {}
        }
    }
    notation(ui, experiment, session);
    if !ui.input(|input| input.pointer.any_down()) {
        ui.data_mut(|data| data.remove::<Gesture>(ui.scope_id()));
    }
}

/// All changes share one gesture for as long as the pointer stays down.
fn gesture_of_change(ui: &Ui) -> Gesture {
    ui.data_mut(|data| *data.get_temp_mut_or_insert_with(ui.scope_id(), Gesture::begin))
}

/// Returns the preset's value if the user asks for it.
fn reset(ui: &mut Ui, label: &str, value: &Value, preset: &Value) -> Option<Value> {
    ui.spacing_mut().button_padding.x = 2.0;
    let button = ui.add_enabled(value != preset, Button::new("⟲").frame(false));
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
            ui.spacing_mut().button_padding.x = 7.0;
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
                if ui.selectable_label(key == chosen, slider.label_of(key)).clicked() {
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

fn notation(ui: &mut Ui, experiment: &ExperimentState, session: &mut Session) {
    let Some(current) = experiment.traits.notation.clone() else { return };
    let help = "All the parameters as one string, as other programs write it. Type any rule's string, or a name such as HighLife, and press Enter; the cells stay.";
    let entered = row(ui, "Rule string", help, |ui, label| {
        entry(ui, "notation", &current, label, ui.available_width() - RESET_WIDTH - 6.0)
    });
    if let Some(text) = entered {
        session.send(Command::SetRuleString(text));
    }
    if experiment.traits.has_random_rules {
        let help = "Picks a rule of this family, and restarts with it.";
        if row(ui, "", "", |ui, _| ui.button("Random rule").on_hover_text(help).clicked()) {
            session.send(Command::RandomRule(fresh_seed()));
        }
    }
    if let Some(crate::session::RefusedText { cause, .. }) = &experiment.refused_rule_string {
        ui.label(RichText::new(format!("⚠ Not taken: {cause}")).small().color(theme::WARNING));
    }
}

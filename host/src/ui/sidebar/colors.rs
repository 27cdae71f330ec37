//! The panel's section for what is shown of a world that has fields.

use clap::ValueEnum;
use egui::{ComboBox, Ui};

use crate::session::{Command, ExperimentState, Session};
use crate::ui::widgets::{named, row, section, toggle};
use crate::world::{Appearance, ColorMap, Layer, Shown, label_for};

pub fn show(ui: &mut Ui, experiment: &ExperimentState, session: &mut Session) {
    if experiment.traits.fields.is_empty() {
        return;
    }
    section(ui, "View");
    let mut chosen = Appearance::default();
    let has_choice = experiment.traits.fields.len() > 1 || !experiment.traits.fields_alone;
    if has_choice {
        let help = "A field shows wherever no state covers it.";
        let layer = row(ui, "Show", help, |ui, _| {
            ui.horizontal_wrapped(|ui| layer_buttons(ui, experiment)).inner
        });
        chosen.shown = layer.map(|layer| Shown::of(layer, &experiment.traits));
    }
    if experiment.layer() != Layer::States {
        let help = "The colors for the field's range.";
        chosen.color_map =
            row(ui, "Colors", help, |ui, _| color_map_list(ui, experiment.color_map()));
    }
    if chosen != Appearance::default() {
        session.send(Command::Show(chosen));
    }
}

/// The states and one field can each be turned on and off, as long as something is shown.
fn layer_buttons(ui: &mut Ui, experiment: &ExperimentState) -> Option<Layer> {
    let traits = &experiment.traits;
    let layer = experiment.layer();
    let can_show_both = traits.states.len() <= Layer::MOST_STATES_OVER_FIELD;
    let shows_states = !matches!(layer, Layer::Field(_));
    let mut chosen = None;
    if !traits.fields_alone && named(toggle(ui, shows_states, "States"), "Show states").clicked() {
        chosen = Some(match layer {
            Layer::Field(index) if can_show_both => Layer::StatesOverField(index),
            Layer::Field(_) => Layer::States,
            Layer::StatesOverField(index) => Layer::Field(index),
            Layer::States => Layer::Field(0),
        });
    }
    for (index, field) in traits.fields.iter().enumerate() {
        let button = toggle(ui, layer.field() == Some(index), &field.name);
        if named(button, &format!("Show {}", field.name)).clicked() {
            chosen = Some(if layer == Layer::StatesOverField(index) {
                Layer::States
            } else if shows_states && can_show_both && !traits.fields_alone {
                Layer::StatesOverField(index)
            } else {
                Layer::Field(index)
            });
        }
    }
    chosen
}

fn color_map_list(ui: &mut Ui, current: ColorMap) -> Option<ColorMap> {
    let name_of = |map: ColorMap| {
        map.to_possible_value().map(|value| label_for(value.get_name())).unwrap_or_default()
    };
    let mut chosen = None;
    let list = ComboBox::from_id_salt("color map")
        .selected_text(name_of(current))
        .height(300.0)
        .show_ui(ui, |ui| {
            for &map in ColorMap::value_variants() {
                if ui.selectable_label(map == current, name_of(map)).clicked() {
                    chosen = Some(map);
                }
            }
        });
    named(list.response, "Color map");
    chosen
}

//! The panel's tab for how the world looks: the states' colors, and what else is shown.

use clap::ValueEnum;
use egui::{Button, ComboBox, Ui, vec2};

use crate::session::{Command, ExperimentState, Session};
use crate::ui::actions::Action;
use crate::ui::app::App;
use crate::ui::canvas::{Canvas, Coloring};
use crate::ui::widgets::{choice, list_item, named, note, row, section, state_name, toggle};
use crate::world::{Appearance, Color, ColorMap, Layer, Palette, Shown, label_for};

/// With more states than this, their colors stand in a grid, without names.
const MOST_NAMED: usize = 8;

pub fn show(ui: &mut Ui, app: &mut App) {
    let mut shows_grid = app.preferences.shows_grid;
    let Some((experiment, canvas, session)) = app.current() else { return };
    if !experiment.traits.fields.is_empty() {
        fields(ui, &experiment, session);
    }
    if experiment.layer() == Layer::States {
        coloring(ui, &experiment, canvas);
    }
    let grid = row(ui, "Overlays", "", |ui, _| {
        let grid = ui.checkbox(&mut shows_grid, "Grid").on_hover_text(Action::Grid.help());
        if !experiment.labels().is_empty() {
            let mut shows_labels = !canvas.hides_labels;
            ui.checkbox(&mut shows_labels, "Labels");
            canvas.hides_labels = !shows_labels;
        }
        grid
    });
    if !experiment.traits.fields_alone {
        state_colors(ui, &experiment, session);
    }
    if grid.changed() {
        Action::Grid.perform(app);
    }
}

fn coloring(ui: &mut Ui, experiment: &ExperimentState, canvas: &mut Canvas) {
    let options = [
        (Coloring::State, "State", "Each state has its own color."),
        (Coloring::Age, "Age", "New cells are yellow, and old ones purple."),
        (Coloring::Trail, "Trail", "Cells that have died leave a red trail, which fades."),
    ];
    let offered =
        Vec::from_iter(options.into_iter().filter(|(way, ..)| way.suits(&experiment.traits)));
    row(ui, "Color by", "", |ui, _| choice(ui, &mut canvas.coloring, &offered));
    let chosen = options.iter().find(|(way, ..)| *way == canvas.coloring);
    ui.add(egui::Label::new(note(chosen.map_or("", |&(.., help)| help))).truncate());
}

fn state_colors(ui: &mut Ui, experiment: &ExperimentState, session: &mut Session) {
    section(ui, "Colors of the states");
    let before = experiment.colors();
    let mut colors = before.clone();
    let has_names = colors.len() <= MOST_NAMED;
    let mut pickers = |ui: &mut Ui| {
        ui.spacing_mut().interact_size = vec2(if has_names { 36.0 } else { 23.0 }, 23.0);
        for (state, Color(rgb)) in colors.iter_mut().enumerate() {
            let name = state_name(&experiment.traits, state);
            named(ui.color_edit_button_srgb(rgb), &format!("Color of {name}")).on_hover_text(&name);
            if has_names {
                ui.label(name);
                if state % 2 == 1 {
                    ui.end_row();
                }
            }
        }
    };
    if has_names {
        egui::Grid::new("colors").min_col_width(0.0).max_col_width(125.0).show(ui, &mut pickers);
    } else {
        ui.horizontal_wrapped(pickers);
    }
    let current = &experiment.config().palette;
    if colors != before {
        let gradient = current.as_ref().unwrap_or(&experiment.controls().palette).gradient.clone();
        session.send(Command::SetPalette(Some(Palette { colors, gradient })));
    }
    let of_preset = experiment.preset().and_then(|preset| preset.config.palette.clone());
    let reset = ui.add_enabled(*current != of_preset, Button::new("Reset the colors"));
    if reset.on_hover_text("Back to the preset's colors. Save as preset keeps yours.").clicked() {
        session.send(Command::SetPalette(of_preset));
    }
}

fn fields(ui: &mut Ui, experiment: &ExperimentState, session: &mut Session) {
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
            row(ui, "Field's colors", help, |ui, _| color_map_list(ui, experiment.color_map()));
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
                if list_item(ui, map == current, name_of(map)).clicked() {
                    chosen = Some(map);
                }
            }
        });
    named(list.response, "Color map");
    chosen
}

//! The bar along the bottom of the window.

use egui::{Align, Layout, RichText, Sense, Ui, vec2};

use super::actions::Action;
use super::app::App;
use super::canvas::Canvas;
use super::theme;
use super::widgets::{grouped, note, number_text, state_name, swatch, toggle};
use crate::session::ExperimentState;
use crate::world::{PeekedCell, label_for};

const NUMBER_WIDTH: f32 = 150.0;
/// What follows the population and the measures needs this much of the bar.
const WIDTH_OF_THE_REST: f32 = 640.0;

pub fn show(ui: &mut Ui, app: &mut App) {
    let has_output = app.session.output().total > 0;
    let mut keys_shown = app.dialogs.keys;
    let mut output_shown = app.dialogs.console;
    let left = |ui: &mut Ui| {
        if let Some((experiment, canvas, session)) = app.current() {
            figures(ui, &experiment, canvas, session.is_slow());
        }
    };
    let right = |ui: &mut Ui| {
        if toggle(ui, keys_shown, "Keys").on_hover_text(Action::Keys.help()).clicked() {
            keys_shown = !keys_shown;
        }
        let help = "What the rule and its compiler printed.";
        if has_output && toggle(ui, output_shown, "Output").on_hover_text(help).clicked() {
            output_shown = !output_shown;
        }
    };
    egui::Sides::new().show(ui, left, right);
    app.dialogs.keys = keys_shown;
    app.dialogs.console = output_shown;
}

fn figures(ui: &mut Ui, experiment: &ExperimentState, canvas: &Canvas, is_slow: bool) {
    let world = &experiment.status.world;
    field(ui, 140.0, format!("Generation {}", grouped(world.generation.into())).into());
    headline_numbers(ui, experiment);
    field(ui, 100.0, format!("Seed {}", world.seed).into());
    field(ui, 130.0, speed_text(experiment).into());
    field(ui, 90.0, format!("Engine {}", world.engine).into());
    if let Some(fate) = experiment.fate() {
        field(ui, 0.0, RichText::new(fate.to_string()).color(theme::GOOD));
    }
    if is_slow {
        field(ui, 60.0, RichText::new("Working…").color(theme::HIGHLIGHT));
    } else if experiment.is_reloading {
        field(ui, 60.0, RichText::new("Loading…").color(theme::HIGHLIGHT));
    } else {
        inspector(ui, experiment, canvas);
    }
}

/// The population, and as many measures as there is room for.
fn headline_numbers(ui: &mut Ui, experiment: &ExperimentState) {
    let mut texts = Vec::new();
    let measures = experiment.measures();
    let series = experiment.series.read();
    let samples = series.samples();
    let now = samples.partition_point(|sample| sample.generation <= experiment.position);
    if let Some(sample) = samples[..now].last() {
        for measure in &measures {
            if let Some(value) = measure.read(sample) {
                texts.push(format!("{} {}", label_for(&measure.name()), number_text(value)));
            }
        }
    }
    // The population counts all cells not in state 0, so it says nothing if they are the ground.
    let is_telling = experiment.controls().fill.background.contains(0) || measures.is_empty();
    if is_telling && !experiment.traits.fields_alone {
        texts.insert(0, format!("Population {}", grouped(experiment.status.world.population)));
    }
    let room = ((ui.available_width() - WIDTH_OF_THE_REST) / NUMBER_WIDTH).max(1.0) as usize;
    for text in texts.into_iter().take(room) {
        field(ui, NUMBER_WIDTH, text.into());
    }
}

fn speed_text(experiment: &ExperimentState) -> String {
    let status = &experiment.status;
    if experiment.is_stuck {
        "The rule is not responding".into()
    } else if experiment.is_stepping {
        "Stepping…".into()
    } else if !experiment.is_running {
        "Paused".into()
    } else {
        match status.speed {
            Some(rate) if rate < 9.95 => format!("{rate:.1} generations/s"),
            Some(rate) => format!("{} generations/s", grouped(rate.round() as u128)),
            None => "Running".into(),
        }
    }
}

fn inspector(ui: &mut Ui, experiment: &ExperimentState, canvas: &Canvas) {
    let Some(PeekedCell { position: (x, y), state, .. }) = canvas.inspected else { return };
    let mut text = format!("x {x}, y {y}");
    if !experiment.traits.fields_alone {
        if let Some(&color) = experiment.colors().get(usize::from(state)) {
            swatch(ui, color, 13.0, Sense::hover());
        }
        text += &format!(": {}", state_name(&experiment.traits, state.into()));
    }
    ui.add(egui::Label::new(note(text)).extend());
}

/// Text in a box of steady width, so that changing numbers do not shake the bar.
fn field(ui: &mut Ui, width: f32, text: RichText) {
    ui.allocate_ui_with_layout(
        vec2(width, ui.spacing().interact_size.y),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.set_min_width(width);
            ui.add(egui::Label::new(text).extend());
            ui.add_space(8.0);
        },
    );
}

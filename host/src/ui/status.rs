//! The bar along the bottom of the window. It leaves out what has no room.

use egui::{Align, Label, Layout, Response, RichText, Sense, TextWrapMode, Ui, WidgetText, vec2};

use super::app::App;
use super::canvas::Canvas;
use super::theme;
use super::widgets::{counted, grouped, note, number_text, state_name, swatch};
use crate::session::ExperimentState;
use crate::world::{PeekedCell, label_for};

const NUMBER_WIDTH: f32 = 150.0;
/// What follows the population and the measures needs this much of the bar.
const WIDTH_OF_THE_REST: f32 = 560.0;

pub fn show(ui: &mut Ui, app: &mut App) {
    ui.horizontal(|ui| {
        ui.set_min_height(ui.spacing().interact_size.y);
        if let Some((experiment, canvas, session)) = app.current() {
            figures(ui, &experiment, canvas, session.is_slow());
        }
    });
}

fn figures(ui: &mut Ui, experiment: &ExperimentState, canvas: &Canvas, is_slow: bool) {
    let colors = theme::colors(ui);
    let generation = grouped(experiment.status.world.generation.into());
    field(ui, 140.0, format!("Generation {generation}").into());
    headline_numbers(ui, experiment);
    field(ui, 140.0, speed_text(experiment).into());
    if let Some(text) = selection_text(experiment, canvas) {
        field(ui, 0.0, RichText::new(text).color(colors.highlight));
    }
    if let Some(verdict) = experiment.status.verdict
        && let Some(shown) =
            field(ui, 0.0, RichText::new(verdict.fate.to_string()).color(colors.good))
    {
        shown.on_hover_text(format!(
            "First seen at generation {}.",
            grouped(verdict.generation.into())
        ));
    }
    if is_slow {
        field(ui, 60.0, RichText::new("Working…").color(colors.highlight));
    } else if experiment.is_reloading {
        field(ui, 60.0, RichText::new("Loading…").color(colors.highlight));
    } else {
        inspector(ui, experiment, canvas);
    }
}

/// The selection's size, and its population once that is counted.
fn selection_text(experiment: &ExperimentState, canvas: &Canvas) -> Option<String> {
    let area = canvas.selection.area?;
    let [width, height] = [area.width(), area.height()].map(|side| grouped(side.into()));
    let count = experiment.counted.filter(|count| count.area == area);
    Some(match count.and_then(|count| count.population) {
        Some(population) if !experiment.traits.fields_alone => {
            format!("Selected {width} × {height}, {}", counted(population, "live cell"))
        }
        _ => format!("Selected {width} × {height}"),
    })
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
    if ui.available_width() < NUMBER_WIDTH {
        return;
    }
    let mut text = format!("x {x}, y {y}");
    if !experiment.traits.fields_alone {
        if let Some(&color) = experiment.colors().get(usize::from(state)) {
            swatch(ui, color, 13.0, Sense::hover());
        }
        text += &format!(": {}", state_name(&experiment.traits, state.into()));
    }
    ui.add(Label::new(note(text)).truncate());
}

/// Text in a box of steady width, so that changing numbers do not shake the bar.
fn field(ui: &mut Ui, least_width: f32, text: RichText) -> Option<Response> {
    let text = WidgetText::from(text).into_galley(
        ui,
        Some(TextWrapMode::Extend),
        f32::INFINITY,
        egui::TextStyle::Body,
    );
    if text.size().x > ui.available_width() {
        return None;
    }
    let width = least_width.max(text.size().x + 14.0).min(ui.available_width());
    let size = vec2(width, ui.spacing().interact_size.y);
    let shown = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(width);
        ui.label(text)
    });
    Some(shown.inner)
}

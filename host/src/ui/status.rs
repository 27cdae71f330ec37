//! The bar along the bottom of the window.

use egui::{Align, Layout, RichText, Sense, Ui, vec2};

use super::actions::Action;
use super::app::App;
use super::canvas::Canvas;
use super::theme;
use super::widgets::{grouped, note, state_name, swatch, toggle};
use crate::session::Experiment;

pub fn show(ui: &mut Ui, app: &mut App) {
    let printed = app.session.console.lines().total > 0;
    let (keys_shown, output_shown) = (app.dialogs.keys, app.dialogs.console);
    let (mut keys, mut output) = (false, false);
    let left = |ui: &mut Ui| {
        if let Some((experiment, canvas)) = app.current() {
            let status = experiment.status();
            let speed = match status.speed.filter(|_| experiment.running) {
                _ if experiment.is_stuck() => "The rule is not responding".into(),
                _ if status.stepping => "Stepping…".into(),
                Some(rate) if rate < 9.95 => format!("{rate:.1} generations/s"),
                Some(rate) => format!("{} generations/s", grouped(rate.round() as u128)),
                None => if experiment.running { "Running" } else { "Paused" }.into(),
            };
            field(
                ui,
                140.0,
                format!("Generation {}", grouped(status.world.generation.into())).into(),
            );
            field(ui, 150.0, format!("Population {}", grouped(status.world.population)).into());
            field(ui, 100.0, format!("Seed {}", status.world.seed).into());
            field(ui, 130.0, speed.into());
            field(ui, 90.0, format!("Engine {}", status.world.engine).into());
            if let Some(fate) = experiment.fate() {
                field(ui, 0.0, RichText::new(fate.to_string()).color(theme::GOOD));
            }
            if experiment.is_loading() {
                field(ui, 60.0, RichText::new("Loading…").color(theme::HIGHLIGHT));
            } else {
                inspector(ui, experiment, canvas);
            }
        }
    };
    let right = |ui: &mut Ui| {
        keys = toggle(ui, keys_shown, "Keys").on_hover_text(Action::Keys.help()).clicked();
        if printed
            && toggle(ui, output_shown, "Output")
                .on_hover_text("What the rule and its compiler printed.")
                .clicked()
        {
            output = true;
        }
    };
    egui::Sides::new().show(ui, left, right);
    (app.dialogs.keys, app.dialogs.console) = (keys_shown ^ keys, output_shown ^ output);
}

fn inspector(ui: &mut Ui, experiment: &Experiment, canvas: &Canvas) {
    let Some(((x, y), state)) = canvas.inspected else { return };
    if let Some(&color) = experiment.colors().get(usize::from(state)) {
        swatch(ui, color, 13.0, Sense::hover());
    }
    let name = state_name(experiment.traits(), state.into());
    ui.add(egui::Label::new(note(format!("x {x}, y {y}: {name}"))).extend());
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

//! The contents of the two About windows and of the list of keys.

use egui::{Grid, OpenUrl, RichText, Ui};

use super::actions::KEYS;
use super::shortcuts::OTHER_INPUT;
use super::theme;
use super::widgets::{color32, note, section, state_name, with_system_keys};
use crate::catalog::Workbench;
use crate::session::ExperimentState;

const KEY_COLUMN_WIDTH: f32 = 120.0;

pub fn about(ui: &mut Ui, experiment: &ExperimentState) {
    let controls = experiment.controls();
    let rule = &experiment.rule;
    section(ui, controls.title.as_ref().unwrap_or(&rule.description.title));
    ui.label(experiment.about_rule());
    if let Some(about) = experiment.config().about.as_ref().filter(|about| !about.trim().is_empty())
    {
        section(ui, experiment.config().title.as_deref().unwrap_or("This pattern"));
        ui.add(egui::Label::new(about.trim()).selectable(true));
    }
    section(ui, "States");
    ui.horizontal_wrapped(|ui| {
        for (state, color) in experiment.colors().into_iter().enumerate() {
            let mut text = egui::text::LayoutJob::default();
            let swatch = RichText::new("     ").background_color(color32(color));
            for part in [swatch, note(format!(" {}  ", state_name(&experiment.traits, state)))] {
                part.append_to(&mut text, ui.style(), Default::default(), egui::Align::Center);
            }
            ui.add(egui::Label::new(text).extend());
        }
    });
    ui.add_space(6.0);
    ui.label(note(format!("This is {}.", rule.source.name)));
}

pub fn about_program(ui: &mut Ui, workbench: &Workbench) {
    ui.label(format!("Version {}. A workbench for cellular automata.", env!("CARGO_PKG_VERSION")));
    section(ui, "Your folder");
    ui.add(egui::Label::new(workbench.dir.display().to_string()).wrap().selectable(true));
    if ui.button("Open the folder").clicked() {
        // If this fails, the path above still tells where to look.
        let _ = Workbench::make_folder(&workbench.dir);
        ui.ctx().open_url(OpenUrl::new_tab(workbench.dir.display()));
    }
    ui.label(note(
        "Your rules, presets and lessons go there. Save one, and the running world takes it in.",
    ));
}

pub fn keys(ui: &mut Ui) {
    let help_width = ui.available_width() - KEY_COLUMN_WIDTH;
    Grid::new("keys").min_row_height(21.0).spacing([18.0, 0.0]).show(ui, |ui| {
        for (key, help) in OTHER_INPUT.into_iter().chain(KEYS.map(|(key, _, help)| (key, help))) {
            ui.label(
                RichText::new(with_system_keys(key)).monospace().color(theme::colors(ui).highlight),
            );
            ui.vertical(|ui| {
                ui.set_width(help_width);
                ui.add(egui::Label::new(help).wrap());
            });
            ui.end_row();
        }
    });
}

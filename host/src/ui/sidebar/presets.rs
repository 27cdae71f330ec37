//! The panel's buttons and list for choosing a preset.

use std::sync::Arc;

use egui::{Button, ComboBox, Ui};

use crate::session::{EditCommand, ExperimentState, LoadedPreset};
use crate::ui::app::App;
use crate::ui::live_files::LiveFiles;
use crate::ui::widgets::{list_item, named, toggle, width_of_buttons, with_help};

const EDIT: &str = "Edit preset";

/// For an audience, which has no list, a rule that pins no preset has buttons for this many.
const MOST_UNPINNED: usize = 6;

pub fn pinned(ui: &mut Ui, app: &mut App) {
    let Some(experiment) = app.session.experiment() else { return };
    let mut presets = experiment.presets.presets();
    let pinned_count = presets.iter().filter(|preset| preset.preset.button.is_some()).count();
    let has_no_choice = pinned_count == 0 && app.presentation.is_some();
    presets.truncate(if has_no_choice { MOST_UNPINNED } else { pinned_count });
    if presets.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        for preset in presets {
            let button = toggle(ui, is_current(&preset, &experiment), &preset.title());
            if with_help(button, help_for(&preset)).clicked() {
                app.session.send(EditCommand::ChoosePreset(preset.file.name.clone()));
            }
        }
    });
}

pub fn list(ui: &mut Ui, app: &mut App) {
    let Some(experiment) = app.session.experiment() else { return };
    let presets = experiment.presets.presets();
    let title = match experiment.preset() {
        Some(preset) if preset.preset.button.is_none() => preset.title(),
        _ => format!("All presets ({})", presets.len()),
    };
    ui.horizontal(|ui| {
        let width = ui.available_width() - width_of_buttons(ui, &[EDIT]) - 7.0;
        let list = ComboBox::from_id_salt("presets").selected_text(title).width(width).truncate();
        ui.scope(|ui| {
            ui.set_max_width(width);
            let list = list.show_ui(ui, |ui| {
                for preset in &presets {
                    let title = distinct_title(preset, &presets);
                    let item = list_item(ui, is_current(preset, &experiment), title);
                    if with_help(item, help_for(preset)).clicked() {
                        app.session.send(EditCommand::ChoosePreset(preset.file.name.clone()));
                    }
                }
            });
            named(list.response, "All presets");
        });
        let button = ui.add_enabled(experiment.preset().is_some(), Button::new(EDIT));
        if button.on_hover_text("Opens the preset's file beside the world.").clicked()
            && let Some(file) = LiveFiles::of(&app.session).preset
        {
            app.editor.open(file, &app.session);
        }
    });
}

fn is_current(preset: &LoadedPreset, experiment: &ExperimentState) -> bool {
    experiment.preset().is_some_and(|current| current.file.name == preset.file.name)
}

fn help_for(preset: &LoadedPreset) -> &str {
    preset.config.about.as_deref().unwrap_or_default()
}

/// Adds the file's name to a title that several presets share.
fn distinct_title(preset: &LoadedPreset, all: &[Arc<LoadedPreset>]) -> String {
    let title = preset.title();
    let is_shared = all.iter().filter(|other| other.title() == title).count() > 1;
    if is_shared { format!("{title} ({})", preset.file.stem()) } else { title }
}

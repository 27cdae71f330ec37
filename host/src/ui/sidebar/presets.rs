//! The panel's section for choosing and saving presets.

use std::sync::Arc;

use egui::{Align, ComboBox, Layout, Ui};

use crate::session::{EditCommand, ExperimentState, LoadedPreset, Session};
use crate::ui::actions::Action;
use crate::ui::widgets::{named, note, section, toggle, with_help};

/// Returns whether the user wants to save a preset.
pub fn show(ui: &mut Ui, experiment: &ExperimentState, session: &mut Session) -> bool {
    let presets = experiment.presets.presets();
    let current = experiment.preset();
    let is_current = |preset: &LoadedPreset| {
        current.as_ref().is_some_and(|current| current.file.name == preset.file.name)
    };
    let mut chosen = None;
    let mut save_clicked = false;
    section(ui, "Presets");
    let pinned: Vec<_> = presets.iter().filter(|preset| preset.preset.button.is_some()).collect();
    if !pinned.is_empty() {
        ui.horizontal_wrapped(|ui| {
            for preset in pinned {
                let button = toggle(ui, is_current(preset), &preset.title());
                if with_help(button, help_for(preset)).clicked() {
                    chosen = Some(preset);
                }
            }
        });
    }
    let list_title = match &current {
        Some(preset) if preset.preset.button.is_none() => preset.title(),
        _ => format!("All presets ({})", presets.len()),
    };
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let save = ui.button("Save as preset…").on_hover_text(Action::SavePreset.help());
            save_clicked = save.clicked();
            let list = ComboBox::from_id_salt("presets")
                .selected_text(list_title)
                .width(ui.available_width())
                .truncate();
            let list = list.show_ui(ui, |ui| {
                for preset in &presets {
                    let item =
                        ui.selectable_label(is_current(preset), distinct_title(preset, &presets));
                    if with_help(item, help_for(preset)).clicked() {
                        chosen = Some(preset);
                    }
                }
            });
            named(list.response, "All presets");
        });
    });
    if let Some(about) = &experiment.config().about {
        summary(ui, about.trim());
    }
    if let Some(preset) = chosen {
        session.send(EditCommand::ChoosePreset(preset.file.name.clone()));
    }
    save_clicked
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

/// The first lines of a preset's description. The About window has all of it.
fn summary(ui: &mut Ui, about: &str) {
    if about.is_empty() {
        return;
    }
    let mut text = egui::text::LayoutJob::default();
    note(about).append_to(&mut text, ui.style(), Default::default(), Align::Min);
    text.wrap.max_rows = 4;
    ui.label(text);
}

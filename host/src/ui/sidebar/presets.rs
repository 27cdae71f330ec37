//! The panel's section for choosing and saving presets.

use std::sync::Arc;

use egui::{Align, ComboBox, Layout, Ui};

use crate::session::{Experiment, LoadedPreset};
use crate::ui::actions::Action;
use crate::ui::widgets::{named, note, section, toggle, with_help};

/// Returns whether the user wants to save one.
pub fn show(ui: &mut Ui, experiment: &mut Experiment) -> bool {
    let presets = experiment.shelf.presets();
    let current = experiment.preset.as_ref().map(|preset| preset.file.name.clone());
    let distinct_title = |preset: &Arc<LoadedPreset>| match presets
        .iter()
        .filter(|other| other.title() == preset.title())
        .count()
    {
        1 => preset.title(),
        _ => format!("{} ({})", preset.title(), preset.file.stem()),
    };
    let mut chosen = None;
    section(ui, "Presets");
    ui.horizontal_wrapped(|ui| {
        for preset in presets.iter().filter(|preset| preset.preset.button.is_some()) {
            let button = toggle(ui, Some(&preset.file.name) == current.as_ref(), &preset.title());
            if with_help(button, preset.config.about.as_deref().unwrap_or_default()).clicked() {
                chosen = Some(preset);
            }
        }
    });
    let unpinned = experiment.preset.as_ref().filter(|preset| preset.preset.button.is_none());
    let shown = unpinned
        .map_or_else(|| format!("All presets ({})", presets.len()), |preset| preset.title());
    let saves = ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let saves =
                ui.button("Save as preset…").on_hover_text(Action::SavePreset.help()).clicked();
            let list = ComboBox::from_id_salt("presets")
                .selected_text(shown)
                .width(ui.available_width())
                .truncate();
            let list = list.show_ui(ui, |ui| {
                for preset in &presets {
                    let item = ui.selectable_label(
                        Some(&preset.file.name) == current.as_ref(),
                        distinct_title(preset),
                    );
                    if with_help(item, preset.config.about.as_deref().unwrap_or_default()).clicked()
                    {
                        chosen = Some(preset);
                    }
                }
            });
            named(list.response, "All presets");
            saves
        })
    });
    if let Some(about) = experiment.config.about.as_deref().filter(|about| !about.trim().is_empty())
    {
        // The rest is in the About window.
        let mut text = egui::text::LayoutJob::default();
        note(about.trim()).append_to(&mut text, ui.style(), Default::default(), Align::Min);
        text.wrap.max_rows = 4;
        ui.label(text);
    }
    if let Some(preset) = chosen {
        experiment.choose(preset.clone());
    }
    saves.inner.inner
}

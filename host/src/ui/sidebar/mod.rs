//! The panel beside the world, with one module for each of its sections.

mod brushes;
mod colors;
mod live_files;
mod params;
mod presets;
mod rules;
mod tools;
mod world;

use egui::Ui;

use super::actions::Action;
use super::app::App;

pub fn show(ui: &mut Ui, app: &mut App) {
    rules::show(ui, app);
    let mut save_clicked = false;
    if let Some((experiment, canvas, session)) = app.current() {
        // Each rule's fields keep their own drafts.
        ui.push_id(experiment.rule.key(), |ui| {
            save_clicked = presets::show(ui, &experiment, session);
            params::show(ui, &experiment, session);
            brushes::show(ui, &experiment, canvas);
            colors::show(ui, &experiment, session);
        });
    }
    if save_clicked {
        Action::SavePreset.perform(app);
    }
    tools::show(ui, app);
    if let Some(experiment) = app.session.experiment() {
        ui.push_id(("world", experiment.rule.key()), |ui| {
            world::show(ui, &experiment, &mut app.session)
        });
    }
    live_files::show(ui, app);
}

//! Shows the open dialogs over the window, and passes their answers on to the `App`.

use std::path::PathBuf;

use super::app::App;
use super::dialogs::picture::{self, PictureForm};
use super::dialogs::{Chosen, Identify, Quit, identify};
use super::help;
use super::widgets::side_window;
use crate::format::Output;
use crate::session::{Command, SaveCommand, SaveOptions};

pub fn show(context: &egui::Context, app: &mut App) {
    show_side_windows(context, app);
    // The other dialogs wait behind this one, and come back if it is canceled.
    if app.dialogs.quit != Quit::NotAsked {
        app.dialogs.chooser.close();
        if app.dialogs.quit == Quit::UnsavedText {
            app.reveal_editor();
        }
        app.dialogs.quit.show(context, &mut app.session, &mut app.editor);
        return;
    }
    app.dialogs.chooser.prefers_system_dialog = app.preferences.system_file_dialog;
    match app.dialogs.chooser.show(context) {
        Some(Chosen::Open(path)) => app.open_path(path),
        Some(Chosen::Save(path)) => save(app, path),
        None => {}
    }
    app.dialogs.show_forms(context, &mut app.session);
}

fn show_side_windows(context: &egui::Context, app: &mut App) {
    let App { dialogs, session, .. } = app;
    if let Some(experiment) = session.experiment() {
        side_window(context, "About this rule", &mut dialogs.about, |ui| {
            help::about(ui, &experiment)
        });
    }
    side_window(context, "About rulelab", &mut dialogs.about_program, |ui| {
        help::about_program(ui, session.workbench())
    });
    side_window(context, "Keys and mouse", &mut dialogs.keys, help::keys);
    let Identify { is_open, is_working, found } = &mut dialogs.identify;
    side_window(context, "What this is", is_open, |ui| identify::show(ui, found.as_ref()));
    if *is_working && !*is_open {
        *is_working = false;
        session.send(Command::StopIdentifying);
    }
}

/// A picture or an animation first gets a form for its options. Anything else is saved at once.
fn save(app: &mut App, path: PathBuf) {
    let Some((experiment, canvas, _)) = app.current() else { return };
    let options = picture::options_for(&experiment, canvas);
    let kind = Output::of(&path);
    if let Ok(Output::Png | Output::Gif) = kind {
        app.dialogs.picture = Some(PictureForm::new(path, options, &experiment));
        return;
    }
    if kind != Ok(Output::Csv) {
        app.preferences.note_recent(&path);
    }
    app.session.send(SaveCommand::File(path, SaveOptions { every: 1, ..options }));
}

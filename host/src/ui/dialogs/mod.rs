//! The dialogs that ask something, and the windows that can stay open beside the world.

mod chooser;
mod help;
mod identify;
mod limits;
mod new_rule;
mod picture;
mod preset;
mod questions;
mod quit;

use self::chooser::{Chooser, Chosen};
pub use self::identify::Identify;
pub use self::limits::LimitsForm;
pub use self::new_rule::NewRule;
use self::picture::PictureForm;
pub use self::preset::PresetForm;
pub use self::quit::Quit;
use crate::catalog::Editable;
use crate::format::Output;
use crate::session::{Command, SaveCommand, SaveOptions, Session};
use crate::ui::app::App;
use crate::ui::widgets::side_window;

/// Which of them are open.
#[derive(Default)]
pub struct Dialogs {
    pub about: bool,
    pub about_program: bool,
    pub keys: bool,
    pub identify: Identify,
    pub chooser: Chooser,
    pub new_rule: Option<NewRule>,
    pub preset: Option<PresetForm>,
    pub limits: Option<LimitsForm>,
    /// The file whose built-in version the user has asked to get back.
    pub restore: Option<Editable>,
    picture: Option<PictureForm>,
    pub quit: Quit,
}

impl Dialogs {
    /// Whether a dialog waits for an answer, and so has the keyboard.
    pub fn is_asking(&self, session: &Session) -> bool {
        self.chooser.is_open()
            || self.new_rule.is_some()
            || self.preset.is_some()
            || self.limits.is_some()
            || self.restore.is_some()
            || self.picture.is_some()
            || self.quit != Quit::NotAsked
            || session.experiment().is_some_and(|shown| shown.cells_to_drop.is_some())
    }

    /// Returns whether any was open.
    pub fn close_side_windows(&mut self) -> bool {
        let mut was_open = false;
        for is_open in
            [&mut self.about, &mut self.about_program, &mut self.keys, &mut self.identify.is_open]
        {
            was_open |= std::mem::take(is_open);
        }
        was_open
    }
}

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
    let App { dialogs, session, .. } = app;
    if dialogs.new_rule.as_mut().is_some_and(|form| form.show(context, session)) {
        dialogs.new_rule = None;
    }
    if dialogs.limits.as_mut().is_some_and(|form| form.show(context, session)) {
        dialogs.limits = None;
    }
    if dialogs.picture.as_mut().is_some_and(|form| form.show(context, session)) {
        dialogs.picture = None;
    }
    if dialogs.preset.as_mut().is_some_and(|form| form.show(context, session)) {
        dialogs.preset = None;
    }
    if dialogs.restore.as_ref().is_some_and(|file| questions::restore(context, file, session)) {
        dialogs.restore = None;
    }
    questions::drop_cells(context, session);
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
fn save(app: &mut App, path: std::path::PathBuf) {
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

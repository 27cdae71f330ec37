//! The dialogs that ask something, and the windows that can stay open beside the world.

mod chooser;
pub mod identify;
mod limits;
mod new_rule;
pub mod picture;
mod preset;
mod questions;
mod quit;

use self::chooser::Chooser;
pub use self::chooser::Chosen;
pub use self::identify::Identify;
pub use self::limits::LimitsForm;
pub use self::new_rule::NewRule;
use self::picture::PictureForm;
pub use self::preset::PresetForm;
pub use self::quit::Quit;
use crate::catalog::Editable;
use crate::session::Session;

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
    pub picture: Option<PictureForm>,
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

    /// Shows the open forms and questions, and closes those that are answered.
    pub fn show_forms(&mut self, context: &egui::Context, session: &mut Session) {
        if self.new_rule.as_mut().is_some_and(|form| form.show(context, session)) {
            self.new_rule = None;
        }
        if self.limits.as_mut().is_some_and(|form| form.show(context, session)) {
            self.limits = None;
        }
        if self.picture.as_mut().is_some_and(|form| form.show(context, session)) {
            self.picture = None;
        }
        if self.preset.as_mut().is_some_and(|form| form.show(context, session)) {
            self.preset = None;
        }
        if self.restore.as_ref().is_some_and(|file| questions::restore(context, file, session)) {
            self.restore = None;
        }
        questions::drop_cells(context, session);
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

//! The dialog in which a file is chosen, to open or to save: the system's, or else one of our own.

mod browser;
mod listing;
mod paths;
mod system;
#[cfg(test)]
mod tests;
mod view;

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError};

use self::browser::{Browser, Purpose};
use self::view::View;
use crate::format::Output;
use crate::ui::widgets::{Answer, Buttons, dialog};

#[derive(Default)]
pub struct Chooser {
    dialog: Option<Dialog>,
    /// A dialog of the system that the user has stopped waiting for. It cannot be closed from here,
    /// so a file that is chosen there later still counts.
    left_open: Option<(Purpose, Receiver<Option<PathBuf>>)>,
    /// Where the dialog opens next. At first, that is the working folder.
    last_folder: Option<PathBuf>,
    pub has_system_dialog: bool,
    pub prefers_system_dialog: bool,
}

enum Dialog {
    Own(Box<View>),
    System(Purpose, Receiver<Option<PathBuf>>),
}

#[derive(Debug, PartialEq)]
pub enum Chosen {
    /// A file, or a folder if that was asked for.
    Open(PathBuf),
    /// If the file exists, the user has agreed to replace it.
    Save(PathBuf),
}

impl Chooser {
    /// Only a real window should call this, since a test cannot answer the system's dialog.
    pub fn look_for_system_dialog(&mut self) {
        self.has_system_dialog = system::is_there();
    }

    pub fn ask_to_open(&mut self) {
        self.ask(Purpose::Open);
    }

    pub fn ask_for_folder(&mut self) {
        self.ask(Purpose::Folder);
    }

    /// Proposes this `kind` of file, but the user may still choose another.
    pub fn ask_to_save(&mut self, kind: Output) {
        self.ask(Purpose::Save(kind));
    }

    fn folder(&self) -> PathBuf {
        match &self.last_folder {
            Some(folder) if folder.is_dir() => folder.clone(),
            _ => paths::first_folder(),
        }
    }

    fn ask(&mut self, purpose: Purpose) {
        if self.has_system_dialog && self.prefers_system_dialog {
            self.dialog = Some(Dialog::System(purpose, system::ask(purpose, &self.folder())));
        } else {
            self.use_own(Browser::new(purpose, self.folder()));
        }
    }

    fn use_own(&mut self, browser: Browser) {
        self.dialog = Some(Dialog::Own(Box::new(View::new(browser))));
    }

    pub fn is_open(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn close(&mut self) {
        if let Some(Dialog::Own(view)) = self.dialog.take() {
            self.last_folder = Some(view.browser.listing.folder);
        }
    }

    pub fn show(&mut self, context: &egui::Context) -> Option<Chosen> {
        let (purpose, path) = match &mut self.dialog {
            None => {
                let (purpose, answer) = self.left_open.as_ref()?;
                let (purpose, path) = (*purpose, answer.try_recv().ok()?);
                self.left_open = None;
                (purpose, self.follow_system(context, purpose, Ok(path))?)
            }
            Some(Dialog::Own(view)) => {
                if view.browser.chosen.is_none() {
                    view.show(context);
                }
                if view.is_canceled {
                    self.close();
                    return None;
                }
                (view.browser.purpose, view.browser.chosen.take()?)
            }
            Some(Dialog::System(purpose, answer)) => {
                let (purpose, answer) = (*purpose, answer.try_recv());
                (purpose, self.follow_system(context, purpose, answer)?)
            }
        };
        self.dialog = None;
        self.last_folder = path.parent().map(PathBuf::from);
        match purpose {
            Purpose::Open | Purpose::Folder => Some(Chosen::Open(path)),
            Purpose::Save(_) => Some(Chosen::Save(path)),
        }
    }

    /// Returns the path once the system's dialog has given one that needs no further question.
    fn follow_system(
        &mut self,
        context: &egui::Context,
        purpose: Purpose,
        answer: Result<Option<PathBuf>, TryRecvError>,
    ) -> Option<PathBuf> {
        match answer {
            Err(TryRecvError::Empty) => self.wait_for_system(context, purpose),
            Ok(Some(path)) if matches!(purpose, Purpose::Save(_)) && Output::of(&path).is_err() => {
                // With an extension added it is another file, which may exist.
                let mut browser = Browser::new(purpose, path.parent().unwrap_or(&path).into());
                browser.name = path.file_name().unwrap_or_default().to_string_lossy().into();
                browser.choose(path);
                self.use_own(browser);
            }
            Ok(Some(path)) => return Some(path),
            Ok(None) | Err(TryRecvError::Disconnected) => self.dialog = None,
        }
        context.request_repaint();
        None
    }

    /// The system's dialog may lie behind the window, or never come.
    fn wait_for_system(&mut self, context: &egui::Context, purpose: Purpose) {
        let answer = dialog(context, purpose.title(), |ui| {
            ui.label("Choose it in the system's dialog, which may be behind this window.");
            Buttons { enter_confirms: false, ..Buttons::new("Choose it here instead") }
        });
        let Some(answer) = answer else { return };
        if let Some(Dialog::System(purpose, receiver)) = self.dialog.take() {
            self.left_open = Some((purpose, receiver));
        }
        if answer == Answer::Confirm {
            self.use_own(Browser::new(purpose, self.folder()));
        }
    }
}

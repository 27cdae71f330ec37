//! The dialog in which a file is chosen, to open or to save.

mod browser;
mod listing;
mod paths;
#[cfg(test)]
mod tests;
mod view;

use std::path::PathBuf;

use self::browser::{Browser, Purpose};
use self::view::View;
use crate::format::Output;

#[derive(Default)]
pub struct Chooser {
    dialog: Option<View>,
    /// Where the dialog opens next. At first, that is the working folder.
    last_folder: Option<PathBuf>,
}

#[derive(Debug, PartialEq)]
pub enum Chosen {
    Open(PathBuf),
    /// If the file exists, the user has agreed to replace it.
    Save(PathBuf),
}

impl Chooser {
    pub fn ask_to_open(&mut self) {
        self.ask(Purpose::Open);
    }

    /// Proposes this `kind` of file, but the user may still choose another.
    pub fn ask_to_save(&mut self, kind: Output) {
        self.ask(Purpose::Save(kind));
    }

    fn ask(&mut self, purpose: Purpose) {
        let folder = match &self.last_folder {
            Some(folder) if folder.is_dir() => folder.clone(),
            _ => std::env::current_dir().unwrap_or_else(|_| PathBuf::from("/")),
        };
        self.dialog = Some(View::new(Browser::new(purpose, folder)));
    }

    pub fn is_open(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn close(&mut self) {
        if let Some(dialog) = self.dialog.take() {
            self.last_folder = Some(dialog.browser.listing.folder);
        }
    }

    pub fn show(&mut self, context: &egui::Context) -> Option<Chosen> {
        let dialog = self.dialog.as_mut()?;
        dialog.show(context);
        if dialog.is_canceled {
            self.close();
            return None;
        }
        let path = dialog.browser.chosen.take()?;
        let purpose = dialog.browser.purpose;
        self.dialog = None;
        self.last_folder = path.parent().map(PathBuf::from);
        match purpose {
            Purpose::Open => Some(Chosen::Open(path)),
            Purpose::Save(_) => Some(Chosen::Save(path)),
        }
    }
}

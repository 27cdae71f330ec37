//! Copies of unsaved text, for the next window to offer if this one ends without asking.
//!
//! A copy's name is `<file>-<version>-<tab>-<file name>`: hashes of the file's path and of the version
//! that the text started from, and a number that no other tab has.

use std::fs;
use std::path::{Path, PathBuf};

use super::document::Document;
use crate::catalog::{Workbench, fingerprint};
use crate::world::Result;

pub struct Draft {
    folder: PathBuf,
    tab_number: u32,
    /// Where this tab has last written, and what.
    written: Option<(PathBuf, String)>,
    /// What earlier windows have left, until the user takes or drops it.
    pub offers: Vec<Offer>,
}

pub struct Offer {
    path: PathBuf,
    text: String,
    base_version: u64,
}

impl Draft {
    pub fn of(workbench: &Workbench, document: &Document) -> Self {
        let folder = workbench.autosaves().join("unsaved");
        let prefix = prefix_for(&document.file.path);
        let offer_at = |path: PathBuf| {
            let (version, _) =
                path.file_name()?.to_str()?.strip_prefix(&prefix)?.split_once('-')?;
            let base_version = u64::from_str_radix(version, 16).ok()?;
            let text = fs::read_to_string(&path).ok().filter(|text| *text != document.text)?;
            Some(Offer { path, text, base_version })
        };
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let offers = entries.filter_map(|entry| offer_at(entry.path())).collect();
        Self { folder, tab_number: rand::random(), written: None, offers }
    }

    /// Brings the copy up to date. There is none while all is saved.
    pub fn update(&mut self, document: &Document) -> Result<()> {
        if !document.is_unsaved() {
            self.remove();
            return Ok(());
        }
        if self.written.as_ref().is_some_and(|(_, text)| *text == document.text) {
            return Ok(());
        }
        let file = &document.file.path;
        let path = self.folder.join(format!(
            "{}{:x}-{:x}-{}",
            prefix_for(file),
            document.base_version(),
            self.tab_number,
            file.file_name().unwrap_or_default().display()
        ));
        let outcome = Workbench::put(&path, document.text.as_bytes());
        if self.written.as_ref().is_some_and(|(earlier, _)| *earlier != path) {
            self.remove();
        }
        // A failure is not tried again until the text changes.
        self.written = Some((path, document.text.clone()));
        outcome
    }

    pub fn remove(&mut self) {
        if let Some((path, _)) = self.written.take() {
            let _ = fs::remove_file(path);
        }
    }

    /// Puts the last offer's text into the document.
    pub fn take_offer(&mut self, document: &mut Document) -> Result<()> {
        if let Some(offer) = self.offers.last() {
            document.restore(offer.text.clone(), offer.base_version);
            self.update(document)?;
        }
        self.drop_offer();
        Ok(())
    }

    pub fn drop_offer(&mut self) {
        if let Some(offer) = self.offers.pop() {
            let _ = fs::remove_file(offer.path);
        }
    }
}

fn prefix_for(file: &Path) -> String {
    format!("{:x}-", fingerprint(std::path::absolute(file).ok()))
}

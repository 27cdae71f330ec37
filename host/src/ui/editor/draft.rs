//! A copy of unsaved text, for the next window to offer if this one ends without asking.

use std::fs;
use std::path::PathBuf;

use super::document::Document;
use crate::catalog::{Editable, Workbench, fingerprint};
use crate::world::Result;

pub struct Draft {
    path: PathBuf,
    /// What this window has last written there.
    written: Option<String>,
    /// What an earlier window has left, until the user takes or drops it.
    pub offer: Option<String>,
}

impl Draft {
    pub fn of(workbench: &Workbench, document: &Document) -> Self {
        let Editable { path, .. } = &document.file;
        let whole_path = std::path::absolute(path).unwrap_or(path.clone());
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = format!("{:08x}-{name}", fingerprint(whole_path) as u32);
        let path = workbench.autosaves().join("unsaved").join(name);
        let offer = fs::read_to_string(&path).ok().filter(|text| *text != document.text);
        Self { path, written: None, offer }
    }

    /// Brings the copy up to date. There is none while all is saved, unless it is still on offer.
    pub fn update(&mut self, document: &Document) -> Result<()> {
        if !document.is_unsaved() {
            if self.written.is_some() {
                self.remove();
            }
        } else if self.written.as_ref() != Some(&document.text) {
            // A failure is not tried again until the text changes.
            self.written = Some(document.text.clone());
            Workbench::put(&self.path, document.text.as_bytes())?;
        }
        Ok(())
    }

    pub fn remove(&mut self) {
        self.written = None;
        let _ = fs::remove_file(&self.path);
    }
}

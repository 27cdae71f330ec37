//! The window in which a file is chosen, to open or to save.

use std::path::{Path, PathBuf};

use egui::{Align2, Key};
use egui_file_dialog::{DialogMode, DialogState, FileDialog, Filter};

use crate::format::{Output, Pattern};
use crate::world::{Location, Result};

#[derive(Default)]
pub struct Chooser {
    /// Made when first needed, since that looks at the disks.
    dialog: Option<FileDialog>,
    /// For a name that is typed without one.
    extension: &'static str,
}

pub enum Chosen {
    Open(PathBuf),
    Save(Result<PathBuf>),
}

impl Chooser {
    fn dialog(&mut self) -> &mut FileDialog {
        const OPENS: &str = "Patterns, presets and rules";
        self.dialog.get_or_insert_with(|| {
            let dialog = FileDialog::new()
                .default_size([790.0, 550.0])
                .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
                .add_file_filter(OPENS, Filter::new(may_open))
                .default_file_filter(OPENS);
            let mut dialog = Output::ALL.iter().fold(dialog, |dialog, (_, extension, name)| {
                dialog.add_save_extension(name, extension)
            });
            dialog.labels_mut().title_select_file =
                "Open (type to search; the pencil takes a whole path)".into();
            dialog
        })
    }

    pub fn ask_to_open(&mut self) {
        self.dialog().pick_file();
    }

    /// The user may still choose another kind.
    pub fn ask_to_save(&mut self, kind: Output) {
        for (_, extension, name) in Output::ALL.into_iter().filter(|own| own.0 == kind) {
            let config = self.dialog().config_mut();
            config.default_file_name = format!("world.{extension}");
            config.default_save_extension = Some(name.into());
            self.extension = extension;
        }
        self.dialog().save_file();
    }

    pub fn is_open(&self) -> bool {
        self.dialog.as_ref().is_some_and(|dialog| *dialog.state() == DialogState::Open)
    }

    pub fn show(&mut self, context: &egui::Context) -> Option<Chosen> {
        let dialog = self.dialog.as_mut()?;
        let had_focus = context.memory(|memory| memory.focused().is_some());
        dialog.update(context);
        if dialog.mode() == DialogMode::SaveFile {
            return Some(Chosen::Save(completed(dialog.take_picked()?, self.extension)));
        }
        // The dialog itself takes Enter in its search box only for leaving the box.
        let entered = had_focus && context.input(|input| input.key_pressed(Key::Enter));
        let found = dialog.selected_entry().filter(|entry| entered && entry.is_file());
        let found =
            found.map(|entry| entry.to_path_buf()).filter(|_| *dialog.state() == DialogState::Open);
        let Some(path) = found else { return dialog.take_picked().map(Chosen::Open) };
        // It has no way to be closed, so a new one takes its place.
        self.dialog = None;
        self.dialog().storage_mut().last_picked_dir = path.parent().map(Into::into);
        Some(Chosen::Open(path))
    }
}

fn may_open(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    Pattern::has_extension(&extension) || ["toml", "rule"].contains(&&*extension)
}

/// With `~` as the home folder, and with `extension` if it has none.
fn completed(typed: PathBuf, extension: &str) -> Result<PathBuf> {
    let tilde = typed.ancestors().find(|folder| folder.ends_with("~") && !folder.exists());
    let at_home =
        tilde.and_then(|tilde| Some(std::env::home_dir()?.join(typed.strip_prefix(tilde).ok()?)));
    let mut path = at_home.unwrap_or_else(|| typed.clone());
    if path.extension().is_none() {
        path.set_extension(extension);
    }
    // The dialog has asked before replacing only the name that was typed.
    if path != typed && path.exists() {
        return Err(
            Location::path(&path).problem("not saved, as it exists; choose it to replace it")
        );
    }
    Ok(path)
}

#[test]
fn a_typed_name_is_completed_but_replaces_nothing_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let complete = |name: &str| completed(folder.path().join(name), "toml");
    assert_eq!(complete("mine").unwrap(), folder.path().join("mine.toml"));
    assert_eq!(
        complete("~/no such folder/a.rle").unwrap(),
        std::env::home_dir().unwrap().join("no such folder/a.rle")
    );
    std::fs::write(folder.path().join("mine.toml"), "").unwrap();
    assert!(complete("mine").is_err() && complete("mine.toml").is_ok());
}

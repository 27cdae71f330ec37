//! The window in which a file is chosen, to open or to save.

use std::path::{Path, PathBuf};

use egui::{Align2, Key};
use egui_file_dialog::{DialogMode, DialogState, FileDialog, Filter};

use crate::format::{Output, Pattern};
use crate::world::{Location, Result};

#[derive(Default)]
pub struct Chooser {
    /// The dialog is made when it is first needed, because making one lists the disks.
    dialog: Option<FileDialog>,
    /// The extension for a name that is typed without one.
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
            let mut dialog = FileDialog::new()
                .default_size([790.0, 550.0])
                .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
                .add_file_filter(OPENS, Filter::new(may_open))
                .default_file_filter(OPENS);
            for (_, extension, name) in Output::ALL {
                dialog = dialog.add_save_extension(name, extension);
            }
            dialog.labels_mut().title_select_file =
                "Open (type to search; the pencil takes a whole path)".into();
            dialog
        })
    }

    pub fn ask_to_open(&mut self) {
        self.dialog().pick_file();
    }

    /// Proposes this `kind` of file, but the user may still choose another.
    pub fn ask_to_save(&mut self, kind: Output) {
        if let Some((_, extension, name)) =
            Output::ALL.into_iter().find(|(output, ..)| *output == kind)
        {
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
        if let Some(path) = dialog.take_picked() {
            return Some(Chosen::Open(path));
        }
        // In its search box, the dialog takes Enter only for leaving the box. We open the match.
        let entered = had_focus && context.input(|input| input.key_pressed(Key::Enter));
        let entry = dialog.selected_entry()?;
        if !entered || !entry.is_file() || *dialog.state() != DialogState::Open {
            return None;
        }
        let path = entry.to_path_buf();
        // The dialog has no way to be closed, so a new one takes its place.
        self.dialog = None;
        self.dialog().storage_mut().last_picked_dir = path.parent().map(Into::into);
        Some(Chosen::Open(path))
    }
}

fn may_open(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    Pattern::has_extension(&extension) || ["toml", "rule"].contains(&&*extension)
}

/// Reads `~` as the home folder, and adds `extension` to a name that has none.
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

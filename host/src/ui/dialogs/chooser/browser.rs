//! The state of an open file dialog, and what each of the user's actions does to it.

use std::path::{Path, PathBuf};

use super::listing::{Filter, Listing};
use super::paths::{self, Place};
use crate::format::Output;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    Folder,
    /// The format is for a name that is typed without an extension.
    Save(Output),
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a file",
            Self::Folder => "Add a folder of patterns",
            Self::Save(_) => "Save a file",
        }
    }

    pub fn is_saving(self) -> bool {
        matches!(self, Self::Save(_))
    }
}

/// What the foot of the dialog asks for.
pub enum Question {
    FileName,
    FolderName(String),
    WhetherToReplace(PathBuf),
}

pub struct Browser {
    pub purpose: Purpose,
    pub places: Vec<Place>,
    pub listing: Listing,
    pub filter: Filter,
    /// The text in the name field, which may be a path.
    pub name: String,
    /// The row that Enter acts on. Without one, Enter acts on the name.
    pub highlighted: Option<usize>,
    pub question: Question,
    /// Why the last action was refused.
    pub refusal: Option<String>,
    /// The file, once the choice is final.
    pub chosen: Option<PathBuf>,
}

impl Browser {
    pub fn new(purpose: Purpose, folder: PathBuf) -> Self {
        let is_saving = purpose.is_saving();
        Self {
            purpose,
            places: paths::places(),
            listing: Listing::new(folder),
            // A name that is typed for a new file must not hide the folders that it could go in.
            filter: Filter { all_files: is_saving, all_folders: is_saving, ..Filter::default() },
            name: proposed_name(purpose),
            highlighted: None,
            question: Question::FileName,
            refusal: None,
            chosen: None,
        }
    }

    /// Brings the rows up to date. Returns whether they were made anew.
    pub fn update_rows(&mut self) -> bool {
        if !self.listing.update(&self.filter) {
            return false;
        }
        // Enter opens the first match of a search, unless the text is itself a file's name.
        let is_search = !self.purpose.is_saving() && !self.name.is_empty();
        if is_search && self.listing.row_count() > 0 && !self.typed_path().exists() {
            self.highlighted = Some(0);
        } else {
            self.highlighted = None;
        }
        true
    }

    fn typed_path(&self) -> PathBuf {
        paths::resolve(&self.listing.folder, &self.name)
    }

    pub fn ask(&mut self, question: Question) {
        self.question = question;
        self.refusal = None;
    }

    pub fn go_to(&mut self, folder: PathBuf) {
        self.listing = Listing::new(folder);
        self.filter.search.clear();
        self.highlighted = None;
        self.ask(Question::FileName);
        if !self.purpose.is_saving() {
            self.name.clear();
        }
    }

    pub fn go_up(&mut self) {
        if let Some(parent) = self.listing.folder.parent() {
            self.go_to(parent.into());
        }
    }

    pub fn name_edited(&mut self) {
        self.filter.search.clone_from(&self.name);
        self.highlighted = None;
        self.refusal = None;
        self.take_format_from_name();
    }

    fn take_format_from_name(&mut self) {
        if self.purpose.is_saving()
            && let Ok(format) = Output::of(Path::new(&self.name))
        {
            self.purpose = Purpose::Save(format);
        }
    }

    pub fn set_format(&mut self, format: Output) {
        self.purpose = Purpose::Save(format);
        self.highlighted = None;
        if Output::of(Path::new(&self.name)).is_ok() {
            let renamed = Path::new(&self.name).with_extension(extension(format));
            self.name = renamed.to_string_lossy().into_owned();
        }
    }

    pub fn highlight(&mut self, row: usize) {
        let Some(entry) = self.listing.row(row) else { return };
        if self.purpose.is_saving() && !entry.is_folder {
            self.name.clone_from(&entry.name);
            self.take_format_from_name();
        }
        self.highlighted = Some(row);
        self.ask(Question::FileName);
    }

    pub fn move_highlight(&mut self, rows: isize) {
        let last = self.listing.row_count().saturating_sub(1);
        match self.highlighted {
            Some(row) => self.highlight(row.saturating_add_signed(rows).min(last)),
            None if rows < 0 => self.highlight(last),
            None => self.highlight(0),
        }
    }

    /// Acts on the highlighted row, or else on the name: enters a folder, or chooses a file.
    pub fn accept(&mut self) {
        if let Some(entry) = self.highlighted.and_then(|row| self.listing.row(row)) {
            let path = entry.path.clone();
            if entry.is_folder {
                self.go_to(path);
            } else {
                self.choose(path);
            }
        } else if !self.name.is_empty() {
            let path = self.typed_path();
            if path.is_dir() {
                self.name = proposed_name(self.purpose);
                self.go_to(path);
            } else if self.name.ends_with(std::path::is_separator) {
                self.refusal = Some(no_such_folder(&path));
            } else {
                self.choose(path);
            }
        }
    }

    /// Chooses the highlighted folder, or else the one that is typed or shown.
    pub fn choose_folder(&mut self) {
        let highlighted = self.highlighted.and_then(|row| self.listing.row(row));
        match highlighted.filter(|entry| entry.is_folder) {
            Some(entry) => self.chosen = Some(entry.path.clone()),
            None if self.typed_path().is_dir() => self.chosen = Some(self.typed_path()),
            None => self.chosen = Some(self.listing.folder.clone()),
        }
    }

    pub fn choose(&mut self, mut path: PathBuf) {
        if self.purpose == Purpose::Folder {
            self.refusal = Some(no_such_folder(&path));
            return;
        }
        let Purpose::Save(format) = self.purpose else {
            match path.metadata() {
                Ok(_) => self.chosen = Some(path),
                Err(error) => {
                    self.refusal = Some(format!("Cannot open {}: {error}", path.display()));
                }
            }
            return;
        };
        if !names_a_format(&path) {
            path.add_extension(extension(format));
        }
        if let Err(advice) = Output::of(&path) {
            self.refusal = Some(format!("Cannot save: {advice}."));
        } else if let Some(folder) = path.parent()
            && !folder.is_dir()
        {
            self.refusal = Some(no_such_folder(folder));
        } else if path.is_dir() {
            self.refusal = Some(format!("{} is a folder. Choose another name.", path.display()));
        } else if path.exists() {
            self.ask(Question::WhetherToReplace(path));
        } else {
            self.chosen = Some(path);
        }
    }

    /// Creates the folder, and enters it.
    pub fn create_folder(&mut self, name: &str) {
        let folder = paths::resolve(&self.listing.folder, name);
        match std::fs::create_dir(&folder) {
            Ok(()) => self.go_to(folder),
            Err(error) => {
                self.refusal = Some(format!("Cannot create {}: {error}", folder.display()));
            }
        }
    }
}

fn no_such_folder(folder: &Path) -> String {
    format!("There is no folder {}.", folder.display())
}

pub fn proposed_name(purpose: Purpose) -> String {
    match purpose {
        Purpose::Open | Purpose::Folder => String::new(),
        Purpose::Save(format) => format!("world.{}", extension(format)),
    }
}

/// What follows the dot in `lesson 1.5` or `J. Doe` is part of the name.
fn names_a_format(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_string_lossy();
    !ending.is_empty() && ending.chars().all(|symbol| symbol.is_ascii_alphabetic())
}

fn extension(format: Output) -> &'static str {
    let found = Output::ALL.into_iter().find(|(output, ..)| *output == format);
    found.map_or("toml", |(_, extension, _)| extension)
}

#[test]
fn only_letters_after_the_last_dot_are_an_extension() {
    let names = ["a.toml", "a.jpg", "lesson 1.5", "J. Doe", "plain"];
    assert_eq!(
        names.map(|name| names_a_format(Path::new(name))),
        [true, true, false, false, false]
    );
}

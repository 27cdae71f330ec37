//! The workbench folder, and putting built-in files into it.

use std::fs;
use std::path::{Path, PathBuf};

use super::File;
use super::embedded::{self, built_in_file};
use crate::format::write_atomically;
use crate::world::{Location, Problem, Result};

/// This file in `rules/sdk` says that rulelab wrote the folder.
const SDK_MARKER: &str = "GENERATED.txt";

/// A folder with `rules/` and `presets/`, laid over the built-ins. It need not exist.
#[derive(Clone, Debug)]
pub struct Workbench {
    pub dir: PathBuf,
}

/// A file that the user may edit. It need not exist yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Editable {
    /// As messages name it.
    pub name: String,
    pub path: PathBuf,
    /// What stands in for it until it exists.
    pub built_in: &'static [u8],
}

impl Editable {
    /// Its name without the folders.
    pub fn file_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// Its path, after copying the built-in there if there is no file yet.
    pub fn on_disk(&self) -> Result<PathBuf> {
        if self.path.symlink_metadata().is_err() {
            Workbench::put(&self.path, self.built_in)?;
        }
        Ok(self.path.clone())
    }

    /// Whether a file of the user's takes the place of a built-in one, and differs from it.
    pub fn is_changed_built_in(&self) -> bool {
        !self.built_in.is_empty()
            && self.path.is_file()
            && !File::at(&self.path, String::new()).bytes().is_ok_and(|own| own == self.built_in)
    }

    /// Brings the built-in back by renaming the user's file.
    pub fn set_aside(&self) -> Result<()> {
        let mut backup = self.path.with_added_extension("bak");
        let mut number = 1;
        while backup.exists() {
            number += 1;
            backup = self.path.with_added_extension(format!("{number}.bak"));
        }
        fs::rename(&self.path, &backup).map_err(|error| {
            Location::file(&self.name).problem(format!("cannot rename it: {error}"))
        })
    }
}

impl Workbench {
    /// The workbench in `dir`, or else in the user's data directory.
    pub fn locate(dir: Option<&Path>) -> Result<Self> {
        let dir = match dir {
            Some(dir) => dir.to_owned(),
            None => directories::ProjectDirs::from("", "", "rulelab")
                .ok_or_else(|| {
                    Problem::new("there is no home directory; name a folder with --dir")
                })?
                .data_dir()
                .to_owned(),
        };
        if dir.exists() && !dir.is_dir() {
            return Err(
                Location::path(&dir).problem("the workbench must be a folder, but this is a file")
            );
        }
        let absolute =
            std::path::absolute(&dir).map_err(|error| Location::path(&dir).problem(error))?;
        Ok(Self { dir: absolute.components().collect() })
    }

    /// Where builds, and notes on libraries that hang, are kept. Deleting it is always safe.
    pub fn cache(&self) -> PathBuf {
        self.dir.join(".cache")
    }

    /// Where each window autosaves its world.
    pub fn autosaves(&self) -> PathBuf {
        self.dir.join("autosave")
    }

    /// Whether Windows reserves this lowercase name in every folder.
    pub fn is_device(stem: &str) -> bool {
        let numbered = stem.strip_suffix(|last: char| last.is_ascii_digit());
        matches!(stem, "con" | "prn" | "aux" | "nul") || matches!(numbered, Some("com" | "lpt"))
    }

    /// The path of the file with this name, with the system's own separators.
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.dir.join(name).components().collect()
    }

    /// How messages name a file: from the workbench folder on, if it lies there.
    pub fn name_of(&self, path: &Path) -> String {
        match path.strip_prefix(&self.dir) {
            Ok(relative) => relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
            Err(_) => path.display().to_string(),
        }
    }

    /// Copies the built-in presets, overwriting nothing. Returns each name, and whether it is new.
    pub fn init(&self) -> Result<Vec<(&'static str, bool)>> {
        let mut files = Vec::new();
        for &(name, bytes) in embedded::PRESETS {
            let is_new = self.add(name, bytes)?;
            files.push((name, is_new));
        }
        Ok(files)
    }

    /// The file with this name from the workbench folder on.
    pub fn editable(&self, name: &str) -> Editable {
        let built_in = built_in_file(name).unwrap_or_default();
        Editable { name: name.to_owned(), path: self.path_of(name), built_in }
    }

    /// Like [`Self::editable`], for a file that may lie anywhere.
    pub fn editable_file(&self, file: &File) -> Editable {
        match &file.path {
            Some(path) if *path != self.path_of(&file.name) => {
                Editable { name: file.name.clone(), path: path.clone(), built_in: &[] }
            }
            _ => self.editable(&file.name),
        }
    }

    /// Writes the file `name` unless it exists. Returns whether it did so.
    pub(super) fn add(&self, name: &str, bytes: &[u8]) -> Result<bool> {
        let path = self.path_of(name);
        let missing = path.symlink_metadata().is_err();
        if missing {
            Self::put(&path, bytes)?;
        }
        Ok(missing)
    }

    /// Writes a file and the folders above it.
    pub fn put(path: &Path, bytes: &[u8]) -> Result<()> {
        Self::make_folder(path.parent().unwrap_or(path))?;
        write_atomically(path, |out| out.write_all(bytes))
    }

    pub fn make_folder(path: &Path) -> Result<()> {
        fs::create_dir_all(path)
            .map_err(|error| Location::path(path).problem(format!("cannot create it: {error}")))
    }

    /// Whether builds write this file themselves, so that a change to it calls for no new build.
    pub(super) fn is_generated(&self, path: &Path) -> bool {
        let Some(real) = path.ancestors().find_map(|path| dunce::canonicalize(path).ok()) else {
            return false;
        };
        let lies_in =
            |folder: &Path| dunce::canonicalize(folder).is_ok_and(|f| real.starts_with(f));
        let sdk = self.dir.join("rules").join("sdk");
        lies_in(&self.cache()) || (lies_in(&sdk) && sdk.join(SDK_MARKER).exists())
    }

    /// Makes sure that `rules/sdk` holds this version's SDK, and returns its path. A folder
    /// without the marker is someone else's, such as a checkout's own, and is left alone.
    pub(super) fn sdk(&self) -> Result<PathBuf> {
        let folder = self.dir.join("rules").join("sdk");
        if folder.join("Cargo.toml").exists() && !folder.join(SDK_MARKER).exists() {
            return Ok(folder);
        }
        let version = embedded::SDK_VERSION;
        let manifest = format!(
            "[package]\nname = \"rulelab-sdk\"\nversion = \"{version}\"\nedition = \"2024\"\n"
        );
        let note = b"rulelab writes this folder and keeps it up to date. Changes here are lost.\n";
        let generated = [(SDK_MARKER, &note[..]), ("Cargo.toml", manifest.as_bytes())];
        for &(name, bytes) in generated.iter().chain(embedded::SDK) {
            // An untouched file keeps its time, so cargo does not rebuild.
            if fs::read(folder.join(name)).ok().as_deref() != Some(bytes) {
                Self::put(&folder.join(name), bytes)?;
            }
        }
        Ok(folder)
    }
}

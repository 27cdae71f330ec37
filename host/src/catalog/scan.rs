//! One look at the workbench folder. Two scans are equal unless something that matters changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::preset::pattern_path;
use super::{File, Source, Workbench, embedded};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scan {
    /// Every TOML file, by its name from the workbench folder on.
    toml: BTreeMap<String, File>,
    /// The file that was opened from the command line.
    pub opened: Option<File>,
    /// The built-ins first, in the order in which their notations are tried.
    pub sources: Vec<Source>,
    /// All other files, which a preset or a file parameter may name.
    pub data: BTreeMap<PathBuf, File>,
    /// What to watch.
    pub(super) folders: BTreeSet<PathBuf>,
}

impl Scan {
    /// The built-in presets alone.
    pub fn built_in() -> Self {
        let mut scan = Self::default();
        for &(name, bytes) in embedded::PRESETS {
            let file = File::built_in(name, bytes);
            scan.toml.extend(file.is_toml().then(|| (name.into(), file)));
        }
        scan
    }

    pub fn of(workbench: &Workbench, opened: Option<&Path>) -> Self {
        let mut scan = Self::built_in();
        for path in scan.walk(&workbench.dir.join("presets"), 3) {
            let file = File::at(&path, workbench.name_of(&path));
            if file.is_toml() {
                scan.toml.insert(file.name.clone(), file);
            } else {
                scan.data.insert(path, file);
            }
        }
        if let Some(path) = opened {
            scan.watch_around(path);
            let real = fs::canonicalize(path).ok();
            let same = |file: &&File| {
                real.is_some() && file.path.as_ref().and_then(|own| own.canonicalize().ok()) == real
            };
            let listed = scan.toml.values().find(same).cloned();
            scan.opened =
                Some(listed.unwrap_or_else(|| File::at(path, path.display().to_string())));
        }
        if let Some(path) =
            scan.opened.as_ref().filter(|file| file.is_small()).and_then(pattern_path)
        {
            scan.watch_around(&path);
            scan.data.insert(path.clone(), File::at(&path, String::new()));
        }
        scan.sources = Source::find_all(workbench, &mut scan);
        scan
    }

    pub fn with_opened(self, file: File) -> Self {
        Self { opened: Some(file), ..self }
    }

    pub fn settings(&self) -> Option<&File> {
        self.toml.get("presets/workbench.toml")
    }

    pub fn controls(&self, rule: &str) -> Option<&File> {
        self.toml.get(&format!("presets/{rule}/controls.toml"))
    }

    /// Every preset with its rule's id.
    pub fn presets(&self) -> impl Iterator<Item = (&str, &File)> {
        self.toml.iter().filter_map(|(name, file)| {
            let (rule, rest) = name.strip_prefix("presets/")?.split_once('/')?;
            (rest != "controls.toml" && !rest.contains('/')).then_some((rule, file))
        })
    }

    pub fn presets_of(&self, rule: &str) -> impl Iterator<Item = &File> {
        self.presets().filter(move |&(own, _)| own == rule).map(|(_, file)| file)
    }

    /// The files under `root`, without editors' litter and build output. Notes what to watch.
    pub(super) fn walk(&mut self, root: &Path, depth: usize) -> Vec<PathBuf> {
        self.watch_around(root);
        let wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let litter =
                name.starts_with(['.', '#', '~']) || name.ends_with('~') || name == "Cargo.lock";
            entry.depth() == 0 || !(litter || entry.path().join("CACHEDIR.TAG").exists())
        };
        let entries =
            walkdir::WalkDir::new(root).follow_links(true).max_depth(depth).sort_by_file_name();
        let mut files = Vec::new();
        for entry in entries.into_iter().filter_entry(wanted).flatten() {
            if entry.path_is_symlink() {
                self.watch_around(entry.path());
            }
            if entry.file_type().is_dir() {
                self.folders.insert(entry.into_path());
            } else if entry.file_type().is_file() {
                files.push(entry.into_path());
            }
        }
        files
    }

    /// Watches the nearest folder above `path` that exists, and the one where a link leads.
    pub(super) fn watch_around(&mut self, path: &Path) {
        for path in [std::path::absolute(path), fs::canonicalize(path)].into_iter().flatten() {
            self.folders.extend(
                path.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned),
            );
        }
    }
}

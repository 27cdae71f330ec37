//! One look at the workbench folder. Two scans are equal unless something that matters changed.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::preset::pattern_path;
use super::{Source, Workbench, embedded};
use crate::format::{Pattern, decode, read_limited};
use crate::world::{Location, Result};

/// Larger files are compared by time and size, and read only when needed.
const SMALL_BYTES: u64 = 64 << 10;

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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct File {
    /// For messages.
    pub name: String,
    /// `None` for a built-in.
    pub path: Option<PathBuf>,
    contents: Contents,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Contents {
    Bytes(Cow<'static, [u8]>),
    Unread { stamp: u64 },
}

impl File {
    pub fn at(path: &Path, name: String) -> Self {
        let small =
            fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= SMALL_BYTES);
        let contents = match small.then(|| fs::read(path).ok()).flatten() {
            Some(bytes) => Contents::Bytes(bytes.into()),
            None => Contents::Unread { stamp: stamp(path) },
        };
        Self { name, path: Some(path.to_owned()), contents }
    }

    /// Text that is in no file, such as the clipboard's.
    pub fn of_text(name: &str, text: String) -> Self {
        Self { name: name.into(), path: None, contents: Contents::Bytes(text.into_bytes().into()) }
    }

    /// What writing to `path` would replace: the file there, or else the built-in of that name.
    pub fn replaced_by(path: &Path, name: &str) -> Option<Self> {
        let own = path.exists().then(|| Self::at(path, name.into()));
        own.or_else(|| Scan::built_in().toml.remove(name))
    }

    /// Whether writing to `path`, which has this `name`, would replace it.
    pub fn is_at(&self, path: &Path, name: &str) -> bool {
        let real = |path: &Path| fs::canonicalize(path).ok();
        (self.path.is_none() && self.name == name)
            || (real(path).is_some() && self.path.as_deref().and_then(real) == real(path))
    }

    pub fn is_empty(&self) -> bool {
        matches!(&self.contents, Contents::Bytes(bytes) if bytes.is_empty())
    }

    pub fn location(&self) -> Location {
        Location::file(&self.name)
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match &self.contents {
            Contents::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
            Contents::Unread { .. } => {
                read_limited(&self.path.clone().unwrap_or_default(), Pattern::MAX_MIB)
                    .map(Cow::Owned)
                    .map_err(|error| self.location().problem(format!("cannot read it: {error}")))
            }
        }
    }

    pub fn text(&self) -> Result<String> {
        Ok(decode(&self.bytes()?).into_owned())
    }

    /// The name without its folder and its extension.
    pub fn stem(&self) -> &str {
        Path::new(&self.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    pub fn is_toml(&self) -> bool {
        has_extension(Path::new(&self.name), &["toml"])
    }

    /// The `<rule>` of a file in `presets/<rule>/`.
    pub fn folder_rule(&self) -> Option<String> {
        let path = self.path.as_ref().and_then(|path| std::path::absolute(path).ok());
        let path = path.unwrap_or_else(|| self.name.clone().into());
        let folder = path
            .parent()
            .filter(|folder| folder.parent().is_some_and(|up| up.ends_with("presets")))?;
        Some(folder.file_name()?.to_str()?.to_owned())
    }
}

impl Scan {
    /// The built-in presets alone.
    pub fn built_in() -> Self {
        let mut scan = Self::default();
        for &(name, bytes) in embedded::PRESETS {
            let file =
                File { name: name.into(), path: None, contents: Contents::Bytes(bytes.into()) };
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
        if let Some(path) = scan
            .opened
            .as_ref()
            .filter(|file| matches!(file.contents, Contents::Bytes(_)))
            .and_then(pattern_path)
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
    fn watch_around(&mut self, path: &Path) {
        for path in [std::path::absolute(path), fs::canonicalize(path)].into_iter().flatten() {
            self.folders.extend(
                path.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned),
            );
        }
    }
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

pub(super) fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Changes when the file does, without reading it.
pub fn stamp(path: &Path) -> u64 {
    let Ok(file) = fs::metadata(path) else { return 0 };
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (file.ino(), file.ctime(), file.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = file.created().ok();
    fingerprint((path, file.len(), file.modified().ok(), identity))
}

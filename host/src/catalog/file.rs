//! A file as it was at one moment. Two of them are equal unless the file changed in between.

use std::borrow::Cow;
use std::fs;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::embedded::built_in_file;
use crate::format::{Input, MAX_FILE_MIB, cannot_read, has_extension, read_limited};
use crate::world::{Location, MemoryLimit, Result};

/// Larger files are compared by time and size, and read only when needed.
const SMALL_BYTES: u64 = 64 << 10;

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
    Unread { path: PathBuf, stamp: u64 },
}

impl File {
    pub fn at(path: &Path, name: String) -> Self {
        let small =
            fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= SMALL_BYTES);
        let contents = if small && let Ok(bytes) = fs::read(path) {
            Contents::Bytes(bytes.into())
        } else {
            Contents::Unread { path: path.to_owned(), stamp: stamp(path) }
        };
        Self { name, path: Some(path.to_owned()), contents }
    }

    pub(super) fn built_in(name: &str, bytes: &'static [u8]) -> Self {
        Self { name: name.into(), path: None, contents: Contents::Bytes(bytes.into()) }
    }

    /// Text that is in no file, such as the clipboard's.
    pub fn of_text(name: &str, text: String) -> Self {
        Self { name: name.into(), path: None, contents: Contents::Bytes(text.into_bytes().into()) }
    }

    /// Like [`Self::of_text`], for text that stays on the disk at `source` until it is read.
    pub fn of_text_at(name: &str, source: &Path) -> Self {
        Self { path: None, ..Self::at(source, name.into()) }
    }

    /// What writing to `path` would replace: the file there, or else the built-in of that name.
    pub fn replaced_by(path: &Path, name: &str) -> Option<Self> {
        if path.exists() {
            return Some(Self::at(path, name.into()));
        }
        Some(Self::built_in(name, built_in_file(name)?))
    }

    /// Whether writing to `path`, which has this `name`, would replace it.
    pub fn is_at(&self, path: &Path, name: &str) -> bool {
        match &self.path {
            Some(own) => is_same_file(own, path),
            None => self.name == name,
        }
    }

    /// Whether its contents are in memory, so that reading them costs nothing.
    pub(super) fn is_small(&self) -> bool {
        matches!(self.contents, Contents::Bytes(_))
    }

    /// Whether it is neither a built-in nor an unchanged copy of one.
    pub fn is_users_own(&self) -> bool {
        let built_in = built_in_file(&self.name);
        !matches!(&self.contents, Contents::Bytes(bytes) if Some(&**bytes) == built_in)
    }

    pub fn is_empty(&self) -> bool {
        matches!(&self.contents, Contents::Bytes(bytes) if bytes.is_empty())
    }

    pub fn location(&self) -> Location {
        Location::file(&self.name)
    }

    /// Opens it for reading in pieces, which suits a file of any size.
    pub fn open(&self, memory: MemoryLimit) -> Result<Input<'_>> {
        match &self.contents {
            Contents::Bytes(bytes) => Ok(Input::Bytes(Cow::Borrowed(bytes))),
            Contents::Unread { path, .. } => {
                Input::open(path, memory).map_err(|error| cannot_read(&self.location(), &error))
            }
        }
    }

    /// All of it at once. For a pattern or a preset, use [`Self::open`].
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        self.bytes_within(MAX_FILE_MIB)
    }

    pub(super) fn bytes_within(&self, limit_mib: u64) -> Result<Cow<'_, [u8]>> {
        match &self.contents {
            Contents::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
            Contents::Unread { path, .. } => read_limited(path, limit_mib)
                .map(Cow::Owned)
                .map_err(|error| cannot_read(&self.location(), &error)),
        }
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

/// Whether both paths lead to one file, which exists.
pub(super) fn is_same_file(first: &Path, second: &Path) -> bool {
    match (dunce::canonicalize(first), dunce::canonicalize(second)) {
        (Ok(first), Ok(second)) => first == second,
        _ => false,
    }
}

pub fn fingerprint(value: impl Hash) -> u64 {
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

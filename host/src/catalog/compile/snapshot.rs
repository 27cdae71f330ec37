//! The state of all the files that go into a rule's library, at one moment.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::catalog::file::fingerprint;
use crate::catalog::walk::{FOLDER_DEPTH, WatchedFolders, walk, watch_around};
use crate::catalog::{File, embedded, stamp};

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    /// By path. A `PathBuf` could not be stored unless it is UTF-8.
    files: BTreeMap<OsString, FileState>,
    taken: SystemTime,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct FileState {
    /// Changes with every write, even one that puts the old contents back.
    stamp: u64,
    contents_hash: u64,
}

impl Default for Snapshot {
    fn default() -> Self {
        Self { files: BTreeMap::new(), taken: SystemTime::UNIX_EPOCH }
    }
}

impl Snapshot {
    /// Looks at the rule's folder and at its dependencies, each of which may be a file, a folder or
    /// missing. Adds their folders to `watched`.
    pub fn take(
        folder: &Path,
        dependencies: &BTreeSet<PathBuf>,
        watched: &mut WatchedFolders,
    ) -> Self {
        let taken = SystemTime::now();
        let mut paths = BTreeSet::from_iter(walk(folder, FOLDER_DEPTH, watched));
        for path in dependencies {
            if path.is_dir() {
                paths.extend(walk(path, FOLDER_DEPTH, watched));
            } else {
                watch_around(path, watched);
                paths.insert(path.clone());
            }
        }
        let mut files = BTreeMap::new();
        for path in paths {
            let stamp = stamp(&path);
            let contents_hash = fingerprint(File::at(&path, String::new()));
            files.insert(path.into(), FileState { stamp, contents_hash });
        }
        Self { files, taken }
    }

    /// A hash of the files' paths and contents, and of the SDK that a build writes.
    pub fn key(&self) -> u64 {
        let contents: Vec<u64> = self.files.values().map(|file| file.contents_hash).collect();
        fingerprint((contents, embedded::SDK))
    }

    /// Whether no file was added, removed or written between the two snapshots.
    pub fn has_same_files(&self, other: &Self) -> bool {
        self.files == other.files
    }

    /// Whether a file that `earlier` did not cover has changed since then, as far as its times
    /// tell. A failed build lists files that never existed, so only one that `succeeded` can tell
    /// that a missing file was deleted.
    pub fn has_new_file_changed_since(&self, earlier: &Self, succeeded: bool) -> bool {
        let mut new_paths = self.files.keys().filter(|path| !earlier.files.contains_key(*path));
        new_paths.any(|path| {
            let path = Path::new(path);
            let time = match last_change(path) {
                // Deleting a file changes its folder.
                None if succeeded => path.ancestors().find_map(last_change),
                time => time,
            };
            time.is_some_and(|time| time >= earlier.taken)
        })
    }

    /// Whether a file outside `except` was replaced since `earlier` by one that is dated before it.
    pub fn has_backdated_file(&self, earlier: &Self, except: &Path) -> bool {
        self.files.iter().any(|(path, state)| {
            let replaced = earlier.files.get(path).is_some_and(|old| old != state);
            replaced
                && !Path::new(path).starts_with(except)
                && fs::metadata(path)
                    .and_then(|file| file.modified())
                    .is_ok_and(|time| time <= earlier.taken)
        })
    }
}

/// Unix has a time that also moves when a file is renamed into place, and that no tool can set.
#[cfg(unix)]
fn last_change(path: &Path) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let file = fs::metadata(path).ok()?;
    let seconds = file.ctime().try_into().unwrap_or(0);
    SystemTime::UNIX_EPOCH.checked_add(std::time::Duration::new(seconds, file.ctime_nsec() as u32))
}

#[cfg(not(unix))]
fn last_change(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}

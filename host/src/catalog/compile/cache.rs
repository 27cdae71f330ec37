//! What is kept of a rule folder's last build. It only saves time, so failing to write it is no
//! error.

use std::collections::BTreeSet;
use std::env::consts::DLL_EXTENSION;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::library::read_library;
use super::snapshot::Snapshot;
use crate::catalog::file::fingerprint;
use crate::catalog::{Source, Workbench};

/// Rename the file whenever [`LastBuild`] changes, since its encoding does not describe itself.
const LAST_BUILD_FILE: &str = "last-build-1";

pub struct BuildCache {
    dir: PathBuf,
}

/// The last run of the compiler, whether or not it succeeded.
#[derive(Default, Serialize, Deserialize)]
pub struct LastBuild {
    dependencies: Vec<OsString>,
    pub snapshot: Snapshot,
    /// The source's fingerprint when that build began.
    fingerprint: u64,
}

impl LastBuild {
    pub fn new(dependencies: BTreeSet<PathBuf>, snapshot: Snapshot, fingerprint: u64) -> Self {
        let dependencies = dependencies.into_iter().map(OsString::from).collect();
        Self { dependencies, snapshot, fingerprint }
    }

    pub fn dependencies(&self) -> BTreeSet<PathBuf> {
        self.dependencies.iter().map(PathBuf::from).collect()
    }

    /// The source's fingerprint, given its files as they are `now`.
    ///
    /// A build that learns of a dependency changes the snapshot's key, although no file changed.
    /// The window would reload the rule for that, so the fingerprint from before the build stays
    /// until a file really changes.
    pub fn fingerprint_of(&self, now: &Snapshot) -> u64 {
        let key = now.key();
        if key == self.snapshot.key() { self.fingerprint } else { key }
    }
}

impl BuildCache {
    pub fn of(workbench: &Workbench, folder: &Path) -> Self {
        // `rulelab check PATH` may build another folder of the same name.
        let mut name = folder.file_name().unwrap_or_default().to_owned();
        name.push(format!("-{:016x}", fingerprint(folder)));
        Self { dir: workbench.cache().join("libraries").join(name) }
    }

    pub fn lock(&self) -> Option<fs::File> {
        lock(&self.dir.join("lock"))
    }

    /// With no readable record, this is a build of no files.
    pub fn last_build(&self) -> LastBuild {
        let bytes = fs::read(self.dir.join(LAST_BUILD_FILE)).unwrap_or_default();
        postcard::from_bytes(&bytes).unwrap_or_default()
    }

    pub fn store_last_build(&self, build: &LastBuild) {
        if let Ok(bytes) = postcard::to_stdvec(build) {
            let _ = Workbench::put(&self.dir.join(LAST_BUILD_FILE), &bytes);
        }
    }

    /// The library that was built from just these files, if it is still there.
    pub fn library(&self, files: &Snapshot) -> Option<Vec<u8>> {
        read_library(&self.library_path(files)).ok()
    }

    /// Replaces any earlier library.
    pub fn store_library(&self, files: &Snapshot, library: &[u8]) {
        for entry in fs::read_dir(&self.dir).into_iter().flatten().flatten() {
            if Source::is_library(&entry.path()) {
                let _ = fs::remove_file(entry.path());
            }
        }
        let _ = Workbench::put(&self.library_path(files), library);
    }

    fn library_path(&self, files: &Snapshot) -> PathBuf {
        self.dir.join(format!("{:016x}.{DLL_EXTENSION}", files.key()))
    }
}

/// Waits for the other threads and processes that hold this lock, and holds it until the result is
/// dropped. Where there are no locks, as on some network folders, a build goes on without one.
pub fn lock(path: &Path) -> Option<fs::File> {
    fs::create_dir_all(path.parent()?).ok()?;
    let file = fs::File::options().create(true).truncate(false).write(true).open(path).ok()?;
    file.lock().ok()?;
    Some(file)
}

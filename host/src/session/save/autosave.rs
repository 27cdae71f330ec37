//! The folders in which windows keep their worlds, for the next start to offer back.
//!
//! Each window has a folder of its own, and holds a lock on a file there. The system releases the
//! lock however the window ends, which is how another window knows the folder to be abandoned.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::catalog::{SavedPreset, Workbench};
use crate::format::cannot_write;
use crate::world::Result;

const LOCK: &str = "lock";
/// Marks a folder whose worlds are not to be offered again.
const DISMISSED: &str = "dismissed";
const MOST_FOLDERS: usize = 10;

pub struct Autosave {
    root: PathBuf,
    /// Made for the first save.
    own: Option<(PathBuf, File)>,
    /// The newest first.
    pub offers: Vec<Leftover>,
    taken: Vec<Leftover>,
}

/// A world of a window that has ended.
#[derive(Clone)]
pub struct Leftover {
    pub path: PathBuf,
    pub rule: String,
    pub saved: SystemTime,
    pub title: Option<String>,
    pub generation: Option<u64>,
}

impl Autosave {
    /// Finds what to offer, and deletes all but the newest abandoned folders.
    pub fn new(workbench: &Workbench) -> Self {
        let root = workbench.autosaves();
        let mut folders: Vec<_> = entries(&root)
            .filter(|folder| is_abandoned(folder))
            .map(|folder| (worlds_in(&folder), folder))
            .collect();
        folders
            .sort_by_key(|(worlds, _)| std::cmp::Reverse(worlds.iter().map(|own| own.saved).max()));
        for (_, folder) in folders.split_off(folders.len().min(MOST_FOLDERS)) {
            let _ = fs::remove_dir_all(folder);
        }
        folders.retain(|(_, folder)| !folder.join(DISMISSED).exists());
        let mut offers: Vec<_> = folders.into_iter().flat_map(|(worlds, _)| worlds).collect();
        offers.sort_by_key(|own| std::cmp::Reverse(own.saved));
        for offer in &mut offers {
            (offer.title, offer.generation) = SavedPreset::peek(&offer.path).unwrap_or_default();
        }
        Self { root, own: None, offers, taken: Vec::new() }
    }

    /// Where this window keeps the world of `rule`.
    pub fn path(&mut self, rule: &str) -> Result<PathBuf> {
        // The user may have deleted it.
        self.own.take_if(|(folder, _)| !folder.is_dir());
        let (folder, _) = match &self.own {
            Some(own) => own,
            None => self
                .own
                .insert(claim(&self.root).map_err(|error| cannot_write(&self.root, &error))?),
        };
        Ok(folder.join(format!("{rule}.toml")))
    }

    /// Ends the offers, for later windows too. The files stay until newer ones push them out.
    pub fn dismiss(&mut self) {
        for offer in self.offers.drain(..).chain(self.taken.drain(..)) {
            let _ = File::create(offer.path.with_file_name(DISMISSED));
        }
    }

    /// Ends one offer, which has been taken up.
    pub fn take(&mut self, path: &Path) {
        self.taken.extend(self.offers.extract_if(.., |offer| offer.path == path));
    }

    /// Ends the offers that were taken up for later windows too. Their worlds must be safe again.
    pub fn settle(&mut self) {
        for Leftover { path, .. } in self.taken.drain(..) {
            if self.offers.iter().all(|offer| offer.path.parent() != path.parent()) {
                let _ = File::create(path.with_file_name(DISMISSED));
            }
        }
    }
}

fn claim(root: &Path) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(root)?;
    let folder = tempfile::Builder::new().prefix("window-").tempdir_in(root)?.keep();
    let lock = File::create(folder.join(LOCK))?;
    // Where there are no locks, the worst is that another window offers these worlds.
    let _ = lock.lock();
    Ok((folder, lock))
}

/// A folder with no lock file is not ours, and is left alone.
fn is_abandoned(folder: &Path) -> bool {
    File::open(folder.join(LOCK))
        .is_ok_and(|lock| !matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn worlds_in(folder: &Path) -> Vec<Leftover> {
    let leftover = |path: PathBuf| {
        let rule = path.file_name()?.to_str()?.strip_suffix(".toml")?.to_owned();
        let saved = path.metadata().ok()?.modified().ok()?;
        Some(Leftover { rule, saved, title: None, generation: None, path })
    };
    entries(folder).filter_map(leftover).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

//! The folders in which windows keep their worlds, for the next start to offer back.
//!
//! Each window has a folder of its own, and holds a lock on a file there. The system releases the
//! lock however the window ends, which is how another window knows the folder to be abandoned.

use std::cmp::Reverse;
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

pub struct AutosaveFolder {
    /// Holds the folders of all windows.
    root: PathBuf,
    /// This window's folder and its locked file, which are made for the first save.
    claimed: Option<(PathBuf, File)>,
    /// The newest first.
    offers: Vec<AutosaveOffer>,
    /// The offers that the user has taken up.
    restored: Vec<AutosaveOffer>,
}

/// A world of a window that has ended.
#[derive(Clone)]
pub struct AutosaveOffer {
    pub path: PathBuf,
    pub rule: String,
    pub saved: SystemTime,
    pub title: Option<String>,
    pub generation: Option<u64>,
}

impl AutosaveFolder {
    /// Finds what to offer, and deletes all but the newest abandoned folders.
    pub fn new(workbench: &Workbench) -> Self {
        let root = workbench.autosaves();
        let mut folders: Vec<_> = entries(&root)
            .filter(|folder| is_abandoned(folder))
            .map(|folder| (worlds_in(&folder), folder))
            .collect();
        folders.sort_by_key(|(worlds, _)| Reverse(worlds.iter().map(|world| world.saved).max()));
        for (_, folder) in folders.split_off(folders.len().min(MOST_FOLDERS)) {
            let _ = fs::remove_dir_all(folder);
        }
        folders.retain(|(_, folder)| !folder.join(DISMISSED).exists());
        let mut offers: Vec<_> = folders.into_iter().flat_map(|(worlds, _)| worlds).collect();
        offers.sort_by_key(|offer| Reverse(offer.saved));
        for offer in &mut offers {
            if let Some((title, generation)) = SavedPreset::peek(&offer.path) {
                offer.title = title;
                offer.generation = generation;
            }
        }
        Self { root, claimed: None, offers, restored: Vec::new() }
    }

    pub fn offers(&self) -> &[AutosaveOffer] {
        &self.offers
    }

    /// This window's folder, unless the user has deleted it or its lock.
    fn intact_folder(&self) -> Option<&Path> {
        let (folder, _) = self.claimed.as_ref()?;
        if folder.join(LOCK).is_file() { Some(folder) } else { None }
    }

    /// Whether there is a file for `rule` that the next start would offer.
    pub fn has_world_of(&self, rule: &str) -> bool {
        self.intact_folder().is_some_and(|folder| world_path(folder, rule).is_file())
    }

    /// Where this window keeps the world of `rule`. The folder is made if need be.
    pub fn prepare_path(&mut self, rule: &str) -> Result<PathBuf> {
        if let Some(folder) = self.intact_folder() {
            return Ok(world_path(folder, rule));
        }
        let claimed = claim(&self.root).map_err(|error| cannot_write(&self.root, &error))?;
        let (folder, _) = self.claimed.insert(claimed);
        Ok(world_path(folder, rule))
    }

    /// Ends the offers, for later windows too. The files stay until newer ones push them out.
    pub fn dismiss_offers(&mut self) {
        for offer in self.offers.drain(..) {
            // A world that was restored from the same folder is not safe anywhere else yet.
            if !self.restored.iter().any(|restored| restored.is_beside(&offer)) {
                offer.dismiss_folder();
            }
        }
    }

    /// Ends the offer of this file in this window, since it has been opened.
    /// Returns whether it is a world that has been on offer.
    pub fn note_restored(&mut self, path: &Path) -> bool {
        self.restored.extend(self.offers.extract_if(.., |offer| offer.path == path));
        self.restored.iter().any(|offer| offer.path == path)
    }

    /// Ends the offers of the `superseded` files for later windows too, since this window has saved
    /// what became of their worlds. A folder stays on offer while any other world in it does.
    pub fn retire_offers(&mut self, superseded: &[PathBuf]) {
        for restored in &self.restored {
            let mut worlds = self.offers.iter().chain(&self.restored);
            if !worlds.any(|world| world.is_beside(restored) && !superseded.contains(&world.path)) {
                restored.dismiss_folder();
            }
        }
    }
}

impl Drop for AutosaveFolder {
    /// Closing the file is not enough: a child process that is just starting has a copy of it, and
    /// would keep the lock for a moment longer.
    fn drop(&mut self) {
        if let Some((_, lock)) = &self.claimed {
            let _ = lock.unlock();
        }
    }
}

impl AutosaveOffer {
    fn is_beside(&self, other: &Self) -> bool {
        self.path.parent() == other.path.parent()
    }

    fn dismiss_folder(&self) {
        let _ = File::create(self.path.with_file_name(DISMISSED));
    }
}

fn world_path(folder: &Path, rule: &str) -> PathBuf {
    folder.join(format!("{rule}.toml"))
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

fn worlds_in(folder: &Path) -> Vec<AutosaveOffer> {
    let offer = |path: PathBuf| {
        let rule = path.file_name()?.to_str()?.strip_suffix(".toml")?.to_owned();
        let saved = path.metadata().ok()?.modified().ok()?;
        Some(AutosaveOffer { rule, saved, title: None, generation: None, path })
    };
    entries(folder).filter_map(offer).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

#[test]
fn a_folder_is_abandoned_even_while_a_copy_of_its_lock_file_is_open() {
    let dir = tempfile::tempdir().unwrap();
    let mut folder = AutosaveFolder::new(&Workbench::locate(Some(dir.path())).unwrap());
    folder.prepare_path("life").unwrap();
    let (path, lock) = folder.claimed.as_ref().unwrap();
    let path = path.clone();
    let _copy = lock.try_clone().unwrap();
    assert!(!is_abandoned(&path));
    drop(folder);
    assert!(is_abandoned(&path));
}

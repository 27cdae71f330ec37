//! Tells when the workbench folder, or a file that is being followed, has changed.
//!
//! Events differ by editor and system, and watches die with their folders. So an event only means
//! "look again", and what counts is that two scans differ.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::{Scan, Workbench};

/// A change counts once it has held this long, so that a save in several steps is seen whole.
const QUIET: Duration = Duration::from_millis(80);
/// A look this often catches what sends no events, such as a network folder.
const RESCAN: Duration = Duration::from_secs(1);

/// Dropping it ends its thread.
pub struct Watcher {
    workbench: Workbench,
    shared: Arc<Mutex<Shared>>,
    wake: Sender<()>,
}

struct Shared {
    followed: Vec<PathBuf>,
    /// Every file as it last held still.
    settled: Arc<Scan>,
}

impl Watcher {
    pub fn start(workbench: Workbench, followed: Vec<PathBuf>) -> Self {
        let settled = Arc::new(scan(&workbench, &followed));
        let shared = Arc::new(Mutex::new(Shared { followed, settled }));
        let (wake, woken) = crossbeam_channel::bounded(1);
        let watcher = Self { workbench: workbench.clone(), shared, wake: wake.clone() };
        let shared = Arc::downgrade(&watcher.shared);
        let folders = Folders::new(&workbench, wake);
        thread::spawn(move || watch(&workbench, &shared, folders, &woken));
        watcher
    }

    /// The newest scan. It is the same `Arc` until something changes.
    pub fn scan(&self) -> Arc<Scan> {
        lock(&self.shared).settled.clone()
    }

    /// Follows these files from now on, in the place of the earlier ones.
    pub fn follow(&self, followed: Vec<PathBuf>) {
        let mut shared = lock(&self.shared);
        if shared.followed != followed {
            shared.followed = followed;
            let _ = self.wake.try_send(());
        }
    }

    /// Looks at once, for the sake of a file that the caller knows to be complete.
    pub fn rescan(&self) {
        let mut shared = lock(&self.shared);
        shared.settled = Arc::new(scan(&self.workbench, &shared.followed));
        let _ = self.wake.try_send(());
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.wake.try_send(());
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn scan(workbench: &Workbench, followed: &[PathBuf]) -> Scan {
    Scan::of(workbench, followed.iter().map(PathBuf::as_path))
}

fn watch(
    workbench: &Workbench,
    shared: &Weak<Mutex<Shared>>,
    mut folders: Folders,
    woken: &Receiver<()>,
) {
    let mut previous = Scan::default();
    let mut known = Arc::default();
    while let Some(shared) = shared.upgrade() {
        let (followed, settled) = {
            let shared = lock(&shared);
            (shared.followed.clone(), shared.settled.clone())
        };
        if !Arc::ptr_eq(&settled, &known) {
            // The owner has looked for itself, so older looks no longer count.
            previous = Scan::clone(&settled);
            known = settled;
        }
        // Arming before looking leaves no moment in which a change goes unseen.
        folders.arm(&previous.folders);
        let latest = scan(workbench, &followed);
        let updated = known.with_settled_changes(&previous, &latest);
        if updated != *known {
            let mut shared = lock(&shared);
            if Arc::ptr_eq(&shared.settled, &known) {
                known = Arc::new(updated);
                shared.settled = known.clone();
            }
        }
        drop(shared);
        let is_quiet = latest == previous;
        previous = latest;
        thread::sleep(QUIET);
        let _ = woken.recv_timeout(if is_quiet { RESCAN } else { Duration::ZERO });
    }
}

/// The system's watches on folders.
struct Folders {
    /// `None` if the system has no watches left; the rescan still works.
    watcher: Option<RecommendedWatcher>,
    armed: BTreeSet<PathBuf>,
    /// One watch on each of these covers all the folders below it.
    trees: Vec<PathBuf>,
}

impl Folders {
    fn new(workbench: &Workbench, wake: Sender<()>) -> Self {
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Our own reads are events too.
            if !event.is_ok_and(|event| matches!(event.kind, EventKind::Access(_))) {
                let _ = wake.try_send(());
            }
        });
        // Windows cannot rename a folder while one within it is watched.
        let trees: &[&str] = if cfg!(windows) { &["rules", "presets"] } else { &[] };
        let trees = trees.iter().map(|name| workbench.dir.join(name)).collect();
        Self { watcher: watcher.ok(), armed: BTreeSet::new(), trees }
    }

    fn arm(&mut self, wanted: &BTreeSet<PathBuf>) {
        let Some(watcher) = &mut self.watcher else { return };
        let is_within_tree = |folder: &PathBuf| {
            self.trees.iter().any(|tree| folder.starts_with(tree) && folder != tree)
        };
        let mut wanted = wanted.clone();
        wanted.retain(|folder| !is_within_tree(folder));
        for gone in self.armed.difference(&wanted) {
            let _ = watcher.unwatch(gone);
        }
        // Each is watched anew, since a folder of the same name may be a new one.
        for folder in &wanted {
            let mode = if self.trees.contains(folder) {
                RecursiveMode::Recursive
            } else {
                RecursiveMode::NonRecursive
            };
            let _ = watcher.watch(folder, mode);
        }
        self.armed = wanted;
    }
}

//! Tells when the workbench folder has changed.
//!
//! Events differ by editor and system, and watches die with their folders. So an event only means
//! "look again", and what counts is that two scans differ.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::{Scan, Workbench};

/// A change counts once it has held this long, so that a save in several steps is seen whole.
const QUIET: Duration = Duration::from_millis(80);
/// Catches what sends no events, such as a network folder.
const RESCAN: Duration = Duration::from_secs(1);

enum Signal {
    Look,
    Stop,
}

pub struct Watcher {
    scans: Receiver<Scan>,
    signals: Sender<Signal>,
}

impl Watcher {
    pub fn start(workbench: Workbench, opened: Option<PathBuf>, known: Scan) -> Self {
        let ((signals, inbox), (outbox, scans)) = (mpsc::channel(), mpsc::channel());
        let on_event = signals.clone();
        thread::spawn(move || {
            let watcher =
                notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                    // Our own reads are events too.
                    if !event.is_ok_and(|event| matches!(event.kind, EventKind::Access(_))) {
                        let _ = on_event.send(Signal::Look);
                    }
                });
            let look = || Scan::of(&workbench, opened.as_deref());
            watch(
                Folders { watcher: watcher.ok(), armed: BTreeSet::new() },
                known,
                look,
                &inbox,
                &outbox,
            );
        });
        Self { scans, signals }
    }

    /// The newest scan, if anything changed since the last call.
    pub fn changed(&self) -> Option<Scan> {
        self.scans.try_iter().last()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Stop);
    }
}

fn watch(
    mut folders: Folders,
    mut known: Scan,
    look: impl Fn() -> Scan,
    inbox: &Receiver<Signal>,
    outbox: &Sender<Scan>,
) {
    let mut latest = known.clone();
    loop {
        // Arming before looking leaves no moment in which a change goes unseen.
        folders.arm(&latest.folders);
        let scan = look();
        let settled = scan == latest;
        latest = scan;
        if settled && latest != known {
            known = latest.clone();
            let _ = outbox.send(known.clone());
        }
        thread::sleep(QUIET);
        let first = inbox.recv_timeout(if settled { RESCAN } else { Duration::ZERO });
        let stop = |signal| matches!(signal, Signal::Stop);
        if first.map_or_else(|error| error == RecvTimeoutError::Disconnected, stop)
            || inbox.try_iter().any(stop)
        {
            return;
        }
    }
}

struct Folders {
    /// `None` if the system has no watches left; the rescan still works.
    watcher: Option<RecommendedWatcher>,
    armed: BTreeSet<PathBuf>,
}

impl Folders {
    fn arm(&mut self, wanted: &BTreeSet<PathBuf>) {
        let Some(watcher) = &mut self.watcher else { return };
        for gone in self.armed.difference(wanted) {
            let _ = watcher.unwatch(gone);
        }
        // All of them, since a folder of the same name may be a new one.
        for folder in wanted {
            let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
        }
        self.armed.clone_from(wanted);
    }
}

//! When each world is autosaved.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use super::Export;
use super::autosave_folder::{AutosaveFolder, AutosaveOffer};
use crate::catalog::Workbench;
use crate::session::history::WorldVersion;
use crate::session::job::Job;
use crate::world::Result;

const INTERVAL: Duration = Duration::from_secs(5);
/// A large world is saved less often: it takes one part in this many of the time at most.
const TIME_SHARE: u32 = 20;
/// For the disk's sake, it also writes no more than this on average.
const BYTES_A_SECOND: f64 = 1e6;

pub struct Autosaver {
    folder: AutosaveFolder,
    /// By the rule's key.
    timers: HashMap<String, AutosaveTimer>,
    /// When a world that has no timer yet is due.
    first_due: Instant,
    /// One world is written at a time.
    writing: Option<Writing>,
    is_off: bool,
}

struct AutosaveTimer {
    last: LastAutosave,
    due: Instant,
}

#[derive(PartialEq)]
enum LastAutosave {
    Holds(WorldVersion),
    Failed,
}

struct Writing {
    rule: String,
    version: WorldVersion,
    started: Instant,
    /// Gives the size of the file.
    job: Job<u64>,
}

impl Autosaver {
    pub fn new(workbench: &Workbench, now: Instant) -> Self {
        let folder = AutosaveFolder::new(workbench);
        Self {
            folder,
            timers: HashMap::new(),
            first_due: now + INTERVAL,
            writing: None,
            is_off: false,
        }
    }

    pub fn offers(&self) -> &[AutosaveOffer] {
        if self.is_off { &[] } else { self.folder.offers() }
    }

    pub fn turn_off(&mut self) {
        self.is_off = true;
    }

    pub fn folder_mut(&mut self) -> &mut AutosaveFolder {
        &mut self.folder
    }

    pub fn is_writing(&self) -> bool {
        self.writing.is_some()
    }

    /// Whether this version has yet to be written, or its file is gone.
    pub fn wants(&self, rule: &str, version: WorldVersion) -> bool {
        let was_written =
            self.timers.get(rule).is_some_and(|timer| timer.last == LastAutosave::Holds(version));
        let is_saved = was_written && self.folder.has_world_of(rule);
        !self.is_off && !is_saved
    }

    pub fn is_due(&self, rule: &str, version: WorldVersion, now: Instant) -> bool {
        let due = self.timers.get(rule).map_or(self.first_due, |timer| timer.due);
        !self.is_writing() && now >= due && self.wants(rule, version)
    }

    /// Writes `export` in the background. [`Self::poll`] tells the outcome, and passes on the
    /// error if the world could not be exported.
    pub fn start(
        &mut self,
        rule: &str,
        version: WorldVersion,
        export: Result<Export>,
        now: Instant,
    ) {
        let path = self.folder.prepare_path(rule);
        let job = Job::start(move || write(&export?, &path?));
        self.writing = Some(Writing { rule: rule.to_owned(), version, started: now, job });
    }

    /// Returns the outcome of a write that has ended, unless it is the same failure over again.
    pub fn poll(&mut self, now: Instant) -> Option<Result<()>> {
        let result = self.writing.as_ref()?.job.take_result()?;
        let Writing { rule, version, started, .. } = self.writing.take()?;
        let timer = match result {
            Ok(bytes) => AutosaveTimer {
                last: LastAutosave::Holds(version),
                due: started + interval(bytes, now - started),
            },
            Err(_) => AutosaveTimer { last: LastAutosave::Failed, due: now + INTERVAL },
        };
        let previous = self.timers.insert(rule, timer);
        match result {
            Ok(_) => Some(Ok(())),
            Err(_) if previous.is_some_and(|timer| timer.last == LastAutosave::Failed) => None,
            Err(problem) => Some(Err(problem)),
        }
    }

    /// Writes `export` and waits for that. No write may be under way.
    pub fn save_now(&mut self, version: WorldVersion, export: &Export) -> Result<()> {
        let rule = &export.rule.key();
        write(export, &self.folder.prepare_path(rule)?)?;
        let due = self.timers.get(rule).map_or(self.first_due, |timer| timer.due);
        self.timers.insert(rule.into(), AutosaveTimer { last: LastAutosave::Holds(version), due });
        Ok(())
    }
}

/// Returns the size of the file.
fn write(export: &Export, path: &Path) -> Result<u64> {
    export.write_world(path, None)?;
    Ok(path.metadata().map_or(0, |file| file.len()))
}

/// The time from the start of one autosave to the start of the next.
fn interval(bytes: u64, took: Duration) -> Duration {
    let for_the_disk = Duration::from_secs_f64(bytes as f64 / BYTES_A_SECOND);
    INTERVAL.max(TIME_SHARE * took).max(for_the_disk)
}

#[test]
fn a_large_or_slow_save_is_repeated_less_often() {
    let seconds = |bytes, took| interval(bytes, Duration::from_millis(took)).as_secs();
    assert_eq!([seconds(1000, 10), seconds(30_000_000, 10), seconds(1000, 2000)], [5, 30, 40]);
}

//! When a world is autosaved.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Errand, Experiment};
use crate::session::Export;
use crate::session::job::Job;
use crate::session::save::autosave::Autosave;
use crate::world::Result;

const AUTOSAVE_INTERVAL: Duration = Duration::from_secs(5);
/// A large world is autosaved less often, to spare the processor and the disk.
const AUTOSAVE_THRIFT: u32 = 20;
const AUTOSAVE_BYTES_A_SECOND: f64 = 1e6;

/// Whether the world has changed since its last autosave, and when the next may be.
pub struct Keeper {
    kept: Option<(u64, u64)>,
    /// `None` while one is under way.
    due: Option<Instant>,
    job: Option<Job<Result<Duration>>>,
    failing: bool,
}

impl Default for Keeper {
    fn default() -> Self {
        Self {
            kept: None,
            due: Some(Instant::now() + AUTOSAVE_INTERVAL),
            job: None,
            failing: false,
        }
    }
}

impl Keeper {
    pub fn write(&mut self, export: Export, path: PathBuf) {
        self.job = Some(Job::start(move || autosave(&export, &path)));
    }

    /// There is no world to save. Its next version will be tried.
    pub fn postpone(&mut self) {
        self.due = Some(Instant::now() + AUTOSAVE_INTERVAL);
    }

    pub fn is_writing(&self) -> bool {
        self.job.is_some()
    }
}

impl Experiment {
    /// Autosaves the world if it has changed, and that is due or `last`. Returns whether that failed.
    pub(in crate::session) fn keep(&mut self, autosave: &mut Autosave, last: bool) -> bool {
        let (version, now) = (Some(self.runner.version()), Instant::now());
        let mut outcome = Job::take_finished(&mut self.keeper.job);
        // A look at the past must not cost the present.
        if outcome.is_none()
            && !self.runner.is_in_past()
            && self.keeper.due.is_some_and(|due| last || due <= now)
            && self.keeper.kept != version
        {
            (self.keeper.kept, self.keeper.due) = (version, None);
            let path = autosave.path(self.rule().id());
            outcome =
                path.map(|path| self.runner.send_errand(Errand::Autosave(path))).err().map(Err);
        }
        let Some(outcome) = outcome else { return false };
        self.keeper.due = Some(now + *outcome.as_ref().unwrap_or(&AUTOSAVE_INTERVAL));
        self.keeper.kept.take_if(|_| outcome.is_err() && !last);
        // Said once, not every few seconds.
        let was_failing = std::mem::replace(&mut self.keeper.failing, outcome.is_err());
        let problem = outcome.err().filter(|_| !was_failing);
        problem
            .map(|problem| self.notice = Some(format!("Autosave has failed: {problem}").into()))
            .is_some()
    }
}

/// Returns how long to wait for the next.
fn autosave(export: &Export, path: &Path) -> Result<Duration> {
    let started = Instant::now();
    export.write_world(path, None)?;
    let bytes = path.metadata().map_or(0, |file| file.len());
    let for_the_disk = Duration::from_secs_f64(bytes as f64 / AUTOSAVE_BYTES_A_SECOND);
    let interval = AUTOSAVE_INTERVAL.max(AUTOSAVE_THRIFT * started.elapsed()).max(for_the_disk);
    Ok(interval - started.elapsed())
}

//! Learns the ids of ready libraries by loading them, side by side, so that bad ones delay nothing
//! for long.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, thread};

use crate::catalog::{Source, Workbench};
use crate::session::Context;
use crate::worker::{Options, Worker};
use crate::world::{Location, Problem, Result};

/// Each takes three descriptors, of which a process may have as few as 256.
const AT_ONCE: usize = 64;

#[derive(Clone, Default)]
pub struct LibraryInspector(Arc<(Mutex<State>, Condvar)>);

#[derive(Default)]
struct State {
    by_name: HashMap<String, Verdict>,
    running: usize,
    finished: u64,
}

#[derive(Clone, Default)]
pub struct Verdict {
    fingerprint: u64,
    pending: bool,
    /// The last id that this file had, so that a broken rewrite does not make its rule vanish.
    pub id: Option<String>,
    pub problem: Option<Problem>,
}

impl LibraryInspector {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts on each library among `sources` that is new or has changed.
    pub fn examine(&self, context: &Context, sources: &[Source]) {
        let mut state = self.state();
        state.by_name.retain(|name, _| sources.iter().any(|source| source.name == *name));
        for source in sources.iter().filter(|source| source.id.is_none()) {
            let verdict = state.by_name.entry(source.name.clone()).or_default();
            if verdict.fingerprint != source.fingerprint {
                (verdict.fingerprint, verdict.pending, verdict.problem) =
                    (source.fingerprint, true, None);
                let (examiner, context, source) = (self.clone(), context.clone(), source.clone());
                thread::spawn(move || examiner.run(&context, &source));
            }
        }
    }

    fn run(&self, context: &Context, source: &Source) {
        let turn = self.0.1.wait_while(self.state(), |state| state.running >= AT_ONCE);
        turn.unwrap_or_else(PoisonError::into_inner).running += 1;
        let result = id_of(context, source);
        let mut state = self.state();
        (state.running, state.finished) = (state.running - 1, state.finished + 1);
        if let Some(verdict) =
            state.by_name.get_mut(&source.name).filter(|own| own.fingerprint == source.fingerprint)
        {
            verdict.pending = false;
            match result {
                Ok(id) => verdict.id = Some(id),
                Err(problem) => verdict.problem = Some(problem),
            }
        }
        self.0.1.notify_all();
    }

    /// Waits for all verdicts, but no longer than `patience`. Returns whether they are all in.
    pub fn wait(&self, patience: Duration) -> bool {
        let pending = |state: &mut State| state.by_name.values().any(|verdict| verdict.pending);
        self.0
            .1
            .wait_timeout_while(self.state(), patience, pending)
            .is_ok_and(|(_, wait)| !wait.timed_out())
    }

    pub fn verdict(&self, source: &Source) -> Verdict {
        self.state().by_name.get(&source.name).cloned().unwrap_or_default()
    }

    /// Grows with every verdict.
    pub fn progress(&self) -> u64 {
        self.state().finished
    }
}

fn id_of(context: &Context, source: &Source) -> Result<String> {
    let location = Location::file(&source.name);
    // Only a hang is remembered on disk: all other verdicts come quickly.
    let (marker, timeout) = (hang_marker(context, source), context.options.hang_timeout);
    let signature = format!("{:x} {timeout:?}\n", source.fingerprint);
    if let Some(cause) = fs::read_to_string(&marker).unwrap_or_default().strip_prefix(&signature) {
        return Err(location.problem(cause));
    }
    // Never in this process: the user did not ask for this library.
    let options = Options { in_process: false, ..context.options.clone() };
    let loaded = Worker::start(&source.build(&context.workbench)?.library, &options);
    loaded.map(|(_, description)| description.id).map_err(|fault| {
        if fault.is_hang() {
            let _ = Workbench::put(&marker, format!("{signature}{fault}").as_bytes());
        }
        location.problem(fault)
    })
}

fn hang_marker(context: &Context, source: &Source) -> PathBuf {
    context.workbench.cache().join("hangs").join(format!("{}.txt", source.name.replace('/', "-")))
}

//! Learns what ready libraries hold by loading them, side by side, so that bad ones delay nothing
//! for long.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, thread};

use crate::catalog::{Origin, Source, Workbench};
use crate::format::read_limited;
use crate::session::Context;
use crate::session::job::catch_panic;
use crate::worker::{Contents, Options, Worker};
use crate::world::{Location, Problem, Result, Syntax};

/// Each worker takes up to five descriptors, of which a process may have as few as 256.
const MOST_AT_ONCE: usize = 32;
/// A larger library is not searched for the names of others.
const LARGEST_CALLER_MIB: u64 = 64;

/// Clones share their findings.
#[derive(Clone, Default)]
pub struct LibraryInspector(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    inspection_ended: Condvar,
}

#[derive(Default)]
struct State {
    by_name: HashMap<String, LibraryInfo>,
    started: u64,
    running: usize,
    finished: u64,
}

#[derive(Clone, Default)]
pub struct LibraryInfo {
    fingerprint: u64,
    /// The number of its newest inspection. The result of an older one is dropped.
    ticket: u64,
    /// The last id that this file had, so that a broken rewrite does not make its rule vanish.
    pub id: Option<String>,
    /// The same for a library that is a language, which has no id.
    pub language: Option<Arc<Syntax>>,
    title: Option<String>,
    pub inspection: Inspection,
}

impl LibraryInfo {
    fn note_loaded(&mut self, contents: Contents) {
        self.inspection = Inspection::Loaded;
        match contents {
            Contents::Rule(description) => {
                self.id = Some(description.id);
                self.title = Some(description.title);
                self.language = None;
            }
            Contents::Language(syntax) => {
                self.id = None;
                self.title = None;
                self.language = Some(Arc::new(syntax));
            }
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub enum Inspection {
    #[default]
    Pending,
    Loaded,
    /// It is no rule itself, but another library calls it.
    Helper,
    Failed(Problem),
}

impl LibraryInspector {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts on each library among `sources` that is new or has changed. Libraries may call each
    /// other, so after any change those that did not load are tried again too.
    pub fn inspect(&self, context: &Context, sources: &[Source]) {
        let libraries: Arc<[Source]> =
            sources.iter().filter(|source| source.id.is_none()).cloned().collect();
        let state = &mut *self.state();
        let is_known = |source: &Source| {
            let known = state.by_name.get(&source.name);
            known.is_some_and(|info| info.fingerprint == source.fingerprint)
        };
        if libraries.len() == state.by_name.len() && libraries.iter().all(is_known) {
            return;
        }
        state.by_name.retain(|name, _| libraries.iter().any(|source| source.name == *name));
        for source in libraries.iter() {
            let info = state.by_name.entry(source.name.clone()).or_default();
            if info.fingerprint == source.fingerprint && info.inspection == Inspection::Loaded {
                continue;
            }
            state.started += 1;
            let ticket = state.started;
            info.ticket = ticket;
            info.fingerprint = source.fingerprint;
            info.inspection = Inspection::Pending;
            let inspector = self.clone();
            let context = context.clone();
            let source = source.clone();
            let libraries = libraries.clone();
            thread::spawn(move || inspector.inspect_one(&context, &source, &libraries, ticket));
        }
    }

    fn inspect_one(&self, context: &Context, source: &Source, libraries: &[Source], ticket: u64) {
        let is_crowded = |state: &mut State| state.running >= MOST_AT_ONCE;
        let turn = self.0.inspection_ended.wait_while(self.state(), is_crowded);
        turn.unwrap_or_else(PoisonError::into_inner).running += 1;
        let result = catch_panic(|| contents_of(context, source));
        let is_called = result.is_err() && libraries.iter().any(|other| calls(other, source));
        let mut state = self.state();
        state.running -= 1;
        state.finished += 1;
        if let Some(info) = state.by_name.get_mut(&source.name)
            && info.ticket == ticket
        {
            match result {
                Ok(contents) => info.note_loaded(contents),
                Err(_) if is_called && info.id.is_none() => info.inspection = Inspection::Helper,
                Err(problem) => info.inspection = Inspection::Failed(problem),
            }
        }
        self.0.inspection_ended.notify_all();
    }

    /// Waits for all inspections, but no longer than `patience`. Returns whether all have ended.
    pub fn wait(&self, patience: Duration) -> bool {
        let any_pending = |state: &mut State| {
            state.by_name.values().any(|info| info.inspection == Inspection::Pending)
        };
        let waited =
            self.0.inspection_ended.wait_timeout_while(self.state(), patience, any_pending);
        waited.is_ok_and(|(_, wait)| !wait.timed_out())
    }

    pub(super) fn info(&self, source: &Source) -> LibraryInfo {
        self.state().by_name.get(&source.name).cloned().unwrap_or_default()
    }

    pub fn title_of(&self, source: &Source) -> Option<String> {
        self.info(source).title
    }

    /// What each language that has been inspected says about its files.
    pub fn syntaxes(&self) -> Vec<Arc<Syntax>> {
        self.state().by_name.values().filter_map(|info| info.language.clone()).collect()
    }

    /// How many inspections have ended.
    pub fn finished(&self) -> u64 {
        self.state().finished
    }
}

fn contents_of(context: &Context, source: &Source) -> Result<Contents> {
    let location = Location::file(&source.name);
    // Only a hang is remembered on disk, since every other result comes quickly.
    let marker = hang_marker(context, source);
    let signature = format!("{:x} {:?}\n", source.fingerprint, context.options.hang_timeout);
    if let Some(cause) = fs::read_to_string(&marker).unwrap_or_default().strip_prefix(&signature) {
        return Err(location.problem(cause));
    }
    // The user did not ask for this library, so it never runs in this process.
    let options = Options { in_process: false, ..context.options_for(source) };
    match Worker::start(&source.build(&context.workbench)?.library, None, &options) {
        Ok((_, contents)) => Ok(contents),
        Err(fault) => {
            if fault.is_hang() {
                let _ = Workbench::put(&marker, format!("{signature}{fault}").as_bytes());
            }
            Err(location.problem(fault))
        }
    }
}

/// Whether one ready library names another. Every system's format ends such names with a zero.
fn calls(caller: &Source, callee: &Source) -> bool {
    let (Origin::Library(caller), Origin::Library(callee)) = (&caller.origin, &callee.origin)
    else {
        return false;
    };
    if caller == callee {
        return false;
    }
    let name = callee.file_name().unwrap_or_default().as_encoded_bytes();
    let bytes = read_limited(caller, LARGEST_CALLER_MIB).unwrap_or_default();
    bytes.split(|&byte| byte == 0 || byte == b'/').any(|word| word == name)
}

fn hang_marker(context: &Context, source: &Source) -> PathBuf {
    context.workbench.cache().join("hangs").join(format!("{}.txt", source.name.replace('/', "-")))
}

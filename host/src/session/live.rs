//! The session behind a window: every rule that the user has visited, kept in step with the files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::config::launch_args::{Resolved, starting_rule};
use super::job::Job;
use super::opener::{self, Opened, Wanted};
use super::rules::discovery::LibraryInspector;
use super::save::autosave::Autosave;
use super::{Console, Context, Experiment, LaunchArgs, RuleRegistry};
use crate::catalog::{self, Controls, Language, Scan, Watcher, Workbench, label_for};
use crate::world::{Clip, Problem, Result};

/// The window opens without the libraries that take longer than this to load.
const LAUNCH_PATIENCE: Duration = Duration::from_millis(300);

/// Closing waits no longer than this for saves.
const CLOSING_PATIENCE: Duration = Duration::from_secs(120);

pub struct Session {
    pub autosave: Autosave,
    pub console: Console,
    /// Each rule's id and title.
    pub rules: Vec<(String, String)>,
    /// Why the last file or text did not open. The user may dismiss it.
    notice: Option<Problem>,
    /// The world's revision at that time. The notice goes once the user has moved on.
    noticed: Option<u64>,
    /// A pasted pattern, with its text, that the window has yet to offer for placing.
    pub pasted: Option<(Clip, String)>,
    opening: Option<Job<Result<Opened>>>,
    context: Context,
    watcher: Watcher,
    scan: Arc<Scan>,
    examiner: LibraryInspector,
    examined: u64,
    index: Arc<RuleRegistry>,
    settings_problem: Option<Problem>,
    slots: BTreeMap<String, Slot>,
    current: String,
    closing: bool,
    /// What the command line asked for, until its rule has opened.
    launch: Option<(String, LaunchArgs)>,
}

enum Slot {
    Opening(Job<Result<Experiment>>),
    /// Tried again when a file changes.
    Failed(Problem),
    Open(Box<Experiment>),
}

impl Session {
    /// Fails only if `choice` itself is wrong. A broken rule or preset is shown in the session.
    pub fn new(mut context: Context, mut choice: LaunchArgs) -> Result<Self> {
        let console = Console::default();
        let printer = console.clone();
        context.options.output = Arc::new(move |line| printer.print(line));
        let scan = Scan::of(&context.workbench, choice.file.as_deref());
        let mut session = Self {
            watcher: Watcher::start(context.workbench.clone(), choice.file.clone(), scan.clone()),
            autosave: Autosave::new(&context.workbench),
            rules: Vec::new(),
            scan: Arc::default(),
            examiner: LibraryInspector::default(),
            examined: 0,
            index: Arc::default(),
            settings_problem: None,
            slots: BTreeMap::new(),
            current: String::new(),
            closing: false,
            launch: None,
            notice: None,
            noticed: None,
            pasted: None,
            opening: None,
            console,
            context,
        };
        session.rescan(scan);
        let complete = session.examiner.wait(LAUNCH_PATIENCE);
        session.reindex();
        if choice.file.is_none() && choice.preset.is_none() && choice.flags.rule.is_none() {
            let named = starting_rule(&session.scan)
                .ok()
                .filter(|_| session.settings_problem.is_none() || !complete);
            choice.flags.rule = Some(named.map_or_else(|| starting_rule(&Scan::built_in()), Ok)?);
        }
        match session.launch(&choice) {
            Err(_) if !complete => {
                session.examiner.wait(Duration::MAX);
                session.reindex();
                session.launch(&choice)?;
            }
            launched => launched?,
        }
        Ok(session)
    }

    fn launch(&mut self, choice: &LaunchArgs) -> Result<()> {
        let resolved = choice.resolve(&self.context, &self.scan, &self.index)?;
        let named = self.index.source(&resolved.rule.value);
        let (id, slot) = match open(&self.context, &self.scan, &self.index, &resolved) {
            Ok(experiment) => (experiment.rule().id().to_owned(), Slot::Open(Box::new(experiment))),
            // The rule's author is better served by a window that waits for the mended source.
            Err(problem)
                if named.is_some_and(|source| {
                    problem
                        .location
                        .as_ref()
                        .is_some_and(|location| location.file.starts_with(&source.name))
                }) =>
            {
                let id = resolved.rule.value.to_lowercase();
                self.launch = Some((id.clone(), choice.clone()));
                (id, Slot::Failed(problem))
            }
            Err(problem) => return Err(problem),
        };
        self.slots.insert(id.clone(), slot);
        self.current = id;
        Ok(())
    }

    pub fn workbench(&self) -> &Workbench {
        &self.context.workbench
    }

    pub fn current_id(&self) -> &str {
        &self.current
    }

    fn slot(&self) -> Option<&Slot> {
        self.slots.get(&self.current)
    }

    pub fn experiment(&mut self) -> Option<&mut Experiment> {
        match self.slots.get_mut(&self.current)? {
            Slot::Open(experiment) => Some(experiment),
            _ => None,
        }
    }

    /// The messages that the user may dismiss.
    pub fn notices(&mut self) -> Vec<&mut Option<Problem>> {
        match self.slots.get_mut(&self.current) {
            Some(Slot::Open(experiment)) => vec![&mut self.notice, &mut experiment.notice],
            _ => vec![&mut self.notice],
        }
    }

    /// Shows another rule. Each keeps its own world and settings.
    pub fn select(&mut self, id: &str) {
        self.notice.take_if(|_| self.current != id);
        self.current = id.to_owned();
        if matches!(self.slot(), None | Some(Slot::Failed(_))) {
            let launch = self.launch.clone().filter(|(own, _)| own == id);
            let choice = launch.map_or_else(|| LaunchArgs::of_rule(id), |(_, choice)| choice);
            let (context, scan, index) =
                (self.context.clone(), self.scan.clone(), self.index.clone());
            let job = Job::start(move || {
                open(&context, &scan, &index, &choice.resolve(&context, &scan, &index)?)
            });
            self.slots.insert(id.to_owned(), Slot::Opening(job));
        }
    }

    /// The outcome comes later: as the current world, as `pasted`, or as `notice`.
    pub fn open(&mut self, wanted: Wanted) {
        let current =
            self.experiment().map(|own| (own.rule().id().to_owned(), own.traits().states.len()));
        let (context, index) = (self.context.clone(), self.index.clone());
        (self.opening, self.notice) =
            (Some(Job::start(move || opener::open(&context, &index, wanted, current))), None);
    }

    pub fn is_opening(&self) -> bool {
        self.opening.is_some() || matches!(self.slot(), Some(Slot::Opening(_)))
    }

    fn take_in(&mut self, opened: Result<Opened>) {
        match opened {
            Ok(Opened::World(mut experiment, scan)) => {
                self.current = experiment.rule().id().to_owned();
                if let Some(file) = &scan.opened {
                    self.autosave.take(&self.context.workbench.dir.join(&file.name));
                }
                if let Some(Slot::Open(old)) = self.slot() {
                    experiment.succeed(old);
                }
                self.slots.insert(self.current.clone(), Slot::Open(experiment));
                let path = scan.opened.as_ref().and_then(|file| file.path.clone());
                self.watcher = Watcher::start(self.workbench().clone(), path, (*scan).clone());
                self.rescan((*scan).clone());
            }
            Ok(Opened::Piece(clip, text)) => self.pasted = Some((clip, text)),
            Err(problem) => (self.notice, self.noticed) = (Some(problem), self.revision()),
        }
    }

    fn revision(&mut self) -> Option<u64> {
        self.experiment().map(|own| own.revision())
    }

    /// A rule's own title is known only once it has been loaded.
    fn retitle(&mut self) {
        for (id, title) in &mut self.rules {
            if let Some(Slot::Open(own)) = self.slots.get(id) {
                title.clone_from(
                    own.controls().title.as_ref().unwrap_or(&own.rule().description.title),
                );
            }
        }
    }

    /// Writes a new rule and shows it. Returns its source file.
    pub fn new_rule(&mut self, id: &str, language: Language) -> Result<PathBuf> {
        let mut files = catalog::scaffold(self.workbench(), id, language, &self.index.ids())?;
        let opened = self.scan.opened.as_ref().and_then(|file| file.path.clone());
        self.rescan(Scan::of(self.workbench(), opened.as_deref()));
        self.select(id);
        Ok(files.swap_remove(0))
    }

    /// The current rule's source file, as [`Workbench::editable`] takes it.
    pub fn source_file(&self) -> Option<String> {
        self.index.source(&self.current)?.main_file(self.workbench())
    }

    /// What stays wrong until a file is mended.
    pub fn problems(&self) -> Vec<Problem> {
        let own: Vec<&Problem> = match self.slot() {
            Some(Slot::Open(experiment)) => experiment.problems().collect(),
            Some(Slot::Failed(problem)) => vec![problem],
            _ => Vec::new(),
        };
        let gone = || {
            Problem::new(format!(
                "the rule `{}` is no longer in the workbench folder",
                self.current
            ))
        };
        let mut problems: Vec<Problem> =
            self.index.source(&self.current).is_none().then(gone).into_iter().collect();
        for problem in own.into_iter().chain(&self.settings_problem).chain(&self.index.problems) {
            if !problems.contains(problem) {
                problems.push(problem.clone());
            }
        }
        problems
    }

    /// Takes in all that has happened since the last call. Returns whether anything has.
    pub fn poll(&mut self) -> bool {
        let mut changed = self.watcher.changed().map(|scan| self.rescan(scan)).is_some();
        changed |=
            Job::take_finished(&mut self.opening).map(|opened| self.take_in(opened)).is_some();
        if self.examiner.progress() != self.examined {
            self.reindex();
            changed = true;
        }
        if changed && matches!(self.slot(), Some(Slot::Failed(_) | Slot::Opening(_))) {
            self.slots.remove(&self.current);
            self.select(&self.current.clone());
        }
        for (id, slot) in &mut self.slots {
            match slot {
                Slot::Open(experiment) => {
                    changed |=
                        experiment.poll(&self.scan, self.index.source(id), *id == self.current);
                    changed |= experiment.keep(&mut self.autosave, self.closing);
                }
                Slot::Opening(job) if let Some(opened) = job.finished() => {
                    *slot = opened
                        .map_or_else(Slot::Failed, |experiment| Slot::Open(Box::new(experiment)));
                    changed = true;
                }
                _ => {}
            }
        }
        if let Some(wanted) = self.experiment().and_then(|own| own.transplant.take()) {
            self.open(wanted);
        }
        if changed {
            let revision = self.revision();
            self.notice.take_if(|_| revision != self.noticed);
            self.retitle();
        }
        changed
    }

    /// Autosaves every world, and waits for all saves. Returns what could not be saved.
    pub fn close(&mut self) -> Vec<Problem> {
        for experiment in self.experiments() {
            experiment.stop_recording();
            experiment.pause();
            experiment.notice = None;
        }
        let started = Instant::now();
        self.closing = true;
        // Twice, since the world may have moved on during an autosave that was under way.
        for _ in 0..2 {
            self.poll();
            while self.experiments().any(|own| own.is_saving() && !own.is_stuck())
                && started.elapsed() < CLOSING_PATIENCE
            {
                std::thread::sleep(Duration::from_millis(1));
                self.poll();
            }
        }
        let problems: Vec<_> = self.experiments().filter_map(|own| own.notice.take()).collect();
        if problems.is_empty() {
            self.autosave.settle();
        }
        problems
    }

    fn experiments(&mut self) -> impl Iterator<Item = &mut Experiment> {
        self.slots.values_mut().filter_map(|slot| match slot {
            Slot::Open(experiment) => Some(&mut **experiment),
            _ => None,
        })
    }

    fn rescan(&mut self, scan: Scan) {
        self.examiner.examine(&self.context, &scan.sources);
        self.scan = Arc::new(scan);
        self.reindex();
    }

    fn reindex(&mut self) {
        self.examined = self.examiner.progress();
        self.index = Arc::new(RuleRegistry::new(&self.scan, &self.examiner));
        let title = |id: &str| self.scan.controls(id).and_then(Controls::peek_title);
        let old_title =
            |id: &str| self.rules.iter().find(|(own, _)| own == id).map(|(_, title)| title.clone());
        let titled = |id: String| {
            (id.clone(), title(&id).or_else(|| old_title(&id)).unwrap_or_else(|| label_for(&id)))
        };
        let mut rules: Vec<_> = self.index.ids().into_iter().map(titled).collect();
        let starting = starting_rule(&self.scan);
        rules.sort_by_key(|(id, _)| !starting.as_ref().is_ok_and(|rule| rule.value == *id));
        self.rules = rules;
        self.settings_problem = starting.and_then(|rule| self.index.check_id(&rule)).err();
    }
}

fn open(
    context: &Context,
    scan: &Arc<Scan>,
    index: &RuleRegistry,
    resolved: &Resolved,
) -> Result<Experiment> {
    Experiment::open(resolved.load(context, index)?, scan, index, resolved)
}

//! The rules that the user has visited, and which of them is shown.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::experiment::Experiment;
use super::opener::Opener;
use super::workspace::Workspace;
use crate::catalog::{Scan, Source};
use crate::session::config::default_rule_in;
use crate::session::job::Job;
use crate::session::{Context, LaunchArgs};
use crate::world::{Problem, Result};

/// The window opens without the libraries that take longer than this to load.
const LAUNCH_PATIENCE: Duration = Duration::from_millis(300);

pub struct Experiments {
    /// By the rule's key, which is its id unless it is a guest.
    slots: BTreeMap<String, Slot>,
    /// The rules that were opened from outside the workbench, by their keys.
    guests: BTreeMap<String, Source>,
    current: String,
    /// Whether the files have changed since the shown rule was last tried.
    is_retry_due: bool,
}

enum Slot {
    Opening(Job<Experiment>, Box<LaunchArgs>),
    /// It is tried again, with the same arguments, when a file changes.
    Failed(Problem, Box<LaunchArgs>),
    Open(Box<Experiment>),
}

impl Experiments {
    /// Opens the first rule. It fails only if `args` are wrong: for a rule that does not build,
    /// the window waits until that is mended.
    pub fn launch(workspace: &mut Workspace, mut args: LaunchArgs) -> Result<Self> {
        let knows_all_rules = workspace.wait_for_libraries(LAUNCH_PATIENCE);
        if args.file.is_none() && args.preset.is_none() && args.flags.rule.is_none() {
            let is_broken = workspace.settings_problem().is_some() && knows_all_rules;
            args.flags.rule = Some(match default_rule_in(workspace.scan()) {
                Ok(rule) if !is_broken => rule,
                _ => default_rule_in(&Scan::built_in())?,
            });
        }
        match Self::try_launch(workspace, &args) {
            Err(_) if !knows_all_rules => {
                workspace.wait_for_libraries(Duration::MAX);
                Self::try_launch(workspace, &args)
            }
            launched => launched,
        }
    }

    fn try_launch(workspace: &Workspace, args: &LaunchArgs) -> Result<Self> {
        let opener = Opener::new(workspace);
        let (id, source, slot) = match opener.launch(args) {
            Ok(experiment) => {
                let rule = experiment.runner().rule().clone();
                (rule.id().to_owned(), rule.source.clone(), Slot::Open(Box::new(experiment)))
            }
            Err(problem) => {
                let layers = opener.resolve(args)?;
                let id = layers.rule.value.to_lowercase();
                let is_blamed = |source: &Source| {
                    problem
                        .location
                        .as_ref()
                        .is_some_and(|place| place.file.starts_with(&source.name))
                };
                let source = layers.source.or_else(|| workspace.rules().source(&id).cloned());
                let Some(source) = source.filter(is_blamed) else { return Err(problem) };
                (id, source, Slot::Failed(problem, Box::new(args.clone())))
            }
        };
        let mut experiments = Self {
            slots: BTreeMap::new(),
            guests: BTreeMap::new(),
            current: String::new(),
            is_retry_due: false,
        };
        experiments.show(&id, source, slot);
        Ok(experiments)
    }

    fn show(&mut self, id: &str, source: Source, slot: Slot) {
        self.current = source.key(id);
        self.slots.insert(self.current.clone(), slot);
        if source.is_guest() {
            self.guests.insert(self.current.clone(), source);
        }
    }

    /// The shown rule's source, whether or not it loads.
    pub fn current_source<'a>(&'a self, workspace: &'a Workspace) -> Option<&'a Source> {
        self.guests.get(&self.current).or(workspace.rules().source(&self.current))
    }

    pub fn current_key(&self) -> &str {
        &self.current
    }

    pub fn get(&self, id: &str) -> Option<&Experiment> {
        match self.slots.get(id)? {
            Slot::Open(experiment) => Some(experiment),
            Slot::Opening(..) | Slot::Failed(..) => None,
        }
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut Experiment> {
        match self.slots.get_mut(id)? {
            Slot::Open(experiment) => Some(experiment),
            Slot::Opening(..) | Slot::Failed(..) => None,
        }
    }

    pub fn current(&self) -> Option<&Experiment> {
        self.get(&self.current)
    }

    pub fn current_mut(&mut self) -> Result<&mut Experiment> {
        let id = self.current.clone();
        self.get_mut(&id).ok_or_else(|| format!("the rule `{id}` has no world yet").into())
    }

    /// The open experiments, each with its rule's key.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Experiment)> {
        self.slots.keys().filter_map(|id| Some((id.as_str(), self.get(id)?)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Experiment)> {
        self.slots.iter_mut().filter_map(|(id, slot)| match slot {
            Slot::Open(experiment) => Some((id.as_str(), &mut **experiment)),
            Slot::Opening(..) | Slot::Failed(..) => None,
        })
    }

    pub fn is_opening(&self) -> bool {
        matches!(self.slots.get(&self.current), Some(Slot::Opening(..)))
    }

    /// What stays wrong with the shown rule or the workbench until a file is mended.
    pub fn problems(&self, workspace: &Workspace) -> Vec<Problem> {
        let of_rule = match self.slots.get(&self.current) {
            Some(Slot::Open(experiment)) => experiment.problems().collect(),
            Some(Slot::Failed(problem, _)) => vec![problem],
            Some(Slot::Opening(..)) | None => Vec::new(),
        };
        let mut problems = Vec::new();
        if self.current_source(workspace).is_none() {
            let id = &self.current;
            problems.push(format!("the rule `{id}` is no longer in the workbench folder").into());
        }
        for problem in of_rule.into_iter().chain(workspace.problems()) {
            if !problems.contains(problem) {
                problems.push(problem.clone());
            }
        }
        problems
    }

    /// Each rule's key and title. For an open rule, it is that of the version which runs.
    pub fn titles(&self, workspace: &Workspace) -> Vec<(String, String)> {
        let mut titles = workspace.titles().to_vec();
        titles.extend(self.guests.iter().map(|(key, source)| (key.clone(), source.name.clone())));
        for (id, title) in &mut titles {
            if let Some(experiment) = self.get(id) {
                let in_controls = experiment.presets().controls.title.as_ref();
                title.clone_from(
                    in_controls.unwrap_or(&experiment.runner().rule().description.title),
                );
                if self.guests.contains_key(id) {
                    *title += " (opened)";
                }
            }
        }
        titles
    }

    /// The files that the workspace must follow, wherever they lie.
    pub fn paths_to_follow(&self) -> Vec<PathBuf> {
        let of_slot = |slot: &Slot| match slot {
            Slot::Open(experiment) => experiment.paths_to_follow(),
            Slot::Opening(_, args) | Slot::Failed(_, args) => args.file.iter().cloned().collect(),
        };
        self.slots.values().flat_map(of_slot).collect()
    }

    /// Shows a rule, and starts to open it in the background unless it is open.
    pub fn select(&mut self, id: &str, workspace: &Workspace) {
        self.current = id.to_owned();
        let args = match self.slots.get(id) {
            Some(Slot::Open(_)) => return,
            Some(Slot::Opening(_, args) | Slot::Failed(_, args)) => args.clone(),
            None => Box::new(LaunchArgs::of_id(id)),
        };
        let opener = Opener::new(workspace);
        let job_args = args.clone();
        let job = Job::start(move || opener.launch(&job_args));
        self.slots.insert(id.to_owned(), Slot::Opening(job, args));
    }

    /// Fails, and changes nothing, if the shown world cannot run in this context. A hidden one
    /// that cannot keeps its worker.
    pub fn change_context(&mut self, context: &Context) -> Result<()> {
        let current = self.current.clone();
        if let Some(shown) = self.get_mut(&current) {
            shown.change_context(context)?;
        }
        for (_, hidden) in self.iter_mut().filter(|(key, _)| *key != current) {
            let _ = hidden.change_context(context);
        }
        // The shown rule may have failed to open for the old limits.
        self.is_retry_due = true;
        Ok(())
    }

    pub fn note_changed_files(&mut self) {
        self.is_retry_due = true;
    }

    /// Opens the shown rule again if it has failed and the files have changed. An attempt that is
    /// under way ends first, or a file that keeps changing would never let one end.
    pub fn retry_if_due(&mut self, workspace: &Workspace) {
        if self.is_retry_due && !self.is_opening() {
            self.is_retry_due = false;
            self.select(&self.current.clone(), workspace);
        }
    }

    /// Shows `experiment`, in the place of any that its rule had.
    pub fn replace(&mut self, experiment: Box<Experiment>) {
        let rule = experiment.runner().rule().clone();
        self.show(rule.id(), rule.source.clone(), Slot::Open(experiment));
    }

    /// Takes in the rules that have finished opening. Returns whether there were any.
    pub fn poll_opening(&mut self) -> bool {
        let mut changed = false;
        for slot in self.slots.values_mut() {
            if let Slot::Opening(job, args) = slot
                && let Some(result) = job.take_result()
            {
                *slot = match result {
                    Ok(experiment) => Slot::Open(Box::new(experiment)),
                    Err(problem) => Slot::Failed(problem, args.clone()),
                };
                changed = true;
            }
        }
        changed
    }
}

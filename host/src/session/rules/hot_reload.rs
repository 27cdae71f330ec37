//! Prepares a new version of a rule in the background, while the old one runs on.

use std::sync::Arc;

use super::{Probe, Rule};
use crate::catalog::Source;
use crate::session::Context;
use crate::session::history::load_world;
use crate::session::job::Job;
use crate::worker::request::TakeSample;
use crate::world::{Fill, Problem, Result, World};

pub struct HotReload {
    /// The fingerprint of the newest source that has been seen.
    newest: u64,
    stage: Stage,
}

/// Only the newest source has a stage, so an older one can neither hide its error nor replace it.
enum Stage {
    UpToDate,
    Building(Job<Probe>),
    /// The new version takes one step on a copy of the world.
    Trying(Job<Probe>),
    Failed(Problem),
}

/// What the owner of the world must do next.
pub enum ReloadProgress {
    /// Pass the probe and a copy of the world to [`HotReload::start_trial`].
    Built(Probe),
    /// Hand the world over to the probe's worker.
    Passed(Probe),
    Failed,
}

impl HotReload {
    pub fn new(running: &Rule) -> Self {
        Self { newest: running.source.fingerprint, stage: Stage::UpToDate }
    }

    pub fn is_under_way(&self) -> bool {
        matches!(self.stage, Stage::Building(_) | Stage::Trying(_))
    }

    /// Why the newest source is not the one that runs.
    pub fn problem(&self) -> Option<&Problem> {
        match &self.stage {
            Stage::Failed(problem) => Some(problem),
            _ => None,
        }
    }

    /// Starts to build `source` if it has changed. Returns whether it has.
    pub fn follow(&mut self, context: &Context, source: &Source) -> bool {
        if source.fingerprint == self.newest {
            return false;
        }
        self.newest = source.fingerprint;
        let context = context.clone();
        let source = source.clone();
        self.stage = Stage::Building(Job::start(move || Probe::load(&context, &source)));
        true
    }

    pub fn poll(&mut self) -> Option<ReloadProgress> {
        let result = match &self.stage {
            Stage::Building(job) => job.take_result()?.map(ReloadProgress::Built),
            Stage::Trying(job) => job.take_result()?.map(ReloadProgress::Passed),
            Stage::UpToDate | Stage::Failed(_) => return None,
        };
        match result {
            Ok(progress) => {
                self.stage = Stage::UpToDate;
                Some(progress)
            }
            Err(problem) => {
                self.fail(problem);
                Some(ReloadProgress::Failed)
            }
        }
    }

    pub fn start_trial(&mut self, probe: Probe, world: World, fill: Fill) {
        self.stage = Stage::Trying(Job::start(move || take_trial_step(probe, &world, &fill)));
    }

    pub fn fail(&mut self, problem: Problem) {
        self.stage = Stage::Failed(problem);
    }
}

fn take_trial_step(mut probe: Probe, world: &World, fill: &Fill) -> Result<Probe> {
    let rule = Arc::clone(&probe.rule);
    let mut worker = probe.take_worker()?;
    let (_, traits) = load_world(&probe.context, &rule, &mut worker, world, fill)?;
    // A limit that this step meets is no fault of the rule.
    worker.advance_to(world.generation + 1, |_| true).map_err(|fault| rule.problem(fault))?;
    if !traits.measures.is_empty() {
        worker.ask(TakeSample).map_err(|fault| rule.problem(fault))?;
    }
    probe.give_worker(worker);
    Ok(probe)
}

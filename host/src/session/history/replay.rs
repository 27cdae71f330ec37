//! Rebuilds a world in a worker, from a journal's newest checkpoint and the edits since.

use std::sync::Arc;

use super::{Checkpoint, Journal};
use crate::session::Context;
use crate::session::rules::Rule;
use crate::worker::request::{Apply, Inspect, TakeSnapshot};
use crate::worker::{Cause, Fault, Message, Watch, Worker};
use crate::world::{Edit, Fill, Problem, Result, Traits, World};

/// A replay is begun this many times if its workers are killed from outside.
const ATTEMPTS_WHEN_KILLED: usize = 3;

pub struct Replay<'a> {
    pub context: &'a Context,
    /// The version of the rule that gets the world in the end.
    pub rule: &'a Arc<Rule>,
    /// Draws the cells whose state that version lacks.
    pub fill: &'a Fill,
    pub journal: &'a Journal,
    pub target: u64,
}

/// A worker that holds the world, at rest.
pub struct Replayed {
    pub worker: Worker,
    pub generation: u64,
    pub traits: Traits,
    /// The journal up to that generation.
    pub journal: Journal,
}

#[derive(Clone, Copy)]
enum Mode {
    /// Anything that does not go as the journal says is a failure.
    Exact,
    /// Computes no further than this generation, and then applies whichever edits still work.
    Salvage(u64),
}

struct Failure {
    problem: Problem,
    /// The last generation that was whole.
    reached: u64,
    worker_was_killed: bool,
}

impl Failure {
    fn new(problem: Problem, reached: u64) -> Self {
        Self { problem, reached, worker_was_killed: false }
    }

    fn of_fault(rule: &Rule, fault: Fault) -> Self {
        let worker_was_killed = fault.cause == Cause::Killed;
        Self { reached: fault.generation, problem: rule.problem(fault), worker_was_killed }
    }
}

/// How far along a journal a worker's world is.
pub struct WorkerPosition {
    pub generation: u64,
    pub traits: Traits,
}

impl Replay<'_> {
    /// Rebuilds the world exactly, or fails. It stops at an earlier generation of the journal if
    /// `goes_on` says so.
    ///
    /// `worker` is used if there is one. `position` says that its world is this journal's at an
    /// earlier generation, which can save going back to the checkpoint.
    pub fn run(
        &self,
        worker: Option<Worker>,
        position: Option<WorkerPosition>,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Replayed> {
        self.attempt_until_not_killed(worker, position, Mode::Exact, goes_on)
            .map_err(|failure| failure.problem)
    }

    /// Rebuilds as much of the world as possible, in a new worker.
    ///
    /// A rule that fails at random may fail sooner this time. The world then stops there, or at
    /// worst at the checkpoint, and the later edits are applied all the same.
    pub fn recover(&self) -> Result<Replayed> {
        let attempt = |mode| self.attempt_until_not_killed(None, None, mode, &|| true);
        attempt(Mode::Exact)
            .or_else(|failure| attempt(Mode::Salvage(failure.reached)))
            .or_else(|_| attempt(Mode::Salvage(0)))
            .map_err(|failure| failure.problem)
    }

    /// The checkpoint with the later edits and no steps, in a worker of any version of the rule.
    pub fn salvage_in(&self, worker: &mut Worker) -> Result<World> {
        let world = self
            .play(self.rule, worker, None, Mode::Salvage(0), &|| true)
            .and_then(|_| snapshot(self.rule, worker));
        world.map_err(|failure| failure.problem)
    }

    fn attempt_until_not_killed(
        &self,
        worker: Option<Worker>,
        position: Option<WorkerPosition>,
        mode: Mode,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Replayed, Failure> {
        let mut result = self.attempt(worker, position, mode, goes_on);
        for _ in 1..ATTEMPTS_WHEN_KILLED {
            if result.as_ref().is_err_and(|failure| failure.worker_was_killed) {
                result = self.attempt(None, None, mode, goes_on);
            }
        }
        result
    }

    fn attempt(
        &self,
        worker: Option<Worker>,
        position: Option<WorkerPosition>,
        mode: Mode,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Replayed, Failure> {
        let start_worker = |rule: &Rule| {
            rule.start_worker(self.context).map_err(|problem| Failure::new(problem, 0))
        };
        let mut worker = match worker {
            Some(worker) => worker,
            None => start_worker(self.rule)?,
        };
        worker.send(Message::Watch(Watch::default()));
        worker.send(Message::Capture(None));
        let author = &self.journal.newest_checkpoint().rule;
        let mut journal = self.journal.clone();
        if Arc::ptr_eq(author, self.rule) {
            let WorkerPosition { generation, traits } =
                self.play(author, &mut worker, position, mode, goes_on)?;
            if let Mode::Salvage(_) = mode {
                journal.add_checkpoint(self.checkpoint_of(snapshot(author, &mut worker)?));
            }
            journal.truncate(generation);
            return Ok(Replayed { worker, generation, traits, journal });
        }
        // Only the version that computed this past can compute it again.
        let mut author_worker = start_worker(author)?;
        let WorkerPosition { generation, .. } =
            self.play(author, &mut author_worker, None, mode, goes_on)?;
        let world = snapshot(author, &mut author_worker)?;
        let checkpoint =
            adapted_checkpoint(self.context, self.rule, &mut worker, &world, self.fill)
                .map_err(|failure| Failure { reached: world.generation, ..failure })?;
        let WorkerPosition { traits, .. } = start(self.rule, &mut worker, &checkpoint)?;
        if let Mode::Exact = mode {
            journal.truncate(generation);
        }
        journal.add_checkpoint(checkpoint);
        Ok(Replayed { worker, generation, traits, journal })
    }

    fn checkpoint_of(&self, world: World) -> Checkpoint {
        Checkpoint { world, fill: self.fill.clone(), rule: self.rule.clone() }
    }

    /// Takes a worker of `rule` through the journal's last part.
    fn play(
        &self,
        rule: &Rule,
        worker: &mut Worker,
        position: Option<WorkerPosition>,
        mode: Mode,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<WorkerPosition, Failure> {
        let checkpoint = self.journal.newest_checkpoint();
        let mut edits = self.journal.edits_since_checkpoint();
        let WorkerPosition { mut generation, mut traits } = match position {
            Some(position)
                if (checkpoint.world.generation..self.target).contains(&position.generation) =>
            {
                edits = &edits
                    [edits.partition_point(|timed| timed.generation <= position.generation)..];
                position
            }
            _ => start(rule, worker, checkpoint)?,
        };
        let last_computed = match mode {
            Mode::Exact => self.target,
            Mode::Salvage(last) => last.min(self.target),
        };
        for timed in edits {
            let due = timed.generation.min(last_computed);
            generation = advance(rule, worker, generation, due, goes_on)?;
            if generation < due {
                return Ok(WorkerPosition { generation, traits });
            }
            let reply = worker.ask(Apply(timed.edit.clone()));
            match (reply.map_err(|fault| Failure::of_fault(rule, fault))?, mode) {
                (Ok(applied), _) => traits = applied.traits,
                (Err(refusal), Mode::Exact) => {
                    return Err(Failure::new(Problem::new(refusal), generation));
                }
                (Err(_), Mode::Salvage(_)) => {}
            }
        }
        Ok(WorkerPosition {
            generation: advance(rule, worker, generation, last_computed, goes_on)?,
            traits,
        })
    }
}

/// Returns the generation that was reached, which is short of `target` if `goes_on` ended the run.
fn advance(
    rule: &Rule,
    worker: &mut Worker,
    from: u64,
    target: u64,
    goes_on: &dyn Fn() -> bool,
) -> Result<u64, Failure> {
    if target <= from {
        return Ok(from);
    }
    let advanced =
        worker.advance_to(target, |_| goes_on()).map_err(|fault| Failure::of_fault(rule, fault))?;
    match advanced.limit() {
        Some(limit) => {
            let cause = format!("generation {target} cannot be computed again: {limit}");
            Err(Failure::new(cause.into(), advanced.generation))
        }
        None => Ok(advanced.generation),
    }
}

fn start(
    rule: &Rule,
    worker: &mut Worker,
    checkpoint: &Checkpoint,
) -> Result<WorkerPosition, Failure> {
    let start = Edit::Start { world: checkpoint.world.clone(), fill: checkpoint.fill.clone() };
    match worker.ask(Apply(start)) {
        Ok(Ok(applied)) => {
            Ok(WorkerPosition { generation: applied.generation, traits: applied.traits })
        }
        Ok(Err(refusal)) => Err(Failure::new(rule.problem(refusal), 0)),
        Err(fault) => Err(Failure { reached: 0, ..Failure::of_fault(rule, fault) }),
    }
}

fn snapshot(rule: &Rule, worker: &mut Worker) -> Result<World, Failure> {
    worker.ask(TakeSnapshot).map_err(|fault| Failure::of_fault(rule, fault))
}

fn adapted_checkpoint(
    context: &Context,
    rule: &Arc<Rule>,
    worker: &mut Worker,
    world: &World,
    fill: &Fill,
) -> Result<Checkpoint, Failure> {
    let mut settings =
        rule.adapt(context, &world.settings).map_err(|problem| Failure::new(problem, 0))?;
    // A version that has gained events can only run in random order, and that costs no cells.
    // If the rule refuses the parameters, starting the world will say so.
    if let Ok(traits) = worker
        .ask(Inspect(settings.params.clone()))
        .map_err(|fault| Failure::of_fault(rule, fault))?
    {
        settings.update = traits.needs.order_near(settings.update);
    }
    let world = World { settings, ..world.clone() };
    Ok(Checkpoint { world, fill: fill.clone(), rule: rule.clone() })
}

/// Gives a worker of `rule` a world that may come from another version of it.
pub fn load_world(
    context: &Context,
    rule: &Arc<Rule>,
    worker: &mut Worker,
    world: &World,
    fill: &Fill,
) -> Result<(Checkpoint, Traits)> {
    let checkpoint = adapted_checkpoint(context, rule, worker, world, fill)
        .map_err(|failure| failure.problem)?;
    let WorkerPosition { traits, .. } =
        start(rule, worker, &checkpoint).map_err(|failure| failure.problem)?;
    Ok((checkpoint, traits))
}

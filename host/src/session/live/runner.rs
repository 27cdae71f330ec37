//! Keeps one world alive across workers: through crashes, hangs, replays and new versions of its
//! rule. Each method waits for the worker, and changes nothing here unless the worker agrees.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use super::Viewport;
use super::monitor::Monitor;
use crate::engine::Refusal;
use crate::plugin::Call;
use crate::session::Context;
use crate::session::history::{
    Checkpoint, Journal, Replay, Replayed, Timeline, TimelinePoint, WorkerPosition, load_world,
};
use crate::session::rules::{Probe, Rule};
use crate::worker::request::{Apply, Hold, Request, TakeSnapshot};
use crate::worker::{
    CaptureRequest, Cause, EarlyEnd, Event, Fault, Message, Motion, Sampling, Until, Watch, Worker,
};
use crate::world::{Edit, Fill, Frame, Problem, Result, Traits, World, WorldSettings};

/// A request or a step is tried again this often if its worker is killed from outside.
const RETRIES_WHEN_KILLED: u32 = 2;

pub struct Runner {
    context: Context,
    rule: Arc<Rule>,
    /// The error says why no worker can be had. The journal still has the world then.
    worker: Result<Worker>,
    traits: Traits,
    /// Draws the cells whose state a new version of the rule lacks.
    fill: Fill,
    timeline: Timeline,
    monitor: Monitor,
    watch: Watch,
    /// What the world should be doing.
    motion: Motion,
    /// What the worker was last told to do. With `None` it is held, at the timeline's generation.
    sent_motion: Option<Motion>,
    /// How often the worker has been killed during the present motion.
    kills: u32,
    events: Vec<RunnerEvent>,
}

/// What has happened without being asked for.
pub enum RunnerEvent {
    /// The rule failed, and the world has been brought back as far as possible.
    Faulted(Problem),
    Stopped(EarlyEnd),
    Captured(Frame),
}

/// The points to which Undo can return after an edit.
pub struct EditPoints {
    /// The end of the run, if the edit was made in the past and has replaced what came later.
    pub old_end: Option<TimelinePoint>,
    /// Just before the edit, if that was asked for.
    pub before: Option<TimelinePoint>,
}

impl Runner {
    pub fn start(mut probe: Probe, world: &World, fill: Fill) -> Result<Self> {
        let mut worker = probe.take_worker()?;
        let Probe { context, rule, .. } = probe;
        let (start, traits) = load_world(&context, &rule, &mut worker, world, &fill)?;
        let watch = Watch { sampling: Sampling::Live { with_measures: true }, ..Watch::default() };
        worker.send(Message::Watch(watch.clone()));
        Ok(Self {
            watch,
            context,
            rule,
            worker: Ok(worker),
            traits,
            fill,
            timeline: Timeline::new(start),
            monitor: Monitor::default(),
            motion: Motion::Stop,
            sent_motion: None,
            kills: 0,
            events: Vec::new(),
        })
    }

    pub fn rule(&self) -> &Arc<Rule> {
        &self.rule
    }

    pub fn worker(&self) -> Result<&Worker, &Problem> {
        self.worker.as_ref()
    }

    pub fn settings(&self) -> &WorldSettings {
        self.timeline.journal().settings()
    }

    pub fn traits(&self) -> &Traits {
        &self.traits
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    pub fn motion(&self) -> Motion {
        self.motion
    }

    pub fn set_fill(&mut self, fill: Fill) {
        self.fill = fill;
    }

    pub fn look(&mut self, viewport: &Viewport) {
        self.monitor.look(self.worker.as_ref().ok(), viewport);
    }

    pub fn set_until(&mut self, until: Option<Until>) {
        self.set_watch(Watch { until, ..self.watch.clone() });
    }

    /// Measures that have failed are left out, or a paused world would fail again at once.
    fn set_asks_for_measures(&mut self, with_measures: bool) {
        self.set_watch(Watch { sampling: Sampling::Live { with_measures }, ..self.watch.clone() });
    }

    fn set_watch(&mut self, watch: Watch) {
        if watch != self.watch
            && let Ok(worker) = &self.worker
        {
            worker.send(Message::Watch(watch.clone()));
        }
        self.watch = watch;
    }

    /// The frame comes as an event, and the world then waits for the next call. `None` ends that.
    pub fn request_capture(&mut self, request: Option<CaptureRequest>) {
        self.monitor.request_capture(self.worker.as_ref().ok(), request);
    }

    /// Takes effect with the next [`Self::release`].
    pub fn set_motion(&mut self, motion: Motion) {
        if self.motion != motion {
            self.motion = motion;
            self.kills = 0;
        }
    }

    /// Keeps the world at one generation until [`Self::release`], and returns that generation.
    pub fn hold(&mut self) -> Result<u64> {
        self.restore_lost_worker()?;
        if self.sent_motion.is_some() {
            let held = self.ask(Hold)?;
            self.sent_motion = None;
            self.timeline.reach(held.generation, held.samples);
        }
        Ok(self.timeline.generation())
    }

    /// Lets the world go on with its motion.
    pub fn release(&mut self) {
        let Ok(worker) = &self.worker else {
            // A step that nothing computes would be waited for without end.
            self.motion = Motion::Stop;
            return;
        };
        if self.sent_motion != Some(self.motion) {
            worker.send(Message::Move(self.motion));
            self.sent_motion = Some(self.motion);
        }
    }

    /// Takes in what the worker has sent. Returns whether there is anything new to show.
    pub fn poll(&mut self) -> bool {
        let mut changed = false;
        while let Ok(worker) = &mut self.worker {
            match worker.poll(Duration::ZERO) {
                Ok(Some(event)) => {
                    // Redrawing the window for each checkpoint would take time from a heavy world.
                    changed |= !matches!(event, Event::Checkpoint(_));
                    self.receive(event);
                }
                Ok(None) => break,
                Err(fault) => {
                    self.recover(&fault);
                    changed = true;
                }
            }
        }
        changed
    }

    pub fn take_events(&mut self) -> Vec<RunnerEvent> {
        mem::take(&mut self.events)
    }

    /// Waits for the worker's reply. If the worker dies, the world is recovered, and the request
    /// is repeated unless it is the likely cause.
    pub fn ask<R: Request>(&mut self, request: R) -> Result<R::Reply> {
        self.restore_lost_worker()?;
        for retries in 0.. {
            let was_held = self.sent_motion.is_none();
            let worker = self.worker.as_mut().map_err(|loss| loss.clone())?;
            let mut events = Vec::new();
            let reply = worker.ask_and_collect(request.clone(), &mut events);
            for event in events {
                self.receive(event);
            }
            let fault = match reply {
                Ok(reply) => return Ok(reply),
                Err(fault) => fault,
            };
            self.recover(&fault);
            let is_innocent = match fault.cause {
                Cause::Killed => retries < RETRIES_WHEN_KILLED,
                _ if fault.call == Some(Call::Measure) => retries == 0,
                _ => !was_held && fault.call != Some(Call::Notation),
            };
            if !is_innocent {
                break;
            }
        }
        Err(Problem::new("the rule failed on this, so nothing was changed"))
    }

    /// Applies an edit, unless the worker refuses it. The outer error is a fault of the rule.
    pub fn apply(
        &mut self,
        edit: &Edit,
        is_undo_step: bool,
    ) -> Result<Result<EditPoints, Refusal>> {
        self.hold()?;
        let applied = match self.ask(Apply(edit.clone()))? {
            Ok(applied) => applied,
            Err(refusal) => return Ok(Err(refusal)),
        };
        self.traits = applied.traits;
        if edit.settings().is_some() {
            self.set_asks_for_measures(true);
        }
        let old_end = self.timeline.drop_future();
        let new_run = match (edit, applied.checkpoint) {
            (Edit::Start { world, fill }, _) => Some(Checkpoint {
                world: world.clone(),
                fill: fill.clone(),
                rule: self.rule.clone(),
            }),
            (_, world) => world.map(|world| self.checkpoint_of(world)),
        };
        let before = match new_run {
            Some(start) => {
                // The target of a long step was a generation of the old run.
                if let Motion::AdvanceTo(_) = self.motion {
                    self.motion = Motion::Stop;
                }
                Some(self.timeline.begin_run(start)).filter(|_| is_undo_step)
            }
            None => {
                let before = is_undo_step.then(|| self.timeline.point_before_edit());
                self.timeline.add_edit(edit.clone());
                before
            }
        };
        Ok(Ok(EditPoints { old_end, before }))
    }

    /// A copy of the world, which also becomes a checkpoint. The world stays held.
    fn checkpoint(&mut self) -> Result<World> {
        self.hold()?;
        let world = self.ask(TakeSnapshot)?;
        let checkpoint = self.checkpoint_of(world);
        let world = checkpoint.world.clone();
        self.timeline.add_checkpoint(checkpoint);
        Ok(world)
    }

    /// Goes to another generation of this run. If `goes_on` says so, it stops short of it.
    pub fn seek(&mut self, generation: u64, goes_on: &dyn Fn() -> bool) -> Result<()> {
        self.motion = Motion::Stop;
        let current = self.hold()?;
        let span = self.timeline.span();
        let target = generation.clamp(*span.start(), *span.end());
        if target == current {
            return Ok(());
        }
        if self.timeline.present_world().is_none() {
            let world = self.checkpoint()?;
            self.timeline.keep_present(world, self.traits.clone());
        }
        let journal = self.timeline.journal_until(target);
        let position = WorkerPosition { generation: current, traits: self.traits.clone() };
        let (journal, reached) = self.replay(&journal, target, Some(position), goes_on)?;
        self.timeline.move_within_run(journal, reached);
        Ok(())
    }

    /// Makes the world's generation the end of the run, if going on from it would lead elsewhere
    /// than the run once went. Returns the old end.
    pub fn branch_if_diverging(&mut self) -> Option<TimelinePoint> {
        if !self.timeline.would_diverge(&self.rule) {
            return None;
        }
        self.timeline.drop_future()
    }

    /// The end of the run, with a checkpoint there so that coming back computes nothing.
    pub fn end_point(&mut self) -> TimelinePoint {
        if self.worker.is_ok() && self.hold().is_ok() && !self.timeline.ends_with_checkpoint() {
            // Without the checkpoint, the point can still be replayed.
            let _ = self.checkpoint();
        }
        self.timeline.end_point()
    }

    /// Goes to a point in this or another run.
    pub fn go_to(&mut self, point: &TimelinePoint) -> Result<()> {
        self.motion = Motion::Stop;
        if self.worker.is_ok() {
            self.hold()?;
        }
        let (journal, _) = self.replay(&point.journal, point.generation, None, &|| true)?;
        self.timeline.move_to_point(point, journal);
        Ok(())
    }

    /// A world on which a new version of the rule can be tried.
    pub fn world_for_trial(&mut self) -> World {
        let copied = if self.worker.is_ok() { self.checkpoint().ok() } else { None };
        copied.unwrap_or_else(|| self.timeline.journal().newest_checkpoint().world.clone())
    }

    /// Hands the world over to the worker of a new version of the rule.
    pub fn adopt(&mut self, mut probe: Probe) -> Result<()> {
        let mut worker = probe.take_worker()?;
        let rule = probe.rule;
        let copied = if self.worker.is_ok() { self.checkpoint().ok() } else { None };
        let world = match copied {
            Some(world) => world,
            None => Replay { rule: &rule, ..self.replay_of(self.timeline.journal(), 0) }
                .salvage_in(&mut worker)?,
        };
        let mut present = None;
        if let Some((world, _)) = self.timeline.present_world() {
            let (_, traits) = load_world(&self.context, &rule, &mut worker, world, &self.fill)?;
            present =
                Some((worker.ask(TakeSnapshot).map_err(|fault| rule.problem(fault))?, traits));
        }
        let (checkpoint, traits) =
            load_world(&self.context, &rule, &mut worker, &world, &self.fill)?;
        self.rule = rule;
        self.timeline.add_checkpoint(checkpoint);
        if let Some((world, traits)) = present {
            self.timeline.keep_present(world, traits);
        }
        self.set_asks_for_measures(true);
        self.attach(worker, traits);
        Ok(())
    }

    /// Hands the world over to a worker that has other options.
    pub fn change_context(&mut self, context: &Context) -> Result<()> {
        let old = mem::replace(&mut self.context, context.clone());
        let adopted = self.adopt(Probe::new(context, self.rule.clone()));
        if adopted.is_err() {
            self.context = old;
        }
        adopted
    }

    fn receive(&mut self, event: Event) {
        match event {
            Event::Frame(frame, status, samples) => {
                self.timeline.reach(status.world.generation, samples);
                self.monitor.receive_frame(frame, status);
            }
            Event::Peeked(cell) => self.monitor.peeked = Some(cell),
            Event::Counted(count) => self.monitor.counted = Some(count),
            Event::Captured(frame) => self.events.push(RunnerEvent::Captured(frame)),
            Event::Checkpoint(world) => self.timeline.add_checkpoint(self.checkpoint_of(world)),
            Event::Advanced(advanced) => {
                self.timeline.reach(advanced.generation, advanced.samples);
                if let Some(early_end) = advanced.early_end {
                    self.note_early_end(early_end);
                } else if self.motion == Motion::AdvanceTo(advanced.generation) {
                    self.motion = Motion::Stop;
                }
            }
            Event::Stopped(early_end) => self.note_early_end(early_end),
            Event::Loaded(_) | Event::Failed(_) | Event::Reply(_) => {}
        }
    }

    fn note_early_end(&mut self, early_end: EarlyEnd) {
        self.motion = Motion::Stop;
        self.events.push(RunnerEvent::Stopped(early_end));
    }

    fn checkpoint_of(&self, world: World) -> Checkpoint {
        // The worker's copy of the settings would bring a copy of each file that they name.
        let world = World { settings: self.settings().clone(), ..world };
        Checkpoint { world, fill: self.fill.clone(), rule: self.rule.clone() }
    }

    fn recover(&mut self, fault: &Fault) {
        let known = self.timeline.generation();
        // While the world is held, the beacon may tell of an edit that was never confirmed.
        let target = if self.sent_motion.is_some() { fault.generation.max(known) } else { known };
        let resumes_step = matches!(self.motion, Motion::AdvanceTo(_))
            && fault.cause == Cause::Killed
            && self.kills < RETRIES_WHEN_KILLED;
        if resumes_step {
            self.kills += 1;
        } else {
            self.motion = Motion::Stop;
        }
        let has_measuring_failed = fault.call == Some(Call::Measure);
        if has_measuring_failed {
            self.set_asks_for_measures(false);
        }
        self.restore(target);
        let reached = self.timeline.generation();
        let outcome = match &self.worker {
            Ok(_) if reached == target && has_measuring_failed => {
                "The world is paused. It can run on, without the rule's measures until the rule or a setting changes.".into()
            }
            Ok(_) if reached == target => {
                "The world is back as it was just before, and paused.".into()
            }
            Ok(_) => format!("The world could be brought back only up to generation {reached}."),
            Err(_) => "The world waits until the rule is mended.".into(),
        };
        self.events.push(RunnerEvent::Faulted(self.rule.problem(format!("{fault}\n{outcome}"))));
    }

    /// Tries again to get a worker, if an earlier recovery has failed.
    fn restore_lost_worker(&mut self) -> Result<()> {
        if self.worker.is_err() {
            self.restore(self.timeline.generation());
        }
        self.worker().map_err(Problem::clone)?;
        Ok(())
    }

    /// Replaces the worker with a new one that has replayed the timeline's journal.
    fn restore(&mut self, generation: u64) {
        self.discard_worker();
        match self.replay_of(self.timeline.journal(), generation).recover() {
            Ok(Replayed { worker, generation, traits, journal }) => {
                self.timeline.move_within_run(journal, generation);
                self.attach(worker, traits);
            }
            Err(problem) => self.worker = Err(problem),
        }
    }

    /// Replays `journal` in the present worker, and returns what of it was replayed. On failure,
    /// the world is put back where it was.
    fn replay(
        &mut self,
        journal: &Journal,
        target: u64,
        position: Option<WorkerPosition>,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<(Journal, u64)> {
        let worker = self.discard_worker();
        match self.replay_of(journal, target).run(worker, position, goes_on) {
            Ok(Replayed { worker, generation, traits, journal }) => {
                self.attach(worker, traits);
                Ok((journal, generation))
            }
            Err(problem) => {
                let generation = self.timeline.generation();
                self.restore(generation);
                Err(problem)
            }
        }
    }

    fn replay_of<'a>(&'a self, journal: &'a Journal, target: u64) -> Replay<'a> {
        Replay { context: &self.context, rule: &self.rule, fill: &self.fill, journal, target }
    }

    fn discard_worker(&mut self) -> Option<Worker> {
        self.sent_motion = None;
        mem::replace(&mut self.worker, Err(Problem::new("the world is being restored"))).ok()
    }

    /// Takes on a worker that holds the world, at rest.
    fn attach(&mut self, worker: Worker, traits: Traits) {
        worker.send(Message::Watch(self.watch.clone()));
        self.monitor.repeat_requests(&worker);
        self.worker = Ok(worker);
        self.traits = traits;
        self.sent_motion = None;
    }
}

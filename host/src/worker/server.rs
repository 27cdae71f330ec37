//! The worker's loop: it owns the world, steps it, and handles messages in between.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::frames::FrameSchedule;
use super::instruments::Instruments;
use super::message::Setup;
use super::pace::Pace;
use super::request::{
    Admit, AnyReply, AnyRequest, Applied, Apply, Check, CopyArea, Held, Identify, Inspect, Parse,
    ParseWithoutFallback, RandomRule, Render, WithDefaults,
};
use super::selection::SelectionCounter;
use super::{Advanced, CaptureRequest, Contents, EarlyEnd, Event, Message, Motion, Status, Watch};
use crate::engine::{self, Machine, Refusal, Simulation, StepError, StepGoal};
use crate::plugin::{self, Beacon, Instance, Loaded, Plugin};
use crate::world::{Edit, Rect, World};

/// Stepping pauses this often for messages.
const SLICE: Duration = Duration::from_millis(4);
/// Recovery and the timeline replay about this much work, unless checkpoints are costly.
const CHECKPOINT_WORK: Duration = Duration::from_millis(50);
/// Checkpoints take at most one part in this many of the time.
const CHECKPOINT_TIME_SHARE: u32 = 40;
/// A world that cannot keep its pace is heavy below this many generations a second.
const HEAVY_BELOW: f64 = 15_000.0;

const NO_WORLD: &str = "there is no world yet";

/// Serves until the inbox closes or the rule fails.
pub fn serve(
    library: &Path,
    beacon: &'static Beacon,
    setup: Setup,
    inbox: &Receiver<Message>,
    send: &mut dyn FnMut(Event),
) {
    let plugin = match plugin::load(library, setup.script.as_ref(), beacon) {
        Ok(Loaded::Rule(plugin)) => plugin,
        Ok(Loaded::Language(syntax)) => return send(Event::Loaded(Contents::Language(syntax))),
        Err(cause) => return send(Event::Failed(cause)),
    };
    send(Event::Loaded(Contents::Rule(plugin.description.clone())));
    let now = Instant::now();
    let mut server = Server {
        plugin: plugin.into(),
        machine: Rc::new(Machine::new(setup.resources)),
        send,
        simulation: None,
        activity: Activity::Resting,
        held: false,
        frames: FrameSchedule::new(now),
        instruments: Instruments::new(Watch::default(), 0, now),
        peeked: None,
        selection: SelectionCounter::new(now),
        capture: CaptureState::Off,
        work_until_checkpoint: CHECKPOINT_WORK,
    };
    if let Err(cause) = server.run(inbox) {
        // The rule is not asked to clean up, so that the beacon still tells where it failed.
        std::mem::forget(server.simulation.take());
        (server.send)(Event::Failed(cause));
    }
}

struct Server<'a> {
    plugin: Arc<Plugin>,
    machine: Rc<Machine>,
    send: &'a mut dyn FnMut(Event),
    simulation: Option<Simulation>,
    activity: Activity,
    /// Whether a `Hold` request has suspended the activity.
    held: bool,
    frames: FrameSchedule,
    instruments: Instruments,
    peeked: Option<(i64, i64)>,
    selection: SelectionCounter,
    capture: CaptureState,
    work_until_checkpoint: Duration,
}

/// A `Motion`, with its progress.
enum Activity {
    Resting,
    Running(Pace),
    Advancing { target: u64, time: Duration },
}

#[derive(Clone, Copy, PartialEq)]
enum CaptureState {
    Off,
    Due(CaptureRequest),
    /// The world waits until the host has dealt with the last captured frame.
    Waiting,
}

impl Server<'_> {
    fn run(&mut self, inbox: &Receiver<Message>) -> Result<(), String> {
        loop {
            let received = match self.next_due() {
                Some(due) => inbox.recv_deadline(due),
                None => inbox.recv().map_err(RecvTimeoutError::from),
            };
            match received {
                Ok(message) => self.handle(message)?,
                Err(RecvTimeoutError::Timeout) => {
                    self.send_frame_if_due();
                    self.send_count_if_due();
                    if !self.held {
                        self.step()?;
                    }
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    }

    /// When there is next something to do without a message.
    fn next_due(&self) -> Option<Instant> {
        let simulation = self.simulation.as_ref()?;
        if self.held {
            return self.frames.due();
        }
        let step = match &self.activity {
            _ if self.capture == CaptureState::Waiting => None,
            Activity::Resting => None,
            Activity::Running(pace) => Some(pace.due()),
            Activity::Advancing { .. } => Some(Instant::now()),
        };
        let checkpoint = self.is_checkpoint_due().then(Instant::now);
        [
            self.frames.due(),
            self.selection.due(),
            self.instruments.due(simulation),
            step,
            checkpoint,
        ]
        .into_iter()
        .flatten()
        .min()
    }

    fn handle(&mut self, message: Message) -> Result<(), String> {
        let now = Instant::now();
        match message {
            Message::Ask(request) => {
                let reply = self.answer(request)?;
                (self.send)(Event::Reply(reply));
            }
            Message::Move(motion) => self.set_motion(motion, now),
            Message::Look(view) => self.frames.request(view, now),
            Message::Peek(cell) => {
                self.peeked = cell;
                self.send_peeked_cell();
            }
            Message::Count(area) => self.selection.select(area),
            Message::Watch(watch) => {
                let generation = self.simulation.as_ref().map_or(0, Simulation::generation);
                self.instruments = Instruments::new(watch, generation, now);
                self.frames.note_edit(now);
            }
            Message::Judge(judging) => self.instruments.set_judging(judging),
            Message::Capture(request) => {
                self.capture = request.map_or(CaptureState::Off, CaptureState::Due);
                self.send_capture_if_due();
            }
        }
        Ok(())
    }

    fn answer(&mut self, request: AnyRequest) -> Result<AnyReply, String> {
        let world = self.simulation.as_mut().ok_or(NO_WORLD);
        Ok(match request {
            AnyRequest::Inspect(Inspect(params)) => {
                let instance = Instance::new(&self.plugin, &params);
                AnyReply::Inspect(instance.map(|instance| instance.traits.clone()))
            }
            AnyRequest::Admit(Admit(settings)) => {
                AnyReply::Admit(Simulation::admit(&self.plugin, &self.machine, &settings))
            }
            AnyRequest::Parse(Parse(text)) => AnyReply::Parse(self.plugin.parse(&text)),
            AnyRequest::ParseWithoutFallback(ParseWithoutFallback(text)) => {
                AnyReply::ParseWithoutFallback(self.plugin.parse_without_fallback(&text))
            }
            AnyRequest::RandomRule(RandomRule(seed)) => {
                AnyReply::RandomRule(self.plugin.random_notation(seed))
            }
            AnyRequest::WithDefaults(WithDefaults(settings)) => {
                AnyReply::WithDefaults(self.plugin.with_defaults(&settings))
            }
            AnyRequest::Identify(Identify((world, limit))) => {
                AnyReply::Identify(engine::identify(&self.plugin, &self.machine, &world, limit))
            }
            AnyRequest::Check(Check(params)) => {
                AnyReply::Check(engine::check(&self.plugin, &params))
            }
            AnyRequest::Hold(_) => {
                self.held = true;
                let samples = self.instruments.take_samples();
                AnyReply::Hold(Held { generation: world?.generation(), samples })
            }
            AnyRequest::Apply(Apply(edit)) => AnyReply::Apply(self.apply(&edit)),
            AnyRequest::TakeSample(_) => AnyReply::TakeSample(self.instruments.sample(world?)?),
            AnyRequest::TakeCensus(_) => AnyReply::TakeCensus(world?.census()),
            AnyRequest::TakeSnapshot(_) => AnyReply::TakeSnapshot(world?.snapshot()),
            AnyRequest::CopyArea(CopyArea(area)) => AnyReply::CopyArea(copy_area(world?, area)),
            AnyRequest::Render(Render(view)) => AnyReply::Render(world?.render(view)),
        })
    }

    fn apply(&mut self, edit: &Edit) -> Result<Applied, Refusal> {
        let started = Instant::now();
        let simulation = match (&mut self.simulation, edit) {
            (Some(simulation), _) => {
                simulation.apply(edit)?;
                simulation
            }
            (empty, Edit::Start { world, fill }) => {
                empty.insert(Simulation::new(&self.plugin, &self.machine, world, fill)?)
            }
            (None, _) => return Err(Refusal::Because(NO_WORLD.into())),
        };
        self.frames.note_edit(Instant::now());
        self.instruments.note_edit();
        // Edits count as work too, or painting while paused would make replays ever longer.
        let work = started.elapsed().max(CHECKPOINT_WORK / 200);
        self.work_until_checkpoint = self.work_until_checkpoint.saturating_sub(work);
        let mut checkpoint = None;
        if edit.begins_run() {
            self.work_until_checkpoint = CHECKPOINT_WORK;
            if self.instruments.is_live() && !matches!(edit, Edit::Start { .. }) {
                checkpoint = Some(simulation.snapshot());
            }
        }
        let traits = simulation.traits().clone();
        Ok(Applied { generation: simulation.generation(), traits, checkpoint })
    }

    fn set_motion(&mut self, motion: Motion, now: Instant) {
        self.held = false;
        match (motion, &mut self.activity) {
            (Motion::Stop, _) => self.come_to_rest(None),
            (Motion::Run(tempo), Activity::Running(pace)) => pace.change(tempo, now),
            (Motion::Run(tempo), _) => self.activity = Activity::Running(Pace::new(tempo, now)),
            (Motion::AdvanceTo(target), _) => {
                self.activity = Activity::Advancing { target, time: Duration::ZERO };
            }
        }
    }

    /// Ends the activity, and tells the host if it waits for that or has not asked for it.
    fn come_to_rest(&mut self, early_end: Option<EarlyEnd>) {
        let activity = std::mem::replace(&mut self.activity, Activity::Resting);
        let Some(simulation) = &self.simulation else { return };
        match activity {
            Activity::Resting => return,
            Activity::Running(_) => {
                if let Some(early_end) = early_end {
                    (self.send)(Event::Stopped(early_end));
                }
            }
            Activity::Advancing { time, .. } => (self.send)(Event::Advanced(Advanced {
                generation: simulation.generation(),
                engine: simulation.engine().into(),
                samples: self.instruments.take_samples(),
                verdict: self.instruments.verdict(),
                early_end,
                time,
            })),
        }
        self.frames.note_change();
    }

    /// Steps for one slice of time, or until nothing more is due.
    fn step(&mut self) -> Result<(), String> {
        let started = Instant::now();
        let result = self.step_until(started + SLICE);
        let elapsed = started.elapsed();
        if let Activity::Advancing { time, .. } = &mut self.activity {
            *time += elapsed;
        }
        match result {
            Err(StepError::Fault(cause)) => return Err(cause),
            Err(StepError::Limit(cause)) => self.come_to_rest(Some(EarlyEnd::Limit(cause))),
            Ok(()) if self.instruments.take_condition_met() => {
                let generation = self.simulation.as_ref().map_or(0, Simulation::generation);
                self.come_to_rest(Some(EarlyEnd::Condition(generation)));
            }
            Ok(()) if self.has_reached_target() => self.come_to_rest(None),
            Ok(()) => {}
        }
        self.send_capture_if_due();
        self.work_until_checkpoint = self.work_until_checkpoint.saturating_sub(elapsed);
        self.send_checkpoint_if_due();
        Ok(())
    }

    fn has_reached_target(&self) -> bool {
        let (Activity::Advancing { target, .. }, Some(world)) = (&self.activity, &self.simulation)
        else {
            return false;
        };
        self.instruments.generations_to_go(target.saturating_sub(world.generation())) == 0
    }

    fn step_until(&mut self, deadline: Instant) -> Result<(), StepError> {
        let Some(simulation) = &mut self.simulation else { return Ok(()) };
        let mut now = Instant::now();
        let mut pause_for_frame = false;
        loop {
            let measured =
                self.instruments.measure_if_due(simulation, now).map_err(StepError::Fault)?;
            let wanted = match &mut self.activity {
                Activity::Resting => {
                    // Samples travel with frames, and a world at rest has no other reason for one.
                    if measured {
                        self.frames.note_change();
                    }
                    0
                }
                Activity::Running(pace) => pace.wanted(now),
                Activity::Advancing { target, .. } => {
                    let left = target.saturating_sub(simulation.generation());
                    self.instruments.generations_to_go(left)
                }
            };
            let until_capture = match self.capture {
                CaptureState::Off => u64::MAX,
                CaptureState::Due(request) => request.after,
                CaptureState::Waiting => 0,
            };
            let allowed =
                wanted.min(until_capture).min(self.instruments.longest_stride(simulation));
            if allowed == 0 || pause_for_frame || now >= deadline {
                return Ok(());
            }
            let repeats = matches!(self.activity, Activity::Running(_)) && allowed == wanted;
            let done = simulation.advance(StepGoal { generations: allowed, repeats, deadline })?;
            now = Instant::now();
            if let CaptureState::Due(request) = &mut self.capture {
                request.after -= done;
            }
            if let Activity::Running(pace) = &mut self.activity {
                pace.advanced(done, now);
            }
            if done == wanted {
                self.frames.note_whole_step(now);
            } else if done == 0 || !self.frames.note_partial_step(now) {
                continue;
            }
            // A frame should show the end of a long step rather than the middle of the next.
            pause_for_frame = wanted > 1 && self.frames.is_due(now);
        }
    }

    fn is_checkpoint_due(&self) -> bool {
        self.instruments.is_live() && self.work_until_checkpoint.is_zero()
    }

    fn send_checkpoint_if_due(&mut self) {
        if self.is_checkpoint_due()
            && let Some(simulation) = &mut self.simulation
        {
            let started = Instant::now();
            (self.send)(Event::Checkpoint(simulation.snapshot()));
            self.work_until_checkpoint =
                CHECKPOINT_WORK.max(CHECKPOINT_TIME_SHARE * started.elapsed());
        }
    }

    fn send_capture_if_due(&mut self) {
        if let CaptureState::Due(CaptureRequest { mut view, after: 0, follows }) = self.capture
            && let Some(simulation) = &mut self.simulation
        {
            self.capture = CaptureState::Waiting;
            if follows && let Some(bounds) = simulation.summary().bounds {
                view = view.centered_on(bounds);
            }
            (self.send)(Event::Captured(simulation.render(view)));
        }
    }

    fn send_frame_if_due(&mut self) {
        let started = Instant::now();
        let Some(simulation) = &mut self.simulation else { return };
        let Some(view) = self.frames.take_due(started) else { return };
        let (speed, is_behind) = match &self.activity {
            Activity::Running(pace) => (pace.measured_speed(), pace.due() + SLICE < started),
            _ => (None, false),
        };
        let verdict = self.instruments.verdict();
        let status = Status { world: simulation.summary(), speed, verdict };
        (self.send)(Event::Frame(simulation.render(view), status, self.instruments.take_samples()));
        self.send_peeked_cell();
        self.selection.note_change();
        if is_behind && speed.is_some_and(|speed| speed < HEAVY_BELOW) {
            self.frames.back_off(started, Instant::now());
        }
    }

    fn send_count_if_due(&mut self) {
        if let Some(simulation) = &mut self.simulation
            && let Some(count) = self.selection.count_if_due(simulation)
        {
            (self.send)(Event::Counted(count));
        }
    }

    fn send_peeked_cell(&mut self) {
        if let (Some(simulation), Some(position)) = (&mut self.simulation, self.peeked)
            && let Some(cell) = simulation.peek(position)
        {
            (self.send)(Event::Peeked(cell));
        }
    }
}

fn copy_area(world: &mut Simulation, area: Rect) -> Result<World, String> {
    let cells = world.copy(area)?.into_cells();
    Ok(world.with(cells))
}

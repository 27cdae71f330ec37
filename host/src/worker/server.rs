//! The worker's loop: it owns the world, steps it, and answers requests in between.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::instruments::Instruments;
use super::pace::Pace;
use super::{Advanced, Event, Extract, Extraction, Request, Shot, Status, Watch};
use crate::engine::{self, Machine, Refusal, Resources, Simulation, StepError, StepGoal};
use crate::plugin::{Beacon, Instance, Plugin};
use crate::world::{Cells, Edit, Rect, View};

/// Stepping pauses this often for requests.
const SLICE: Duration = Duration::from_millis(4);
/// Recovery and the timeline replay about this much stepping, unless checkpoints are costly.
const CHECKPOINT_WORK: Duration = Duration::from_millis(50);

/// In generations a second.
const HEAVY_BELOW: f64 = 15_000.0;
const HEAVY_FRAME: Duration = Duration::from_millis(125);
/// The longest wait for a frame.
const GLIMPSE: Duration = Duration::from_millis(250);

/// Serves until the inbox closes or the rule fails.
pub fn serve(
    library: &Path,
    beacon: &'static Beacon,
    resources: Resources,
    inbox: &Receiver<Request>,
    send: &mut dyn FnMut(Event),
) {
    let served = Plugin::load(library, beacon).and_then(|plugin| {
        send(Event::Loaded(plugin.description.clone()));
        let mut server = Server {
            plugin: Arc::new(plugin),
            machine: Rc::new(Machine::new(resources)),
            send: &mut *send,
            simulation: None,
            pace: None,
            advance: None,
            wanted: None,
            shown: None,
            last_view: None,
            next_frame: Instant::now(),
            next_glimpse: Instant::now(),
            instruments: Instruments::new(Watch::Nothing, 0),
            peeked: None,
            film: Film::Off,
            until_checkpoint: CHECKPOINT_WORK,
        };
        let result = server.run(inbox);
        // After a failure the rule is not asked to clean up, so the beacon still tells the story.
        std::mem::forget(server.simulation.take_if(|_| result.is_err()));
        result
    });
    if let Err(cause) = served {
        send(Event::Failed(cause));
    }
}

struct Server<'a> {
    plugin: Arc<Plugin>,
    machine: Rc<Machine>,
    send: &'a mut dyn FnMut(Event),
    simulation: Option<Simulation>,
    pace: Option<Pace>,
    /// What is left of a `Request::Advance`, and the time spent on it.
    advance: Option<(u64, Duration)>,
    wanted: Option<View>,
    /// The view of the last frame, unless the world has changed since.
    shown: Option<View>,
    last_view: Option<View>,
    /// Put off only for what the rule does; what the user does is shown at once.
    next_frame: Instant,
    /// When the middle of a long step may next be shown.
    next_glimpse: Instant,
    instruments: Instruments,
    peeked: Option<(i64, i64)>,
    film: Film,
    until_checkpoint: Duration,
}

#[derive(Clone, Copy, PartialEq)]
enum Film {
    Off,
    Due(Shot),
    /// The world waits until the host has dealt with the last shot.
    Held,
}

impl Server<'_> {
    fn run(&mut self, inbox: &Receiver<Request>) -> Result<(), String> {
        loop {
            let mut received = match self.next_duty() {
                Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => inbox.recv().map_err(Into::into),
            };
            while let Ok(request) = received {
                // What follows a step must see its result.
                let steps = matches!(request, Request::Advance(_) | Request::Reach(_));
                if let Some(answer) =
                    self.answer(request).unwrap_or_else(|cause| Some(Event::Refused(cause)))
                {
                    (self.send)(answer);
                }
                received = if steps {
                    Err(RecvTimeoutError::Timeout)
                } else {
                    inbox.recv_timeout(Duration::ZERO)
                };
            }
            if matches!(received, Err(RecvTimeoutError::Disconnected)) {
                return Ok(());
            }
            self.show();
            self.step()?;
        }
    }

    fn next_duty(&self) -> Option<Instant> {
        let reading = self.instruments.due(self.simulation.as_ref()?);
        let frame = self.wanted.filter(|&view| Some(view) != self.shown).map(|_| self.next_frame);
        let steps = [self.pace.as_ref().map(|pace| pace.due), self.advance.map(|_| Instant::now())];
        let steps = steps.into_iter().filter(|_| self.film != Film::Held);
        [frame, reading].into_iter().chain(steps).flatten().min()
    }

    fn answer(&mut self, request: Request) -> Result<Option<Event>, String> {
        let world = self.simulation.as_mut().ok_or("there is no world yet");
        Ok(Some(match request {
            Request::Inspect(params) => {
                Event::Traits(Instance::new(&self.plugin, &params)?.traits.clone())
            }
            Request::Admit(settings) => {
                Event::Traits(Simulation::admit(&self.plugin, &self.machine, &settings)?)
            }
            Request::Parse(text) => Event::Parsed(self.plugin.parse(&text)),
            Request::Check(params) => Event::Checked(engine::check(&self.plugin, &params)?),
            Request::Sample => Event::Sample(self.instruments.sample(world?)),
            Request::Census => Event::Census(world?.census()),
            Request::Snapshot => Event::Snapshot(world?.snapshot()),
            Request::Extract(wanted) => Event::Extracted(extract(world?, wanted)),
            Request::Peek(cell) => {
                self.peeked = cell;
                return Ok(peek(world?, cell));
            }
            Request::Watch(watch) => {
                self.instruments = Instruments::new(watch, world?.generation());
                return Ok(None);
            }
            Request::Film(shot) => {
                self.film = shot.map_or(Film::Off, Film::Due);
                return Ok(self.shoot());
            }
            Request::Edit(edit) => return self.apply(&edit),
            Request::Run(speed) => {
                match (&mut self.pace, speed) {
                    (Some(pace), Some(speed)) => pace.change(speed),
                    (pace, speed) => *pace = speed.map(Pace::new),
                }
                self.shown = None;
                return Ok(speed.is_none().then(|| self.finish_advance()).flatten());
            }
            Request::Advance(generations) => {
                world?;
                let (left, time) = self.advance.unwrap_or_default();
                (self.advance, self.shown) = (Some((left.saturating_add(generations), time)), None);
                return Ok(None);
            }
            Request::Reach(generation) => {
                let left = generation.saturating_sub(world?.generation());
                self.advance = None;
                return self.answer(Request::Advance(left));
            }
            Request::Look(view) => {
                self.wanted = Some(view);
                if self.last_view != self.wanted {
                    self.next_frame = Instant::now();
                }
                return Ok(None);
            }
        }))
    }

    fn apply(&mut self, edit: &Edit) -> Result<Option<Event>, String> {
        let started = Instant::now();
        let before = self.simulation.as_ref().map_or(0, Simulation::generation);
        let simulation = match (&mut self.simulation, edit) {
            (Some(simulation), _) => match simulation.apply(edit) {
                Ok(()) => simulation,
                Err(Refusal::Because(cause)) => return Err(cause),
                Err(Refusal::WouldDrop(cells)) => return Ok(Some(Event::WouldDrop(cells))),
            },
            (empty, Edit::Start { world, fill }) => {
                empty.insert(Simulation::new(&self.plugin, &self.machine, world, fill)?)
            }
            (None, _) => return Err("there is no world yet".into()),
        };
        (self.shown, self.next_frame) = (None, Instant::now());
        // Edits count too, or painting while paused would make the host's record grow for ever.
        self.until_checkpoint =
            self.until_checkpoint.saturating_sub(started.elapsed().max(CHECKPOINT_WORK / 200));
        self.instruments.edited(edit.begins_run());
        let (after, traits) = (simulation.generation(), simulation.traits().clone());
        (self.send)(Event::Applied { before, after, traits });
        let from_old_cells = matches!(edit, Edit::Randomize { .. } | Edit::Clear { .. });
        Ok((from_old_cells && self.instruments.is_live())
            .then(|| Event::Checkpoint(simulation.snapshot())))
    }

    fn finish_advance(&mut self) -> Option<Event> {
        let ((_, time), engine) = (self.advance.take()?, self.simulation.as_ref()?.engine().into());
        let (instruments, mut samples) = (&mut self.instruments, Vec::new());
        if !instruments.is_live() {
            samples.append(&mut instruments.samples);
        }
        self.shown = None;
        Some(Event::Advanced(Advanced { time, engine, samples, verdict: instruments.verdict() }))
    }

    fn shoot(&mut self) -> Option<Event> {
        let Film::Due(Shot { view, after: 0 }) = self.film else { return None };
        self.film = Film::Held;
        Some(Event::Shot(self.simulation.as_mut()?.render(view)))
    }

    /// Steps for one slice of time, or until nothing more is due.
    fn step(&mut self) -> Result<(), String> {
        let started = Instant::now();
        match self.step_until(started + SLICE) {
            Ok(()) => {}
            Err(StepError::Fault(cause)) => return Err(cause),
            Err(StepError::Limit(cause)) => {
                (self.advance, self.pace, self.shown) = (None, None, None);
                (self.send)(Event::Stopped(cause));
            }
        }
        let now = Instant::now();
        self.advance.iter_mut().for_each(|(_, time)| *time += now - started);
        let done = self.advance.is_some_and(|(left, _)| left == 0);
        for event in [self.shoot(), done.then(|| self.finish_advance()).flatten()] {
            event.into_iter().for_each(&mut *self.send);
        }
        self.until_checkpoint = self.until_checkpoint.saturating_sub(now - started);
        if let Some(simulation) = &mut self.simulation
            && self.instruments.is_live()
            && self.until_checkpoint.is_zero()
        {
            (self.send)(Event::Checkpoint(simulation.snapshot()));
            self.until_checkpoint = CHECKPOINT_WORK.max(40 * now.elapsed());
        }
        Ok(())
    }

    fn step_until(&mut self, deadline: Instant) -> Result<(), StepError> {
        let (Some(simulation), mut now) = (&mut self.simulation, Instant::now()) else {
            return Ok(());
        };
        let mut pausing = false;
        loop {
            // Only a world at rest needs a frame for the sake of a reading.
            if self.instruments.attend(simulation, now)
                && self.pace.is_none()
                && self.advance.is_none()
            {
                self.shown = None;
            }
            let generations = match (&mut self.advance, &mut self.pace) {
                (Some((left, _)), _) => {
                    *left = self.instruments.adjust(*left);
                    *left
                }
                (None, pace) => pace.as_mut().map_or(0, |pace| pace.wanted(now)),
            };
            let allowed =
                generations.min(self.instruments.leeway(simulation)).min(match self.film {
                    Film::Off => u64::MAX,
                    Film::Due(shot) => shot.after,
                    Film::Held => 0,
                });
            if allowed == 0 || pausing || now >= deadline {
                return Ok(());
            }
            let repeats = self.advance.is_none() && allowed == generations;
            let done = simulation.advance(StepGoal { generations: allowed, repeats, deadline })?;
            now = Instant::now();
            if let Film::Due(shot) = &mut self.film {
                shot.after -= done;
            }
            match (&mut self.advance, &mut self.pace) {
                (Some((left, _)), _) => *left -= done,
                (None, pace) => pace.iter_mut().for_each(|pace| pace.advanced(done, now)),
            }
            if done == generations || (done > 0 && now > self.next_glimpse) {
                (self.shown, self.next_glimpse) = (None, now + GLIMPSE);
                // The world is shown between steps, where it can be.
                pausing = generations > 1 && self.wanted.is_some() && now >= self.next_frame;
            }
        }
    }

    fn show(&mut self) {
        let (Some(simulation), Some(view)) = (&mut self.simulation, self.wanted) else { return };
        let started = Instant::now();
        if Some(view) == self.shown || started < self.next_frame {
            return;
        }
        let speed = self.pace.as_ref().and_then(|pace| pace.measured);
        let (stepping, verdict) = (self.advance.is_some(), self.instruments.verdict());
        let status = Status { world: simulation.summary(), speed, stepping, verdict };
        let samples = std::mem::take(&mut self.instruments.samples);
        (self.send)(Event::Frame(simulation.render(view), status, samples));
        peek(simulation, self.peeked).into_iter().for_each(&mut *self.send);
        (self.wanted, self.shown) = (None, Some(view));
        // A heavy world that cannot keep its pace gets most of the time, the window's included.
        let behind = |pace: &&Pace| {
            pace.due + SLICE < started && pace.measured.is_some_and(|rate| rate < HEAVY_BELOW)
        };
        let rest = self
            .pace
            .as_ref()
            .filter(behind)
            .map(|_| (8 * started.elapsed()).clamp(HEAVY_FRAME, GLIMPSE));
        (self.next_frame, self.last_view) = (started + rest.unwrap_or_default(), Some(view));
    }
}

fn extract(world: &mut Simulation, wanted: Extract) -> Result<Extraction, String> {
    Ok(match wanted {
        Extract::Picture(view) => Extraction::Picture(world.render(view)),
        Extract::World => Extraction::World(world.snapshot()),
        Extract::Area(area) => {
            let cells = Cells::Runs(world.copy(area)?.runs.into_iter().collect());
            Extraction::World(world.with(cells))
        }
    })
}

fn peek(world: &mut Simulation, cell: Option<(i64, i64)>) -> Option<Event> {
    let (x, y) = cell?;
    let frame = world.render(View::covering(Rect::new(x, y, 1, 1), 0));
    Some(Event::Peeked((x, y), *frame.states.first()?))
}

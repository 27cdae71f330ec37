//! When a run is measured: often enough to be useful, and seldom enough to be cheap.

use std::time::{Duration, Instant};

use super::Watch;
use crate::engine::{Observer, Simulation};
use crate::world::{Edges, Sample, Verdict};

/// The window's measurements take one part in this many of the time.
const TIME_SHARE: u32 = 20;
/// Time that measurements have not used can be saved up for this long.
const SAVINGS: Duration = Duration::from_millis(200);

pub struct Instruments {
    watch: Watch,
    observer: Observer,
    /// The samples that have not been sent to the host yet.
    samples: Vec<Sample>,
    /// The generation at which watching began.
    origin: u64,
    /// The last generation that was measured.
    measured: Option<u64>,
    /// The window's measurements have used up their share of the time until then.
    spent_until: Instant,
    /// On the plane, activity needs two generations in a row, so the next is measured at any cost.
    needs_next_generation: bool,
}

impl Instruments {
    pub fn new(watch: Watch, origin: u64, now: Instant) -> Self {
        Self {
            watch,
            observer: Observer::new(watch == Watch::Live),
            samples: Vec::new(),
            origin,
            measured: None,
            spent_until: now.checked_sub(SAVINGS).unwrap_or(now),
            needs_next_generation: false,
        }
    }

    pub fn is_live(&self) -> bool {
        self.watch == Watch::Live
    }

    /// Forgets what an edit has made untrue.
    pub fn note_edit(&mut self) {
        self.observer = Observer::new(self.is_live());
        self.measured = None;
    }

    pub fn take_samples(&mut self) -> Vec<Sample> {
        std::mem::take(&mut self.samples)
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.observer.verdict
    }

    /// How far to go on, in a run that has `left` generations to its target. A verdict ends the
    /// run early, and a suspected repeat is followed up past the target.
    pub fn generations_to_go(&self, left: u64) -> u64 {
        match self.watch {
            Watch::Verdict if self.verdict().is_some() => 0,
            Watch::Verdict if self.observer.required_generation().is_some() => left.max(1),
            _ => left,
        }
    }

    /// The most generations that may pass before the next measurement.
    pub fn longest_stride(&self, world: &Simulation) -> u64 {
        let generation = world.generation();
        match self.watch {
            Watch::Nothing => u64::MAX,
            Watch::Verdict => 1,
            Watch::Live => {
                self.observer.required_generation().map_or(u64::MAX, |due| due - generation)
            }
            Watch::Rows(every) => {
                let left = every - (generation - self.origin) % every;
                // On the plane, activity needs the generation before each row too.
                if world.settings().edges == Edges::Infinite { (left - 1).max(1) } else { left }
            }
        }
    }

    /// When the window's next measurement may be taken, if the present generation has had none.
    pub fn due(&self, world: &Simulation) -> Option<Instant> {
        let is_wanted = self.is_live() && self.measured != Some(world.generation());
        if is_wanted { Some(self.spent_until) } else { None }
    }

    /// Measures the present generation if that is due. Returns whether it did.
    pub fn measure_if_due(&mut self, world: &mut Simulation, now: Instant) -> bool {
        let generation = world.generation();
        if self.measured == Some(generation) {
            return false;
        }
        match self.watch {
            Watch::Nothing => return false,
            Watch::Verdict => {
                self.observer.look_for_verdict(world);
                self.observer.record_baseline(world);
            }
            Watch::Rows(every) => match (generation - self.origin) % every {
                0 => self.samples.push(self.observer.sample(world)),
                since_row if since_row + 1 == every => self.observer.record_baseline(world),
                _ => return false,
            },
            Watch::Live => {
                let completes_pair = std::mem::take(&mut self.needs_next_generation)
                    && self.measured.is_some_and(|measured| measured + 1 == generation);
                let confirms_repeat = self.observer.required_generation() == Some(generation);
                if now < self.spent_until && !completes_pair && !confirms_repeat {
                    return false;
                }
                self.measure_for_window(world, now);
            }
        }
        self.measured = Some(generation);
        true
    }

    fn measure_for_window(&mut self, world: &mut Simulation, now: Instant) {
        let sample = self.observer.sample(world);
        self.needs_next_generation =
            world.settings().edges == Edges::Infinite && sample.activity.is_none();
        self.samples.push(sample);
        self.observer.look_for_verdict(world);
        let saved_since = now.checked_sub(SAVINGS).unwrap_or(now);
        self.spent_until = self.spent_until.max(saved_since) + TIME_SHARE * now.elapsed();
    }

    /// The present generation's sample, whatever is being watched.
    pub fn sample(&mut self, world: &mut Simulation) -> Sample {
        self.observer.sample(world)
    }
}

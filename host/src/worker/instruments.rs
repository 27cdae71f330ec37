//! When a run is measured: often enough to be useful, and seldom enough to be cheap.

use std::time::{Duration, Instant};

use super::Watch;
use crate::engine::{Observer, Simulation};
use crate::world::{Edges, Sample, Verdict};

/// The window's measurements take one part in this many of the time.
const THRIFT: u32 = 20;
/// Time that they have not used can be saved up for this long.
const SAVINGS: Duration = Duration::from_millis(200);

pub struct Instruments {
    watch: Watch,
    observer: Observer,
    /// Waiting to be sent.
    pub samples: Vec<Sample>,
    /// The generation at which watching began.
    origin: u64,
    /// The last generation that was read.
    read: Option<u64>,
    /// Until when the last readings have used up the window's allowance.
    spent: Instant,
    /// Whether the next generation should be read regardless, to learn its activity.
    pairing: bool,
}

impl Instruments {
    pub fn new(watch: Watch, origin: u64) -> Self {
        let now = Instant::now();
        Self {
            watch,
            observer: Observer::new(watch == Watch::Live),
            samples: Vec::new(),
            origin,
            read: None,
            spent: now.checked_sub(SAVINGS).unwrap_or(now),
            pairing: false,
        }
    }

    pub fn is_live(&self) -> bool {
        self.watch == Watch::Live
    }

    /// Forgets what an edit has made untrue. One that begins a new run ends the old one's samples.
    pub fn edited(&mut self, new_run: bool) {
        (self.observer, self.read) = (Observer::new(self.is_live()), None);
        self.samples.retain(|_| !new_run);
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.observer.verdict
    }

    /// What to make of a run that has `left` generations to go: a verdict ends it, and a suspected
    /// one is followed up.
    pub fn adjust(&self, left: u64) -> u64 {
        match self.watch {
            Watch::Verdict if self.verdict().is_some() => 0,
            Watch::Verdict => left.max(self.observer.appointment().is_some().into()),
            _ => left,
        }
    }

    /// The most generations that may pass before the next reading.
    pub fn leeway(&self, world: &Simulation) -> u64 {
        let now = world.generation();
        match self.watch {
            Watch::Nothing => u64::MAX,
            Watch::Verdict => 1,
            Watch::Live => self.observer.appointment().map_or(u64::MAX, |due| due - now),
            // On the plane, activity needs the generation before each row too.
            Watch::Rows(every) => match every - (now - self.origin) % every {
                left if world.settings().edges == Edges::Infinite => (left - 1).max(1),
                left => left,
            },
        }
    }

    /// When the window's next reading may be taken, if the present generation has had none.
    pub fn due(&self, world: &Simulation) -> Option<Instant> {
        (self.is_live() && self.read != Some(world.generation())).then_some(self.spent)
    }

    /// Reads the present generation if that is due. Returns whether it did.
    pub fn attend(&mut self, world: &mut Simulation, now: Instant) -> bool {
        let (generation, plane) = (world.generation(), world.settings().edges == Edges::Infinite);
        match self.watch {
            _ if self.read == Some(generation) => return false,
            Watch::Nothing => return false,
            Watch::Verdict => {
                self.observer.judge(world);
                self.observer.prepare(world);
            }
            Watch::Rows(every) => match every - (generation - self.origin) % every {
                left if left == every => self.samples.push(self.observer.sample(world)),
                1 => self.observer.prepare(world),
                _ => return false,
            },
            Watch::Live => {
                let paired = std::mem::take(&mut self.pairing)
                    && self.read.is_some_and(|read| read + 1 == generation);
                if now < self.spent && !paired && self.observer.appointment() != Some(generation) {
                    return false;
                }
                let sample = self.observer.sample(world);
                self.pairing = plane && sample.activity.is_none();
                self.samples.push(sample);
                self.observer.judge(world);
                self.spent = self.spent.max(now.checked_sub(SAVINGS).unwrap_or(now))
                    + THRIFT * now.elapsed();
            }
        }
        self.read = Some(generation);
        true
    }

    /// The present generation's sample, whatever is being watched.
    pub fn sample(&mut self, world: &mut Simulation) -> Sample {
        self.observer.sample(world)
    }
}

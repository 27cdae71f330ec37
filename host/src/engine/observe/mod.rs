//! Measures a world, and finds out its fate.

mod difference;
mod period;
mod shape;

use std::sync::Arc;

use self::period::PeriodDetector;
use self::shape::Shape;
use super::Simulation;
use crate::world::{Cells, Census, Edges, Fate, Sample, Update, Verdict};

/// Follows one run. An edit calls for a new observer.
#[derive(Default)]
pub struct Observer {
    /// Whether a pattern that travels around a torus is a spaceship, rather than periodic.
    ships_on_torus: bool,
    pub verdict: Option<Verdict>,
    detector: PeriodDetector,
    /// The plane's last two readings, the newer first, each with its generation.
    readings: [Option<Arc<(u64, Cells, Census)>>; 2],
}

impl Observer {
    pub fn new(ships_on_torus: bool) -> Self {
        Self { ships_on_torus, ..Self::default() }
    }

    /// On the plane, activity is known only if the generation before was read too.
    pub fn sample(&mut self, world: &mut Simulation) -> Sample {
        let (generation, cells) = (world.generation(), world.settings().size.cells());
        let finite = world.settings().edges != Edges::Infinite;
        let (mut counts, activity) = if !finite {
            let now = self.read_plane(world);
            let before = self.readings[1].as_ref().filter(|before| before.0 + 1 == generation);
            let activity = before.map(|before| difference::share(&before.1.tree(), &now.1.tree()));
            (now.2.counts.clone(), activity)
        } else {
            let mut counts = world.census().counts;
            counts[0] = cells as u128 - counts.iter().sum::<u128>();
            (counts, world.changed().map(|changed| changed as f64 / cells as f64))
        };
        counts.truncate(world.traits().states.len());
        Sample { generation, counts, finite, activity }
    }

    /// Lets the next generation's sample tell its activity.
    pub fn prepare(&mut self, world: &mut Simulation) {
        if world.settings().edges == Edges::Infinite {
            self.read_plane(world);
        }
    }

    fn read_plane(&mut self, world: &mut Simulation) -> Arc<(u64, Cells, Census)> {
        if let Some(now) = self.readings[0].as_ref().filter(|now| now.0 == world.generation()) {
            return now.clone();
        }
        let cells = world.cells();
        let census = cells.census();
        let now = Arc::new((world.generation(), cells, census));
        self.readings = [Some(now.clone()), self.readings[0].take()];
        now
    }

    /// A generation that must be judged, to confirm or refute a suspected repeat.
    pub fn appointment(&self) -> Option<u64> {
        self.detector.required_generation().filter(|_| self.verdict.is_none())
    }

    /// Looks for a verdict. Call it at most once a generation; any but an appointment may be skipped.
    pub fn judge(&mut self, world: &mut Simulation) {
        if self.verdict.is_some() {
            return;
        }
        let (generation, settings, traits) = (world.generation(), world.settings(), world.traits());
        let (pure, quiescent, edges) = (traits.pure, traits.quiescent, settings.edges);
        // With chance in the rule or in the order, the same cells may have another future. Still
        // cells are an exception: a pure rule that changed none of them in one order never will.
        let repeats = pure && settings.update == Update::Sync;
        let fits = settings.size.cells() <= Shape::MOST_CELLS;
        let (empty, still) = (world.population() == 0, pure && world.is_still());
        self.verdict = if empty && (quiescent || still) {
            Some(Verdict { fate: Fate::Empty, generation })
        } else if still {
            Some(Verdict { fate: Fate::Frozen, generation })
        } else {
            let shape = match edges {
                _ if !repeats => None,
                Edges::Infinite => Some(self.read_plane(world))
                    .and_then(|reading| Shape::of_plane(&reading.1, &reading.2)),
                _ if !fits => None,
                _ => Shape::of_grid(world.cells(), edges == Edges::Wrap && self.ships_on_torus),
            };
            self.detector.observe(generation, shape)
        };
    }
}

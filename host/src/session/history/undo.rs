//! Undo and redo. Each point in time is a record, so going there is the same as recovering.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashSet;

use crate::session::RunConfig;
use crate::session::config::preset_store::LoadedPreset;
use crate::session::history::initial_edits::InitialEdits;
use crate::session::history::journal::Journal;
use crate::session::history::series::PlotSeries;

/// The oldest points are forgotten beyond either limit. The newest is always kept, and its
/// checkpoints, which the timeline mostly shares, are not counted.
const MOST_POINTS: usize = 200;
const MOST_BYTES: usize = 256 << 20;

/// What the window showed around a world, and gets back with it.
#[derive(Clone)]
pub struct Scenery {
    pub config: RunConfig,
    pub preset: Option<Arc<LoadedPreset>>,
    pub sketch: InitialEdits,
}

#[derive(Clone)]
pub struct Point {
    pub record: Journal,
    pub generation: u64,
    /// `None` if it is the beginning of the next point's.
    pub chart: Option<Arc<PlotSeries>>,
    pub scenery: Scenery,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Back,
    Forward,
}

#[derive(Clone, Default)]
pub struct History {
    past: VecDeque<Point>,
    future: VecDeque<Point>,
}

impl History {
    /// Notes the point just before an edit.
    pub fn remember(&mut self, point: Point) {
        self.future.clear();
        self.past.push_back(point);
        self.trim();
    }

    /// Forgets the points farthest from the present.
    fn trim(&mut self) {
        // Losing checkpoints only slows the timeline, so they go first.
        if self.bytes() > MOST_BYTES {
            self.past
                .iter_mut()
                .rev()
                .skip(1)
                .chain(self.future.iter_mut().rev().skip(1))
                .for_each(|point| point.record.make_lean());
        }
        while self.past.len().max(self.future.len()) > 1
            && (self.past.len() > MOST_POINTS || self.bytes() > MOST_BYTES)
        {
            // Each undo brings a checkpoint of its own, while the past mostly shares them.
            if self.future.len() > 1 {
                self.future.pop_front()
            } else {
                self.past.pop_front()
            };
        }
    }

    pub fn can_go(&self, direction: Direction) -> bool {
        !(if direction == Direction::Back { &self.past } else { &self.future }).is_empty()
    }

    /// The next point in that direction. `now` becomes the next in the other.
    pub fn go(&mut self, direction: Direction, now: Point) -> Option<Point> {
        let (from, to) = if direction == Direction::Back {
            (&mut self.past, &mut self.future)
        } else {
            (&mut self.future, &mut self.past)
        };
        let point = from.pop_back()?;
        to.push_back(now);
        self.trim();
        Some(point)
    }

    fn bytes(&self) -> usize {
        let newest = self.past.back().into_iter().flat_map(|point| point.record.cells());
        let mut seen: HashSet<_> = newest.map(Arc::as_ptr).collect();
        let mut rules = HashSet::default();
        let bytes = |point: &Point| {
            let versions = point.record.versions().filter(|rule| rules.insert(Arc::as_ptr(rule)));
            let cells = point.record.cells().filter(|cells| seen.insert(Arc::as_ptr(cells)));
            let chart = point.chart.as_ref().map_or(0, |chart| chart.bytes());
            let shared = cells.map(|cells| cells.bytes()).chain(versions.map(|rule| rule.bytes()));
            shared.sum::<usize>() + point.record.own_bytes() + chart
        };
        self.past.iter().chain(&self.future).map(bytes).sum()
    }
}

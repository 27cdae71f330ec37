//! Going to another point in time: along the timeline, or by Undo and Redo.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Link, Runner};
use crate::session::history::journal::Journal;
use crate::session::history::undo::{Direction, Point, Scenery};

/// A slower seek gives way to a newer one.
const PATIENCE: Duration = Duration::from_millis(150);

/// The whole run, while the world is at an earlier generation of it.
pub struct Future {
    record: Journal,
    generation: u64,
}

impl Runner {
    /// The present, with all that led up to it.
    pub fn point(&self, scenery: Scenery) -> Point {
        let (record, generation) = match &self.future {
            Some(future) => (&future.record, future.generation),
            None => (&self.record, self.generation),
        };
        Point {
            record: record.clone(),
            generation,
            chart: Some(Arc::new(self.chart.clone())),
            scenery,
        }
    }

    /// Undoes or redoes, and returns what goes with the world there. The runner must be settled.
    pub fn go(&mut self, direction: Direction, now: Scenery) -> Option<Scenery> {
        let point = self.history.go(direction, self.point(now))?;
        match point.chart {
            Some(chart) => self.chart = Arc::unwrap_or_clone(chart),
            None => self.chart.cut(point.generation),
        }
        (self.record, self.future) = (point.record, None);
        self.restore(point.generation);
        Some(point.scenery)
    }

    /// The generations that the timeline reaches.
    pub fn span(&self) -> RangeInclusive<u64> {
        match &self.future {
            Some(future) => future.record.earliest()..=future.generation,
            None => self.record.earliest().min(self.generation)..=self.generation,
        }
    }

    /// The generation that the world is at, or is on its way to.
    pub fn position(&self) -> u64 {
        self.seeking.map_or(self.generation, |(generation, _)| generation)
    }

    pub fn is_seeking_briefly(&self) -> bool {
        self.seeking.is_some_and(|(_, since)| since.elapsed() <= PATIENCE)
    }

    pub fn can_seek(&self) -> bool {
        let overdue = self.seeking.is_some() && !self.is_seeking_briefly();
        self.is_settled() || (overdue && self.queue.is_empty() && self.reload.is_none())
    }

    pub fn seek(&mut self, generation: u64) {
        let generation = generation.clamp(*self.span().start(), *self.span().end());
        if generation == self.position() && !matches!(self.link, Link::Lost) {
            return;
        }
        let present = || Future { record: self.record.clone(), generation: self.generation };
        self.record = self.future.get_or_insert_with(present).record.until(generation);
        self.restore(generation);
        self.seeking = Some((generation, Instant::now()));
    }

    pub fn is_in_past(&self) -> bool {
        self.future.is_some()
    }

    /// Whether running on would lead somewhere else than the run once went.
    pub fn would_diverge(&self) -> bool {
        let differs =
            |future: &Future| future.record.is_disturbed_after(self.position(), &self.rule);
        self.future.as_ref().is_some_and(differs)
    }

    /// Makes `generation` the present. With the `scenery`, Undo can bring the old future back.
    pub fn leave_past(&mut self, generation: u64, scenery: Option<Scenery>) {
        if self.future.is_some() {
            scenery.into_iter().for_each(|scenery| self.history.remember(self.point(scenery)));
            self.future = None;
            self.chart.cut(generation);
        }
    }

    /// Notes the generation that the worker has told of.
    pub(super) fn reach(&mut self, generation: u64) {
        self.generation = generation;
        self.future.take_if(|future| generation >= future.generation);
    }
}

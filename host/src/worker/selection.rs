//! Counts the live cells of the area that the window has selected.

use std::time::Instant;

use crate::engine::Simulation;
use crate::world::{AreaCount, Rect};

/// Counting takes at most one part in this many of the time.
const TIME_SHARE: u32 = 20;

pub struct SelectionCounter {
    area: Option<Rect>,
    is_outdated: bool,
    earliest: Instant,
}

impl SelectionCounter {
    pub fn new(now: Instant) -> Self {
        Self { area: None, is_outdated: false, earliest: now }
    }

    pub fn select(&mut self, area: Option<Rect>) {
        self.area = area;
        self.is_outdated = true;
    }

    pub fn note_change(&mut self) {
        self.is_outdated = true;
    }

    pub fn due(&self) -> Option<Instant> {
        if self.area.is_some() && self.is_outdated { Some(self.earliest) } else { None }
    }

    pub fn count_if_due(&mut self, simulation: &mut Simulation) -> Option<AreaCount> {
        let started = Instant::now();
        let area = self.area.filter(|_| self.due().is_some_and(|due| due <= started))?;
        let population = population_in(area, simulation);
        self.is_outdated = false;
        self.earliest = started + TIME_SHARE * started.elapsed();
        Some(AreaCount { area, population })
    }
}

fn population_in(area: Rect, simulation: &mut Simulation) -> Option<u128> {
    let world = simulation.summary();
    if world.bounds.is_some_and(|bounds| area.contains(bounds)) {
        return Some(world.population);
    }
    let clip = simulation.copy(area).ok()?;
    Some(clip.runs.iter().map(|run| u128::from(run.length)).sum())
}

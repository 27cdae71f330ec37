//! Undo, redo and the timeline. Each waits for the world to settle, and leaves it paused.

use std::ops::RangeInclusive;

use super::{Experiment, Framing};
use crate::session::Direction;
use crate::session::history::undo::Scenery;
use crate::worker::Request;

#[derive(Clone, Copy)]
pub enum Journey {
    Edit(Direction),
    To(u64),
    /// From the present, by running.
    Onward(u64),
}

impl Experiment {
    pub fn can_go(&self, direction: Direction) -> bool {
        self.runner.history.can_go(direction)
    }

    /// Undoes or redoes an edit, which pauses the world at the generation of that edit.
    pub fn go(&mut self, direction: Direction) {
        self.journeys.push(Journey::Edit(direction));
    }

    /// The generations that [`Self::seek`] can reach.
    pub fn span(&self) -> RangeInclusive<u64> {
        self.runner.span()
    }

    /// The generation that the world is at, or is on its way to.
    pub fn position(&self) -> u64 {
        match self.journeys.last() {
            Some(&Journey::To(generation)) => generation,
            _ => self.runner.position(),
        }
    }

    pub fn seek(&mut self, generation: u64) {
        self.pause();
        self.journeys.pop_if(|last| matches!(last, Journey::To(_)));
        let span = self.span();
        self.journeys.push(Journey::To(generation.clamp(*span.start(), *span.end())));
    }

    /// Like [`Self::seek`], but runs on to a generation that is yet to come.
    pub fn reach(&mut self, generation: u64) {
        self.seek(generation);
        if generation > *self.span().end() {
            self.journeys.push(Journey::Onward(generation));
        }
    }

    pub fn step_back(&mut self) {
        self.seek(self.position().saturating_sub(1 << self.config.step_log));
    }

    pub(super) fn travel(&mut self) {
        match self.journeys.first() {
            Some(&Journey::To(generation)) if self.runner.can_seek() => {
                self.runner.seek(generation)
            }
            Some(&Journey::Edit(direction)) if self.runner.is_settled() => self.revisit(direction),
            Some(&Journey::Onward(generation)) if self.runner.is_settled() => {
                self.runner.request(Request::Reach(generation))
            }
            _ => return,
        }
        self.journeys.remove(0);
    }

    fn revisit(&mut self, direction: Direction) {
        let Some(Scenery { config, preset, sketch }) = self.runner.go(direction, self.scenery())
        else {
            return;
        };
        if (&config.start, config.settings.size) != (&self.config.start, self.config.settings.size)
        {
            self.framing = Some(Framing::of(&config));
        }
        (self.config, self.preset, self.running, self.last_param) = (config, preset, false, None);
        self.sketch = sketch;
    }

    /// Lets Undo lead from this new world back to the one that it replaces.
    pub(in crate::session) fn succeed(&mut self, old: &Self) {
        self.runner.history = old.runner.history.clone();
        self.runner.history.remember(old.runner.point(old.scenery()));
    }
}

//! When the worker draws a frame for the window.

use std::time::{Duration, Instant};

use crate::world::View;

/// A world that is too heavy to keep its pace is drawn no more often than this.
const HEAVY_INTERVAL: Duration = Duration::from_millis(125);
/// The longest wait for a frame, in the middle of a long step too.
const LONGEST_INTERVAL: Duration = Duration::from_millis(250);

pub struct FrameSchedule {
    /// The view that the window is waiting for.
    wanted: Option<View>,
    last_view: Option<View>,
    /// Whether the world has changed since the last frame.
    outdated: bool,
    /// Only the rule's own work puts a frame off. What the user does is shown at once.
    earliest: Instant,
    /// When the middle of a long step may next be shown.
    next_partial_step: Instant,
}

impl FrameSchedule {
    pub fn new(now: Instant) -> Self {
        Self {
            wanted: None,
            last_view: None,
            outdated: true,
            earliest: now,
            next_partial_step: now,
        }
    }

    pub fn request(&mut self, view: View, now: Instant) {
        self.wanted = Some(view);
        if self.last_view != self.wanted {
            self.earliest = now;
        }
    }

    pub fn note_change(&mut self) {
        self.outdated = true;
    }

    pub fn note_edit(&mut self, now: Instant) {
        self.outdated = true;
        self.earliest = now;
    }

    pub fn note_whole_step(&mut self, now: Instant) {
        self.outdated = true;
        self.next_partial_step = now + LONGEST_INTERVAL;
    }

    /// Returns whether it is time to show the unfinished step.
    pub fn note_partial_step(&mut self, now: Instant) -> bool {
        let is_time = now > self.next_partial_step;
        if is_time {
            self.note_whole_step(now);
        }
        is_time
    }

    /// When the next frame should be drawn, if the window waits for one and there is news.
    pub fn due(&self) -> Option<Instant> {
        let has_news = self.outdated || self.wanted != self.last_view;
        if self.wanted.is_some() && has_news { Some(self.earliest) } else { None }
    }

    pub fn is_due(&self, now: Instant) -> bool {
        self.due().is_some_and(|due| due <= now)
    }

    /// The view to draw now, which then counts as drawn.
    pub fn take_due(&mut self, now: Instant) -> Option<View> {
        if !self.is_due(now) {
            return None;
        }
        self.outdated = false;
        self.last_view = self.wanted.take();
        self.last_view
    }

    /// Leaves most of the time to a heavy world, after a frame that took from `started` to `now`.
    pub fn back_off(&mut self, started: Instant, now: Instant) {
        self.earliest = started + (8 * (now - started)).clamp(HEAVY_INTERVAL, LONGEST_INTERVAL);
    }
}

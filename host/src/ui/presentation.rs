//! The window on a projector, or locked in a hall.

use std::time::Duration;

/// A presentation is laid out for a screen of this height in points, and enlarged to fill the real one.
const DESIGN_HEIGHT: f32 = 610.0;

/// It has panels of its own, so that it changes nothing that the window remembers.
pub struct Presentation {
    pub shows_panel: bool,
    pub shows_plots: bool,
    pub kiosk: Option<Kiosk>,
}

pub struct Kiosk {
    idle_limit: Duration,
    /// The time of the last input or return to the start, in egui's seconds.
    quiet_since: f64,
    /// Whether there has been input since the last start.
    was_used: bool,
}

impl Presentation {
    pub fn unlocked() -> Self {
        Self { shows_panel: true, shows_plots: false, kiosk: None }
    }

    /// A kiosk that returns to its start after this long without input.
    pub fn locked(idle_limit: Duration) -> Self {
        let kiosk = Kiosk { idle_limit, quiet_since: 0.0, was_used: false };
        Self { kiosk: Some(kiosk), ..Self::unlocked() }
    }

    /// How much larger everything is on a screen of this many points.
    pub fn scale(screen: egui::Vec2) -> f32 {
        (screen.y.min(screen.x * 0.6) / DESIGN_HEIGHT).max(1.0)
    }
}

impl Kiosk {
    /// Call it for each frame. A start that nobody has touched runs on, unless it has come to a halt.
    pub fn is_time_to_start_over(&mut self, now: f64, has_input: bool, is_halted: bool) -> bool {
        if has_input {
            self.quiet_since = now;
            self.was_used = true;
        }
        let is_time =
            (self.was_used || is_halted) && now - self.quiet_since > self.idle_limit.as_secs_f64();
        if is_time {
            self.quiet_since = now;
            self.was_used = false;
        }
        is_time
    }
}

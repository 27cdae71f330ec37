//! When the next generation is due, and how fast they really come.

use std::time::{Duration, Instant};

use crate::world::Speed;

/// A world that has fallen further behind than this does not race to catch up.
const MOST_BEHIND: Duration = Duration::from_millis(100);
const MEASURING: Duration = Duration::from_millis(500);

pub struct Pace {
    interval: Duration,
    pub due: Instant,
    counting_since: Instant,
    counted: u64,
    pub measured: Option<f64>,
}

impl Pace {
    pub fn new(speed: Speed) -> Self {
        let (now, interval) = (Instant::now(), Duration::from_secs_f64(1.0 / speed.0));
        Self { interval, due: now + interval, counting_since: now, counted: 0, measured: None }
    }

    /// Changes the speed without putting off a generation that is nearly due.
    pub fn change(&mut self, speed: Speed) {
        let new = Self::new(speed);
        *self = Self { due: self.due.min(new.due), measured: self.measured, ..new };
    }

    /// Notes that these generations have just been computed.
    pub fn advanced(&mut self, generations: u64, now: Instant) {
        self.due = (self.due + self.interval).max(now.checked_sub(MOST_BEHIND).unwrap_or(now));
        self.counted += generations;
        let elapsed = now - self.counting_since;
        if elapsed >= MEASURING {
            self.measured = Some(self.counted as f64 / elapsed.as_secs_f64());
            (self.counting_since, self.counted) = (now, 0);
        }
    }
}

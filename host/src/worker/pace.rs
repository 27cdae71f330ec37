//! When the next step is due, and how fast generations really come.

use std::time::{Duration, Instant};

use super::Tempo;

/// A world that has fallen further behind than this does not race to catch up.
const MOST_BEHIND: Duration = Duration::from_millis(100);
const MEASURING: Duration = Duration::from_millis(500);
/// At unlimited speed, an engine may take this many generations in one pass. It is odd, so that
/// blinkers still blink.
const FLAT_OUT: u64 = 7;

pub struct Pace {
    interval: Duration,
    stride: u64,
    pub due: Instant,
    /// What is left of the step that is under way.
    pub owed: u64,
    counting_since: Instant,
    counted: u64,
    pub measured: Option<f64>,
}

impl Pace {
    pub fn new(Tempo { speed, stride }: Tempo) -> Self {
        let (now, interval) = (Instant::now(), Duration::from_secs_f64(1.0 / speed.0));
        let stride = if interval.is_zero() && stride == 1 { FLAT_OUT } else { stride };
        Self {
            interval,
            stride,
            due: now + interval,
            owed: 0,
            counting_since: now,
            counted: 0,
            measured: None,
        }
    }

    /// Changes the tempo without putting off a step that is nearly due.
    pub fn change(&mut self, tempo: Tempo) {
        let new = Self::new(tempo);
        *self = Self { due: self.due.min(new.due), measured: self.measured, ..new };
    }

    /// The generations to compute now.
    pub fn wanted(&mut self, now: Instant) -> u64 {
        if self.owed == 0 && self.due <= now {
            self.owed = self.stride;
        }
        self.owed
    }

    /// Notes that these generations have just been computed.
    pub fn advanced(&mut self, generations: u64, now: Instant) {
        (self.owed, self.counted) = (self.owed - generations, self.counted + generations);
        if self.owed == 0 {
            self.due = (self.due + self.interval).max(now.checked_sub(MOST_BEHIND).unwrap_or(now));
        }
        let elapsed = now - self.counting_since;
        if elapsed >= MEASURING && generations > 0 {
            self.measured = Some(self.counted as f64 / elapsed.as_secs_f64());
            (self.counting_since, self.counted) = (now, 0);
        }
    }
}

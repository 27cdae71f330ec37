//! When the next step of a running world is due, and how fast generations really come.

use std::time::{Duration, Instant};

use super::Tempo;

/// A world that has fallen further behind than this does not race to catch up.
const MOST_BEHIND: Duration = Duration::from_millis(100);
/// The speed is measured over at least this long.
const MEASURING: Duration = Duration::from_millis(500);
/// At unlimited speed, an engine may take this many generations in one pass. It is odd, so that
/// blinkers still blink.
const UNLIMITED_STRIDE: u64 = 7;

pub struct Pace {
    tempo: Tempo,
    due: Instant,
    /// The generations that are left of the step under way.
    owed: u64,
    counting_since: Instant,
    counted: u64,
    measured: Option<f64>,
}

impl Pace {
    pub fn new(tempo: Tempo, now: Instant) -> Self {
        let due = now + interval(tempo);
        Self { tempo, due, owed: 0, counting_since: now, counted: 0, measured: None }
    }

    pub fn due(&self) -> Instant {
        self.due
    }

    /// In generations a second.
    pub fn measured_speed(&self) -> Option<f64> {
        self.measured
    }

    /// Changes the tempo without putting off a step that is nearly due.
    pub fn change(&mut self, tempo: Tempo, now: Instant) {
        if tempo != self.tempo {
            let fresh = Self::new(tempo, now);
            *self = Self { due: self.due.min(fresh.due), measured: self.measured, ..fresh };
        }
    }

    /// The generations to compute now.
    pub fn wanted(&mut self, now: Instant) -> u64 {
        if self.owed == 0 && self.due <= now {
            let unlimited = interval(self.tempo).is_zero() && self.tempo.stride == 1;
            self.owed = if unlimited { UNLIMITED_STRIDE } else { self.tempo.stride };
        }
        self.owed
    }

    /// Notes that these generations have just been computed.
    pub fn advanced(&mut self, generations: u64, now: Instant) {
        self.owed -= generations;
        self.counted += generations;
        if self.owed == 0 {
            let earliest = now.checked_sub(MOST_BEHIND).unwrap_or(now);
            self.due = (self.due + interval(self.tempo)).max(earliest);
        }
        let elapsed = now - self.counting_since;
        if elapsed >= MEASURING && generations > 0 {
            self.measured = Some(self.counted as f64 / elapsed.as_secs_f64());
            self.counting_since = now;
            self.counted = 0;
        }
    }
}

fn interval(tempo: Tempo) -> Duration {
    Duration::from_secs_f64(1.0 / tempo.speed.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Speed;

    const TEMPO: Tempo = Tempo { speed: Speed(50.0), stride: 4 };

    /// The generations that a machine of infinite speed computes in these milliseconds.
    fn run(pace: &mut Pace, start: Instant, milliseconds: std::ops::RangeInclusive<u64>) -> u64 {
        let mut total = 0;
        for millisecond in milliseconds {
            let now = start + Duration::from_millis(millisecond);
            while let wanted @ 1.. = pace.wanted(now) {
                pace.advanced(wanted, now);
                total += wanted;
            }
        }
        total
    }

    #[test]
    fn it_keeps_the_tempo_and_measures_it() {
        let start = Instant::now();
        let mut pace = Pace::new(TEMPO, start);
        assert_eq!(run(&mut pace, start, 0..=1000), 200);
        assert_eq!(pace.measured_speed(), Some(200.0));
    }

    #[test]
    fn after_a_stall_it_makes_up_for_a_tenth_of_a_second_only() {
        let start = Instant::now();
        let mut pace = Pace::new(TEMPO, start);
        // The step that was due, and the six from 100 ms ago up to now.
        assert_eq!(run(&mut pace, start, 60_000..=60_000), 7 * 4);
    }

    #[test]
    fn a_stream_of_changes_does_not_stall_the_world() {
        let start = Instant::now();
        let mut pace = Pace::new(TEMPO, start);
        let mut total = 0;
        for millisecond in 0..=1000 {
            let tempo = Tempo { speed: Speed(49.0 + (millisecond % 2) as f64), ..TEMPO };
            pace.change(tempo, start + Duration::from_millis(millisecond));
            total += run(&mut pace, start, millisecond..=millisecond);
        }
        assert!((196..=200).contains(&total), "{total}");
    }
}

//! Sparse cells, stored about as compactly as the file that they came from.

use serde::{Deserialize, Serialize};

use super::Rect;

/// Cells side by side in one state other than 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub x: i64,
    pub y: i64,
    pub length: u64,
    pub state: u8,
}

impl Run {
    /// The runs in a row of cells that starts at (`x`, `y`).
    pub fn of_row(mut x: i64, y: i64, row: &[u8]) -> impl Iterator<Item = Self> {
        row.chunk_by(u8::eq).filter_map(move |same| {
            let run = Self { x, y, length: same.len() as u64, state: same[0] };
            x += same.len() as i64;
            (run.state != 0).then_some(run)
        })
    }

    /// Adds a cell that comes after all of `runs` in reading order.
    pub fn append(runs: &mut Vec<Self>, x: i64, y: i64, state: u8) {
        match runs.last_mut() {
            Some(last) if (last.rect().right, last.y, last.state) == (x, y, state) => {
                last.length += 1
            }
            _ => runs.push(Self { x, y, length: 1, state }),
        }
    }

    pub fn rect(self) -> Rect {
        Rect::new(self.x, self.y, self.length, 1)
    }
}

/// Runs in reading order. They take at most two bytes a cell, and half a byte with two states, so
/// a finite world's runs are no larger than the world is in an engine.
///
/// Each run is stored by its distance from the end of the one before, in one of three forms:
///
/// | Bytes | Holds a run that |
/// |---|---|
/// | `0ggg_llll` | is in the same row and state, after a gap of `g`, and `l` + 1 long |
/// | `10gg_glll`, state | is in the same row, after a gap of `g`, and `l` + 1 long |
/// | `1111_1111`, varints | is any other: its distance in x and y, its length and its state |
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runs {
    #[serde(with = "serde_bytes")]
    encoded: Vec<u8>,
    origin: (i64, i64),
    /// The cell after the last run.
    end: (i64, i64),
    last_state: u8,
}

const WITH_STATE: u8 = 0b1000_0000;
const WITH_VARINTS: u8 = 0b1111_1111;

impl Runs {
    /// Adds a run that comes after all the others in reading order.
    pub fn push(&mut self, run: Run) {
        let dx = run.x - self.end.0;
        let dy = run.y - self.end.1;
        match (dx, dy, run.length) {
            (0..8, 0, 1..=16) if run.state == self.last_state => {
                self.encoded.push((dx as u8) << 4 | (run.length as u8 - 1));
            }
            (0..8, 0, 1..=8) => {
                self.encoded
                    .extend([WITH_STATE | (dx as u8) << 3 | (run.length as u8 - 1), run.state]);
            }
            _ => {
                self.encoded.push(WITH_VARINTS);
                // Writing numbers to a vector cannot fail.
                let _ = postcard::to_io(&(dx, dy, run.length, run.state), &mut self.encoded);
            }
        }
        self.end = (run.x + run.length as i64, run.y);
        self.last_state = run.state;
    }

    pub fn bytes(&self) -> usize {
        self.encoded.len()
    }

    /// The bytes are equal for equal runs, unless the runs have been shifted.
    pub fn into_bytes(self) -> Vec<u8> {
        self.encoded
    }

    pub fn shift(&mut self, dx: i64, dy: i64) {
        self.origin = (self.origin.0 + dx, self.origin.1 + dy);
        self.end = (self.end.0 + dx, self.end.1 + dy);
    }

    pub fn iter(&self) -> impl Iterator<Item = Run> {
        let mut rest = &self.encoded[..];
        let mut end = self.origin;
        let mut last_state = 0;
        std::iter::from_fn(move || {
            let first = *rest.split_off_first()?;
            let (dx, dy, length, state): (i64, i64, u64, u8) = match first {
                ..WITH_STATE => ((first >> 4).into(), 0, (first % 16 + 1).into(), last_state),
                WITH_STATE..WITH_VARINTS => {
                    ((first / 8 % 8).into(), 0, (first % 8 + 1).into(), *rest.split_off_first()?)
                }
                WITH_VARINTS => {
                    let (numbers, after) = postcard::take_from_bytes(rest).ok()?;
                    rest = after;
                    numbers
                }
            };
            let run = Run { x: end.0 + dx, y: end.1 + dy, length, state };
            end = (run.x + length as i64, run.y);
            last_state = state;
            Some(run)
        })
    }
}

impl FromIterator<Run> for Runs {
    fn from_iter<I: IntoIterator<Item = Run>>(all: I) -> Self {
        let mut runs = Self::default();
        for run in all {
            runs.push(run);
        }
        runs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_gives_its_run_back() {
        let mut expected = Vec::new();
        let mut x = -(1 << 59);
        for gap in (0..10).chain([1 << 40]) {
            for length in (1..19).chain([1 << 30]) {
                for state in [1, 1, 255] {
                    let y = expected.len() as i64 / 50;
                    expected.push(Run { x: x + gap, y, length, state });
                    x += gap + length as i64;
                }
            }
        }
        let runs: Runs = expected.iter().copied().collect();
        assert_eq!(Vec::from_iter(runs.iter()), expected);
    }
}

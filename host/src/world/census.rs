//! A count of cells by state, with their bounds.

use serde::{Deserialize, Serialize};

use super::Rect;

/// How many cells are in each state, and where those not in state 0 lie.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Census {
    /// By state. State 0 is not counted, since it fills the plane.
    pub counts: Vec<u128>,
    pub bounds: Option<Rect>,
}

impl Default for Census {
    fn default() -> Self {
        Self { counts: vec![0; 256], bounds: None }
    }
}

impl Census {
    pub fn population(&self) -> u128 {
        self.counts.iter().sum()
    }

    pub fn highest_state(&self) -> usize {
        self.counts.iter().rposition(|&count| count > 0).unwrap_or(0)
    }

    /// Counts a row of cells that starts at (`x`, `y`).
    pub fn add_row(&mut self, x: i64, y: i64, row: &[u8]) {
        let Some(first) = row.iter().position(|&state| state != 0) else { return };
        let last = row.iter().rposition(|&state| state != 0).unwrap_or(first);
        Rect::new(x + first as i64, y, (last - first + 1) as u64, 1).add_to(&mut self.bounds);
        match row.iter().fold(0, |highest, &state| highest.max(state)) {
            // With few states, a pass of vector code for each beats one pass of single cells.
            highest @ ..16 => {
                for state in 1..=highest {
                    let count = |part: &[u8]| {
                        part.iter()
                            .fold(0u8, |count, &cell| count.wrapping_add(u8::from(cell == state)))
                    };
                    self.counts[usize::from(state)] +=
                        u128::from(row.chunks(240).map(|part| u32::from(count(part))).sum::<u32>());
                }
            }
            _ => {
                for &state in row {
                    self.counts[usize::from(state)] += 1;
                }
            }
        }
        self.counts[0] = 0;
    }
}

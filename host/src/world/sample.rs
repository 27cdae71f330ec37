//! What the instruments read off a world.

use std::fmt::{self, Display};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The measurements of one generation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub generation: u64,
    /// The number of cells in each state.
    pub counts: Vec<u128>,
    /// Whether state 0 could be counted.
    pub finite: bool,
    /// The share of the cells that changed in the step to this generation, if that step was seen.
    /// On the plane, it is the share of those that were not in state 0 before or after.
    pub activity: Option<f64>,
    /// The rule's own measures, since they may change in the middle of a run.
    pub measure_names: Arc<[String]>,
    /// A value for each of those names, if it is known.
    pub measure_values: Vec<Option<f64>>,
}

impl Sample {
    /// How many cells are in `state`. This is `None` for state 0 on the plane, which is endless.
    pub fn count(&self, state: usize) -> Option<u128> {
        if state == 0 && !self.finite {
            return None;
        }
        Some(self.counts.get(state).copied().unwrap_or(0))
    }

    pub fn measure(&self, name: &str) -> Option<f64> {
        let index = self.measure_names.iter().position(|known| known == name)?;
        *self.measure_values.get(index)?
    }

    pub fn population(&self) -> u128 {
        self.counts.iter().skip(1).sum()
    }
}

/// What a world will do forever, unless it is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    Empty,
    Frozen,
    Periodic { period: u64 },
    Spaceship { period: u64, by: (i64, i64) },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub fate: Fate,
    /// Where the world was first seen to be empty, or to repeat an earlier generation.
    pub generation: u64,
}

impl Fate {
    pub fn period(self) -> Option<u64> {
        match self {
            Self::Empty => None,
            Self::Frozen => Some(1),
            Self::Periodic { period } | Self::Spaceship { period, .. } => Some(period),
        }
    }
}

impl Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => write!(f, "Empty"),
            Self::Frozen => write!(f, "Frozen"),
            Self::Periodic { period } => write!(f, "Periodic, period {period}"),
            Self::Spaceship { period, by: (x, y) } => {
                write!(f, "Spaceship, period {period}, moving ({x}, {y})")
            }
        }
    }
}

//! What a worker is to measure while its world runs.

use serde::{Deserialize, Serialize};

use crate::world::{Condition, StateTotal};

/// The default measures nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    pub sampling: Sampling,
    pub judging: Judging,
    pub until: Option<Until>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sampling {
    #[default]
    Never,
    /// For a window: the samples and verdicts that cost little, and checkpoints.
    Live {
        /// Whether the rule is asked for its measures, which it is not once they have failed.
        with_measures: bool,
    },
    Rows(Rows),
}

/// The generations that a table needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rows {
    /// The first generation that is watched, and every nth after it.
    pub every: Option<u64>,
    /// Also this generation and all after it.
    pub all_from: Option<u64>,
}

/// Whether every generation is searched for a verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Judging {
    #[default]
    Never,
    VerdictEndsRun,
    RunGoesOn,
}

/// Stops the world at the first generation where the condition holds. In a window it stops only
/// where the condition has just come to hold, so that the user can run on from there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Until {
    pub condition: Condition,
    /// The measures of the rule's controls, which the condition may name.
    pub totals: Vec<StateTotal>,
}

impl Watch {
    pub fn is_live(&self) -> bool {
        matches!(self.sampling, Sampling::Live { .. })
    }
}

impl Rows {
    /// How far the next row is from `generation`, which is 0 if it is one. Watching began at `origin`.
    pub fn distance(self, generation: u64, origin: u64) -> u64 {
        let to_multiple = self.every.map(|every| (every - (generation - origin) % every) % every);
        let to_first = self.all_from.map(|first| first.saturating_sub(generation));
        to_multiple.into_iter().chain(to_first).min().unwrap_or(u64::MAX)
    }
}

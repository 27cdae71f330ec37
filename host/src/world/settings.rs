//! A world's settings apart from its cells.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Edges, Grid, Params, Rect, Size, quoted};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorldSettings {
    pub params: Params,
    pub size: Size,
    pub edges: Edges,
    pub update: Update,
}

impl WorldSettings {
    pub fn grid(&self) -> Grid {
        Grid { size: self.size, edges: self.edges }
    }

    /// Where cells can be.
    pub fn extent(&self) -> Rect {
        self.grid().extent()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Update {
    /// All cells at once
    #[default]
    Sync,
    /// One cell after another, in a fresh random order each generation
    Async,
}

/// Generations per second.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Speed(pub f64);

impl Speed {
    pub const UNLIMITED: Self = Self(f64::INFINITY);
}

impl Default for Speed {
    fn default() -> Self {
        Self(30.0)
    }
}

impl FromStr for Speed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().parse() {
            Ok(rate) if rate >= 1.0 => Ok(Self(rate)),
            _ if text.trim().eq_ignore_ascii_case("unlimited") => Ok(Self::UNLIMITED),
            _ => Err(format!(
                "`speed` must be a number from 1 up, or \"unlimited\", not {}",
                quoted(text)
            )),
        }
    }
}

//! What a pattern file holds, whatever its format.

use std::path::Path;
use std::sync::Arc;

use super::{RuleString, decode, read_limited, rle};
use crate::world::{Cells, Rect, Result, Run, Setup, Spot};

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub cells: Arc<Cells>,
    pub rule: RuleString,
    /// Where the rule is named, for messages.
    pub rule_spot: Spot,
    /// The box to center on a finite grid, or `None` if the file gives the cells' position.
    pub loose: Option<Rect>,
    /// The file uses only `B` and `O`: either states 2 and 15, or `b` and `o` in capitals.
    pub capitals: bool,
    pub generation: u64,
    pub name: Option<String>,
    pub comments: Vec<String>,
}

impl Pattern {
    pub const MAX_MIB: u64 = 1024;

    pub fn new(cells: Arc<Cells>, spot: &Spot) -> Self {
        Self {
            cells,
            rule: RuleString::default(),
            rule_spot: spot.clone(),
            loose: None,
            capitals: false,
            generation: 0,
            name: None,
            comments: Vec::new(),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let spot = Spot::path(path);
        let bytes = read_limited(path, Self::MAX_MIB)
            .map_err(|error| spot.problem(format!("cannot read it: {error}")))?;
        Self::from_bytes(&bytes, &spot)
    }

    pub fn from_bytes(bytes: &[u8], file: &Spot) -> Result<Self> {
        Self::parse(&decode(bytes), &file.line(1))
    }

    /// `start` is where the first line of `text` stands.
    pub fn parse(text: &str, start: &Spot) -> Result<Self> {
        rle::parse(text, start)
    }

    /// The cells as they land in a world whose rule has this many `states`.
    pub fn place(&self, setup: &Setup, states: usize) -> Result<Arc<Cells>, String> {
        let mut cells = self.cells.clone();
        let mut census = cells.census();
        if self.capitals && census.counts[15] > 0 && states <= 15 {
            let alive =
                cells.runs().filter(|run| run.state == 15).map(|run| Run { state: 1, ..run });
            cells = Arc::new(Cells::Runs(alive.collect()));
            census = cells.census();
        }
        let Some(mut bounds) = census.bounds else { return Ok(cells) };
        if census.highest_state() >= states {
            let (state, last) = (census.highest_state(), states - 1);
            return Err(format!(
                "the pattern has cells in state {state}, but the rule's states end at {last}"
            ));
        }
        let (size, world) = (setup.size, setup.size.rect());
        if let (Some(frame), Cells::Runs(runs)) = (self.loose, &*cells) {
            let centering = |frame: Rect| {
                let target = Rect::centered(frame.width(), frame.height());
                (target.left - frame.left, target.top - frame.top)
            };
            // A wrong header must not push the cells out of a grid that they fit.
            let (dx, dy) = Some(centering(frame))
                .filter(|&(dx, dy)| world.contains(bounds.moved(dx, dy)))
                .unwrap_or_else(|| centering(bounds));
            let mut runs = runs.clone();
            runs.shift(dx, dy);
            (cells, bounds) = (Arc::new(Cells::Runs(runs)), bounds.moved(dx, dy));
        }
        size.check_fit(bounds)?;
        Ok(cells)
    }
}

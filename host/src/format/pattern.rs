//! What a pattern file holds, whatever its format.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::RuleString;
use super::array::npz;
use super::collector::{self, Collector};
use crate::world::{
    Advice, Cells, Census, Edges, Field, Location, MemoryLimit, Problem, Rect, Result, Run, Size,
    TreeBuilder, WorldSettings,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub cells: Arc<Cells>,
    pub rule: RuleString,
    /// Where the rule is named, for messages.
    pub rule_location: Location,
    /// The box to center on a finite grid, or `None` if the file gives the cells' position.
    pub loose: Option<Rect>,
    /// The size that an array gives its world.
    pub array_size: Option<Size>,
    /// The file uses only `B` and `O`: either states 2 and 15, or `b` and `o` in capitals.
    pub capitals: bool,
    pub generation: u64,
    pub name: Option<String>,
    pub comments: Vec<String>,
    /// The rule files that came with it, by their names.
    pub files: BTreeMap<String, Arc<[u8]>>,
    /// Text that may be cells but was not read as such, each with its file and line.
    pub warnings: Vec<Problem>,
    /// The limit that it was read under, which holds for placing it too.
    pub memory: MemoryLimit,
}

impl Pattern {
    pub const EXTENSIONS: [&str; 9] =
        ["rle", "mc", "cells", "lif", "life", "mcl", "gz", "zip", "txt"];

    pub fn new(cells: Arc<Cells>, location: &Location) -> Self {
        Self {
            cells,
            rule: RuleString::default(),
            rule_location: location.clone(),
            loose: None,
            array_size: None,
            capitals: false,
            generation: 0,
            name: None,
            comments: Vec::new(),
            files: BTreeMap::new(),
            warnings: Vec::new(),
            memory: MemoryLimit::UNLIMITED,
        }
    }

    /// Whether files with this extension are usually patterns.
    pub fn has_extension(extension: &str) -> bool {
        Self::EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
    }

    /// The cells for a rule with this many `states`, and these `fields`.
    pub fn cells_for(&self, states: usize, fields: &[Field]) -> Result<Arc<Cells>, String> {
        Ok(self.counted_cells_for(states, fields)?.0)
    }

    fn counted_cells_for(
        &self,
        states: usize,
        fields: &[Field],
    ) -> Result<(Arc<Cells>, Census), String> {
        for own in self.cells.with_fields().iter().flat_map(|array| &array.fields) {
            if own.name == "arr_0" && Field::find(fields, &own.name).is_err() {
                return Err(format!(
                    "its array `arr_0` has been given no name; {}",
                    npz::SAVE_BY_NAME
                ));
            }
            if fields.is_empty() {
                return Err(format!(
                    "the pattern has the field `{}`, but the rule has no fields; {}",
                    own.name,
                    Advice::ChooseRuleWithFields
                ));
            }
            Field::find(fields, &own.name)?;
        }
        let census = self.cells.census();
        if self.capitals && census.counts[15] > 0 && states <= 15 {
            let alive =
                self.cells.runs().filter(|run| run.state == 15).map(|run| Run { state: 1, ..run });
            let cells = Collector::collect(alive, self.memory)?;
            let census = cells.census();
            return Ok((Arc::new(cells), census));
        }
        let state = census.highest_state();
        let last = states - 1;
        if state > last {
            let advice = match self.array_size {
                Some(_) => {
                    "; each value of an array or a picture is a state, so renumber them, or choose a rule, a preset or parameters with more"
                }
                None => "",
            };
            return Err(format!(
                "the pattern has cells in state {state}, but the rule's states end at {last}{advice}"
            ));
        }
        Ok((self.cells.clone(), census))
    }

    /// The cells as they land in a world whose rule has this many `states`, and these `fields`.
    pub fn place(
        &self,
        settings: &WorldSettings,
        states: usize,
        fields: &[Field],
    ) -> Result<Arc<Cells>, String> {
        let (cells, census) = self.counted_cells_for(states, fields)?;
        if let Some(size) = self.array_size
            && !settings.extent().contains(size.rect())
        {
            return Err(format!(
                "the array has {} rows of {}, which do not fit in the {} world; leave out the size, or use {size}",
                size.height(),
                size.width(),
                settings.size
            ));
        }
        let bounds = cells.with_fields().map_or(census.bounds, |array| array.bounds(fields));
        let Some(bounds) = bounds else { return Ok(cells) };
        if settings.edges == Edges::Infinite {
            return self.place_on_plane(cells, census.population(), bounds);
        }
        let Some(frame) = self.loose else {
            settings.grid().check_fit(bounds)?;
            return Ok(cells);
        };
        let centering = |frame: Rect| {
            let target = Rect::centered(frame.width(), frame.height());
            (target.left - frame.left, target.top - frame.top)
        };
        let (dx, dy) = match centering(frame) {
            (dx, dy) if settings.extent().contains(bounds.moved(dx, dy)) => (dx, dy),
            // A wrong header must not push the cells out of a grid that they fit.
            _ => centering(bounds),
        };
        settings.grid().check_fit(bounds.moved(dx, dy))?;
        Ok(Arc::new(collector::moved(&cells, dx, dy, self.memory)?))
    }

    /// The plane's engines start from a tree, which can be a hundred times the size of the runs.
    /// If it might pass the memory limit, it is built here, where it can be refused in time.
    fn place_on_plane(
        &self,
        cells: Arc<Cells>,
        population: u128,
        bounds: Rect,
    ) -> Result<Arc<Cells>, String> {
        let blocks = u128::from(bounds.width() / 64 + 2) * u128::from(bounds.height() / 64 + 2);
        let may_pass_limit =
            TreeBuilder::most_bytes(population, blocks) > self.memory.bytes() as u128;
        match &*cells {
            Cells::Runs(runs) if may_pass_limit => {
                Ok(Arc::new(Cells::Tree(collector::tree_of(runs, self.memory)?)))
            }
            _ => Ok(cells),
        }
    }
}

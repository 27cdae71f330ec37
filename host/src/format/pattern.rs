//! What a pattern file holds, whatever its format.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use super::collector::{self, Collector};
use super::detect::detect;
use super::file::MAX_FILE_MIB;
use super::recognize::Detected;
use super::{
    Input, LimitedWriter, RuleString, Text, apgcode, archive, array, array_text, cannot_read,
    fence, macrocell, mcell, plain, rle,
};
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

/// The formats that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Macrocell,
    Plaintext,
}

impl Pattern {
    pub const EXTENSIONS: [&str; 9] =
        ["rle", "mc", "cells", "lif", "life", "mcl", "gz", "zip", "txt"];
    pub const MAX_MIB: u64 = MAX_FILE_MIB;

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

    pub fn read(path: &Path, memory: MemoryLimit) -> Result<Self> {
        let location = Location::path(path);
        let input = Input::open(path, memory).map_err(|error| cannot_read(&location, &error))?;
        Self::from_input(input, &location, memory)
    }

    pub fn from_bytes(bytes: &[u8], file: &Location, memory: MemoryLimit) -> Result<Self> {
        Self::from_input(Input::Bytes(bytes.into()), file, memory)
    }

    pub fn from_input(input: Input, file: &Location, memory: MemoryLimit) -> Result<Self> {
        let input = input.unpacked().map_err(|error| cannot_read(file, &error))?;
        if let Some(pattern) = archive::read(&input, file, memory)? {
            return Ok(pattern);
        }
        match array::read(&input, file, memory)? {
            Some(pattern) => Ok(pattern),
            None => Self::parse(&Text::decode(&input, file, memory)?),
        }
    }

    /// Tells the format by the content.
    pub fn parse(text: &Text) -> Result<Self> {
        let (text, cells_outside) = fence::unfenced(text)?;
        // What has no header may be a grid of numbers, for which there is a better message.
        let explain = |problem| array::refuse_text_grid(&text).and(Err(problem));
        let mut pattern = match detect(&text)? {
            Detected::Rle { header: None } => rle::parse(&text, None).or_else(explain)?,
            Detected::Rle { header } => rle::parse(&text, header)?,
            Detected::Apgcode => apgcode::parse(&text)?,
            Detected::Arrays => array_text::parse(&text)?,
            Detected::Macrocell => macrocell::parse(&text)?,
            Detected::MCell => mcell::parse(&text)?,
            Detected::Life => plain::parse_life(&text)?,
            Detected::Drawing => plain::parse_drawing(&text).or_else(explain)?,
        };
        pattern.warnings.extend(cells_outside);
        Ok(pattern)
    }

    /// Writes the pattern for a rule that has this many `states`.
    pub fn write(&self, format: Format, states: usize, out: &mut dyn Write) -> io::Result<()> {
        let out = &mut LimitedWriter::new(out);
        match format {
            Format::Rle => rle::write(self, states, out),
            Format::Macrocell => macrocell::write(self, states, out),
            Format::Plaintext => plain::write_cells(self, out),
        }
    }

    /// Writes only the cells and their position, in the format that suits them.
    pub fn write_bare(cells: Arc<Cells>, states: usize, out: &mut dyn Write) -> io::Result<()> {
        if let Some(array) = cells.with_fields() {
            return array_text::write(array, None, out);
        }
        let format = if matches!(*cells, Cells::Array(_)) || Self::suits_rle(&cells) {
            Format::Rle
        } else {
            Format::Macrocell
        };
        Self::new(cells, &Location::file("")).write(format, states, out)
    }

    fn suits_rle(cells: &Cells) -> bool {
        let census = cells.census();
        let near =
            census.bounds.is_none_or(|bounds| Rect::centered(1 << 40, 1 << 40).contains(bounds));
        // RLE takes about two bytes a cell, and a tree's text is smaller than the tree.
        let terse = census.population() <= (cells.bytes() as u128).clamp(10_000, 1 << 22);
        near && terse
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
                    array::npz::SAVE_BY_NAME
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

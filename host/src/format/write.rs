//! Writes a pattern, by choosing the writer for its format.

use std::io::{self, Write};
use std::sync::Arc;

use super::{LimitedWriter, Pattern, array_text, macrocell, plain, rle};
use crate::world::{Cells, Location, Rect};

/// The formats that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Macrocell,
    Plaintext,
}

/// Writes the pattern for a rule that has this many `states`.
pub fn write_pattern(
    pattern: &Pattern,
    format: Format,
    states: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let out = &mut LimitedWriter::new(out);
    match format {
        Format::Rle => rle::write(pattern, states, out),
        Format::Macrocell => macrocell::write(pattern, states, out),
        Format::Plaintext => plain::write_cells(pattern, out),
    }
}

/// Writes only the cells and their position, in the format that suits them.
pub fn write_bare_cells(cells: Arc<Cells>, states: usize, out: &mut dyn Write) -> io::Result<()> {
    if let Some(array) = cells.with_fields() {
        return array_text::write(array, None, out);
    }
    let format = if matches!(*cells, Cells::Array(_)) || suits_rle(&cells) {
        Format::Rle
    } else {
        Format::Macrocell
    };
    write_pattern(&Pattern::new(cells, &Location::file("")), format, states, out)
}

fn suits_rle(cells: &Cells) -> bool {
    let census = cells.census();
    let near = census.bounds.is_none_or(|bounds| Rect::centered(1 << 40, 1 << 40).contains(bounds));
    // RLE takes about two bytes a cell, and a tree's text is smaller than the tree.
    let terse = census.population() <= (cells.bytes() as u128).clamp(10_000, 1 << 22);
    near && terse
}

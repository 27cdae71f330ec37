//! Whole worlds as arrays: numpy's `.npy` and `.npz`, and indexed or gray PNG.
//!
//! An array names no rule, and sets the world's size. Its first row is the top one.

pub mod npy;
pub mod npz;
mod png;
mod size;

use std::io::Read;
use std::sync::Arc;

pub(super) use self::size::checked_size;
use super::{Input, Pattern, Text, cannot_read};
use crate::world::{Cells, Location, MemoryLimit, Result, Size};

/// Tells an array by its first bytes. Returns `None` for any other file.
pub fn read(input: &Input, file: &Location, memory: MemoryLimit) -> Result<Option<Pattern>> {
    let mut start = Vec::new();
    input.reader().take(8).read_to_end(&mut start).map_err(|error| cannot_read(file, &error))?;
    let read = if start.starts_with(npy::MAGIC) {
        npy::read(&mut input.reader(), memory)
    } else if start.starts_with(png::MAGIC) {
        png::read(&mut input.reader(), memory)
    } else if is_zip(&start)
        && let Some(archive) = input.seekable()
    {
        npz::read(archive, memory)
    } else if let Some(kind) = kind_by_name(&file.file) {
        let cause =
            format!("it does not start like {kind}; it is damaged, or another kind of file");
        return Err(file.problem(cause));
    } else {
        return Ok(None);
    };
    let array = read.map_err(|cause| file.problem(cause))?;
    let array_size = Size::new(array.rect.width() as i64, array.rect.height() as i64).ok();
    Ok(Some(Pattern { array_size, memory, ..Pattern::new(Arc::new(Cells::Array(array)), file) }))
}

/// An archive starts with its first file, or with its end if it is empty.
pub(super) fn is_zip(start: &[u8]) -> bool {
    matches!(start, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
}

/// What a file of this name should be, if it should be an array.
pub fn kind_by_name(name: &str) -> Option<&'static str> {
    let kinds = [
        ("npy", "a file from numpy.save"),
        ("npz", "a file from numpy.savez"),
        ("png", "a PNG picture"),
    ];
    let found =
        kinds.into_iter().find(|(extension, _)| super::has_extension(name.as_ref(), &[extension]));
    found.map(|(_, kind)| kind)
}

/// Refuses rows of plain numbers, as numpy's `savetxt` and spreadsheets write them.
pub fn refuse_text_grid(text: &Text) -> Result<()> {
    const ROWS_LOOKED_AT: usize = 4;
    let mut rows = 0;
    let mut first_row = None;
    let mut lines = text.lines();
    for _ in 0..64 {
        let Some(line) = lines.next_line()? else { break };
        let row = line.trimmed();
        if row.is_empty() || row.starts_with('#') {
            continue;
        }
        let is_separator = |letter: char| letter.is_whitespace() || ",;[]\"".contains(letter);
        if !row.split(is_separator).all(|field| field.is_empty() || field.parse::<f64>().is_ok()) {
            return Ok(());
        }
        first_row.get_or_insert_with(|| (line.number, numpy_reader(row)));
        rows += 1;
        if rows == ROWS_LOOKED_AT {
            break;
        }
    }
    let Some((line, reader)) = first_row else { return Ok(()) };
    Err(text.location(line).problem(format!(
        "this is a grid of numbers, which is not read as text; in Python, convert it with \
         numpy.save(\"world.npy\", numpy.{reader}.astype(int))"
    )))
}

/// The call that reads rows like this one.
fn numpy_reader(row: &str) -> &'static str {
    if row.contains(',') {
        "loadtxt(NAME, delimiter=\",\")"
    } else if row.contains(';') {
        "loadtxt(NAME, delimiter=\";\")"
    } else if row.contains(char::is_whitespace) {
        "loadtxt(NAME)"
    } else {
        "genfromtxt(NAME, delimiter=1)"
    }
}

//! Reads a pattern of any format, by choosing its reader.

use std::path::Path;

use super::{Input, Pattern, Text, archive, array, cannot_read, parse_pattern};
use crate::world::{Location, MemoryLimit, Result};

pub fn read_pattern(path: &Path, memory: MemoryLimit) -> Result<Pattern> {
    let location = Location::path(path);
    let input = Input::open(path, memory).map_err(|error| cannot_read(&location, &error))?;
    pattern_from_input(input, &location, memory)
}

pub fn pattern_from_bytes(bytes: &[u8], file: &Location, memory: MemoryLimit) -> Result<Pattern> {
    pattern_from_input(Input::Bytes(bytes.into()), file, memory)
}

pub fn pattern_from_input(input: Input, file: &Location, memory: MemoryLimit) -> Result<Pattern> {
    let input = input.unpacked().map_err(|error| cannot_read(file, &error))?;
    if let Some(pattern) = archive::read(&input, file, memory)? {
        return Ok(pattern);
    }
    match array::read(&input, file, memory)? {
        Some(pattern) => Ok(pattern),
        None => parse_pattern(&Text::decode(&input, file, memory)?),
    }
}

//! What the pattern formats share.

use std::io::{self, Write};

use super::Pattern;
use crate::world::{Location, Rect, World, quoted};

/// Half of all coordinates, which leaves the other half for an offset.
pub const REACH: i64 = Rect::REACH / 2;

/// The lines without their indentation, or the `>` that mail and forums put before quoted ones.
pub fn trimmed(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(|line| line.trim_start_matches(['>', ' ', '\t']).trim())
}

/// Like [`trimmed`], each with its spot, given that of the first.
pub fn numbered<'a>(
    text: &'a str,
    start: &'a Location,
) -> impl Iterator<Item = (Location, &'a str)> {
    (start.line.unwrap_or(1)..).map(|line| start.line(line)).zip(trimmed(text))
}

/// Two coordinates, with a comma or space between them.
pub fn position(text: &str) -> Result<(i64, i64), String> {
    let words = text.split([',', ' ', '\t']).filter(|word| !word.is_empty()).take(3);
    let numbers: Option<Vec<i64>> =
        words.map(|word| word.parse().ok().filter(|n| (-REACH..REACH).contains(n))).collect();
    match numbers.as_deref() {
        Some(&[x, y]) => Ok((x, y)),
        _ => Err(format!(
            "{} is no position; expected two whole numbers within 2^59 of 0",
            quoted(text)
        )),
    }
}

pub fn generation(text: &str) -> Result<u64, String> {
    let number =
        text.trim().replace(',', "").parse().ok().filter(|&number| number <= World::MAX_NUMBER);
    number.ok_or_else(|| {
        format!("the generation {} must be a whole number from 0 to 2^63 - 1", quoted(text))
    })
}

/// Writes the name and the comments so that no text in them can start a line of its own.
pub fn write_comments(
    pattern: &Pattern,
    name_tag: &str,
    tag: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let comments =
        pattern.comments.iter().flat_map(|comment| comment.split('\n')).map(|line| (tag, line));
    for (tag, line) in pattern.name.iter().map(|name| (name_tag, name.as_str())).chain(comments) {
        writeln!(out, "{}", format!("{tag}{}", line.replace(char::is_control, " ")).trim_end())?;
    }
    Ok(())
}

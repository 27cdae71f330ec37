//! Tells what a single line is: a tag, a header, a row of cells or prose.

use super::header::after_tag;
use crate::world::Size;

pub enum Detected {
    /// With the number of the header's line, if it has one.
    Rle {
        header: Option<usize>,
    },
    Apgcode,
    /// Cells with fields.
    Arrays,
    Macrocell,
    MCell,
    /// Life 1.05 or 1.06.
    Life,
    /// Plaintext or dblife.
    Drawing,
}

pub const ARRAYS_TAG: &str = "#Arrays ";

pub fn format_of_tag(line: &str) -> Option<Detected> {
    let starts_with = |tag| after_tag(line, tag).is_some();
    if starts_with("[M1]") || starts_with("[M2]") {
        Some(Detected::Macrocell)
    } else if starts_with("#MCell") || starts_with("#L ") {
        Some(Detected::MCell)
    } else if starts_with("#Life 1.0") {
        Some(Detected::Life)
    } else if is_arrays_header(line) {
        Some(Detected::Arrays)
    } else {
        None
    }
}

pub fn is_rle_header(line: &str) -> bool {
    line.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// A comment of another format may start with the tag, but does not go on with a size.
pub fn is_arrays_header(line: &str) -> bool {
    split_arrays_header(line).is_some()
}

/// The width and the height, and what follows `at`.
pub fn split_arrays_header(line: &str) -> Option<((i64, i64), Option<&str>)> {
    let rest = after_tag(line, ARRAYS_TAG)?;
    let (size, corner) =
        rest.split_once(" at ").map_or((rest, None), |(size, at)| (size, Some(at)));
    Some((Size::split(size).ok()?, corner))
}

/// Whether `line` could be a row of a drawing.
pub fn is_row(line: &str) -> bool {
    line.chars().all(|symbol| state_of(symbol).is_some())
}

/// The state that a symbol stands for in a drawing.
pub fn state_of(symbol: char) -> Option<u8> {
    match symbol {
        '.' | ' ' => Some(0),
        'O' | 'o' | '*' | 'X' | 'x' => Some(1),
        _ => None,
    }
}

/// Whether a line, or a part of one, could be a piece of a pattern rather than prose.
pub fn may_be_cells(text: &str) -> bool {
    let text = text.trim();
    if text.starts_with('#') {
        return format_of_tag(text).is_some();
    }
    let mut words = text.split(|symbol: char| symbol.is_whitespace() || "[]`=,;:".contains(symbol));
    format_of_tag(text).is_some()
        || (is_rle_header(text) && text.matches('=').count() > 1)
        || is_two_state_rle(text)
        || is_multistate_rle(text)
        || is_row_of_drawing(text)
        || words.any(|word| word.contains('$') && is_two_state_rle(word))
}

fn is_two_state_rle(text: &str) -> bool {
    text.contains('o')
        && text.chars().all(|symbol| matches!(symbol, '0'..='9' | 'b' | 'o' | '$' | '!' | ' '))
}

/// A word in capitals is prose, unless it has a `$`, or a count or a dead cell before a letter.
fn is_multistate_rle(text: &str) -> bool {
    let is_symbol = |symbol| matches!(symbol, '0'..='9' | 'A'..='X' | 'p'..='y' | '.' | '$' | '!');
    let is_run = |pair: &[u8]| {
        matches!(pair, [b'0'..=b'9' | b'.' | b'$', b'A'..=b'X'] | [b'A'..=b'X', b'$'])
    };
    text.chars().all(is_symbol) && text.as_bytes().windows(2).any(is_run)
}

/// A line of nothing but stars or dots is an ornament. The `$` is for a macrocell's leaves.
fn is_row_of_drawing(text: &str) -> bool {
    let has_live_cell =
        text.contains('O') || (text.contains(['.', '$']) && text.contains(['*', 'o', 'X', 'x']));
    has_live_cell && text.split('$').all(is_row)
}

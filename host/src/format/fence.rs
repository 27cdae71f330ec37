//! Finds the part of a forum's post that is marked as code.

use super::lines::Line;
use super::notes::skipped;
use super::recognize::may_be_cells;
use super::{Position, Text};
use crate::world::{Problem, Result};

/// Each opening mark, with the closing one if it has any.
const MARKS: [(&str, Option<&str>); 4] = [
    ("[code]", Some("[/code]")),
    ("[CODE]", Some("[/CODE]")),
    ("```", Some("```")),
    ("Code: Select all", None),
];

/// How many lines of prose may come before the code.
const MOST_PROSE_LINES: usize = 50;

struct Opening {
    mark: Position,
    code: Position,
    closing: Option<&'static str>,
}

/// The first block of code in `text`, or else all of it, with a warning if cells lie outside.
pub fn unfenced<'a>(text: &Text<'a>) -> Result<(Text<'a>, Option<Problem>)> {
    let Some(opening) = find_opening(text)? else { return Ok((text.clone(), None)) };
    let end = match opening.closing {
        Some(closing) => find(&text.part(opening.code..Position::END), closing)?,
        None => Position::END,
    };
    let mut warning = warn_of_cells(&text.part(Position { line: 0, column: 0 }..opening.mark))?;
    if warning.is_none() {
        warning = warn_of_cells(&text.part(end..Position::END))?;
    }
    Ok((text.part(opening.code..end), warning))
}

fn find_opening(text: &Text) -> Result<Option<Opening>> {
    let mut lines = text.lines();
    for _ in 0..MOST_PROSE_LINES {
        let Some(line) = lines.next_line()? else { break };
        // A pattern's own comments may quote such marks.
        if line.raw.trim_start().starts_with(['#', '!']) {
            break;
        }
        for (mark, closing) in MARKS {
            let Some(opening) = opening_in(line, mark, closing) else { continue };
            // A forum's heading may be followed by the real mark.
            let code = text.part(opening.code..Position::END);
            if !code.lines().next_line()?.is_some_and(|first| first.raw.starts_with("[code]")) {
                return Ok(Some(opening));
            }
        }
    }
    Ok(None)
}

fn opening_in(line: Line, mark: &str, closing: Option<&'static str>) -> Option<Opening> {
    let offset = line.raw.find(mark)?;
    let rest = line.raw[offset + mark.len()..].trim();
    // The rest of the line may be empty, or name a language.
    let code = if rest.bytes().all(|byte| byte.is_ascii_lowercase()) && !may_be_cells(rest) {
        Position { line: line.number + 1, column: 0 }
    } else {
        line.position(offset + mark.len())
    };
    Some(Opening { mark: line.position(offset), code, closing })
}

/// Where `mark` first stands, or else the end.
fn find(text: &Text, mark: &str) -> Result<Position> {
    let mut lines = text.lines();
    while let Some(line) = lines.next_line()? {
        if let Some(offset) = line.raw.find(mark) {
            return Ok(line.position(offset));
        }
    }
    Ok(Position::END)
}

fn warn_of_cells(prose: &Text) -> Result<Option<Problem>> {
    let mut lines = prose.lines();
    while let Some(line) = lines.next_line()? {
        // Without the marks, a second block that opens on this line shows as what it is.
        let mut pieces = line.trimmed().split("[code]").flat_map(|piece| piece.split("[/code]"));
        if let Some(cells) = pieces.find(|piece| may_be_cells(piece)) {
            let reason = "only the first block of code is read; open each pattern by itself";
            return Ok(Some(skipped(cells, &prose.location(line.number), reason)));
        }
    }
    Ok(None)
}

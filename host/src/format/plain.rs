//! The formats that draw or list each cell: plaintext (`.cells`), Life 1.05 and Life 1.06.

use std::io::{self, Read, Write};
use std::sync::Arc;

use super::Pattern;
use super::lines::{numbered, position, write_comments};
use crate::world::{Cells, Location, Rect, Result, Run, Runs, quoted};

/// A plaintext file spells out its empty cells too.
const MAX_WRITTEN_AREA: u128 = 1 << 28;

/// Whether `line` could be a row of a drawing.
pub(super) fn is_row(line: &str) -> bool {
    line.chars().all(|symbol| state_of(symbol).is_some())
}

fn state_of(symbol: char) -> Option<u8> {
    match symbol {
        '.' | ' ' => Some(0),
        'O' | 'o' | '*' | 'X' | 'x' => Some(1),
        _ => None,
    }
}

fn read_row(line: &str) -> Result<Vec<u8>, String> {
    let wrong = |symbol: char| {
        format!("{} is no cell; expected `.`, and `O` or `*`", quoted(&symbol.to_string()))
    };
    // Some people space their cells out.
    line.chars()
        .filter(|&symbol| symbol != ' ')
        .map(|symbol| state_of(symbol).ok_or_else(|| wrong(symbol)))
        .collect()
}

pub(super) fn parse_cells(text: &str, start: &Location) -> Result<Pattern> {
    let mut pattern = Pattern::new(Arc::default(), start);
    let (mut runs, mut frame, mut y) = (Runs::default(), Rect::default(), 0);
    for (location, line) in numbered(text, start) {
        if let Some(comment) = line.strip_prefix('!') {
            match comment.split_at_checked(5) {
                Some((tag, name)) if tag.eq_ignore_ascii_case("name:") => {
                    pattern.name = Some(name.trim().into())
                }
                _ => pattern.comments.push(comment.strip_prefix(' ').unwrap_or(comment).into()),
            }
        } else if let Some(comment) = line.strip_prefix('#') {
            pattern.add_comment(comment);
        } else {
            let row = read_row(line).map_err(|cause| location.problem(cause))?;
            Run::of_row(0, y, &row).for_each(|run| runs.push(run));
            y += 1;
            frame = frame.union(Rect::new(
                0,
                0,
                row.len() as u64,
                if row.is_empty() { 0 } else { y as u64 },
            ));
        }
    }
    Ok(Pattern { cells: Arc::new(Cells::Runs(runs)), loose: Some(frame), ..pattern })
}

/// Life 1.05 has drawings, each at the place that a `#P` gives. Life 1.06 has one cell to a line.
pub(super) fn parse_life(text: &str, start: &Location) -> Result<Pattern> {
    let mut pattern = Pattern::new(Arc::default(), start);
    let (mut cells, mut corner) = (Vec::new(), (0, 0));
    for (location, line) in numbered(text, start).filter(|(_, line)| !line.is_empty()) {
        let mut read = || -> Result<(), String> {
            match line
                .strip_prefix('#')
                .map(|rest| rest.split_once(char::is_whitespace).unwrap_or((rest, "")))
            {
                Some(("P" | "p", "")) => corner = (0, 0),
                Some(("P" | "p", place)) => corner = position(place)?,
                Some(("R" | "r", rule)) => {
                    (pattern.rule, pattern.rule_location) = (rule.parse()?, location.clone())
                }
                // Alone, `#N` means the normal rule.
                Some((tag, rest))
                    if tag.eq_ignore_ascii_case("life") || (tag, rest) == ("N", "") => {}
                Some(_) => pattern.add_comment(&line[1..]),
                None if line
                    .starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first)) =>
                {
                    cells.push(position(line).map(|(x, y)| (y, x))?);
                }
                None => {
                    let alive = (corner.0..).zip(read_row(line)?).filter(|&(_, state)| state != 0);
                    cells.extend(alive.map(|(x, _)| (corner.1, x)));
                    corner.1 += 1;
                }
            }
            Ok(())
        };
        read().map_err(|cause| location.problem(cause))?;
    }
    cells.sort_unstable();
    cells.dedup();
    let mut runs = Vec::new();
    cells.into_iter().for_each(|(y, x)| Run::append(&mut runs, x, y, 1));
    Ok(Pattern { cells: Arc::new(Cells::Runs(runs.into_iter().collect())), ..pattern })
}

pub(super) fn write_cells(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    let census = pattern.cells.census();
    let bounds = census.bounds.unwrap_or_default();
    if census.highest_state() > 1 {
        return Err(io::Error::other("a .cells file holds only states 0 and 1; use .rle or .mc"));
    }
    if u128::from(bounds.width()) * u128::from(bounds.height()) > MAX_WRITTEN_AREA {
        return Err(io::Error::other(
            "the pattern covers more than the 2^28 cells that a .cells file may; use .rle or .mc",
        ));
    }
    // The space keeps a comment that starts with `Name:` from looking like the name.
    write_comments(pattern, "!Name: ", "! ", out)?;
    let mut runs = pattern.cells.runs().peekable();
    for y in bounds.top..bounds.bottom.max(bounds.top + 1) {
        let mut x = bounds.left;
        while let Some(run) = runs.next_if(|run| run.y == y) {
            io::copy(
                &mut io::repeat(b'.')
                    .take((run.x - x) as u64)
                    .chain(io::repeat(b'O').take(run.length)),
                out,
            )?;
            x = run.rect().right;
        }
        out.write_all(if x == bounds.left { b".\n" } else { b"\n" })?;
    }
    Ok(())
}

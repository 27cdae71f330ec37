//! The formats that draw or list each cell: plaintext (`.cells`), dblife, Life 1.05 and Life 1.06.

use std::io::{self, Read, Write};
use std::path::Path;

use super::collector::Collector;
use super::header::{after_tag, position, rule_after_tag, within_reach, write_comments};
use super::lines::Line;
use super::notes::Notes;
use super::recognize::state_of;
use super::rle_body::MAX_ALIVE;
use super::{Pattern, Text, has_extension};
use crate::world::{Rect, Result, Run, quoted};

/// A plaintext file spells out its empty cells too.
const MAX_WRITTEN_AREA: u128 = 1 << 28;

fn no_cell(symbol: char) -> String {
    format!("{} is no cell; expected `.`, and `O` or `*`", quoted(&symbol.to_string()))
}

/// Some people space their cells out.
fn symbols_of(row: &str) -> impl Iterator<Item = char> {
    row.chars().filter(|&symbol| symbol != ' ')
}

/// Warns of a comment that looks like a row with a typo in its first cell.
fn check_comment(line: &str, number: usize, notes: &mut Notes) {
    let rest = &line[1..];
    let is_drawn = rest.chars().all(|symbol| matches!(symbol, '.' | 'O' | '*' | '#'));
    if is_drawn && rest.contains(['.', 'O']) && line != "#O" && line != "!..." {
        notes.warn_of_skipped(line, number, "a line that starts with `!` or `#` is a comment");
    }
}

/// Reads plaintext, and David Bell's dblife, which adds counts before cells and a line of offsets.
struct DrawingReader {
    notes: Notes,
    cells: Collector,
    alive: u64,
    frame: Rect,
    y: i64,
    /// Whether there has been a `!` comment, with which a dblife file starts.
    has_comment: bool,
    has_dots: bool,
    first_indentation: Option<usize>,
    /// The first line in which spaces may stand for dead cells.
    first_spaced: Option<usize>,
    /// The first line with a count before a cell.
    first_counted: Option<usize>,
}

pub(super) fn parse_drawing(text: &Text) -> Result<Pattern> {
    let mut reader = DrawingReader {
        notes: Notes::new(text),
        cells: Collector::new(text.memory),
        alive: 0,
        frame: Rect::default(),
        y: 0,
        has_comment: false,
        has_dots: false,
        first_indentation: None,
        first_spaced: None,
        first_counted: None,
    };
    let mut lines = text.lines();
    while let Some(line) = lines.next_line()? {
        reader.read_line(line).map_err(|cause| text.location(line.number).problem(cause))?;
    }
    let DrawingReader { mut notes, cells, frame, has_dots, first_spaced, first_counted, .. } =
        reader;
    if let Some(line) = first_counted
        && has_extension(Path::new(&*text.start().file), &["cells"])
    {
        let cause =
            "a digit here was read as a count, as in dblife; if it is a typo, write `.` or `O`";
        notes.warn(line, cause);
    }
    if !has_dots && let Some(line) = first_spaced {
        let cause =
            "the spaces in this drawing were skipped; if they are dead cells, write `.` for each";
        notes.warn(line, cause);
    }
    notes.pattern.loose = Some(frame);
    Ok(notes.finish(cells.finish().map_err(|cause| text.start().problem(cause))?))
}

impl DrawingReader {
    fn read_line(&mut self, line: Line) -> Result<(), String> {
        let content = line.trimmed();
        if let Some(comment) = content.strip_prefix('!') {
            self.has_comment = true;
            check_comment(content, line.number, &mut self.notes);
            return match after_tag(comment, "name:") {
                Some(name) => self.notes.set_name(name),
                None => self.notes.add_comment(comment.strip_prefix(' ').unwrap_or(comment)),
            };
        }
        if let Some(comment) = content.strip_prefix('#') {
            check_comment(content, line.number, &mut self.notes);
            return self.notes.add_tagged_comment(comment);
        }
        // Like Golly, this leaves the pattern's place to the program.
        if self.frame.height() == 0 && is_dblife_offset(content) {
            return Ok(());
        }
        if !content.is_empty() {
            self.note_spaces(line);
            self.read_row(content)?;
            if content.contains(|symbol: char| symbol.is_ascii_digit()) {
                self.first_counted.get_or_insert(line.number);
            }
        }
        self.y += 1;
        Ok(())
    }

    fn note_spaces(&mut self, line: Line) {
        let content = line.trimmed();
        let indentation = line.raw.trim_end().len() - content.len();
        let first_indentation = *self.first_indentation.get_or_insert(indentation);
        if self.first_spaced.is_none()
            && (indentation != first_indentation || content.contains(' '))
        {
            self.first_spaced = Some(line.number);
        }
        self.has_dots = self.has_dots || content.contains('.');
    }

    fn read_row(&mut self, row: &str) -> Result<(), String> {
        // A `!Name:` marks plaintext, in which a digit is a typo.
        let takes_counts = self.has_comment && self.notes.pattern.name.is_none();
        let mut x = 0;
        let mut count = None;
        // Where the live cells just before `x` start.
        let mut run_start = 0;
        for symbol in symbols_of(row) {
            // No count starts with 0, which is the usual typo for `O`.
            if takes_counts && symbol.is_ascii_digit() && (symbol != '0' || count.is_some()) {
                count = Some(within_reach(count.unwrap_or(0) * 10 + (symbol as i64 - '0' as i64))?);
                continue;
            }
            let state = state_of(symbol).ok_or_else(|| no_cell(symbol))?;
            let end = within_reach(x + count.take().unwrap_or(1))?;
            if state == 0 {
                self.add_run(run_start, x)?;
                run_start = end;
            }
            x = end;
        }
        if let Some(count) = count {
            return Err(format!("the row ends in `{count}`; expected `.`, and `O` or `*`"));
        }
        self.frame = self.frame.union(Rect::new(0, 0, x as u64, self.y as u64 + 1));
        self.add_run(run_start, x)
    }

    fn add_run(&mut self, start: i64, end: i64) -> Result<(), String> {
        let length = (end - start) as u64;
        if length == 0 {
            return Ok(());
        }
        self.alive += length;
        if self.alive > MAX_ALIVE {
            return Err("the pattern has more live cells than the limit, 2^30".into());
        }
        self.cells.push(Run { x: start, y: self.y, length, state: 1 })
    }
}

/// A line such as `5k3h@!` says how far up and to the left the pattern starts.
fn is_dblife_offset(line: &str) -> bool {
    let is_move = |symbol| matches!(symbol, '0'..='9' | '-' | 'h' | 'j' | 'k' | 'l' | ' ');
    line.strip_suffix("@!").is_some_and(|moves| moves.chars().all(is_move))
}

/// The coordinates in a `#P` line, given without its `#`. The space after `P` may be missing.
pub(super) fn block_position(comment: &str) -> Option<&str> {
    let rest = after_tag(comment, "P")?;
    // A comment may start with a period, as in `#P30 gun`.
    let is_place =
        rest.is_empty() || rest.starts_with([' ', '\t', '-', '+']) || position(rest).is_ok();
    if is_place { Some(rest.trim()) } else { None }
}

/// Life 1.05 has drawings, each at the place that a `#P` gives. Life 1.06 has one cell to a line.
struct LifeReader {
    notes: Notes,
    /// Each as (y, x), since they come in any order and must be sorted.
    cells: Vec<(i64, i64)>,
    /// Where the next row of a drawing starts.
    corner: (i64, i64),
}

pub(super) fn parse_life(text: &Text) -> Result<Pattern> {
    let mut reader = LifeReader { notes: Notes::new(text), cells: Vec::new(), corner: (0, 0) };
    let mut lines = text.lines();
    while let Some(line) = lines.next_line()? {
        let content = line.trimmed();
        if !reader.cells.is_empty() && after_tag(content, "#Life 1.0").is_some() {
            let cause = "a second pattern starts here, and was laid over the first";
            reader.notes.warn(line.number, cause);
        }
        let result = reader.read_line(content, line.number);
        result.map_err(|cause| text.location(line.number).problem(cause))?;
    }
    let LifeReader { notes, mut cells, .. } = reader;
    cells.sort_unstable();
    cells.dedup();
    let runs = cells.chunk_by(|a, b| *b == (a.0, a.1 + 1)).map(|row| Run {
        x: row[0].1,
        y: row[0].0,
        length: row.len() as u64,
        state: 1,
    });
    let cells =
        Collector::collect(runs, text.memory).map_err(|cause| text.start().problem(cause))?;
    Ok(notes.finish(cells))
}

impl LifeReader {
    fn read_line(&mut self, line: &str, number: usize) -> Result<(), String> {
        if let Some(comment) = line.strip_prefix('#') {
            check_comment(line, number, &mut self.notes);
            return self.read_comment(comment, number);
        }
        if line.starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first)) {
            let (x, y) = position(line)?;
            return self.add_cell(x, y);
        }
        if !line.is_empty() {
            for (x, symbol) in (self.corner.0..).zip(symbols_of(line)) {
                if state_of(symbol).ok_or_else(|| no_cell(symbol))? != 0 {
                    self.add_cell(x, self.corner.1)?;
                }
            }
            self.corner.1 += 1;
        }
        Ok(())
    }

    fn read_comment(&mut self, comment: &str, number: usize) -> Result<(), String> {
        if let Some(place) = block_position(comment) {
            self.corner = if place.is_empty() { (0, 0) } else { position(place)? };
            return Ok(());
        }
        if let Some(rule) = after_tag(comment, "R").and_then(rule_after_tag) {
            return self.notes.set_rule(rule, number);
        }
        // Alone, `#N` means the normal rule.
        let tag = comment.split(char::is_whitespace).next().unwrap_or_default();
        if tag.eq_ignore_ascii_case("Life") || matches!(comment, "N" | "R" | "r") {
            return Ok(());
        }
        self.notes.add_tagged_comment(comment)
    }

    fn add_cell(&mut self, x: i64, y: i64) -> Result<(), String> {
        self.cells.push((y, x));
        self.notes.pattern.memory.check_so_far("the pattern", size_of_val(&self.cells[..]))
    }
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

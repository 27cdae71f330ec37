//! Reads text a line at a time, so that a file of any size takes little memory.

use std::io::{self, Read};
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};

use super::text::{BYTE_ORDER_MARK, LineEnds, PADDING, decoding, encoding_of};
use super::{Input, cannot_read};
use crate::world::{Location, MemoryLimit, Result};

/// A place in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// As messages give it.
    pub line: usize,
    /// In bytes of UTF-8, from 0.
    pub column: usize,
}

impl Position {
    pub const END: Self = Self { line: usize::MAX, column: 0 };
}

/// The text of an [`Input`], or a part of it.
#[derive(Clone)]
pub struct Text<'a> {
    input: &'a Input<'a>,
    encoding: &'static Encoding,
    file: Location,
    /// The number of the input's first line. It is not 1 for a string from within a file.
    first_line: usize,
    part: Range<Position>,
    pub(super) memory: MemoryLimit,
}

impl<'a> Text<'a> {
    pub fn decode(input: &'a Input<'a>, file: &Location, memory: MemoryLimit) -> Result<Self> {
        let encoding = encoding_of(input.reader()).map_err(|error| cannot_read(file, &error))?;
        Ok(Self { encoding, ..Self::of_utf8(input, file, memory) })
    }

    /// For text that is decoded already. `start` is where its first line stands.
    pub fn of_utf8(input: &'a Input<'a>, start: &Location, memory: MemoryLimit) -> Self {
        let first_line = start.line.unwrap_or(1);
        let part = Position { line: first_line, column: 0 }..Position::END;
        Self { input, encoding: UTF_8, file: start.clone(), first_line, part, memory }
    }

    /// What lies within `range` of this text.
    pub fn part(&self, range: Range<Position>) -> Self {
        let part = range.start.max(self.part.start)..range.end.min(self.part.end);
        Self { part, ..self.clone() }
    }

    pub fn start(&self) -> Location {
        self.location(self.part.start.line)
    }

    pub fn location(&self, line: usize) -> Location {
        self.file.line(line)
    }

    pub fn lines(&self) -> Lines<'_> {
        Lines {
            text: self,
            reader: Some(Box::new(decoding(self.input.reader(), self.encoding))),
            line_ends: LineEnds::default(),
            buffer: String::new(),
            consumed: 0,
            number: self.first_line,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    /// Where `raw` starts, which is past 0 only in the first line of a part.
    pub column: usize,
    /// Without its line end.
    pub raw: &'a str,
}

impl<'a> Line<'a> {
    /// Without its indentation, or the `>` that mail and forums put before a quoted line.
    pub fn trimmed(self) -> &'a str {
        self.raw.trim_start_matches(['>', ' ', '\t']).trim()
    }

    /// The place of this byte of `raw`.
    pub fn position(self, offset: usize) -> Position {
        Position { line: self.number, column: self.column + offset }
    }
}

pub struct Lines<'a> {
    text: &'a Text<'a>,
    /// `None` once all has been read into `buffer`.
    reader: Option<Box<dyn Read + 'a>>,
    line_ends: LineEnds,
    buffer: String,
    /// How much of `buffer` has been handed out.
    consumed: usize,
    /// The number of the next line.
    number: usize,
}

impl Lines<'_> {
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>> {
        let Range { start, end } = self.text.part;
        let (number, range) = loop {
            let number = self.number;
            if (Position { line: number, column: 0 }) >= end {
                return Ok(None);
            }
            let Some(range) = self.advance()? else { return Ok(None) };
            if number >= start.line {
                break (number, range);
            }
        };
        let mut raw = &self.buffer[range];
        if number == self.text.first_line {
            raw = raw.trim_start_matches(BYTE_ORDER_MARK);
        }
        if number == end.line {
            raw = raw.get(..end.column).unwrap_or(raw);
        }
        let column = if number == start.line { start.column } else { 0 };
        Ok(Some(Line { number, column, raw: raw.get(column..).unwrap_or_default() }))
    }

    /// Moves past the next line, and returns where in `buffer` it is.
    fn advance(&mut self) -> Result<Option<Range<usize>>> {
        let mut length = 0;
        loop {
            let rest = &self.buffer[self.consumed..];
            if let Some(more) = rest[length..].find('\n') {
                let line = self.consumed..self.consumed + length + more;
                self.consumed = line.end + 1;
                self.number += 1;
                return Ok(Some(line));
            }
            if self.reader.is_none() {
                let line = self.consumed..self.consumed + rest.trim_end_matches(PADDING).len();
                self.consumed = self.buffer.len();
                self.number += 1;
                return Ok(if line.is_empty() { None } else { Some(line) });
            }
            length = rest.len();
            // Halved, because escapes or base64 make a line longer than what it holds.
            let fits = self.text.memory.check_so_far("this line", length / 2);
            fits.map_err(|cause| self.text.location(self.number).problem(cause))?;
            self.refill().map_err(|error| cannot_read(&self.text.file, &error))?;
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        let Some(reader) = &mut self.reader else { return Ok(()) };
        self.buffer.replace_range(..self.consumed, "");
        self.consumed = 0;
        let mut chunk = [0; 16 << 10];
        let count = reader.read(&mut chunk)?;
        let piece = str::from_utf8(&chunk[..count]).map_err(io::Error::other)?;
        self.line_ends.append(piece, &mut self.buffer);
        if count == 0 {
            self.line_ends.flush(&mut self.buffer);
            self.reader = None;
        }
        Ok(())
    }
}

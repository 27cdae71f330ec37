//! Makes a TOML file safe to parse.
//!
//! The parser wants the whole text in memory, and spends up to a kilobyte on one bracket. So the
//! file is first read a line at a time, to add up what parsing will cost. A saved world's cells are
//! left in the file, from where they can be read or copied without being held as text.

use toml::de::DeTable;

use crate::format::{Lines, Position, Text};
use crate::world::{MemoryLimit, Result};

/// What the parser spends on a byte that may open a table, and on any other byte of markup.
const TABLE_BYTES: usize = 1200;
const TOKEN_BYTES: usize = 100;

/// The most that the markup of a file may cost when `--memory` does not apply.
const FIXED_MARKUP_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
pub enum Limit {
    Memory(MemoryLimit),
    /// Only the markup is limited, to about 160 KiB. Strings and comments may be of any length.
    Fixed,
}

pub struct Outline<'a> {
    /// The file's text, in which `start.cells` is an empty string if there is a `gap`.
    pub text: String,
    pub gap: Option<Gap<'a>>,
}

/// The contents of `start.cells`, which were left out of an outline.
pub struct Gap<'a> {
    /// Where in the outline's text they belong.
    pub offset: usize,
    /// How many line ends they have.
    pub line_ends: usize,
    pub cells: Text<'a>,
}

impl<'a> Outline<'a> {
    pub fn read(file: &Text<'a>, limit: Limit) -> Result<Self> {
        if let Some(outline) = Self::read_with_gap(file, limit)? {
            return Ok(outline);
        }
        let mut reader = Reader::new(file, limit);
        let mut lines = file.lines();
        while let Some(line) = lines.next_line()? {
            reader.keep(line.raw, line.number)?;
        }
        Ok(Self { text: reader.text, gap: None })
    }

    /// `None` if what looked like the cells cannot be left out after all.
    fn read_with_gap(file: &Text<'a>, limit: Limit) -> Result<Option<Self>> {
        let mut reader = Reader::new(file, limit);
        let mut gap = None;
        let mut lines = file.lines();
        while let Some(line) = lines.next_line()? {
            let may_open = gap.is_none() && reader.string.is_none();
            let opening = if may_open { opening_of_cells(line.raw) } else { None };
            let start = Position { line: line.number + 1, column: 0 };
            reader.keep(line.raw, line.number)?;
            if let Some(quotes) = opening {
                let offset = reader.text.len();
                let Some(end) = reader.skip_cells(&mut lines, quotes)? else { return Ok(None) };
                let cells = file.part(start..end);
                gap = Some(Gap { offset, line_ends: end.line - start.line, cells });
            }
        }
        if gap.as_ref().is_some_and(|gap| !is_in_cells(&reader.text, gap.offset)) {
            return Ok(None);
        }
        Ok(Some(Self { text: reader.text, gap }))
    }
}

/// The quotes, if `line` opens a multiline string for a key `cells` and holds none of its text.
fn opening_of_cells(line: &str) -> Option<&'static str> {
    let (key, value) = line.split_once('=')?;
    if !matches!(key.trim(), "cells" | "start.cells") {
        return None;
    }
    ["\"\"\"", "'''"].into_iter().find(|&quotes| value.trim_start() == quotes)
}

/// Whether `offset` lies in `start.cells`, and not in a key of that name in another table.
fn is_in_cells(text: &str, offset: usize) -> bool {
    // A syntax error is the same with the gap and without it.
    let Ok(root) = DeTable::parse(text) else { return true };
    let cells = root.get_ref().get("start").and_then(|start| start.get_ref().get("cells"));
    cells.is_some_and(|cells| cells.span().contains(&offset))
}

struct Reader<'a> {
    file: &'a Text<'a>,
    limit: Limit,
    text: String,
    /// The memory that parsing will take for all but strings and comments.
    markup_bytes: usize,
    line_count: usize,
    /// The quotes of the string that is open at the end of `text`.
    string: Option<&'static [u8]>,
}

impl<'a> Reader<'a> {
    fn new(file: &'a Text<'a>, limit: Limit) -> Self {
        Self { file, limit, text: String::new(), markup_bytes: 0, line_count: 0, string: None }
    }

    fn keep(&mut self, line: &str, number: usize) -> Result<()> {
        self.count_markup(line.as_bytes());
        self.line_count += 1;
        let length = self.text.len() + line.len() + self.line_count * size_of::<usize>();
        let fits = match self.limit {
            // Halved, because escapes or base64 make a carried file longer than it is.
            Limit::Memory(memory) => {
                memory.check_so_far("reading it", self.markup_bytes + length / 2)
            }
            Limit::Fixed if self.markup_bytes > FIXED_MARKUP_BYTES => {
                Err("it has more keys and values than the limit, about 160 KiB of them".into())
            }
            Limit::Fixed => Ok(()),
        };
        fits.map_err(|cause| self.file.location(number).problem(cause))?;
        self.text.push_str(line);
        self.text.push('\n');
        Ok(())
    }

    /// Follows strings and comments as the parser will, and counts all that is outside them.
    fn count_markup(&mut self, line: &[u8]) {
        const QUOTES: [&[u8]; 4] = [b"\"\"\"", b"'''", b"\"", b"'"];
        let mut rest = line;
        // To the parser, a quote in the middle of a word opens no string.
        let mut in_word = false;
        while let Some(&byte) = rest.first() {
            let mut length = 1;
            if let Some(quotes) = self.string {
                if byte == b'\\' && quotes[0] == b'"' {
                    length = rest.len().min(2);
                } else if byte == quotes[0] && rest.starts_with(quotes) {
                    // A multiline string may end in one or two quotes of its own.
                    let most = if quotes.len() == 3 { 5 } else { 1 };
                    length = rest.iter().take(most).take_while(|&&next| next == byte).count();
                    self.string = None;
                }
            } else if byte == b'#' {
                break;
            } else {
                self.markup_bytes += if b"[{.".contains(&byte) { TABLE_BYTES } else { TOKEN_BYTES };
                self.string =
                    QUOTES.into_iter().find(|quotes| !in_word && rest.starts_with(quotes));
                length = self.string.map_or(1, <[u8]>::len);
                in_word = self.string.is_none() && !b".=,[]{} \t".contains(&byte);
            }
            rest = &rest[length..];
        }
        if self.string.is_none_or(|quotes| quotes.len() == 1) {
            self.string = None;
            // For the line end, and any comment before it.
            self.markup_bytes += 2 * TOKEN_BYTES;
        }
    }

    /// Passes over a string up to its closing `quotes`, and returns their place. Gives `None` if
    /// the string has anything that TOML does not take literally, or has no end.
    fn skip_cells(&mut self, lines: &mut Lines, quotes: &str) -> Result<Option<Position>> {
        let quote = quotes.as_bytes()[0];
        let is_special =
            |byte: u8| byte == quote || byte == b'\\' || (byte.is_ascii_control() && byte != b'\t');
        while let Some(line) = lines.next_line()? {
            let Some(offset) = line.raw.bytes().position(is_special) else { continue };
            let rest = &line.raw[offset..];
            if rest.bytes().take_while(|&byte| byte == quote).count() != quotes.len() {
                return Ok(None);
            }
            self.keep(rest, line.number)?;
            return Ok(Some(line.position(offset)));
        }
        Ok(None)
    }
}

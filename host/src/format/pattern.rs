//! What a pattern file holds, whatever its format.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use flate2::read::MultiGzDecoder;

use super::{RuleString, decode, lines, macrocell, mcell, plain, read_limited, rle};
use crate::world::{Cells, Edges, Location, MemoryLimit, Rect, Result, Run, WorldSettings};

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub cells: Arc<Cells>,
    pub rule: RuleString,
    /// Where the rule is named, for messages.
    pub rule_location: Location,
    /// The box to center on a finite grid, or `None` if the file gives the cells' position.
    pub loose: Option<Rect>,
    /// The file uses only `B` and `O`: either states 2 and 15, or `b` and `o` in capitals.
    pub capitals: bool,
    pub generation: u64,
    pub name: Option<String>,
    pub comments: Vec<String>,
}

/// The formats that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Macrocell,
    Plaintext,
}

impl Pattern {
    /// For a file, and for what it decompresses to.
    pub const MAX_MIB: u64 = 1024;

    pub fn new(cells: Arc<Cells>, location: &Location) -> Self {
        Self {
            cells,
            rule: RuleString::default(),
            rule_location: location.clone(),
            loose: None,
            capitals: false,
            generation: 0,
            name: None,
            comments: Vec::new(),
        }
    }

    /// Whether files with this extension are usually patterns.
    pub fn has_extension(extension: &str) -> bool {
        let usual = ["rle", "mc", "cells", "lif", "life", "mcl", "gz", "zip", "txt"];
        usual.iter().any(|own| own.eq_ignore_ascii_case(extension))
    }

    pub fn read(path: &Path, memory: MemoryLimit) -> Result<Self> {
        let location = Location::path(path);
        let bytes = read_limited(path, Self::MAX_MIB)
            .map_err(|error| location.problem(format!("cannot read it: {error}")))?;
        Self::from_bytes(&bytes, &location, memory)
    }

    pub fn from_bytes(bytes: &[u8], file: &Location, memory: MemoryLimit) -> Result<Self> {
        let bytes = unpacked(bytes).map_err(|cause| file.problem(cause))?;
        memory.check("reading it", bytes.len()).map_err(|cause| file.problem(cause))?;
        Self::parse(&decode(&bytes), &file.line(1))
    }

    /// Tells the format by the content. `start` is where the first line of `text` stands.
    pub fn parse(text: &str, start: &Location) -> Result<Self> {
        let (text, start) = unfenced(text, start);
        let lines = lines::trimmed(text).filter(|line| !line.is_empty());
        let any_starts = |tag: &str| {
            let mut head = lines.clone().take_while(|line| line.starts_with(['#', '[']));
            head.any(|line| line.get(..tag.len()).is_some_and(|own| own.eq_ignore_ascii_case(tag)))
        };
        let first_data = lines.clone().find(|line| !line.starts_with(['#', '!']));
        let is_drawing =
            || lines.clone().filter(|line| !line.starts_with(['#', '!'])).all(plain::is_row);
        let parse = if any_starts("[M1]") || any_starts("[M2]") {
            macrocell::parse
        } else if any_starts("#MCell") || any_starts("#L ") {
            mcell::parse
        } else if any_starts("#Life 1.0")
            || first_data.is_some_and(|line| lines::position(line).is_ok())
        {
            plain::parse_life
        } else if first_data.is_some() && is_drawing() {
            if any_starts("#P") { plain::parse_life } else { plain::parse_cells }
        } else if lines.clone().next().is_some_and(|line| line.starts_with('!'))
            && first_data.is_some_and(plain::is_row)
        {
            plain::parse_cells
        } else {
            rle::parse
        };
        parse(text, &start)
    }

    /// Takes a line after its `#`, in the styles that all formats share.
    pub(super) fn add_comment(&mut self, comment: &str) {
        let (tag, rest) = comment.split_once(char::is_whitespace).unwrap_or((comment, ""));
        match tag {
            "N" | "n" if self.name.is_none() => {
                self.name = Some(rest.trim().to_owned()).filter(|name| !name.is_empty())
            }
            "C" | "c" | "O" | "o" | "D" | "d" => self.comments.push(rest.to_owned()),
            _ => self.comments.push(comment.trim().to_owned()),
        }
    }

    /// Writes the pattern for a rule that has this many `states`.
    pub fn write(&self, format: Format, states: usize, out: &mut dyn Write) -> io::Result<()> {
        let out = &mut Measured { out, length: 0 };
        match format {
            Format::Rle => rle::write(self, states, out),
            Format::Macrocell => macrocell::write(self, states, out),
            Format::Plaintext => plain::write_cells(self, out),
        }
    }

    /// Only the cells and their position, in the format that suits them.
    pub fn text_of(cells: Arc<Cells>, states: usize) -> io::Result<String> {
        let (census, mut text) = (cells.census(), Vec::new());
        let near =
            census.bounds.is_none_or(|bounds| Rect::centered(1 << 40, 1 << 40).contains(bounds));
        // RLE takes about two bytes a cell, and a tree's text is smaller than the tree.
        let terse = census.population() <= (cells.bytes() as u128).clamp(10_000, 1 << 22);
        let rle = matches!(*cells, Cells::Grid { .. }) || (near && terse);
        let format = if rle { Format::Rle } else { Format::Macrocell };
        Self::new(cells, &Location::file("")).write(format, states, &mut text)?;
        String::from_utf8(text).map_err(io::Error::other)
    }

    /// Refuses to write a file that could not be opened again.
    pub fn check_length(bytes: u64) -> io::Result<()> {
        if bytes <= Self::MAX_MIB << 20 {
            return Ok(());
        }
        let limit = Self::MAX_MIB;
        Err(io::Error::other(format!("it would be larger than rulelab opens, {limit} MiB")))
    }

    /// The cells for a rule with this many `states`.
    pub fn cells_for(&self, states: usize) -> Result<Arc<Cells>, String> {
        let census = self.cells.census();
        if self.capitals && census.counts[15] > 0 && states <= 15 {
            let alive =
                self.cells.runs().filter(|run| run.state == 15).map(|run| Run { state: 1, ..run });
            return Ok(Arc::new(Cells::Runs(alive.collect())));
        }
        let (state, last) = (census.highest_state(), states - 1);
        if state > last {
            return Err(format!(
                "the pattern has cells in state {state}, but the rule's states end at {last}"
            ));
        }
        Ok(self.cells.clone())
    }

    /// The cells as they land in a world whose rule has this many `states`.
    pub fn place(&self, settings: &WorldSettings, states: usize) -> Result<Arc<Cells>, String> {
        let mut cells = self.cells_for(states)?;
        let bounds = (settings.edges != Edges::Infinite).then(|| cells.census().bounds);
        let Some(mut bounds) = bounds.flatten() else { return Ok(cells) };
        if let (Some(frame), Cells::Runs(runs)) = (self.loose, &*cells) {
            let centering = |frame: Rect| {
                let target = Rect::centered(frame.width(), frame.height());
                (target.left - frame.left, target.top - frame.top)
            };
            // A wrong header must not push the cells out of a grid that they fit.
            let (dx, dy) = Some(centering(frame))
                .filter(|&(dx, dy)| settings.size.rect().contains(bounds.moved(dx, dy)))
                .unwrap_or_else(|| centering(bounds));
            let mut runs = runs.clone();
            runs.shift(dx, dy);
            (cells, bounds) = (Arc::new(Cells::Runs(runs)), bounds.moved(dx, dy));
        }
        settings.size.check_fit(bounds)?;
        Ok(cells)
    }
}

struct Measured<'a> {
    out: &'a mut dyn Write,
    length: u64,
}

impl Write for Measured<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.length += written as u64;
        Pattern::check_length(self.length).map(|()| written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn unpacked(bytes: &[u8]) -> Result<Cow<'_, [u8]>, String> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err("this is a zip archive; unpack it, and open a pattern from it".into());
    }
    if !bytes.starts_with(b"\x1f\x8b") {
        return Ok(bytes.into());
    }
    let damaged = |error| format!("its gzip data is damaged or cut short ({error})");
    // Measured first, so that a small file that is too large inside takes no memory.
    let limit = Pattern::MAX_MIB << 20;
    let length = io::copy(&mut MultiGzDecoder::new(bytes).take(limit + 1), &mut io::sink())
        .map_err(damaged)?;
    if length > limit {
        return Err(format!("it decompresses to more than the limit, {} MiB", Pattern::MAX_MIB));
    }
    let mut plain = Vec::with_capacity(length as usize);
    MultiGzDecoder::new(bytes).read_to_end(&mut plain).map_err(damaged)?;
    Ok(plain.into())
}

/// The part of a forum's post that is marked as code, or else all of `text`.
fn unfenced<'a>(text: &'a str, start: &Location) -> (&'a str, Location) {
    let mut offset = 0;
    // A pattern's own comments may quote such marks.
    let prose = text
        .split_inclusive('\n')
        .take(50)
        .take_while(|line| !line.trim_start().starts_with(['#', '!']));
    for (index, line) in prose.enumerate() {
        for (opening, closing) in [
            ("[code]", "[/code]"),
            ("[CODE]", "[/CODE]"),
            ("```", "```"),
            ("Code: Select all", "\0"),
        ] {
            let Some(at) = line.find(opening) else { continue };
            let after = &line[at + opening.len()..];
            // The rest of the line may be empty, or name a language.
            let skips = after.trim().bytes().all(|byte| byte.is_ascii_lowercase());
            let inside = &text[offset + if skips { line.len() } else { at + opening.len() }..];
            let location = start.line(start.line.unwrap_or(1) + index + usize::from(skips));
            let inside = inside.split(closing).next().unwrap_or(inside);
            if !inside.starts_with("[code]") {
                return (inside, location);
            }
        }
        offset += line.len();
    }
    (text, start.clone())
}

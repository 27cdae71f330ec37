//! Tells a pattern's format by its content.

use super::notes::Notes;
use super::recognize::{Detected, format_of_tag, is_rle_header, is_row};
use super::{Text, apgcode, header, plain, rle};
use crate::world::Result;

/// What the lines of a text have shown. *Data* is any line but blank ones and comments.
#[derive(Default)]
struct Survey {
    data_lines: usize,
    /// How many of the data lines are rows of a drawing.
    rows: usize,
    first_data_is_row: bool,
    /// Whether a `!` comment comes before all data. RLE has no such comments.
    has_drawing_comment: bool,
    /// Whether a `#P` line places a block, as in Life 1.05.
    has_block: bool,
    /// Whether data has a `$` or a `!`, or is an RLE header.
    has_rle_marks: bool,
}

pub fn detect(text: &Text) -> Result<Detected> {
    if let Some(format) = declared_format(text)? {
        return Ok(format);
    }
    let mut survey = Survey::default();
    let mut lines = text.lines();
    while !survey.has_rle_marks
        && let Some(line) = lines.next_line()?
    {
        let line = line.trimmed();
        if survey.data_lines == 0 && header::position(line).is_ok() {
            return Ok(Detected::Life);
        }
        survey.add(line);
    }
    let drawing = if survey.has_block { Detected::Life } else { Detected::Drawing };
    if survey.data_lines > 0 && survey.rows == survey.data_lines {
        return Ok(drawing);
    }
    let header = rle::find_header(text)?;
    // A drawing with a typo must reach the reader that names the typo. As RLE it would end at its
    // first `!`, or have all its rows joined into one.
    let is_drawing = match header {
        Some(_) => survey.has_drawing_comment && survey.first_data_is_row,
        None if survey.has_drawing_comment => survey.data_lines > 0,
        None => !survey.has_rle_marks && survey.rows > 0,
    };
    Ok(if is_drawing { drawing } else { Detected::Rle { header } })
}

impl Survey {
    fn add(&mut self, line: &str) {
        if let Some(comment) = line.strip_prefix('#') {
            self.has_block |= plain::block_position(comment).is_some();
        } else if line.starts_with('!') {
            // After RLE, the `!` that ends it may stand on a line of its own.
            self.has_drawing_comment |= self.data_lines == 0;
            self.has_rle_marks = self.rows < self.data_lines && line == "!";
        } else if !line.is_empty() {
            if is_row(line) {
                self.rows += 1;
                self.first_data_is_row |= self.data_lines == 0;
            } else {
                self.has_rle_marks = line.contains(['$', '!']) || is_rle_header(line);
            }
            self.data_lines += 1;
        }
    }
}

/// The format that a tag among the first lines names.
fn declared_format(text: &Text) -> Result<Option<Detected>> {
    let mut notes = Notes::new(text);
    let mut has_drawing_comment = false;
    let mut lines = text.lines();
    while let Some(line) = lines.next_line()? {
        let content = line.trimmed();
        if content.is_empty() {
            continue;
        }
        if apgcode::is_code(content) {
            return Ok(Some(Detected::Apgcode));
        }
        if !content.starts_with(['#', '[', '!']) {
            break;
        }
        // After a drawing's comment, such a tag is a comment too.
        has_drawing_comment |= content.starts_with('!');
        if !has_drawing_comment && let Some(format) = format_of_tag(content) {
            return Ok(Some(format));
        }
        // Endless comments are refused now, and not after three more passes over them.
        notes.count(content).map_err(|cause| text.location(line.number).problem(cause))?;
    }
    Ok(None)
}

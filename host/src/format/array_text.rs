//! Cells with fields as text, for saved worlds and the clipboard:
//!
//! ```text
//! #Arrays 4x2 at -2,-1
//! #R lenia
//! a:
//! 0 0.25 0.5 0
//! 4*0
//! ```
//!
//! Each array has its name, then one line for each row. `4*0` stands for four zeros. The array
//! `state` is left out if it is all 0.

use std::fmt::Write as _;
use std::io::{self, Write};

use rulelab_sdk::abi::MAX_FIELDS;

use super::array::checked_size;
use super::header::{position, rule_after_tag};
use super::notes::Notes;
pub use super::recognize::is_arrays_header as is_header;
use super::recognize::{ARRAYS_TAG, split_arrays_header};
use super::{LimitedWriter, Pattern, RuleString, Text};
use crate::world::{
    Array, Cells, Field, FieldValues, MemoryLimit, Rect, Result, STATE_NAME, Size, cell_bytes,
    quoted,
};

pub fn parse(text: &Text) -> Result<Pattern> {
    let mut notes = Notes::new(text);
    let mut reader: Option<Reader> = None;
    let mut last_number = text.start().line.unwrap_or(1);
    let mut lines = text.lines();
    while let Some(line) = lines.next_line()? {
        let content = line.trimmed();
        if content.is_empty() {
            continue;
        }
        last_number = line.number;
        let read = match (&mut reader, content.strip_prefix('#')) {
            (None, _) if is_header(content) => match Reader::new(content, text.memory) {
                Ok(new) => {
                    reader = Some(new);
                    Ok(())
                }
                Err(cause) => Err(cause),
            },
            (Some(_), _) if is_header(content) => {
                Err("a second pattern starts here; open each pattern by itself".into())
            }
            (_, Some(comment)) => match comment.strip_prefix('R').and_then(rule_after_tag) {
                Some(rule) => notes.set_rule(rule.trim(), line.number),
                None => notes.add_tagged_comment(comment),
            },
            (Some(reader), None) => reader.add_line(content),
            (None, None) => Err(format!("expected a first line like `{ARRAYS_TAG}20x10`")),
        };
        read.map_err(|cause| text.location(line.number).problem(cause))?;
    }
    let array = reader.ok_or_else(|| "it has no arrays".to_owned()).and_then(Reader::finish);
    let array = array.map_err(|cause| text.location(last_number).problem(cause))?;
    Ok(notes.finish(Cells::Array(array)))
}

struct Reader {
    size: Size,
    rect: Rect,
    memory: MemoryLimit,
    /// The states are among them until the end. The last is the one that is being read.
    arrays: Vec<FieldValues>,
}

impl Reader {
    fn new(header: &str, memory: MemoryLimit) -> Result<Self, String> {
        let ((width, height), corner) = split_arrays_header(header).unwrap_or_default();
        let size = Size::new(width, height)?;
        let rect = match corner.map(position).transpose()? {
            Some((left, top)) => Rect::new(left, top, width as u64, height as u64),
            None => size.rect(),
        };
        Ok(Self { size, rect, memory, arrays: Vec::new() })
    }

    fn add_line(&mut self, line: &str) -> Result<(), String> {
        if let Some(name) = line.strip_suffix(':') {
            return self.begin_array(name.trim());
        }
        let Some(array) = self.arrays.last_mut() else {
            return Err("expected the name of a field and a colon, as in `u:`".into());
        };
        if array.values.len() == self.size.cells() {
            return Err(format!(
                "`{}` has more rows than the height, {}",
                array.name,
                self.size.height()
            ));
        }
        let width = self.size.width();
        let mut columns: usize = 0;
        for word in line.split([' ', '\t', ',']).filter(|word| !word.is_empty()) {
            let (count, value) = parse_run(word)?;
            if array.name == STATE_NAME && f32::from(value as u8) != value {
                return Err(format!(
                    "{} is no state; a state is a whole number from 0 to 255",
                    quoted(word)
                ));
            }
            columns = columns.saturating_add(count);
            if columns <= width {
                array.values.extend(std::iter::repeat_n(value, count));
            }
        }
        if columns != width {
            return Err(format!("this row has {columns} values, but the width is {width}"));
        }
        Ok(())
    }

    fn begin_array(&mut self, name: &str) -> Result<(), String> {
        self.check_last_is_whole()?;
        if name != STATE_NAME {
            Field::check_name(name)?;
        }
        if self.arrays.iter().any(|array| array.name == name) {
            return Err(format!("there is an array `{name}` already"));
        }
        if self.arrays.len() > MAX_FIELDS as usize {
            return Err(format!("there are more fields than the limit, {MAX_FIELDS}"));
        }
        let cell_bytes = cell_bytes(self.arrays.len() + 1);
        checked_size(self.rect.width(), self.rect.height(), cell_bytes, self.memory)?;
        self.arrays.push(FieldValues { name: name.into(), values: Vec::new() });
        Ok(())
    }

    fn check_last_is_whole(&self) -> Result<(), String> {
        match self.arrays.last() {
            Some(array) if array.values.len() < self.size.cells() => Err(format!(
                "`{}` ends after {} rows, but the height is {}",
                array.name,
                array.values.len() / self.size.width(),
                self.size.height()
            )),
            _ => Ok(()),
        }
    }

    fn finish(mut self) -> Result<Array, String> {
        self.check_last_is_whole()?;
        if self.arrays.is_empty() {
            return Err("it has no arrays; each starts with a name and a colon, as in `u:`".into());
        }
        let states = match self.arrays.iter().position(|array| array.name == STATE_NAME) {
            Some(index) => {
                self.arrays.remove(index).values.iter().map(|&state| state as u8).collect()
            }
            None => vec![0; self.size.cells()],
        };
        Ok(Array { rect: self.rect, states, fields: self.arrays })
    }
}

/// A number, or a count and a number, as in `4*0.5`.
fn parse_run(word: &str) -> Result<(usize, f32), String> {
    let (count, value) = match word.split_once('*') {
        Some((count, value)) => (count.parse().ok(), value),
        None => (Some(1), word),
    };
    match (count, value.parse::<f32>()) {
        (Some(count), Ok(value)) if value.is_finite() => Ok((count, value)),
        _ => Err(format!(
            "{} is no finite number; write it like 0.25, or like 4*0.25 for four of them",
            quoted(word)
        )),
    }
}

/// Each number gets the fewest digits that read back as the same bits.
pub fn write(array: &Array, rule: Option<&RuleString>, out: &mut dyn Write) -> io::Result<()> {
    let out = &mut LimitedWriter::new(out);
    let rect = array.rect;
    writeln!(out, "{ARRAYS_TAG}{}x{} at {},{}", rect.width(), rect.height(), rect.left, rect.top)?;
    if let Some(rule) = rule {
        writeln!(out, "#R {rule}")?;
    }
    if array.states.iter().any(|&state| state != 0) {
        writeln!(out, "{STATE_NAME}:")?;
        for (_, row) in array.rows() {
            write_row(&Vec::from_iter(row.iter().map(|&state| f32::from(state))), out)?;
        }
    }
    for field in &array.fields {
        writeln!(out, "{}:", field.name)?;
        for row in field.values.chunks(rect.width() as usize) {
            write_row(row, out)?;
        }
    }
    Ok(())
}

fn write_row(row: &[f32], out: &mut dyn Write) -> io::Result<()> {
    let mut line = String::new();
    for run in row.chunk_by(|a, b| a.to_bits() == b.to_bits()) {
        // Writing to a string cannot fail.
        if run.len() > 1 {
            let _ = write!(line, "{}*", run.len());
        }
        // Unlike the plain form, this one gives very large and very small numbers an exponent.
        let _ = write!(line, "{:?}", run[0]);
        if line.ends_with(".0") {
            line.truncate(line.len() - 2);
        }
        line.push(' ');
    }
    writeln!(out, "{}", line.trim_end())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::format::pattern_from_bytes;
    use crate::world::Location;

    fn read(text: &str) -> Result<Pattern> {
        pattern_from_bytes(text.as_bytes(), &Location::file("a"), MemoryLimit { mib: 10 })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn every_finite_number_reads_back_as_the_same_bits(
            bits in prop::collection::vec(prop_oneof![any::<u32>(), 0..3u32, Just(1 << 31), Just(0x4120_0000)], 12),
            states in prop::collection::vec(0..=255u8, 12),
        ) {
            let values = Vec::from_iter(bits.into_iter().map(f32::from_bits).map(|value| if value.is_finite() { value } else { f32::MAX }));
            let fields = vec![FieldValues { name: "Depth_2".into(), values: values.clone() }];
            let array = Array { rect: Rect::new(-7, 5, 4, 3), states, fields };
            let mut text = Vec::new();
            write(&array, Some(&"lenia".parse().unwrap()), &mut text).unwrap();
            let pattern = read(str::from_utf8(&text).unwrap()).unwrap();
            let back = pattern.cells.with_fields().unwrap();
            prop_assert_eq!((back, &*pattern.rule.rule), (&array, "lenia"));
            prop_assert_eq!(bytemuck::cast_slice::<f32, u32>(&back.fields[0].values), bytemuck::cast_slice::<f32, u32>(&values));
        }
    }

    #[test]
    fn a_text_may_be_indented_quoted_and_commented_and_is_centered_by_default() {
        let pattern = read("Try this:\r\n```\r\n  #arrays 3 x 2\r\n\r\n #C Soft.\r\n u :\r\n 1, 2,\t3e0\r\n> 2*.5 -1\r\n```").unwrap();
        let array = pattern.cells.with_fields().unwrap();
        assert_eq!((array.rect, &array.states[..]), (Rect::centered(3, 2), &[0; 6][..]));
        assert_eq!(array.fields[0].values, [1.0, 2.0, 3.0, 0.5, 0.5, -1.0]);
        assert_eq!(read("#Arrays of blocks\n3o!").unwrap().cells.census().population(), 3);
    }

    #[test]
    fn each_mistake_is_named_with_its_line() {
        for (text, expected) in [
            ("2x1\n1 2", "a:2: expected the name of a field"),
            ("2x1", "a:1: it has no arrays"),
            ("2x1\nu:\n1", "a:3: this row has 1 values, but the width is 2"),
            ("2x1\nu:\n0,5 0,5", "a:3: this row has 4 values"),
            ("2x1\nu:\n99999999999999*1", "a:3: this row has 99999999999999 values"),
            ("2x1\nu:\n1 nan", "a:3: `nan` is no finite number"),
            ("2x1\nu:\n1 1e39", "a:3: `1e39` is no finite number"),
            ("2x1\nu:\n1 2\n3 4", "a:4: `u` has more rows than the height, 1"),
            ("2x2\nu:\n1 2\nv:", "a:4: `u` ends after 1 rows"),
            ("2x2\nu:\n1 2", "a:3: `u` ends after 1 rows"),
            ("1x1\nu:\n1\nu:", "a:4: there is an array `u` already"),
            ("1x1\nstate:\n0.5", "a:3: `0.5` is no state"),
            ("1x1\nstate:\n256", "a:3: `256` is no state"),
            ("1x1\nmy field:", "a:2: `my field` is not a valid name"),
            ("1x1\nu:\n1\n#Arrays 1x1", "a:4: a second pattern starts here"),
            ("0x1", "a:1: the size 0x1 is out of range"),
            ("1x1 at 5", "a:1: `5` is no position"),
            ("9000x9000\nu:", "a:2: a 9000x9000 array needs 387 MiB"),
        ] {
            let problem = read(&format!("#Arrays {text}")).expect_err(text).to_string();
            assert!(problem.starts_with(expected), "{text}\n{problem}");
        }
    }
}

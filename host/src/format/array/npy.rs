//! numpy's `.npy`: a magic string, a version, a header that is a Python dictionary, and the values.
//!
//! The crate npyz allocates and multiplies whatever a header claims before its caller can look. So
//! the header, which has only three keys, is read here.

use std::io::{self, ErrorKind, Read, Write};

use super::size::checked_size;
use crate::world::{Array, Cells, MemoryLimit, Rect, Size, quoted};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// numpy itself refuses a longer header.
const MOST_HEADER_BYTES: u32 = 10_000;
const DAMAGED_HEADER: &str = "its header is damaged; write it again with numpy.save";
const CONVERSION: &str = "convert it with `.astype(\"uint8\")`";

pub(super) struct Header {
    item: ItemType,
    /// Whether the values go column by column.
    is_fortran_order: bool,
    height: u64,
    width: u64,
}

#[derive(Clone, Copy)]
struct ItemType {
    bytes: usize,
    kind: ItemKind,
    is_big_endian: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum ItemKind {
    Unsigned,
    Signed,
    Float,
}

impl Header {
    pub fn read(input: &mut dyn Read) -> Result<Self, String> {
        parse_header(&read_header(input)?)
    }

    /// Refuses an array that is too large, if each of its cells is to take `cell_bytes`.
    pub fn size(&self, cell_bytes: usize, memory: MemoryLimit) -> Result<Size, String> {
        let copies = if self.is_fortran_order { 2 } else { 1 };
        checked_size(self.width, self.height, copies * cell_bytes, memory)
    }

    /// Reads the rest of the file. `size` is the header's.
    pub fn read_states(&self, input: &mut dyn Read, size: Size) -> Result<Vec<u8>, String> {
        if self.item.kind == ItemKind::Float {
            return Err(format!(
                "it holds floating-point numbers, but states are whole; {CONVERSION}, \
                 or if it is a field, save it under that field's name with numpy.savez"
            ));
        }
        self.read_values(input, size, "a state is from 0 to 255", |bytes| {
            let value = self.item.whole_value(bytes);
            u8::try_from(value).map_err(|_| value.to_string())
        })
    }

    /// Like [`Self::read_states`]. Wider numbers are rounded.
    pub fn read_field(&self, input: &mut dyn Read, size: Size) -> Result<Vec<f32>, String> {
        self.read_values(input, size, "a field's values must be finite as `float32`", |bytes| {
            let value = self.item.real_value(bytes);
            if (value as f32).is_finite() { Ok(value as f32) } else { Err(format!("{value:?}")) }
        })
    }

    /// `convert` fails with the text of a value that does not meet the `demand`.
    fn read_values<T: Copy>(
        &self,
        input: &mut dyn Read,
        size: Size,
        demand: &str,
        convert: impl Fn(&[u8]) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let &Self { item, is_fortran_order, height, width } = self;
        let line_length = if is_fortran_order { size.height() } else { size.width() };
        let mut line = vec![0; line_length * item.bytes];
        // It grows as the values arrive, so a header that claims too many costs nothing.
        let mut values = Vec::new();
        for major in 0..size.cells() / line_length {
            input.read_exact(&mut line).map_err(|error| {
                explain(
                    &error,
                    &format!(
                        "it is cut short: it ends before its {height} rows of {width} values do"
                    ),
                )
            })?;
            for (minor, bytes) in line.chunks_exact(item.bytes).enumerate() {
                values.push(convert(bytes).map_err(|value| {
                    let (row, column) =
                        if is_fortran_order { (minor, major) } else { (major, minor) };
                    format!("it holds {value} at [{row}, {column}], but {demand}")
                })?);
            }
        }
        if input.read(&mut [0]).map_err(|error| explain(&error, ""))? > 0 {
            return Err("it goes on after its last value, so it is damaged or holds several arrays; save just one".into());
        }
        if is_fortran_order {
            let by_column = values;
            let row = |row: usize| by_column[row..].iter().step_by(size.height()).copied();
            values = (0..size.height()).flat_map(row).collect();
        }
        Ok(values)
    }
}

pub(super) fn read(input: &mut dyn Read, memory: MemoryLimit) -> Result<Array, String> {
    let header = Header::read(input)?;
    let size = header.size(1, memory)?;
    Ok(Array::of_states(size.rect(), header.read_states(input, size)?))
}

fn explain(error: &io::Error, when_cut_short: &str) -> String {
    match error.kind() {
        ErrorKind::UnexpectedEof => when_cut_short.into(),
        _ => format!("cannot read it: {error}"),
    }
}

fn read_header(input: &mut dyn Read) -> Result<String, String> {
    let mut read_exact = |bytes: &mut [u8]| {
        input
            .read_exact(bytes)
            .map_err(|error| explain(&error, "it is cut short within its header"))
    };
    let mut start = [0; 8];
    read_exact(&mut start)?;
    if !start.starts_with(MAGIC) {
        return Err("it does not start like a file from numpy.save".into());
    }
    let mut length = [0; 4];
    match start[6] {
        1 => read_exact(&mut length[..2])?,
        2 | 3 => read_exact(&mut length)?,
        version => {
            return Err(format!(
                "it is in version {version} of numpy's format; only 1 to 3 are read"
            ));
        }
    }
    let length = u32::from_le_bytes(length);
    if length > MOST_HEADER_BYTES {
        return Err(format!(
            "its header claims {length} bytes, but the limit is {MOST_HEADER_BYTES}"
        ));
    }
    let mut header = vec![0; length as usize];
    read_exact(&mut header)?;
    Ok(String::from_utf8_lossy(&header).into_owned())
}

/// It looks like `{'descr': '<i8', 'fortran_order': False, 'shape': (3, 4), }`.
fn parse_header(text: &str) -> Result<Header, String> {
    let text = text.replace('"', "'").replace(char::is_whitespace, "");
    let value_of = |key: &str| match text.split_once(&format!("'{key}':")) {
        Some((_, rest)) => Ok(rest),
        None => Err(DAMAGED_HEADER),
    };
    let descr = value_of("descr")?;
    if descr.starts_with('[') {
        return Err(
            "it is an array of records; save one field, with a whole number for each cell".into()
        );
    }
    let (item, _) =
        descr.strip_prefix('\'').and_then(|rest| rest.split_once('\'')).ok_or(DAMAGED_HEADER)?;
    let is_fortran_order = match value_of("fortran_order")? {
        rest if rest.starts_with("True") => true,
        rest if rest.starts_with("False") => false,
        _ => return Err(DAMAGED_HEADER.into()),
    };
    let shape = value_of("shape")?.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let (shape, _) = shape.ok_or(DAMAGED_HEADER)?;
    let mut sides = Vec::new();
    for side in shape.split_terminator(',') {
        // Python 2 wrote long integers with an L.
        sides.push(side.trim_end_matches('L').parse::<u64>().map_err(|_| DAMAGED_HEADER)?);
    }
    let [height, width] = sides[..] else {
        return Err(format!(
            "its shape is {}, but a world needs two sides, (height, width)",
            quoted(&format!("({})", shape.replace(',', ", ").trim_end()))
        ));
    };
    Ok(Header { item: ItemType::parse(item)?, is_fortran_order, height, width })
}

impl ItemType {
    /// A byte order, a kind and a size, as in `<i8`.
    fn parse(text: &str) -> Result<Self, String> {
        let kind = text.trim_start_matches(['<', '>', '|', '=']);
        let bytes = match kind {
            "b1" | "i1" | "u1" => 1,
            "i2" | "u2" => 2,
            "i4" | "u4" | "f4" => 4,
            "i8" | "u8" | "f8" => 8,
            _ => {
                return Err(format!(
                    "its type, {}, is no integer, bool, `float32` or `float64`; {CONVERSION}, or a field with `.astype(\"float32\")`",
                    quoted(text)
                ));
            }
        };
        let kind = match kind.chars().next() {
            Some('f') => ItemKind::Float,
            Some('i') => ItemKind::Signed,
            _ => ItemKind::Unsigned,
        };
        Ok(Self { bytes, kind, is_big_endian: text.starts_with('>') })
    }

    fn bits(self, bytes: &[u8]) -> u64 {
        let append = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        if self.is_big_endian {
            bytes.iter().fold(0, append)
        } else {
            bytes.iter().rfold(0, append)
        }
    }

    fn whole_value(self, bytes: &[u8]) -> i128 {
        let value = self.bits(bytes);
        let bits = 8 * self.bytes;
        let is_negative = self.kind == ItemKind::Signed && value >> (bits - 1) == 1;
        if is_negative { i128::from(value) - (1 << bits) } else { value.into() }
    }

    fn real_value(self, bytes: &[u8]) -> f64 {
        match (self.kind, self.bytes) {
            (ItemKind::Float, 4) => f32::from_bits(self.bits(bytes) as u32).into(),
            (ItemKind::Float, _) => f64::from_bits(self.bits(bytes)),
            (ItemKind::Signed | ItemKind::Unsigned, _) => self.whole_value(bytes) as f64,
        }
    }
}

fn write_header(item_type: &str, area: Rect, out: &mut dyn Write) -> io::Result<()> {
    let (height, width) = (area.height(), area.width());
    let header = format!(
        "{{'descr': '{item_type}', 'fortran_order': False, 'shape': ({height}, {width}), }}"
    );
    // The values start at a multiple of 64 bytes, and the header ends with a line break.
    let before_header = MAGIC.len() + 4;
    let length = (before_header + header.len() + 1).next_multiple_of(64) - before_header;
    out.write_all(&[MAGIC, &[1, 0], &(length as u16).to_le_bytes()].concat())?;
    writeln!(out, "{header:<0$}", length - 1)
}

/// Writes the `values` of `area` as `float32`.
pub(super) fn write_field(values: &[f32], area: Rect, out: &mut dyn Write) -> io::Result<()> {
    write_header("<f4", area, out)?;
    for row in values.chunks(area.width() as usize) {
        let bytes: Vec<[u8; 4]> = row.iter().map(|value| value.to_le_bytes()).collect();
        out.write_all(bytes.as_flattened())?;
    }
    Ok(())
}

/// Writes the states as `uint8`. All that are not 0 lie within `area`.
pub fn write(cells: &Cells, area: Rect, out: &mut dyn Write) -> io::Result<()> {
    write_header("|u1", area, out)?;
    if let Cells::Array(array) = cells
        && array.rect == area
    {
        return out.write_all(&array.states);
    }
    let mut runs = cells.runs().peekable();
    let mut row = vec![0; area.width() as usize];
    for y in area.top..area.bottom {
        row.fill(0);
        while let Some(run) = runs.next_if(|run| run.y == y) {
            row[(run.x - area.left) as usize..][..run.length as usize].fill(run.state);
        }
        out.write_all(&row)?;
    }
    Ok(())
}

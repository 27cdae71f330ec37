//! A PNG picture whose palette indices, or levels of gray, are states.

use std::io::{Cursor, Read};

use png::{BitDepth, ColorType, Decoder, DecodingError, Limits};

use super::size::checked_size;
use crate::world::{Array, MemoryLimit};

pub(super) const MAGIC: &[u8] = b"\x89PNG";

pub(super) fn read(input: &mut dyn Read, memory: MemoryLimit) -> Result<Array, String> {
    // The decoder wants to seek, which a compressed or piped file cannot.
    let mut file = Vec::new();
    let mut input = input.take(memory.bytes() as u64 + 1);
    input.read_to_end(&mut file).map_err(|error| format!("cannot read it: {error}"))?;
    memory.check_so_far("the picture", file.len())?;
    let mut decoder = Decoder::new_with_limits(Cursor::new(file), Limits { bytes: memory.bytes() });
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    if !matches!(header.color_type, ColorType::Indexed | ColorType::Grayscale) {
        return Err("this picture has full colors or transparency, which are no states; save it as indexed or gray, \
                    with each pixel's index or level as its state"
            .into());
    }
    let depth = header.bit_depth;
    let copies = if depth == BitDepth::Sixteen { 3 } else { 2 };
    let size = checked_size(header.width.into(), header.height.into(), copies, memory)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut pixels = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    if (frame.width as usize, frame.height as usize) != (size.width(), size.height()) {
        return Err("it is an animation; save one frame of it".into());
    }
    let mut states = Vec::with_capacity(size.cells());
    for (y, row) in pixels.chunks(frame.line_size).enumerate() {
        for x in 0..size.width() {
            let level = level_at(row, x, depth);
            let too_high = |_| {
                format!(
                    "its pixel at ({x}, {y}) has the level {level}, but a state is from 0 to 255"
                )
            };
            states.push(u8::try_from(level).map_err(too_high)?);
        }
    }
    Ok(Array::of_states(size.rect(), states))
}

fn level_at(row: &[u8], x: usize, depth: BitDepth) -> u16 {
    let bits = depth as usize;
    if depth == BitDepth::Sixteen {
        return u16::from_be_bytes([row[2 * x], row[2 * x + 1]]);
    }
    // The leftmost pixel has the highest bits of its byte.
    let shift = 8 - bits - x * bits % 8;
    u16::from(row[x * bits / 8] >> shift) & ((1 << bits) - 1)
}

fn damaged(error: DecodingError) -> String {
    format!("this PNG is damaged or cut short ({error})")
}

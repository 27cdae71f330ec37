//! Pictures of a world.

use std::io::{self, Write};

use crate::world::{Color, Frame};

/// Writes `frame` as a PNG, with `scale` pixels a side for each sample.
pub fn write_png(
    frame: &Frame,
    colors: &[Color],
    scale: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (width, height) = (frame.view.width(), frame.view.height());
    let mut encoder = png::Encoder::new(out, (width * scale) as u32, (height * scale) as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(colors.iter().flat_map(|color| color.0).collect::<Vec<u8>>());
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer()?;
    for row in frame.states.chunks(width) {
        let pixels: Vec<u8> =
            row.iter().flat_map(|&state| std::iter::repeat_n(state, scale)).collect();
        (0..scale).try_for_each(|_| stream.write_all(&pixels))?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}

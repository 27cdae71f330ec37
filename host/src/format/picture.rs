//! Pictures and animations of a world.

use std::io::{self, Write};

use crate::world::{Color, Frame, Lattice, Layer, Rect, Speed, View};

/// Which cells a picture shows, and how large.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crop {
    pub view: View,
    /// Pixels a side for each sample.
    scale: usize,
    lattice: Lattice,
}

impl Crop {
    pub const PNG_SIDE: usize = 8192;
    pub const GIF_SIDE: usize = 2048;

    /// All of `area` at `scale` pixels a cell, or smaller if that would pass `side` pixels.
    pub fn new(area: Rect, layer: Layer, lattice: Lattice, scale: usize, side: usize) -> Self {
        // A slanted picture is up to half as wide again as its longer side.
        let room = if lattice == Lattice::Square { side } else { side * 2 / 3 };
        let view = View::fitting(area, room).showing(layer);
        Self { view, scale: scale.clamp(1, room / view.side().max(1)), lattice }
    }

    /// In pixels.
    pub fn size(self) -> (usize, usize) {
        let size = self.lattice.picture_size(self.view.width() as f64, self.view.height() as f64);
        size.map(|length| (length * self.scale as f64).ceil() as usize).into()
    }

    /// The byte that each pixel shows, row by row.
    pub fn pixels(self, frame: &Frame) -> Vec<u8> {
        self.rows(frame).flat_map(|(row, repeats)| row.repeat(repeats)).collect()
    }

    /// The rows of pixels, each with how often it is repeated.
    fn rows(self, frame: &Frame) -> Box<dyn Iterator<Item = (Vec<u8>, usize)> + '_> {
        if self.lattice == Lattice::Square {
            let widen = move |&state| std::iter::repeat_n(state, self.scale);
            let rows = frame.states.chunks(self.view.width());
            return Box::new(
                rows.map(move |row| (row.iter().flat_map(widen).collect(), self.scale)),
            );
        }
        let (width, height) = self.size();
        let row = move |y| (0..width).map(|x| self.state_at(frame, x, y)).collect();
        Box::new((0..height).map(move |y| (row(y), 1)))
    }

    /// What a pixel shows, which is state 0 beside the cells.
    fn state_at(self, frame: &Frame, x: usize, y: usize) -> u8 {
        let (columns, rows) = (self.view.width(), self.view.height());
        let (width, height) = self.size();
        let from_middle = |pixel: usize, length: usize| {
            (pixel as f64 + 0.5 - length as f64 / 2.0) / self.scale as f64
        };
        let [dx, dy] = self.lattice.position_of([from_middle(x, width), from_middle(y, height)]);
        let (column, row) =
            self.lattice.cell_at([columns as f64 / 2.0 + dx, rows as f64 / 2.0 + dy]);
        let is_cell = (0..columns as i64).contains(&column) && (0..rows as i64).contains(&row);
        if is_cell { frame.states[row as usize * columns + column as usize] } else { 0 }
    }
}

/// The window's palette may be a moment newer than the frame, and lack some of its states.
fn palette(frame: &Frame, colors: &[Color]) -> Vec<u8> {
    let states = usize::from(frame.states.iter().copied().max().unwrap_or(0)) + 1;
    let mut palette: Vec<u8> = colors.iter().flat_map(|color| color.0).collect();
    palette.resize(3 * states.max(colors.len()), 0);
    palette
}

pub fn write_png(
    crop: Crop,
    frame: &Frame,
    colors: &[Color],
    out: &mut dyn Write,
) -> io::Result<()> {
    let (width, height) = crop.size();
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette(frame, colors));
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer()?;
    for (row, repeats) in crop.rows(frame) {
        for _ in 0..repeats {
            stream.write_all(&row)?;
        }
    }
    stream.finish()?;
    Ok(writer.finish()?)
}

/// A looping GIF, written a frame at a time.
pub struct Animation<W: Write> {
    encoder: gif::Encoder<W>,
    crop: Crop,
    /// In hundredths of a second.
    delay: u16,
}

impl<W: Write> Animation<W> {
    /// `speed` is in frames a second.
    pub fn begin(crop: Crop, speed: Speed, out: W) -> io::Result<Self> {
        let (width, height) = crop.size();
        let mut encoder =
            gif::Encoder::new(out, width as u16, height as u16, &[]).map_err(io_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io_error)?;
        // Browsers slow down anything faster than 50 frames a second.
        Ok(Self { encoder, crop, delay: (100.0 / speed.0).round().max(2.0) as u16 })
    }

    pub fn add(&mut self, frame: &Frame, colors: &[Color]) -> io::Result<()> {
        let (width, height) = self.crop.size();
        let frame = gif::Frame {
            width: width as u16,
            height: height as u16,
            delay: self.delay,
            palette: Some(palette(frame, colors)),
            buffer: self.crop.pixels(frame).into(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(io_error)
    }

    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io_error)
    }
}

fn io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        error => io::Error::other(error),
    }
}

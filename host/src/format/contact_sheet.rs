//! Many small worlds on one picture, each with its caption.

use std::io::{self, Write};

use ab_glyph::{Font, FontRef, ScaleFont, point};

use crate::world::{Color, Frame};

/// Sizes are in pixels.
const SIDE: usize = 200;
const MARGIN: usize = 12;
const LINE: usize = 18;
const TEXT_HEIGHT: f32 = 14.5;
const PAPER: [u8; 3] = [0xff; 3];
const INK: [u8; 3] = [0x1a; 3];

#[derive(Default)]
pub struct Tile {
    pub thumbnail: Option<Thumbnail>,
    pub caption: Vec<String>,
}

pub struct Thumbnail {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Thumbnail {
    /// The most samples a side that are worth asking for.
    pub const SAMPLES: usize = 4 * SIDE;

    /// Each pixel is the mean of the samples that it covers.
    pub fn of(frame: &Frame, colors: &[Color]) -> Self {
        let view = frame.view;
        let side = view.side();
        let longer = if side > SIDE { SIDE } else { SIDE / side * side };
        let [width, height] =
            [view.width(), view.height()].map(|samples| (samples * longer / side).max(1));
        let span = |pixel: usize, pixels: usize, samples: usize| {
            let first = pixel * samples / pixels;
            first..((pixel + 1) * samples / pixels).max(first + 1)
        };
        let pixel = |index: usize| {
            let columns = span(index % width, width, view.width());
            let rows = span(index / width, height, view.height());
            let states = rows.flat_map(|row| &frame.states[row * view.width()..][columns.clone()]);
            let colors = states.map(|&state| colors[usize::from(state)].0);
            [0, 1, 2].map(|channel| {
                let sum: usize = colors.clone().map(|color| usize::from(color[channel])).sum();
                (sum / colors.clone().count()) as u8
            })
        };
        Self { width, pixels: (0..width * height).map(pixel).collect() }
    }
}

/// Writes a PNG with `title` above the `tiles`, which stand in rows of `columns`.
pub fn write(title: &str, tiles: &[Tile], columns: usize, out: &mut dyn Write) -> io::Result<()> {
    let font =
        FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).map_err(io::Error::other)?;
    // At least two columns wide, for the title's sake.
    let width = columns.max(2) * (SIDE + MARGIN) + MARGIN;
    let per_line = |pixels: usize| {
        let font = font.as_scaled(TEXT_HEIGHT);
        (pixels as f32 / font.h_advance(font.glyph_id('0'))) as usize
    };
    let title = wrapped(title, per_line(width - 2 * MARGIN));
    let caption = |tile: &Tile| -> Vec<String> {
        tile.caption.iter().flat_map(|line| wrapped(line, per_line(SIDE))).collect()
    };
    let lines = tiles.iter().map(|tile| caption(tile).len()).max().unwrap_or(0);
    let heading_height = title.len() * LINE + 2 * MARGIN;
    let row_height = SIDE + lines * LINE + 4 + MARGIN;
    let height = heading_height + tiles.len().div_ceil(columns) * row_height;

    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer()?;
    let band = |height: usize| Band { width, pixels: vec![PAPER; width * height], font: &font };
    let mut heading = band(heading_height);
    heading.print(&title, MARGIN, MARGIN);
    stream.write_all(heading.pixels.as_flattened())?;
    for row in tiles.chunks(columns) {
        let mut band = band(row_height);
        for (left, tile) in (MARGIN..).step_by(SIDE + MARGIN).zip(row) {
            if let Some(thumbnail) = &tile.thumbnail {
                band.paste(thumbnail, left);
            }
            band.print(&caption(tile), left, SIDE + 4);
        }
        stream.write_all(band.pixels.as_flattened())?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}

/// Breaks at spaces where it can, and cuts what would take more than three lines.
fn wrapped(text: &str, length: usize) -> Vec<String> {
    let text: Vec<char> = text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
    let mut rest = &text[..];
    let mut lines = Vec::new();
    while rest.len() > length && lines.len() < 2 {
        let space = rest[..=length].iter().rposition(|&c| c == ' ');
        lines.push(String::from_iter(&rest[..space.unwrap_or(length)]));
        rest = &rest[space.map_or(length, |space| space + 1)..];
    }
    if rest.len() > length {
        lines.push(String::from_iter(&rest[..length - 1]) + "…");
    } else {
        lines.push(String::from_iter(rest));
    }
    lines
}

/// Rows of the sheet that are drawn together.
struct Band<'a> {
    width: usize,
    pixels: Vec<[u8; 3]>,
    font: &'a FontRef<'a>,
}

impl Band<'_> {
    fn paste(&mut self, Thumbnail { width, pixels }: &Thumbnail, left: usize) {
        let lines = self.pixels.chunks_mut(self.width).skip(SIDE - pixels.len() / width);
        for (line, row) in lines.zip(pixels.chunks(*width)) {
            line[left..][..*width].copy_from_slice(row);
        }
    }

    fn print(&mut self, lines: &[String], left: usize, top: usize) {
        let font = self.font.as_scaled(TEXT_HEIGHT);
        for (top, line) in (top..).step_by(LINE).zip(lines) {
            let mut pen = point(left as f32, (top as f32 + font.ascent()).round());
            for mut glyph in line.chars().map(|character| font.scaled_glyph(character)) {
                glyph.position = pen;
                pen.x += font.h_advance(glyph.id);
                let Some(outline) = font.outline_glyph(glyph) else { continue };
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, coverage| {
                    let x = (corner.x + x as f32) as usize;
                    let y = (corner.y + y as f32) as usize;
                    let Some(pixel) = self.pixels.get_mut(y * self.width + x) else { return };
                    for (channel, ink) in pixel.iter_mut().zip(INK) {
                        let old = f32::from(*channel);
                        *channel = (old + (f32::from(ink) - old) * coverage.min(1.0)) as u8;
                    }
                });
            }
        }
    }
}

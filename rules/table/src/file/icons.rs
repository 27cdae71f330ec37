//! `@ICONS`: the name of a shape, or XPM pictures in several sizes, with one icon under another.

use std::collections::HashMap;

use rulelab_sdk::Icon;

use super::fault::Fault;
use super::text::{Section, number, quoted};

/// A line of a picture without its quotes, and its number.
type Line<'a> = (usize, &'a str);

struct Picture<'a> {
    side: usize,
    symbol_length: usize,
    /// As `0xRRGGBB`, by their symbols.
    colors: HashMap<&'a [u8], u32>,
    rows: &'a [Line<'a>],
}

/// The largest icons that can be drawn, from state 1 on.
pub fn read(section: Section) -> Result<Vec<Icon>, Fault> {
    let mut blocks: Vec<(usize, Vec<Line>)> = Vec::new();
    for (line, text) in section.whole_lines() {
        if let Some(icon) = named_shape(text) {
            return Ok(vec![icon]);
        } else if text == "XPM" {
            blocks.push((line, Vec::new()));
        } else if let (Some(rest), Some((_, lines))) = (text.strip_prefix('"'), blocks.last_mut()) {
            lines.push((line, rest.split('"').next().unwrap_or_default()));
        }
    }
    let mut pictures = Vec::new();
    for (line, lines) in &blocks {
        pictures.push(Picture::read(*line, lines)?);
    }
    pictures.retain(|picture| picture.side <= Icon::MAX_SIDE);
    pictures.iter().max_by_key(|picture| picture.side).map_or(Ok(Vec::new()), Picture::icons)
}

fn named_shape(name: &str) -> Option<Icon> {
    match name {
        "circles" => Some(Icon::from_shape(|x, y| x * x + y * y < 0.85)),
        "diamonds" => Some(Icon::from_shape(|x, y| x.abs() + y.abs() < 0.95)),
        "hexagons" => {
            Some(Icon::from_shape(|x, y| x.abs() < 0.85 && y.abs() + x.abs() * 0.58 < 0.98))
        }
        _ => None,
    }
}

impl<'a> Picture<'a> {
    /// `start` is the number of the line that says XPM.
    fn read(start: usize, lines: &'a [Line<'a>]) -> Result<Self, Fault> {
        let (line, header) = lines.first().copied().unwrap_or((start, ""));
        let here = |cause: String| Fault { line, cause };
        let [width, height, colors, symbol_length] =
            header.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(here("XPM starts with its width, height, colors and characters for a pixel, as in \"7 14 2 1\"".into()));
        };
        let side = number(width, "the width", 1..=1024).map_err(here)?;
        let height = number(height, "the height", side..=1024 * side).map_err(here)?;
        let color_count = number(colors, "the number of colors", 1..=1 << 16).map_err(here)?;
        let symbol_length =
            number(symbol_length, "the characters for a pixel", 1..=2).map_err(here)?;
        let Some(rows) = lines.get(1 + color_count..1 + color_count + height) else {
            return Err(here(format!("{color_count} colors and {height} rows must follow")));
        };
        let mut colors = HashMap::new();
        for &(line, text) in &lines[1..=color_count] {
            let entry = text.split_at_checked(symbol_length);
            let entry = entry.and_then(|(symbol, rest)| Some((symbol.as_bytes(), color(rest)?)));
            let wrong = || format!("{} is no color like \"A c #FF8000\"", quoted(text));
            let (symbol, rgb) = entry.ok_or_else(|| Fault { line, cause: wrong() })?;
            colors.insert(symbol, rgb);
        }
        Ok(Self { side, symbol_length, colors, rows })
    }

    fn icons(&self) -> Result<Vec<Icon>, Fault> {
        let is_gray = |rgb: &u32| *rgb == (rgb & 0xff) * 0x010101;
        let all_gray = self.colors.values().all(is_gray);
        // Golly draws gray icons in the state's color, and takes black for clear in any.
        let pixel = |rgb: u32| match rgb {
            _ if all_gray => (rgb & 0xff) << 24,
            0 => 0,
            _ => 0xff00_0000 | rgb,
        };
        let mut icons = Vec::new();
        for rows in self.rows.chunks_exact(self.side).take(255) {
            let mut pixels = Vec::new();
            for &(line, row) in rows {
                let symbols = row.as_bytes().chunks(self.symbol_length);
                let colors: Option<Vec<u32>> =
                    symbols.map(|symbol| self.colors.get(symbol).copied()).collect();
                let wrong =
                    || format!("this row must have {} pixels, each of a listed color", self.side);
                let colors = colors.filter(|colors| colors.len() == self.side);
                pixels.push(colors.ok_or_else(|| Fault { line, cause: wrong() })?);
            }
            let icon = Icon::from_pixels(self.side, |column, row| pixel(pixels[row][column]));
            icons.push(if all_gray { icon.tinted() } else { icon });
        }
        Ok(icons)
    }
}

/// Reads ` c #RRGGBB`, ` c #RRRRGGGGBBBB` or ` c None`.
fn color(text: &str) -> Option<u32> {
    let word = text.split_whitespace().nth(1)?;
    if word.eq_ignore_ascii_case("None") {
        return Some(0);
    }
    let digits = word.strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 12))?;
    let channel = |index: usize| {
        u8::from_str_radix(digits.get(index * digits.len() / 3..)?.get(..2)?, 16).ok()
    };
    Some(u32::from_be_bytes([0, channel(0)?, channel(1)?, channel(2)?]))
}

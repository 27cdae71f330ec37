//! Colors, and which state gets which.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{StateStyle, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// For the lines of a plot that stand for no state. Each shows on dark and on light ground.
    pub fn of_line(index: usize) -> Self {
        const COLORS: [u32; 16] = [
            0x3b93e0, 0xe8891a, 0x1fae85, 0xd9669f, 0x9a7be8, 0xb5a512, 0xe0524a, 0x8c949e,
            0x22b8cf, 0xa9714b, 0x74b816, 0xc04fd6, 0x5c6bd6, 0xf09c8a, 0x4f8a6b, 0x9c6b8a,
        ];
        Self::from_rgb(COLORS[index % COLORS.len()])
    }

    pub const fn from_rgb(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    /// The color that lies this `share` of the way to `other`.
    pub fn mixed_with(self, other: Self, share: f32) -> Self {
        let mix = |a: u8, b: u8| f32::from(a) + (f32::from(b) - f32::from(a)) * share;
        Self([0, 1, 2].map(|channel| mix(self.0[channel], other.0[channel]).round() as u8))
    }
}

impl Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl FromStr for Color {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.trim().trim_start_matches('#');
        let long: String = match digits.len() {
            3 => digits.chars().flat_map(|digit| [digit, digit]).collect(),
            _ => digits.into(),
        };
        match u32::from_str_radix(&long, 16) {
            Ok(rgb) if long.len() == 6 && !long.starts_with('+') => Ok(Self::from_rgb(rgb)),
            _ => Err(format!("{} is no color; write it like \"#e69f00\"", quoted(text))),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Palette {
    /// The colors of the first states, from state 0 upward.
    pub colors: Vec<Color>,
    /// The stops of a gradient that is spread over the remaining states.
    pub gradient: Vec<Color>,
}

/// From Okabe and Ito's palette, whose colors stay distinct for color-blind viewers.
const FALLBACK: [u32; 7] = [0x56b4e9, 0xe69f00, 0x009e73, 0xf0e442, 0x0072b2, 0xd55e00, 0xcc79a7];

impl Palette {
    /// A color for each state: the palette's, else the rule's own, else a default.
    pub fn resolve(&self, states: &[StateStyle]) -> Vec<Color> {
        let fallback = FALLBACK.map(Color::from_rgb);
        // A gradient leaves the background alone.
        let first = self.colors.len().max(1);
        let remaining = states.len().saturating_sub(first);
        let color = |(state, style): (usize, &StateStyle)| match self.colors.get(state) {
            Some(&color) => color,
            None if state == 0 => style.color.unwrap_or(Color([0; 3])),
            None if !self.gradient.is_empty() => spread(&self.gradient, state - first, remaining),
            None => style.color.unwrap_or_else(|| {
                spread(&fallback[..remaining.min(fallback.len())], state - first, remaining)
            }),
        };
        states.iter().enumerate().map(color).collect()
    }
}

/// The color number `index` of `count` that are spaced evenly along a gradient through `stops`.
fn spread(stops: &[Color], index: usize, count: usize) -> Color {
    let position = index as f32 * (stops.len() - 1) as f32 / (count.max(2) - 1) as f32;
    let before = (position as usize).min(stops.len() - 1);
    stops[before].mixed_with(stops[(before + 1).min(stops.len() - 1)], position.fract())
}

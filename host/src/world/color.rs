//! A color, and how it is written.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::quoted;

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

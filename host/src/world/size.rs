//! A finite world's width and height.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Rect, quoted};

/// A size within the stated limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    pub const USUAL: Self = Self { width: 256, height: 256 };
    pub const MAX_SIDE: i64 = 65_536;
    pub const MAX_CELLS: i64 = 1 << 30;

    pub fn new(width: i64, height: i64) -> Result<Self, String> {
        let sides = 1..=Self::MAX_SIDE;
        if !sides.contains(&width) || !sides.contains(&height) {
            let most = Self::MAX_SIDE;
            Err(format!(
                "the size {width}x{height} is out of range; each side must be from 1 to {most}"
            ))
        } else if width * height > Self::MAX_CELLS {
            let most = Self::MAX_CELLS;
            Err(format!(
                "the size {width}x{height} is too large; the limit is {most} cells (32768x32768)"
            ))
        } else {
            Ok(Self { width: width as u32, height: height as u32 })
        }
    }

    /// The two numbers of `200x100`, whatever their limits.
    pub fn split(text: &str) -> Result<(i64, i64), String> {
        if let Some((width, height)) = text.split_once(['x', 'X', '×'])
            && let Ok(width) = width.trim().parse()
            && let Ok(height) = height.trim().parse()
        {
            return Ok((width, height));
        }
        Err(format!("{} is no size; write it like 200x100", quoted(text)))
    }

    pub fn width(self) -> usize {
        self.width as usize
    }

    pub fn height(self) -> usize {
        self.height as usize
    }

    pub fn cells(self) -> usize {
        self.width() * self.height()
    }

    pub fn rect(self) -> Rect {
        Rect::centered(self.width.into(), self.height.into())
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::USUAL
    }
}

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (width, height) = Self::split(text)?;
        Self::new(width, height)
    }
}

//! A small picture that stands for a state.

use crate::abi;

/// What stands for a state when the view is close.
///
/// ```
/// use rulelab_sdk::Icon;
///
/// // A disk in the state's own color.
/// Icon::from_shape(|x, y| x * x + y * y < 1.0);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Icon {
    side: usize,
    is_tinted: bool,
    pixels: Vec<u32>,
}

impl Icon {
    /// The most pixels along a side.
    pub const MAX_SIDE: usize = abi::MAX_ICON_SIDE as usize;

    /// `pixel` gives `0xAARRGGBB` for each column and row, where `AA` is how opaque it is.
    ///
    /// # Panics
    /// Unless `side` is from 1 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn from_pixels(side: usize, pixel: impl Fn(usize, usize) -> u32) -> Self {
        assert!((1..=Self::MAX_SIDE).contains(&side), "an icon has 1 to 32 pixels a side");
        let pixels = (0..side * side).map(|index| pixel(index % side, index / side)).collect();
        Self { side, is_tinted: false, pixels }
    }

    /// The same icon, with every pixel in the state's own color.
    pub fn tinted(self) -> Self {
        Self { is_tinted: true, ..self }
    }

    /// A shape in the state's own color, with smooth edges. `is_inside` gets x and y from −1 to 1,
    /// with y pointing down.
    pub fn from_shape(is_inside: impl Fn(f32, f32) -> bool) -> Self {
        let place = |pixel: usize, half: usize| (2 * pixel + half) as f32 / 32.0 - 63.0 / 64.0;
        Self::from_pixels(32, |column, row| {
            let quarters = (0..4).filter(|n| is_inside(place(column, n % 2), place(row, n / 2)));
            (quarters.count() as u32 * 255 / 4) << 24
        })
        .tinted()
    }

    pub(crate) fn in_abi(&self) -> abi::Icon {
        let mut icon = abi::Icon {
            side: self.side as u32,
            is_tinted: self.is_tinted.into(),
            ..Default::default()
        };
        icon.pixels.0[..self.pixels.len()].copy_from_slice(&self.pixels);
        icon
    }
}

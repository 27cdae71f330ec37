//! Which state gets which color.

use super::{Color, StateStyle};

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

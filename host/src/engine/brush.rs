//! Which cells a stroke touches, and what it does to them.

use rulelab_sdk::{Probability, chance};

use super::random::pick;
use crate::world::{Rect, Stroke};

/// The cells under a stroke that lie within `clip`: one rectangle, a cell high, for each row.
pub fn spans(stroke: &Stroke, clip: Rect) -> Vec<Rect> {
    let ((x0, y0), (x1, y1), radius) = (stroke.from, stroke.to, i64::from(stroke.radius));
    let top = y0.min(y1) - radius;
    let mut rows: Vec<Option<Rect>> =
        vec![None; (y0.abs_diff(y1) as i64 + 2 * radius + 1) as usize];
    // The half cell makes small discs round rather than pointed.
    let reach: Vec<i64> =
        (-radius..=radius).map(|dy| (radius * (radius + 1) - dy * dy).isqrt()).collect();
    let steps = x0.abs_diff(x1).max(y0.abs_diff(y1)).max(1) as i64;
    for step in 0..=steps {
        let along =
            |from: i64, to: i64| from + (2 * (to - from) * step + steps).div_euclid(2 * steps);
        let (x, y) = (along(x0, x1), along(y0, y1));
        for (y, &reach) in (y - radius..).zip(&reach) {
            Rect::new(x - reach, y, 2 * reach as u64 + 1, 1).add_to(&mut rows[(y - top) as usize]);
        }
    }
    rows.into_iter().filter_map(|row| row?.intersection(clip)).collect()
}

/// Paints the `cells` of one span, for a rule with this many `states`.
pub fn paint(stroke: &Stroke, states: usize, span: Rect, cells: &mut [u8]) {
    let (paints, density) = (stroke.paints.below(states), Probability::new(stroke.density));
    for (x, cell) in (span.left..).zip(cells) {
        let bits = |stream| chance(stroke.seed, 0, x, span.top, stream);
        if !paints.is_empty() && !stroke.spares.contains(*cell) && density.happens(bits(0)) {
            *cell = pick(&paints, bits(1));
        }
    }
}

//! Which cells a stroke touches, and what it does to them.

use std::collections::BTreeSet;

use rulelab_sdk::{Probability, chance};

use super::random::pick;
use super::region::{Blocks, change_rows};
use crate::world::block::Key;
use crate::world::{Rect, Stroke};

const LONGEST: u64 = 1 << 17;

/// Paints within `extent`, for a rule with this many `states`.
pub fn paint(
    world: &mut dyn Blocks,
    stroke: &Stroke,
    extent: Rect,
    states: usize,
) -> Result<(), String> {
    let paints = stroke.paints.below(states);
    let density = Probability::new(stroke.density);
    let (top, spans) = spans(stroke).ok_or("that stroke is too long; zoom in to paint")?;
    let keys: BTreeSet<Key> = spans
        .iter()
        .filter_map(|&span| span?.intersection(extent))
        .flat_map(Key::covering)
        .collect();
    change_rows(world, keys, extent, |left, y, row| {
        let Some(&Some(span)) = usize::try_from(y - top).ok().and_then(|index| spans.get(index))
        else {
            return;
        };
        for (x, cell) in (left..).zip(row).filter(|(x, _)| (span.left..span.right).contains(x)) {
            let bits = |stream| chance(stroke.seed, 0, x, y, stream);
            if !paints.is_empty() && !stroke.spares.contains(*cell) && density.happens(bits(0)) {
                *cell = pick(&paints, bits(1));
            }
        }
    });
    Ok(())
}

/// The first row under a stroke, and the cells under it in each row from there on.
fn spans(stroke: &Stroke) -> Option<(i64, Vec<Option<Rect>>)> {
    let (x0, y0) = stroke.from;
    let (x1, y1) = stroke.to;
    let radius = i64::from(stroke.radius);
    let steps =
        Some(x0.abs_diff(x1).max(y0.abs_diff(y1)).max(1)).filter(|&steps| steps <= LONGEST)? as i64;
    let top = y0.min(y1) - radius;
    let mut rows = vec![None; (y0.abs_diff(y1) as i64 + 2 * radius + 1) as usize];
    // The half cell makes small discs round rather than pointed.
    let reach: Vec<i64> =
        (-radius..=radius).map(|dy| (radius * (radius + 1) - dy * dy).isqrt()).collect();
    for step in 0..=steps {
        let along =
            |from: i64, to: i64| from + (2 * (to - from) * step + steps).div_euclid(2 * steps);
        let (x, y) = (along(x0, x1), along(y0, y1));
        for (y, &reach) in (y - radius..).zip(&reach) {
            Rect::new(x - reach, y, 2 * reach as u64 + 1, 1).add_to(&mut rows[(y - top) as usize]);
        }
    }
    Some((top, rows))
}

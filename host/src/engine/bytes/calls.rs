//! Calls into the rule, and checks on what it wrote.
//!
//! The host takes a long silence within one call for a hang. A cell costs more the wider the rule's
//! range, so the size of a call is set by its work. How the cells are split never changes them.

use crate::engine::vector;
use crate::plugin::{Instance, Isa, Moment, Rows};
use crate::world::Traits;

/// How many neighbors one call may have to read, when the rule takes its cells one at a time.
const MOST_READS: usize = 1 << 24;
/// Enough sites that the call itself costs nothing beside them.
const MOST_SITES: usize = 4096;
/// A rectangle is split if its cells times its neighborhood's side exceed this. That is the work
/// of a rule that slides its sums along.
const MOST_SLIDING_WORK: usize = 1 << 30;
/// The same for the operations that a rule says its cells take.
const MOST_STATED_WORK: u64 = 1 << 30;

/// How many cells one call may take, if it reads each one's whole neighborhood.
fn single_cells_per_call(range: usize) -> usize {
    (MOST_READS / (2 * range + 1).pow(2)).max(1)
}

/// How many cells one call may take, by what the rule says that each costs.
fn affordable_cells(rule: &Traits) -> usize {
    (MOST_STATED_WORK / rule.work.max(1)).max(1) as usize
}

/// For a single site, a rule may do its work for each cell in sight.
pub fn sites_per_call(rule: &Traits) -> usize {
    let affordable = affordable_cells(rule).div_ceil((2 * rule.range + 1).pow(2));
    sites_per_call_at(rule.range).min(affordable)
}

/// The same, if all that is known of the work is its range.
pub fn sites_per_call_at(range: usize) -> usize {
    single_cells_per_call(range).min(MOST_SITES)
}

/// The width and the height of the pieces to cut a rectangle into, or `None` if one call will do.
fn piece_size(cells: usize, rule: &Traits, isa: Isa) -> Option<(usize, usize)> {
    let range = rule.range;
    let affordable = affordable_cells(rule);
    if cells > affordable {
        let width = affordable.isqrt().next_multiple_of(64);
        return Some((width, affordable.div_ceil(width)));
    }
    if isa == Isa::Scalar {
        let most = single_cells_per_call(range);
        return (cells > most).then_some((64, most.div_ceil(64)));
    }
    if cells * (2 * range + 1) <= MOST_SLIDING_WORK {
        return None;
    }
    // Each piece reads its halo again, so it has to be large beside the range.
    let side = (8 * range).next_power_of_two().max(1024);
    Some((side, side))
}

/// Like [`Instance::step`], but in several calls if one would take long.
#[inline]
pub fn step_in_pieces(
    rule: &Instance,
    src: Rows<&[u8]>,
    dst: Rows<&mut [u8]>,
    (width, height): (usize, usize),
    moment: Moment,
    isa: Isa,
) -> Result<(), String> {
    let Some((columns, rows)) = piece_size(width * height, &rule.traits, isa) else {
        return rule.step(src, dst, (width, height), moment, isa);
    };
    // A piece's width is a multiple of 64, so none has padding that overlaps the next.
    for top in (0..height).step_by(rows) {
        for left in (0..width).step_by(columns) {
            let from = Rows { first: src.first + top * src.stride + left, ..src };
            let first = dst.first + top * dst.stride + left;
            let to = Rows { cells: &mut *dst.cells, first, stride: dst.stride };
            let extent = (columns.min(width - left), rows.min(height - top));
            let here = Moment { x: moment.x + left as i64, y: moment.y + top as i64, ..moment };
            rule.step(from, to, extent, here, isa)?;
        }
    }
    Ok(())
}

pub fn check_states(rule: &Instance, isa: Isa, cells: &[u8]) -> Result<(), String> {
    let highest = vector::highest(isa, cells);
    let last = rule.states() - 1;
    if usize::from(highest) <= last {
        return Ok(());
    }
    Err(format!("it wrote the invalid state {highest}; its states end at {last}"))
}

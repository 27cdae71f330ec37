//! Counts rivals at ranges above 1. Looking at every neighbor would cost the square of the range,
//! so neighboring cells share their counts.
//!
//! Each color is counted by itself, 64 columns at a time. With many colors and a short range it is
//! cheaper to compare each cell with every neighbor after all, and the cheaper way is taken.

use rulelab_sdk::{Neighborhood, Rect, next_in_cycle};

const LANES: usize = 64;

/// What a cell counts: the neighbors within `range` that have the next of the `colors`.
#[derive(Clone, Copy)]
pub struct Rivals {
    pub colors: u8,
    pub neighborhood: Neighborhood,
    pub range: u16,
}

/// `outcome` says what a cell becomes, given its state and its number of rivals.
#[inline(always)]
pub fn step(rivals: Rivals, rect: &mut Rect, outcome: impl Fn(u8, u8) -> u8) {
    let range = i32::from(rivals.range);
    let offsets = rivals.neighborhood.offsets(range);
    // What one step down adds to the neighborhood, and what it takes away: a row, or a chevron.
    let reach =
        |dx: i32| if rivals.neighborhood == Neighborhood::Moore { range } else { range - dx.abs() };
    let lower: Vec<_> = (-range..=range).map(|dx| (dx, reach(dx))).collect();
    let upper: Vec<_> = (-range..=range).map(|dx| (dx, -reach(dx))).collect();
    if offsets.len() <= usize::from(rivals.colors) * (2 * lower.len() + SLIDING_OVERHEAD) {
        compare_all(rivals, rect, &offsets, outcome);
    } else {
        slide(rivals, rect, &offsets, &lower, &upper, outcome);
    }
}

/// What else sliding costs for each color, in comparisons.
const SLIDING_OVERHEAD: usize = 8;

#[inline(always)]
fn compare_all(
    rivals: Rivals,
    rect: &mut Rect,
    offsets: &[(i32, i32)],
    outcome: impl Fn(u8, u8) -> u8,
) {
    let mut neighbors = Vec::new();
    for row in 0..rect.height() {
        gather(rect, row, offsets, &mut neighbors);
        for (chunk, states) in rect.source(row, 0, 0).as_chunks::<LANES>().0.iter().enumerate() {
            let mut wanted = [0; LANES];
            for lane in 0..LANES {
                wanted[lane] = next_in_cycle(states[lane], rivals.colors);
            }
            let counts = count(&neighbors, chunk, &wanted);
            finish(&outcome, states, &counts, &mut rect.output(row)[chunk * LANES..]);
        }
    }
}

/// Keeps each color's count around each cell of a row, and updates it from one row to the next.
#[inline(always)]
fn slide(
    rivals: Rivals,
    rect: &mut Rect,
    offsets: &[(i32, i32)],
    lower: &[(i32, i32)],
    upper: &[(i32, i32)],
    outcome: impl Fn(u8, u8) -> u8,
) {
    let colors = usize::from(rivals.colors);
    let mut totals = vec![[0u16; LANES]; rect.padded_width() / LANES * colors];
    // The totals include the cell itself, which is never its own rival.
    let whole: Vec<_> = offsets.iter().copied().chain([(0, 0)]).collect();
    let (mut entering, mut leaving) = (Vec::new(), Vec::new());
    for row in 0..rect.height() {
        gather(rect, row, if row == 0 { &whole } else { lower }, &mut entering);
        for (chunk, states) in rect.source(row, 0, 0).as_chunks::<LANES>().0.iter().enumerate() {
            let mut counts = [0; LANES];
            for (color, totals) in (1..=rivals.colors).zip(&mut totals[chunk * colors..]) {
                // In parts, so that no count reaches its limit of 255.
                for part in entering.chunks(254) {
                    let gained = count(part, chunk, &[color; LANES]);
                    for lane in 0..LANES {
                        totals[lane] += u16::from(gained[lane]);
                    }
                }
                let lost = count(&leaving, chunk, &[color; LANES]);
                for lane in 0..LANES {
                    totals[lane] -= u16::from(lost[lane]);
                    let is_rival = u8::from(next_in_cycle(states[lane], rivals.colors) == color)
                        .wrapping_neg();
                    counts[lane] |= totals[lane].min(255) as u8 & is_rival;
                }
            }
            finish(&outcome, states, &counts, &mut rect.output(row)[chunk * LANES..]);
        }
        gather(rect, row, upper, &mut leaving);
    }
}

/// The rows of cells at these offsets from `row`.
#[inline(always)]
fn gather<'a>(
    rect: &Rect<'a>,
    row: usize,
    offsets: &[(i32, i32)],
    rows: &mut Vec<&'a [[u8; LANES]]>,
) {
    rows.clear();
    rows.extend(offsets.iter().map(|&(dx, dy)| rect.source(row, dx, dy).as_chunks().0));
}

/// For each lane, how many of `rows` have its `wanted` state there, up to 255.
#[inline(always)]
fn count(rows: &[&[[u8; LANES]]], chunk: usize, wanted: &[u8; LANES]) -> [u8; LANES] {
    let mut counts = [0u8; LANES];
    for row in rows {
        for lane in 0..LANES {
            counts[lane] = counts[lane].saturating_add((row[chunk][lane] == wanted[lane]).into());
        }
    }
    counts
}

#[inline(always)]
fn finish(
    outcome: &impl Fn(u8, u8) -> u8,
    states: &[u8; LANES],
    counts: &[u8; LANES],
    output: &mut [u8],
) {
    for (lane, next) in output[..LANES].iter_mut().enumerate() {
        *next = outcome(states[lane], counts[lane]);
    }
}

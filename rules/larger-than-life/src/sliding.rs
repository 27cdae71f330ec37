//! The same rule for a whole rectangle. Looking at every neighbor would cost the square of the
//! range, so each row's totals come from those of the row above.
//!
//! A square and a diamond have straight edges, whose sums slide too, so their cost for each cell
//! does not depend on the range. Any other edge is added up cell by cell. Weights do not slide.

use std::array::from_fn;
use std::hint::select_unpredictable;
use std::ops::RangeInclusive;

use rulelab_sdk::Rect;

use super::live::{LANES, Lines, Live};
use super::neighborhood::{Cells, Definition, Run, Weight};
use super::outline::Outline;
use super::states::{ALIVE, DEAD};
use super::transition::Transition;

#[inline(always)]
pub fn step(rule: &Transition, rect: &mut Rect) {
    let neighborhood = &rule.neighborhood;
    let live = &mut Live::new(rect, neighborhood.range, neighborhood.state_weights());
    match (&neighborhood.definition, &neighborhood.cells) {
        (Definition::Named(Outline::Square), _) => squares(rule, live, rect),
        (Definition::Named(Outline::Diamond), _) => diamonds(rule, live, rect),
        (_, Cells::Runs { columns, step, .. }) => in_runs(rule, columns, *step, live, rect),
        (_, Cells::Weighted(cells)) => weighted(rule, cells, live, rect),
    }
}

/// Column sums slide down, and a sum of those slides to the right.
#[inline(always)]
fn squares(rule: &Transition, live: &mut Live, rect: &mut Rect) {
    let (range, side, width) = (live.range, 2 * live.range as usize + 1, rect.padded_width());
    let (mut columns, mut totals) = (Lines::new(live, 0), vec![0; width]);
    // What a total gains with one step to the right, and with four. Zeros lead in.
    let (mut ones, mut fours) = (vec![0; LANES + width + 1], vec![0; LANES + width]);
    for y in live.centers() {
        live.read(rect, y + live.range);
        columns.slide(live, y - range - 1, y + range);
        if y < 0 {
            continue;
        } else if columns.is_empty() {
            totals.fill(0);
            finish(rule, rect, y, &totals);
            continue;
        }
        let sums = columns.crossing(-range, y);
        combine(&mut ones[LANES + 1..], [&sums[side..], sums], |[gained, lost]| gained - lost);
        let last_four =
            [&ones[LANES..], &ones[LANES - 1..], &ones[LANES - 2..], &ones[LANES - 3..]];
        combine(&mut fours[LANES..], last_four, |[a, b, c, d]| a + b + c + d);
        // Each total comes from the one 16 to its left, so that 16 can be computed at once.
        let runs = fours[LANES - 12..].windows(12 + 16).step_by(16);
        let mut sixteen = [sums[..side].iter().map(|&sum| sum as u32).sum::<u32>(); 16];
        for (totals, fours) in totals.as_chunks_mut().0.iter_mut().zip(runs) {
            for x in 0..16 {
                let gained = fours[x] + fours[x + 4] + fours[x + 8] + fours[x + 12];
                sixteen[x] = sixteen[x].wrapping_add_signed(gained.into());
            }
            *totals = sixteen;
        }
        finish(rule, rect, y, &totals);
    }
}

/// Fills each place of `out` from the same place of each of the `inputs`.
#[inline(always)]
fn combine<const N: usize>(out: &mut [i16], inputs: [&[i16]; N], how: impl Fn([i16; N]) -> i16) {
    for (chunk, out) in out.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let inputs: [&[i16; LANES]; N] = from_fn(|n| &inputs[n].as_chunks().0[chunk]);
        let mut results = [0; LANES];
        for lane in 0..LANES {
            results[lane] = how(from_fn(|n| inputs[n][lane]));
        }
        *out = results;
    }
}

/// A step down gains the two lower edges of the new diamond, and loses the upper ones of the old.
#[inline(always)]
fn diamonds(rule: &Transition, live: &mut Live, rect: &mut Rect) {
    let (range, width) = (live.range, rect.padded_width());
    let [mut lower_left, mut lower_right, mut upper_left, mut upper_right] =
        [1, -1, -1, 1].map(|slope| Lines::new(live, slope));
    let mut totals = vec![0u32; width];
    for y in live.centers() {
        live.read(rect, y + live.range);
        // The tips belong to the left edges.
        lower_left.slide(live, y - 1, y + range);
        lower_right.slide(live, y - 1, y + range - 1);
        upper_left.slide(live, y - range - 2, y - 1);
        upper_right.slide(live, y - range - 1, y - 1);
        let (a, b) = (lower_left.crossing(-range, y), lower_right.crossing(range, y));
        let (c, d) = (upper_left.crossing(-range, y - 1), upper_right.crossing(range, y - 1));
        let (a, b, c, d) = (&a[..width], &b[..width], &c[..width], &d[..width]);
        for (x, total) in totals.iter_mut().enumerate() {
            *total = total.wrapping_add_signed((a[x] + b[x] - c[x] - d[x]).into());
        }
        if y >= 0 {
            finish(rule, rect, y, &totals);
        }
    }
}

/// A `step` down gains the lowest cell of each run, and loses the one before its highest.
#[inline(always)]
fn in_runs(rule: &Transition, runs: &[Run], step: usize, live: &mut Live, rect: &mut Rect) {
    let mut latest_totals = vec![vec![0u32; rect.padded_width()]; step];
    let mut ends = Vec::new();
    for y in live.centers() {
        live.read(rect, y + live.range);
        ends.clear();
        ends.extend(runs.iter().map(|run| {
            [live.index(run.line, y + run.last), live.index(run.line, y + run.first - step as i32)]
        }));
        let totals = &mut latest_totals[y.rem_euclid(step as i32) as usize];
        for (chunk, totals) in totals.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            // In parts, so that the change fits in a byte.
            for part in ends.chunks(i8::MAX as usize) {
                let mut change = [0i8; LANES];
                for [gained, lost] in part {
                    let (gained, lost) =
                        (live.lanes(gained + chunk * LANES), live.lanes(lost + chunk * LANES));
                    for lane in 0..LANES {
                        change[lane] += gained[lane] as i8 - lost[lane] as i8;
                    }
                }
                for lane in 0..LANES {
                    totals[lane] = totals[lane].wrapping_add_signed(change[lane].into());
                }
            }
        }
        if y >= 0 {
            finish(rule, rect, y, totals);
        }
    }
}

/// Adds up each total afresh.
#[inline(always)]
fn weighted(rule: &Transition, cells: &[Weight], live: &mut Live, rect: &mut Rect) {
    // The sum of this many products fits in 16 bits.
    const PART: usize = i16::MAX as usize / (127 * 15);
    let mut totals = vec![0u32; rect.padded_width()];
    let mut terms = Vec::new();
    for y in live.centers() {
        live.read(rect, y + live.range);
        if y < 0 {
            continue;
        }
        terms.clear();
        terms.extend(cells.iter().map(|cell| (live.index(cell.dx, y + cell.dy), cell.weight)));
        for (chunk, totals) in totals.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut sums = [0i32; LANES];
            for part in terms.chunks(PART) {
                let mut of_part = [0i16; LANES];
                for &(index, weight) in part {
                    let values = live.lanes(index + chunk * LANES);
                    for lane in 0..LANES {
                        of_part[lane] += i16::from(weight) * i16::from(values[lane]);
                    }
                }
                for lane in 0..LANES {
                    sums[lane] += i32::from(of_part[lane]);
                }
            }
            for lane in 0..LANES {
                totals[lane] = sums[lane] as u32;
            }
        }
        finish(rule, rect, y, &totals);
    }
}

/// The first count of an interval, and how many it has.
type Span = (u32, u32);

/// Writes row `y` from its totals.
#[inline(always)]
fn finish(rule: &Transition, rect: &mut Rect, y: i32, totals: &[u32]) {
    let span = |intervals: &[RangeInclusive<u32>], index: usize| -> Span {
        intervals.get(index).map_or((0, 0), |own| (*own.start(), own.end() + 1 - own.start()))
    };
    let (birth, survival) = (rule.birth.intervals(), rule.survival.intervals());
    let spans = |index: usize| [span(birth, index), span(survival, index)];
    let count = birth.len().max(survival.len());
    let states = rect.source(y as usize, 0, 0).as_chunks::<LANES>().0;
    let (totals, next) = (totals.as_chunks::<LANES>().0, rect.output(y as usize).as_chunks_mut().0);
    let pieces = next.iter_mut().zip(states).zip(totals);
    // The usual rule has one interval of each kind, and gets a loop of its own.
    if count <= 1 && !rule.neighborhood.is_weighted() {
        let (spans, is_born_alone) = (spans(0), rule.lives(DEAD, 0));
        for ((next, states), totals) in pieces {
            // Empty space takes a shorter way.
            let is_empty = totals.iter().fold(0, |any, total| any | total) == 0;
            let lives = if is_empty {
                [is_born_alone.into(); LANES]
            } else {
                within(spans, states, totals)
            };
            *next = outcomes(rule, states, &lives);
        }
        return;
    }
    for ((next, states), totals) in pieces {
        let mut lives = [0; LANES];
        for index in 0..count {
            let found = within(spans(index), states, totals);
            for lane in 0..LANES {
                lives[lane] |= found[lane];
            }
        }
        *next = outcomes(rule, states, &lives);
    }
}

/// A 1 for each cell whose total lies in the span for its state.
#[inline(always)]
fn within(
    [birth, survival]: [Span; 2],
    &states: &[u8; LANES],
    totals: &[u32; LANES],
) -> [u8; LANES] {
    let mut found = [0; LANES];
    for lane in 0..LANES {
        // Ends that are chosen without a branch, and one comparison with both, make short vector code.
        let first = select_unpredictable(states[lane] == ALIVE, survival.0, birth.0);
        let length = select_unpredictable(states[lane] == ALIVE, survival.1, birth.1);
        found[lane] = u8::from(totals[lane].wrapping_sub(first) < length);
    }
    found
}

#[inline(always)]
fn outcomes(rule: &Transition, &states: &[u8; LANES], lives: &[u8; LANES]) -> [u8; LANES] {
    let mut outcomes = [0; LANES];
    for lane in 0..LANES {
        outcomes[lane] = rule.outcome(states[lane], lives[lane] != 0);
    }
    outcomes
}

//! The live cells in the rows that a neighborhood covers as it moves down, and sums of them.

use std::ops::Range;

use rulelab_sdk::Rect;

use super::states::ALIVE;

/// Loops go in pieces of this many cells, which become vector code without a tail.
pub const LANES: usize = 64;

/// The latest rows of a rectangle and its halo, with 1 for a live cell and 0 for any other, or
/// else with each state's weight. Rows above the halo are empty.
pub struct Live<'a> {
    pub range: i32,
    state_weights: Option<&'a [u8]>,
    /// A ring of rows, each starting `range` columns left of the rectangle.
    cells: Vec<u8>,
    /// For each row of the ring, whether it holds a live cell.
    occupied: Vec<bool>,
    stride: usize,
    height: i32,
}

impl<'a> Live<'a> {
    #[inline(always)]
    pub fn new(rect: &Rect, range: i32, state_weights: Option<&'a [u8]>) -> Self {
        let stride = (rect.padded_width() + 2 * range as usize).next_multiple_of(LANES);
        // The edges of a diamond or a checkerboard trail it by two rows.
        let rows = (2 * range as usize + 3).next_power_of_two();
        let (cells, occupied) = (vec![0; stride * rows], vec![false; rows]);
        Self { range, state_weights, cells, occupied, stride, height: rect.height() as i32 }
    }

    /// The rows that a neighborhood's center passes. It sets out above the halo, with a total of 0.
    pub fn centers(&self) -> Range<i32> {
        -2 * self.range..self.height
    }

    /// Takes in row `y` in place of the oldest.
    #[inline(always)]
    pub fn read(&mut self, rect: &Rect, y: i32) {
        let (range, slot, row) = (self.range, self.slot(y), y.clamp(0, self.height - 1));
        let (line, halo) = (&mut self.cells[slot * self.stride..], 2 * range as usize);
        if let Some(weights) = self.state_weights {
            for (weight, &state) in line.iter_mut().zip(rect.row_with_halo(y as isize)) {
                *weight = weights[usize::from(state)];
            }
            return;
        }
        let mut any = [0; LANES];
        // A source row is no wider than the rectangle, so the halo comes in pieces.
        for start in (0..halo).step_by(LANES) {
            let states = rect.source(row as usize, start as i32 - range, y - row);
            mark(&mut line[start..], &states[..LANES], &mut any);
        }
        mark(&mut line[halo..], rect.source(row as usize, range, y - row), &mut any);
        self.occupied[slot] = any != [0; LANES];
    }

    /// Where [`lanes`](Self::lanes) finds a cell.
    #[inline(always)]
    pub fn index(&self, x: i32, y: i32) -> usize {
        self.slot(y) * self.stride + (self.range + x) as usize
    }

    #[inline(always)]
    pub fn lanes(&self, index: usize) -> &[u8] {
        &self.cells[index..index + LANES]
    }

    #[inline(always)]
    fn slot(&self, y: i32) -> usize {
        y as usize & (self.occupied.len() - 1)
    }
}

#[inline(always)]
fn mark(marks: &mut [u8], states: &[u8], any: &mut [u8; LANES]) {
    let pieces = marks.as_chunks_mut::<LANES>().0.iter_mut().zip(states.as_chunks::<LANES>().0);
    for (marks, states) in pieces {
        for lane in 0..LANES {
            marks[lane] = u8::from(states[lane] == ALIVE);
            any[lane] |= marks[lane];
        }
    }
}

/// For each of a family of parallel lines, its live cells within a window of rows.
pub struct Lines {
    /// How far a line moves to the right with each row down: −1, 0 or 1.
    slope: i32,
    sums: Vec<i16>,
    /// Where in `sums` the line through the rectangle's first cell is.
    origin: i32,
    /// How many rows of the window hold a live cell.
    occupied: i16,
}

impl Lines {
    #[inline(always)]
    pub fn new(live: &Live, slope: i32) -> Self {
        // No window strays this far from row 0.
        let drift = slope.abs() * (live.height + 3 * live.range + 2);
        let sums = vec![0; live.stride + 2 * drift as usize + 1];
        Self { slope, sums, origin: drift + live.range, occupied: 0 }
    }

    /// Moves the window: one row leaves it, and another enters.
    #[inline(always)]
    pub fn slide(&mut self, live: &Live, leaving: i32, entering: i32) {
        self.add(live, entering, 1);
        self.add(live, leaving, -1);
    }

    pub fn is_empty(&self) -> bool {
        self.occupied == 0
    }

    /// The sums of the lines that cross row `y`, from column `x` on.
    #[inline(always)]
    pub fn crossing(&self, x: i32, y: i32) -> &[i16] {
        &self.sums[self.index(x, y)..]
    }

    #[inline(always)]
    fn index(&self, x: i32, y: i32) -> usize {
        (self.origin + x - self.slope * y) as usize
    }

    #[inline(always)]
    fn add(&mut self, live: &Live, y: i32, sign: i16) {
        if !live.occupied[live.slot(y)] {
            return;
        }
        self.occupied += sign;
        let first = self.index(-live.range, y);
        let row = &live.cells[live.index(-live.range, y)..][..live.stride];
        let sums = self.sums[first..].as_chunks_mut::<LANES>().0;
        for (sums, &cells) in sums.iter_mut().zip(row.as_chunks::<LANES>().0) {
            for lane in 0..LANES {
                sums[lane] += sign * i16::from(cells[lane]);
            }
        }
    }
}

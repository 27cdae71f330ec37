//! Takes a kernel's mean for a whole row of cells.
//!
//! A kernel is symmetric, so most of the work for one cell serves others too:
//!
//! 1. The rows `dy` above and below have the same weights, so they are *folded* into their sum.
//! 2. The columns `dx` to the left and right have the same weights. So each column of the world
//!    gets one weighted *column sum* for each `dx`, which two cells use.
//! 3. A cell's mean adds up one column sum from each column within its reach.
//!
//! That takes a quarter of the multiplications of a plain sum. Unlike a Fourier transform, it gives
//! each cell the same bits wherever the row starts and ends.

use std::cell::RefCell;

use super::Kernel;
use crate::abi;

/// The cells that are computed together. Their sums fill half of AVX2's registers.
const BLOCK: usize = 64;
const HALF_BLOCK: usize = BLOCK / 2;
/// A longer row is cut into pieces, so that its column sums stay in the cache.
const LONGEST_PIECE: usize = 1024;

/// In values.
const CACHE_LINE: usize = 16;

#[derive(Default)]
struct Scratch {
    /// One block of columns, for each dy.
    folded: Vec<f32>,
    /// For each dx, a line with the sum of each column of the piece and its halo.
    column_sums: Vec<f32>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// A piece of a row with its halo.
#[derive(Clone, Copy)]
struct Piece<'a> {
    values: &'a [f32],
    /// The index of the leftmost cell of the halo, in the row itself.
    left: usize,
    stride: usize,
    /// The number of columns, the halo's included.
    columns: usize,
}

impl Kernel {
    /// Fills `means` with the [`mean`](Self::mean) around `values[first]` and the cells to its right.
    /// The rows of `values` are `stride` apart. `isa` is one of the ABI's `ISA_` values.
    ///
    /// # Panics
    /// If `values` lacks a cell within the kernel's reach of those.
    #[doc(hidden)]
    pub fn mean_along_row(
        &self,
        values: &[f32],
        first: usize,
        stride: usize,
        means: &mut [f32],
        isa: u32,
    ) {
        if means.len() < BLOCK {
            for (cell, mean) in (first..).zip(means) {
                let shift = |dx: i32, dy: i32| dy as isize * stride as isize + dx as isize;
                *mean = self.mean(|dx, dy| values[cell.wrapping_add_signed(shift(dx, dy))]);
            }
            return;
        }
        let reach = usize::from(self.reach());
        let is_wide =
            matches!(isa, abi::ISA_AVX2 | abi::ISA_AVX512) && abi::best_isa() >= abi::ISA_AVX2;
        SCRATCH.with_borrow_mut(|scratch| {
            for start in (0..means.len()).step_by(LONGEST_PIECE) {
                // A short last piece overlaps the one before.
                let end = means.len().min(start + LONGEST_PIECE);
                let start = start.min(end - BLOCK);
                let columns = end - start + 2 * reach;
                let piece = Piece { values, left: first + start - reach, stride, columns };
                let means = &mut means[start..end];
                match is_wide {
                    // SAFETY: `best_isa` found this feature.
                    #[cfg(target_arch = "x86_64")]
                    true => unsafe { self.fill_with_avx2(piece, means, scratch) },
                    _ => self.fill::<HALF_BLOCK>(piece, means, scratch),
                }
            }
        });
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn fill_with_avx2(&self, piece: Piece, means: &mut [f32], scratch: &mut Scratch) {
        self.fill::<BLOCK>(piece, means, scratch);
    }

    /// `N` is the number of cells in a block.
    #[inline(always)]
    fn fill<const N: usize>(&self, piece: Piece, means: &mut [f32], scratch: &mut Scratch) {
        let side = self.columns.len();
        let line_length = piece.columns.next_multiple_of(CACHE_LINE);
        let folded = aligned(&mut scratch.folded, side * BLOCK);
        let column_sums = aligned(&mut scratch.column_sums, side * line_length);
        let mut summed = 0;
        for start in (0..means.len()).step_by(N) {
            // A short last block overlaps the one before.
            let start = start.min(means.len() - N);
            // Columns are summed just before they are needed, so that they are still in the cache.
            while summed < start + N + 2 * (side - 1) {
                if piece.columns - summed > HALF_BLOCK {
                    let first = summed.min(piece.columns - N);
                    self.sum_columns::<N>(piece, first, folded, column_sums, line_length);
                    summed = first + N;
                } else {
                    let first = piece.columns - HALF_BLOCK;
                    self.sum_columns::<HALF_BLOCK>(piece, first, folded, column_sums, line_length);
                    summed = piece.columns;
                }
            }
            let block = add_columns::<N>(column_sums, line_length, start + side - 1);
            means[start..][..N].copy_from_slice(&block);
        }
    }

    /// Fills in the sums of the `N` columns from `first` on.
    #[inline(always)]
    fn sum_columns<const N: usize>(
        &self,
        piece: Piece,
        first: usize,
        folded: &mut [f32],
        column_sums: &mut [f32],
        line_length: usize,
    ) {
        let side = self.columns.len();
        let folded = &mut folded.as_chunks_mut::<N>().0[..side];
        fold_rows(piece, first, folded);
        // Creatures are small, so most of their world is empty.
        let is_empty =
            folded.iter().all(|pairs| pairs.iter().fold(true, |all, &pair| all & (pair == 0.0)));
        for (dx, weights) in self.columns.iter().enumerate() {
            // The outer columns of the halo are far from all cells, so they need no small dx.
            let unused = side - 1 - dx;
            if first + N <= unused || first >= piece.columns - unused {
                continue;
            }
            let sums = if is_empty { [0.0; N] } else { weigh(weights, folded) };
            column_sums[dx * line_length + first..][..N].copy_from_slice(&sums);
        }
    }
}

/// `length` values that start on a cache line. A vector that straddles two costs twice as much.
fn aligned(storage: &mut Vec<f32>, length: usize) -> &mut [f32] {
    if storage.len() < length + CACHE_LINE {
        storage.resize(length + CACHE_LINE, 0.0);
    }
    let start = storage.as_ptr().align_offset(CACHE_LINE * size_of::<f32>()).min(CACHE_LINE);
    &mut storage[start..][..length]
}

/// Folds the block of columns from `first` on.
#[inline(always)]
fn fold_rows<const N: usize>(piece: Piece, first: usize, folded: &mut [[f32; N]]) {
    let middle = piece.left + first;
    folded[0].copy_from_slice(&piece.values[middle..][..N]);
    for (dy, pairs) in folded.iter_mut().enumerate().skip(1) {
        let above = &piece.values[middle - dy * piece.stride..][..N];
        let below = &piece.values[middle + dy * piece.stride..][..N];
        // Summed apart from `pairs`, which for all the compiler knows may overlap the rows.
        let mut sums = [0.0; N];
        for lane in 0..N {
            sums[lane] = above[lane] + below[lane];
        }
        *pairs = sums;
    }
}

#[inline(always)]
fn weigh<const N: usize>(weights: &[f32], folded: &[[f32; N]]) -> [f32; N] {
    let mut sums = [0.0; N];
    for lane in 0..N {
        sums[lane] = weights[0] * folded[0][lane];
    }
    for (weight, pairs) in weights[1..].iter().zip(&folded[1..]) {
        for lane in 0..N {
            sums[lane] += weight * pairs[lane];
        }
    }
    sums
}

/// The means of the block of cells whose first is in `column`.
#[inline(always)]
fn add_columns<const N: usize>(column_sums: &[f32], line_length: usize, column: usize) -> [f32; N] {
    // Starting from 0 turns a sum of −0 into 0, as in `Kernel::mean`.
    let mut means = [0.0; N];
    let middle = &column_sums[column..][..N];
    for lane in 0..N {
        means[lane] += middle[lane];
    }
    for (dx, line) in column_sums.chunks_exact(line_length).enumerate().skip(1) {
        let left = &line[column - dx..][..N];
        let right = &line[column + dx..][..N];
        for lane in 0..N {
            means[lane] += left[lane] + right[lane];
        }
    }
    means
}

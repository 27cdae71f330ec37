//! Updates single cells in place and in order, yet many at a time.
//!
//! Cells that cannot see each other give the same results in any order. So the squares around the
//! listed cells are gathered into a batch until one of them holds a cell of that batch. The batch is
//! then computed as a strip, and its results are written back.

use rulelab_sdk::abi;
use rulelab_sdk::language::Sites;

use super::layout::{Cells, Layout};
use super::{Program, vector};
use crate::error::Result;

/// Marks a cell of the batch in the world, until its result replaces it. A cell that really is in
/// this state only ends a batch early.
const PENDING: u8 = u8::MAX;
const LARGEST_BATCH: usize = 256;
/// What all layers of a batch may take together, unless one square needs more.
const BATCH_BYTES: usize = 256 << 10;

impl Program {
    pub fn update(&self, sites: &mut Sites) -> Result<()> {
        let range = self.tape.range;
        let capacity = self.batch_capacity(sites.size());
        let (stride, place, world) = (sites.stride(), sites.place(), sites.world());
        let layout_of =
            |list| Layout { cells: Cells::Sites { list, capacity }, range, place, world };
        self.with_machine(|machine| {
            let mut waiting = sites.list();
            while !waiting.is_empty() {
                let squares = machine.prepare(&layout_of(waiting));
                let candidates = &waiting[..capacity.min(waiting.len())];
                let count = match range {
                    // As a constant, the range unrolls the loops over a square.
                    1 => gather(sites, candidates, squares, capacity, 1),
                    _ => gather(sites, candidates, squares, capacity, range),
                };
                let (batch, rest) = waiting.split_at(count);
                let layout = layout_of(batch);
                vector::run(machine, &self.tape, &layout, abi::ISA_AVX2);
                let states =
                    self.states(machine, &layout, layout.first()..layout.first() + count)?;
                let cells = sites.cells();
                for (&[column, row], &state) in batch.iter().zip(states) {
                    cells[row as usize * stride + column as usize] = state;
                }
                waiting = rest;
            }
            Ok(())
        })
    }

    /// As in the birthday problem, two random cells see each other after about the square root of
    /// the number of squares that the world holds.
    fn batch_capacity(&self, (width, height): (usize, usize)) -> usize {
        let square = (2 * self.tape.range + 1).pow(2);
        let likely = (4 * width * height / square).isqrt();
        let fitting = BATCH_BYTES / (square * self.tape.bytes_per_cell());
        likely.min(fitting).clamp(1, LARGEST_BATCH)
    }
}

/// Copies the squares around the first `candidates` into `squares`, and returns how many.
#[inline(always)]
fn gather(
    sites: &mut Sites,
    candidates: &[[u32; 2]],
    squares: &mut [u8],
    capacity: usize,
    range: usize,
) -> usize {
    let side = 2 * range + 1;
    let (width, height) = sites.size();
    let stride = sites.stride();
    let mut near_edge = Vec::new();
    for (lane, &[column, row]) in candidates.iter().enumerate() {
        let (column, row) = (column as usize, row as usize);
        let is_inside = column.min(row) >= range && column + range < width && row + range < height;
        let (cells, cells_stride) = if is_inside {
            (&sites.cells()[(row - range) * stride + column - range..], stride)
        } else {
            sites.copy_square(column, row, range, &mut near_edge);
            (&near_edge[..], side)
        };
        let mut sees_batch = false;
        for dy in 0..side {
            for (dx, &state) in cells[dy * cells_stride..][..side].iter().enumerate() {
                squares[(dy * side + dx) * capacity + lane] = state;
                sees_batch |= state == PENDING;
            }
        }
        if sees_batch && lane > 0 {
            return lane;
        }
        sites.cells()[row * stride + column] = PENDING;
    }
    candidates.len()
}

//! Updates single cells in place and in order, yet many at a time.
//!
//! Cells that cannot see each other give the same results in any order. So the squares around the
//! listed cells are gathered into a batch until one of them holds a cell of that batch. The batch is
//! then computed as a strip, and its results are written back.

use rulelab_sdk::abi;
use rulelab_sdk::language::{Board, Sites};

use super::Program;
use super::fields::TileFields;
use super::layout::{Cells, Layout};
use crate::error::Result;

/// Marks a cell of the batch in the world, until its result replaces it. A cell that really is in
/// this state only ends a batch early.
pub const PENDING: u8 = u8::MAX;
const LARGEST_BATCH: usize = 256;
/// What all layers of a batch may take together, unless one square needs more.
const BATCH_BYTES: usize = 256 << 10;

impl Program {
    pub fn update(&self, sites: &mut Sites) -> Result<()> {
        let range = self.tape.range;
        let (list, board) = (sites.list(), sites.board());
        let capacity = self.batch_capacity(board.size());
        let (stride, place, world) = (board.stride(), board.place(), board.world());
        let layout_of = |list| Layout {
            cells: Cells::Sites { list, capacity, events: &[] },
            range,
            place,
            world,
        };
        self.with_machine(|machine| {
            let mut waiting = list;
            while !waiting.is_empty() {
                let squares = machine.prepare(&layout_of(waiting));
                let candidates = &waiting[..capacity.min(waiting.len())];
                let count = match range {
                    // As a constant, the range unrolls the loops over a square.
                    1 => gather(board, candidates, squares, capacity, 1),
                    _ => gather(board, candidates, squares, capacity, range),
                };
                let (batch, rest) = waiting.split_at(count);
                let layout = layout_of(batch);
                machine.run(&self.tape, &layout, &mut TileFields::default(), abi::ISA_AVX2);
                let states =
                    self.states(machine, &layout, layout.first()..layout.first() + count)?;
                let cells = board.cells();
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
    pub(super) fn batch_capacity(&self, (width, height): (usize, usize)) -> usize {
        let square = (2 * self.tape.range + 1).pow(2);
        let likely = (4 * width * height / square).isqrt();
        let fitting = BATCH_BYTES / (square * self.tape.bytes_per_cell());
        likely.min(fitting).clamp(1, LARGEST_BATCH)
    }
}

/// Copies the squares around the first `candidates` into `squares`, and returns how many.
#[inline(always)]
fn gather(
    board: &mut Board,
    candidates: &[[u32; 2]],
    squares: &mut [u8],
    capacity: usize,
    range: usize,
) -> usize {
    let stride = board.stride();
    let mut near_edge = Vec::new();
    for (lane, &site) in candidates.iter().enumerate() {
        let sees_batch =
            copy_to_lane(board, site, range, &mut squares[lane..], capacity, &mut near_edge);
        if sees_batch && lane > 0 {
            return lane;
        }
        board.cells()[site[1] as usize * stride + site[0] as usize] = PENDING;
    }
    candidates.len()
}

/// Copies the square around a cell to every `capacity`th place of `lane`. Returns whether it holds a
/// cell of the batch. `near_edge` is working memory.
#[inline(always)]
pub fn copy_to_lane(
    board: &mut Board,
    [column, row]: [u32; 2],
    range: usize,
    lane: &mut [u8],
    capacity: usize,
    near_edge: &mut Vec<u8>,
) -> bool {
    let side = 2 * range + 1;
    let (column, row) = (column as usize, row as usize);
    let (width, height) = board.size();
    let stride = board.stride();
    let is_inside = column.min(row) >= range && column + range < width && row + range < height;
    let (cells, cells_stride) = if is_inside {
        (&board.cells()[(row - range) * stride + column - range..], stride)
    } else {
        board.copy_square(column, row, range, near_edge);
        (&near_edge[..], side)
    };
    let mut sees_batch = false;
    for dy in 0..side {
        for (dx, &state) in cells[dy * cells_stride..][..side].iter().enumerate() {
            lane[(dy * side + dx) * capacity] = state;
            sees_batch |= state == PENDING;
        }
    }
    sees_batch
}

//! Updating single cells in place, for asynchronous order.

use std::array::from_fn;

use crate::board::Board;
use crate::cell::{Cell, Patch};
use crate::chance::Place;
use crate::{Rule, World};

const LANES: usize = 32;
/// A larger world does not fit in the cache of most cores.
const CACHED_CELLS: usize = 1 << 19;

/// A whole world, and the cells to update in it.
pub struct Sites<'a> {
    pub(crate) board: Board<'a>,
    pub(crate) list: &'a [[u32; 2]],
}

impl<'a> Sites<'a> {
    /// The `[column, row]` of each cell to update, in order.
    #[inline(always)]
    pub fn list(&self) -> &'a [[u32; 2]] {
        self.list
    }

    /// The cells.
    #[inline(always)]
    pub fn board(&mut self) -> &mut Board<'a> {
        &mut self.board
    }

    /// Updates each listed cell with [`Rule::next`].
    pub(crate) fn update<R: Rule>(&mut self, rule: &R) {
        let shape = rule.shape();
        match usize::from(shape.range) {
            1 if shape.pure && !shape.may_fail && !shape.sees_edges => self.update_in_lanes(rule),
            // As a constant, the range removes the helpers' slow paths.
            1 => self.update_within(rule, 1),
            range => self.update_within(rule, range),
        }
    }

    #[inline(always)]
    fn update_within<R: Rule>(&mut self, rule: &R, range: usize) {
        let mut square = Vec::new();
        for (index, &site) in self.list.iter().enumerate() {
            if let Some(&soon) = self.list.get(index + LANES) {
                self.board.prefetch(soon);
            }
            self.board.update(rule, site, range, &mut square);
        }
    }

    /// Computes many cells at once, as if none of them could see another. That is nearly always so,
    /// and a cell whose neighbors turn out to have changed is computed again in its turn.
    fn update_in_lanes<R: Rule>(&mut self, rule: &R) {
        let board = &mut self.board;
        let mut square = Vec::new();
        let (batches, rest) = self.list.as_chunks::<LANES>();
        let mut corners = [0; LANES];
        let mut rows = [[0; LANES]; 3];
        for (index, batch) in batches.iter().enumerate() {
            if board.cells.len() > CACHED_CELLS {
                for &site in batches.get(index + 1).unwrap_or(batch) {
                    board.prefetch(site);
                }
            }
            for lane in 0..LANES {
                corners[lane] = board.corner_of_block(batch[lane]);
                if let Some(block) = block_at(board.cells, board.stride, corners[lane]) {
                    [rows[0][lane], rows[1][lane], rows[2][lane]] = block;
                }
            }
            let next = next_of_blocks(rule, &rows, board.place, board.world);
            let mut lane = 0;
            loop {
                // With no call in it, this loop keeps everything in registers.
                let (cells, stride) = (&mut *board.cells, board.stride);
                while lane < LANES
                    && let Some([above, level, below]) = block_at(cells, stride, corners[lane])
                    && (above ^ rows[0][lane]) | (level ^ rows[1][lane]) | (below ^ rows[2][lane])
                        == 0
                {
                    cells[corners[lane] + stride + 1] = next[lane];
                    lane += 1;
                }
                let Some(&site) = batch.get(lane) else { break };
                board.update(rule, site, 1, &mut square);
                lane += 1;
            }
        }
        for &site in rest {
            board.update(rule, site, 1, &mut square);
        }
    }
}

/// Three rows of four cells from `corner` on, each row as a number. `None` if they are not all there.
#[inline(always)]
fn block_at(cells: &[u8], stride: usize, corner: usize) -> Option<[u32; 3]> {
    if corner >= cells.len().saturating_sub(2 * stride + 3) {
        return None;
    }
    let row = |y: usize| {
        let four = &cells[corner + y * stride..][..4];
        u32::from_le_bytes([four[0], four[1], four[2], four[3]])
    };
    Some([row(0), row(1), row(2)])
}

/// What the middle cells of some blocks become under a pure rule. `rows` is as [`block_at`] gives it.
#[inline(never)]
fn next_of_blocks<R: Rule>(
    rule: &R,
    rows: &[[u32; LANES]; 3],
    place: Place,
    world: &World,
) -> [u8; LANES] {
    let column = |row: usize, byte: usize| -> [u8; LANES] {
        from_fn(|lane| (rows[row][lane] >> (8 * byte)) as u8)
    };
    let (a, b, c) = (column(0, 0), column(0, 1), column(0, 2));
    let (d, e, f) = (column(1, 0), column(1, 1), column(1, 2));
    let (g, h, i) = (column(2, 0), column(2, 1), column(2, 2));
    let mut next = [0; LANES];
    for n in 0..LANES {
        let block = [a[n], b[n], c[n], d[n], e[n], f[n], g[n], h[n], i[n]];
        next[n] = rule.next(&Cell::new(Patch::of_square(&block, 1), place, world));
    }
    next
}

impl Board<'_> {
    /// `square` is working space.
    #[inline(always)]
    fn update<R: Rule>(&mut self, rule: &R, site: [u32; 2], range: usize, square: &mut Vec<u8>) {
        let [column, row] = site.map(|number| number as usize);
        let patch = match self.patch(column, row, range) {
            Some(patch) => patch,
            None => {
                self.copy_square(column, row, range, square);
                Patch::of_square(square, range)
            }
        };
        let next = rule.next(&Cell::new(patch, self.place.offset(column, row), self.world));
        self.cells[row * self.stride + column] = next;
    }

    /// The index of a cell's northwestern neighbor. Near an edge, it is beyond all cells.
    #[inline(always)]
    fn corner_of_block(&self, [column, row]: [u32; 2]) -> usize {
        let (left, top) = ((column as usize).wrapping_sub(1), (row as usize).wrapping_sub(1));
        let is_inner =
            (left < self.width.saturating_sub(2)) & (top < self.height.saturating_sub(2));
        if is_inner { top * self.stride + left } else { usize::MAX }
    }

    /// Starts loading the rows around a cell into the cache.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    fn prefetch(&self, [column, row]: [u32; 2]) {
        let center = self.cells.as_ptr().wrapping_add(row as usize * self.stride + column as usize);
        for place in [center.wrapping_sub(self.stride), center, center.wrapping_add(self.stride)] {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: every x86-64 processor has this instruction, and it takes any address.
            unsafe {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(place.cast());
            }
        }
    }
}

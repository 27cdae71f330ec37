//! A whole finite world, for calls that change single cells in place.

use crate::World;
use crate::cell::Patch;
use crate::chance::Place;

/// All cells of a finite world, with no halo.
pub struct Board<'a> {
    pub(crate) cells: &'a mut [u8],
    pub(crate) stride: usize,
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Only for a host with ABI 1.0, which gives no `world`.
    pub(crate) wraps: bool,
    pub(crate) place: Place,
    pub(crate) world: &'a World,
}

impl<'a> Board<'a> {
    /// All cells. One lies at `row * stride + column`.
    #[inline(always)]
    pub fn cells(&mut self) -> &mut [u8] {
        self.cells
    }

    /// How far apart the rows are in [`cells`](Self::cells).
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// The number of columns and of rows.
    #[inline(always)]
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// The first cell's position, and what its chance depends on.
    #[inline(always)]
    pub fn place(&self) -> Place {
        self.place
    }

    /// The world's size and edges.
    #[inline(always)]
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// The cells around one, unless an edge is within `range` of it.
    #[inline(always)]
    pub(crate) fn patch(&self, column: usize, row: usize, range: usize) -> Option<Patch<'_>> {
        if column.min(row) < range || column + range >= self.width || row + range >= self.height {
            return None;
        }
        let center = row * self.stride + column;
        Some(Patch { cells: self.cells, center, stride: self.stride, range })
    }

    /// Replaces `square` with the cells within `range` of a cell, row by row, with the world's edges
    /// applied.
    #[inline(never)]
    #[doc(hidden)]
    pub fn copy_square(&self, column: usize, row: usize, range: usize, square: &mut Vec<u8>) {
        let around = |middle: usize| middle as i64 - range as i64..(middle + range + 1) as i64;
        square.clear();
        for y in around(row) {
            square.extend(around(column).map(|x| self.state_seen_at(x, y)));
        }
    }

    fn state_seen_at(&self, column: i64, row: i64) -> u8 {
        let (width, height) = (self.width as i64, self.height as i64);
        let found = if (0..width).contains(&column) && (0..height).contains(&row) {
            Some((column, row))
        } else if let Some((left, top)) = self.world.corner() {
            self.world.locate(left + column, top + row).map(|(x, y)| (x - left, y - top))
        } else if self.wraps {
            Some((column.rem_euclid(width), row.rem_euclid(height)))
        } else {
            None
        };
        found.map_or(0, |(column, row)| self.cells[row as usize * self.stride + column as usize])
    }
}

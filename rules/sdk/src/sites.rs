//! Updating single cells in place, for asynchronous order.

use crate::cell::{Cell, Patch};
use crate::chance::Place;
use crate::language::Instance;
use crate::{Rect, Rule, World, abi};

/// A whole world without a halo, and the cells to update in it.
pub struct Sites<'a> {
    pub(crate) cells: &'a mut [u8],
    pub(crate) stride: usize,
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) wraps: bool,
    pub(crate) list: &'a [[u32; 2]],
    pub(crate) place: Place,
    pub(crate) world: &'a World,
}

impl<'a> Sites<'a> {
    /// The `[column, row]` of each cell to update, in order.
    #[inline(always)]
    pub fn list(&self) -> &'a [[u32; 2]] {
        self.list
    }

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

    /// Updates each listed cell through a rectangle of its own.
    pub(crate) fn step_each(&mut self, instance: &(impl Instance + ?Sized)) -> Result<(), String> {
        let range = usize::from(instance.shape().range);
        let side = 2 * range + 1;
        let src_stride = 64 + 2 * range;
        let mut square = Vec::new();
        let mut src = vec![0; side * src_stride];
        let mut dst = [0; 64];
        for &[column, row] in self.list {
            let (column, row) = (column as usize, row as usize);
            self.copy_square(column, row, range, &mut square);
            for (line, cells) in src.chunks_mut(src_stride).zip(square.chunks(side)) {
                line[..side].copy_from_slice(cells);
            }
            instance.step(&mut Rect {
                src: &src,
                src_stride,
                dst: &mut dst,
                dst_stride: 64,
                width: 1,
                height: 1,
                range,
                place: self.place.offset(column, row),
                world: self.world,
                isa: abi::ISA_BASELINE,
            })?;
            self.cells[row * self.stride + column] = dst[0];
        }
        Ok(())
    }

    /// Updates each listed cell with [`Rule::next`].
    pub(crate) fn update<R: Rule>(&mut self, rule: &R) {
        let sites = self.list;
        match usize::from(rule.shape().range) {
            // As a constant, the range removes the helpers' slow paths.
            1 => self.update_within(rule, sites, 1),
            range => self.update_within(rule, sites, range),
        }
    }

    #[inline(always)]
    fn update_within<R: Rule>(&mut self, rule: &R, sites: &[[u32; 2]], range: usize) {
        let mut gathered = Vec::new();
        for &[column, row] in sites {
            let (column, row) = (column as usize, row as usize);
            let center = row * self.stride + column;
            let inside = column.min(row) >= range
                && column + range < self.width
                && row + range < self.height;
            let patch = if inside {
                Patch { cells: self.cells, center, stride: self.stride, range }
            } else {
                self.copy_square(column, row, range, &mut gathered);
                Patch { cells: &gathered, center: gathered.len() / 2, stride: 2 * range + 1, range }
            };
            let cell = Cell::new(patch, self.place.offset(column, row), self.world);
            self.cells[center] = rule.next(&cell);
        }
    }

    /// Replaces `square` with the cells within `range` of a cell, row by row, with the world's edges
    /// applied.
    #[inline(never)]
    pub fn copy_square(&self, column: usize, row: usize, range: usize, square: &mut Vec<u8>) {
        let along = |middle: usize, length: usize| {
            (middle..=middle + 2 * range).map(move |shifted| {
                let index = shifted as isize - range as isize;
                if (0..length as isize).contains(&index) {
                    Some(index as usize)
                } else {
                    self.wraps.then(|| index.rem_euclid(length as isize) as usize)
                }
            })
        };
        square.clear();
        for y in along(row, self.height) {
            let state =
                |x: Option<usize>| x.zip(y).map_or(0, |(x, y)| self.cells[y * self.stride + x]);
            square.extend(along(column, self.width).map(state));
        }
    }
}

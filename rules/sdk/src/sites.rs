//! Updating single cells in place, for asynchronous order.

use crate::Rule;
use crate::cell::{Cell, Patch};
use crate::chance::Place;

/// A whole world without a halo.
pub(crate) struct World<'a> {
    pub cells: &'a mut [u8],
    pub stride: usize,
    pub width: usize,
    pub height: usize,
    pub wraps: bool,
    pub place: Place,
}

impl World<'_> {
    /// Updates each `[column, row]` in order.
    pub fn update<R: Rule>(&mut self, rule: &R, sites: &[[u32; 2]]) {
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
                self.gather(column, row, range, &mut gathered);
                Patch { cells: &gathered, center: gathered.len() / 2, stride: 2 * range + 1, range }
            };
            self.cells[center] = rule.next(&Cell::new(patch, self.place.offset(column, row)));
        }
    }

    /// Copies the square around a cell that is near an edge.
    #[inline(never)]
    fn gather(&self, column: usize, row: usize, range: usize, square: &mut Vec<u8>) {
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

//! The row loop for ranges 2 and 3.
//!
//! All that 64 cells can see is copied to a window of a fixed size. Each neighbor then lies at a
//! constant distance, so the compiler can drop the checks of bounds and load 64 of them at once.

use super::{LANES, Rect};
use crate::Rule;
use crate::cell::{Cell, Patch};
use crate::chance::Place;

/// Room for the lanes and their halo.
const STRIDE: usize = LANES + 32;

impl Rect<'_> {
    /// `SIDE` is twice the rule's range, plus 1.
    #[inline(always)]
    pub(super) fn in_windows<R: Rule, const SIDE: usize>(&mut self, rule: &R) {
        let range = SIDE / 2;
        let mut window = [[0; STRIDE]; SIDE];
        for row in 0..self.height {
            let place = self.place.offset(0, row);
            for column in (0..self.width).step_by(LANES) {
                let corner = self.index(column, row) - range * (self.src_stride + 1);
                for (y, line) in window.iter_mut().enumerate() {
                    let cells = &self.src[corner + y * self.src_stride..][..LANES + 2 * range];
                    line[..cells.len()].copy_from_slice(cells);
                }
                let mut next = [0; LANES];
                for (lane, next) in next.iter_mut().enumerate() {
                    let center = range * (STRIDE + 1) + lane;
                    let patch =
                        Patch { cells: window.as_flattened(), center, stride: STRIDE, range };
                    let x_low = place.x_low + (column + lane) as i32;
                    *next = rule.next(&Cell::new(patch, Place { x_low, ..place }, self.world));
                }
                self.dst[row * self.dst_stride + column..][..LANES].copy_from_slice(&next);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Cell, Rect, Rule, Shape, Values, testing};

    /// Each cell copies the one two to its right. With `RANGE` 2, the work is handed to range 1.
    struct Shift<const RANGE: u16>;

    impl<const RANGE: u16> Rule for Shift<RANGE> {
        const ID: &str = "shift";
        const TITLE: &str = "Shift";

        fn new(_: &Values) -> Result<Self, String> {
            Ok(Self)
        }

        fn shape(&self) -> Shape {
            Shape::new(2).range(RANGE)
        }

        fn next(&self, cell: &Cell) -> u8 {
            cell.at(2, 0)
        }

        fn step(&self, rect: &mut Rect) {
            rect.each_cell(&Shift::<1>);
        }
    }

    #[test]
    fn a_rule_that_is_handed_the_work_sees_as_far_as_the_first() {
        assert_eq!(testing::step(&Shift::<2>, &["...11.1."]), [".11.1..."]);
    }
}

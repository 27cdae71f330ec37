//! A rectangle of offsets around a cell.

use crate::neighborhood::Offset;

/// All offsets from one corner to the other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub top_left: Offset,
    pub bottom_right: Offset,
}

impl Area {
    pub(super) fn include(&mut self, other: Self, shift: Offset) {
        self.top_left.dx = self.top_left.dx.min(other.top_left.dx + shift.dx);
        self.top_left.dy = self.top_left.dy.min(other.top_left.dy + shift.dy);
        self.bottom_right.dx = self.bottom_right.dx.max(other.bottom_right.dx + shift.dx);
        self.bottom_right.dy = self.bottom_right.dy.max(other.bottom_right.dy + shift.dy);
    }
}

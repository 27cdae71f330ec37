//! Rectangles of cells, in world coordinates.

use serde::{Deserialize, Serialize};

/// Squares of every size meet at (0, `ORIGIN_Y`), as in Golly's macrocell files, so that such a
/// file is used as it is.
pub const ORIGIN_Y: i64 = 1;

/// A rectangle of cells. y points down; `right` and `bottom` are just outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Rect {
    /// Cells lie within this distance of the origin, so sums of a few coordinates cannot overflow.
    pub const REACH: i64 = 1 << 60;

    /// All that there is of the infinite plane.
    pub const PLANE: Self = Self {
        left: -Self::REACH,
        right: Self::REACH,
        top: ORIGIN_Y - Self::REACH,
        bottom: ORIGIN_Y + Self::REACH,
    };

    pub fn new(left: i64, top: i64, width: u64, height: u64) -> Self {
        Self { left, top, right: left + width as i64, bottom: top + height as i64 }
    }

    /// A rectangle around the origin, placed as Golly places a finite grid.
    pub fn centered(width: u64, height: u64) -> Self {
        Self::new(-((width / 2) as i64), -((height / 2) as i64), width, height)
    }

    pub fn width(self) -> u64 {
        (self.right - self.left) as u64
    }

    pub fn height(self) -> u64 {
        (self.bottom - self.top) as u64
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let both = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        if both.left < both.right && both.top < both.bottom { Some(both) } else { None }
    }

    pub fn moved(self, dx: i64, dy: i64) -> Self {
        Self::new(self.left + dx, self.top + dy, self.width(), self.height())
    }

    pub fn grown(self, by: i64) -> Self {
        Self {
            left: self.left - by,
            top: self.top - by,
            right: self.right + by,
            bottom: self.bottom + by,
        }
    }

    /// Its rows of `values`, which lie row by row in the larger rectangle `whole`.
    pub fn rows_within<T>(self, whole: Self, values: &[T]) -> impl Iterator<Item = &[T]> {
        let first = (self.left - whole.left) as usize;
        let rows = values.chunks(whole.width() as usize).skip((self.top - whole.top) as usize);
        rows.take(self.height() as usize).map(move |row| &row[first..][..self.width() as usize])
    }

    /// Grows `bounds`, which may be nothing yet, to hold this rectangle.
    pub fn add_to(self, bounds: &mut Option<Self>) {
        *bounds = Some(bounds.map_or(self, |bounds| bounds.union(self)));
    }
}

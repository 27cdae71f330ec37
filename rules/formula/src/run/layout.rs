//! Where cells lie in a layer, and where they are in the world.
//!
//! A layer is one flat array, in which a neighbor is always the same distance away. Strips run
//! straight through it, so some lanes fall on a halo or on nothing. Their results are ignored.

use std::ops::Range;

use rulelab_sdk::World;
use rulelab_sdk::language::Place;

use crate::neighborhood::Offset;
use crate::tape::Area;

/// Strips are a multiple of this long, so that their loops need no tail.
pub const LANES: usize = 64;

pub struct Layout<'a> {
    pub cells: Cells<'a>,
    pub range: usize,
    /// Of the tile's first cell, or of the cell that the sites are counted from.
    pub place: Place,
    pub world: &'a World,
}

pub enum Cells<'a> {
    /// A rectangle with its halo, row by row.
    Tile { width: usize, height: usize },
    /// The squares around scattered cells, each given as `[column, row]`. The squares are
    /// interleaved: first the top left cell of each, for which there are `capacity` lanes, and so on.
    Sites { list: &'a [[u32; 2]], capacity: usize },
}

/// Lanes whose cells follow each other in a row of the world.
pub struct Run {
    /// Counted from the start of the strip.
    pub lanes: Range<usize>,
    /// The position of the first, or `None` beyond a dead edge.
    pub position: Option<(i64, i64)>,
}

impl Layout<'_> {
    /// How far apart a cell and its neighbor are in a layer.
    #[inline(always)]
    pub fn distance(&self, Offset { dx, dy }: Offset) -> isize {
        let (column_step, row_step) = match self.cells {
            Cells::Tile { width, .. } => (1, width + 2 * self.range),
            Cells::Sites { capacity, .. } => (capacity, capacity * (2 * self.range + 1)),
        };
        dx as isize * column_step as isize + dy as isize * row_step as isize
    }

    /// The index of the first cell that gets a result.
    pub fn first(&self) -> usize {
        let range = self.range as i32;
        self.distance(Offset { dx: range, dy: range }) as usize
    }

    /// The indices from the first cell that gets a result up to the last.
    fn span(&self) -> usize {
        match self.cells {
            Cells::Tile { width, height } => (height - 1) * (width + 2 * self.range) + width,
            Cells::Sites { list, .. } => list.len(),
        }
    }

    /// The length that each layer needs.
    pub fn length(&self) -> usize {
        let span = match self.cells {
            Cells::Tile { .. } => self.span(),
            Cells::Sites { capacity, .. } => capacity,
        };
        2 * self.first() + span + LANES
    }

    /// The indices to compute so that all of `area` around each cell is covered.
    pub fn indices(&self, area: Area) -> Range<usize> {
        let start = self.first().wrapping_add_signed(self.distance(area.top_left));
        let end =
            (self.first() + self.span()).wrapping_add_signed(self.distance(area.bottom_right));
        start..start + (end - start).next_multiple_of(LANES)
    }

    /// Replaces `runs` with those of a strip. Lanes that fall on nothing are left out.
    pub fn find_runs(&self, strip: Range<usize>, runs: &mut Vec<Run>) {
        runs.clear();
        let mut index = strip.start;
        while index < strip.end {
            let lane = index - strip.start;
            let Some((x, y, most)) = self.position_of(index) else {
                index += 1;
                continue;
            };
            let length = self.cells_before_seam(x, y, most.min(strip.end - index));
            runs.push(Run { lanes: lane..lane + length, position: self.world.locate(x, y) });
            index += length;
        }
    }

    /// The position at which the cell at `index` is seen, and how many follow it in its row.
    pub fn position_of(&self, index: usize) -> Option<(i64, i64, usize)> {
        let (column, row, most) = match self.cells {
            Cells::Tile { width, .. } => {
                let stride = width + 2 * self.range;
                (index % stride, index / stride, stride - index % stride)
            }
            Cells::Sites { list, capacity } => {
                let [column, row] = *list.get(index % capacity)?;
                let side = 2 * self.range + 1;
                let in_square = index / capacity;
                (column as usize + in_square % side, row as usize + in_square / side, 1)
            }
        };
        let (x, y) = self.place.position();
        let range = self.range as i64;
        Some((x.wrapping_add(column as i64 - range), y.wrapping_add(row as i64 - range), most))
    }

    /// A cell outside the world is a run of its own, since only the host knows where it leads.
    fn cells_before_seam(&self, x: i64, y: i64, most: usize) -> usize {
        let Some(((left, top), (width, height))) = self.world.corner().zip(self.world.size())
        else {
            return most;
        };
        let column = x.wrapping_sub(left) as u64;
        if column >= width.into() || y.wrapping_sub(top) as u64 >= height.into() {
            return 1;
        }
        most.min((u64::from(width) - column) as usize)
    }
}

//! Squares of 64×64 cells: the unit in which sparse worlds are edited and converted.

use super::{Rect, Run};

/// Squares of every size meet at (0, `ORIGIN_Y`), as in Golly's macrocell files, so that such a
/// file is used as it is.
pub const ORIGIN_Y: i64 = 1;

/// Rows of states.
pub type Block = [[u8; 64]; 64];

pub const EMPTY_BLOCK: Block = [[0; 64]; 64];

/// Which block, counted in blocks. Sorts in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub y: i64,
    pub x: i64,
}

impl Key {
    pub fn at(x: i64, y: i64) -> Self {
        Self { x: x >> 6, y: (y - ORIGIN_Y) >> 6 }
    }

    pub fn rect(self) -> Rect {
        Rect::new(self.x << 6, (self.y << 6) + ORIGIN_Y, 64, 64)
    }

    pub fn moved(self, dx: i64, dy: i64) -> Self {
        Self { x: self.x + dx, y: self.y + dy }
    }

    /// All blocks that overlap `area`.
    pub fn covering(area: Rect) -> impl Iterator<Item = Self> {
        let (first, last) =
            (Self::at(area.left, area.top), Self::at(area.right - 1, area.bottom - 1));
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Self { x, y }))
    }

    /// The parts of `block`'s rows that lie in `area`, each with its first cell's (x, y).
    pub fn rows_in(
        self,
        block: &mut Block,
        area: Rect,
    ) -> impl Iterator<Item = (i64, i64, &mut [u8])> {
        let own = self.rect();
        let part = own.intersection(area).unwrap_or(Rect::new(own.left, own.top, 0, 0));
        let columns = (part.left - own.left) as usize..(part.right - own.left) as usize;
        let rows = (part.top..part.bottom).zip(&mut block[(part.top - own.top) as usize..]);
        rows.map(move |(y, row)| (part.left, y, &mut row[columns.clone()]))
    }
}

/// Calls `visit` with each block that `runs`, in reading order, touch.
pub fn for_each_block(runs: impl Iterator<Item = Run>, mut visit: impl FnMut(Key, &Block)) {
    let mut runs = runs.peekable();
    // One row of blocks at a time: each piece of a run's block, row, first column, length and state.
    let mut pieces: Vec<(i64, [u8; 4])> = Vec::new();
    while let Some(y) = runs.peek().map(|run| Key::at(0, run.y).y) {
        while let Some(run) = runs.next_if(|run| Key::at(0, run.y).y == y) {
            let (mut x, end, row) = (run.x, run.rect().right, (run.y - ORIGIN_Y) as u8 % 64);
            while x < end {
                let length = (64 - (x & 63)).min(end - x);
                pieces.push((x >> 6, [row, x as u8 % 64, length as u8, run.state]));
                x += length;
            }
        }
        pieces.sort_unstable_by_key(|piece| piece.0);
        for same in pieces.chunk_by(|a, b| a.0 == b.0) {
            let mut block = EMPTY_BLOCK;
            for &(_, [row, column, length, state]) in same {
                block[usize::from(row)][usize::from(column)..][..usize::from(length)].fill(state);
            }
            visit(Key { x: same[0].0, y }, &block);
        }
        pieces.clear();
    }
}

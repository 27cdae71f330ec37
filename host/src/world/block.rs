//! Squares of 64×64 cells: the unit in which sparse worlds are edited and converted.

use super::{ORIGIN_Y, Rect, Run, Runs};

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
        let first = Self::at(area.left, area.top);
        let last = Self::at(area.right - 1, area.bottom - 1);
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Self { x, y }))
    }

    /// The parts of `block`'s rows that lie in `area`, each with its first cell's (x, y).
    pub fn rows_in(
        self,
        block: &mut Block,
        area: Rect,
    ) -> impl Iterator<Item = (i64, i64, &mut [u8])> {
        let square = self.rect();
        let part = square.intersection(area).unwrap_or(Rect::new(square.left, square.top, 0, 0));
        let columns = (part.left - square.left) as usize..(part.right - square.left) as usize;
        let rows = (part.top..part.bottom).zip(&mut block[(part.top - square.top) as usize..]);
        rows.map(move |(y, row)| (part.left, y, &mut row[columns.clone()]))
    }
}

/// The runs of one row of blocks. A block is whole only once the last of them has come.
pub struct BlockRow {
    /// As in a [`Key`].
    y: i64,
    /// The runs in each row of cells.
    rows: [Runs; 64],
    bytes: usize,
}

impl BlockRow {
    /// The row of blocks in which `run` lies, with no runs yet.
    pub fn around(run: Run) -> Self {
        Self { y: Key::at(0, run.y).y, rows: std::array::from_fn(|_| Runs::default()), bytes: 0 }
    }

    pub fn covers(&self, run: Run) -> bool {
        Key::at(0, run.y).y == self.y
    }

    /// Adds a run that it covers, and that comes after the others in reading order.
    pub fn push(&mut self, run: Run) {
        let row = &mut self.rows[((run.y - ORIGIN_Y) & 63) as usize];
        self.bytes -= row.bytes();
        row.push(run);
        self.bytes += row.bytes();
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The blocks that the runs touch, from left to right.
    pub fn blocks(&self) -> impl Iterator<Item = (Key, Block)> {
        let used = self.rows.iter().enumerate().filter(|(_, runs)| runs.bytes() > 0);
        let mut rows: Vec<_> = used.map(|(row, runs)| (row, runs.iter().peekable())).collect();
        std::iter::from_fn(move || {
            let x = rows.iter_mut().filter_map(|(_, runs)| Some(runs.peek()?.x >> 6)).min()?;
            let mut block = EMPTY_BLOCK;
            for (row, runs) in &mut rows {
                while let Some(run) = runs.peek_mut().filter(|run| run.x >> 6 == x) {
                    let column = (run.x & 63) as usize;
                    let length = run.length.min(64 - column as u64);
                    block[*row][column..][..length as usize].fill(run.state);
                    // What is left of the run belongs to the next block.
                    run.x += length as i64;
                    run.length -= length;
                    if run.length == 0 {
                        runs.next();
                    }
                }
            }
            Some((Key { x, y: self.y }, block))
        })
    }
}

/// Calls `visit` with each block that `runs`, in reading order, touch.
pub fn for_each_block(runs: impl Iterator<Item = Run>, mut visit: impl FnMut(Key, &Block)) {
    let mut runs = runs.peekable();
    while let Some(&first) = runs.peek() {
        let mut row = BlockRow::around(first);
        while let Some(run) = runs.next_if(|&run| row.covers(run)) {
            row.push(run);
        }
        for (key, block) in row.blocks() {
            visit(key, &block);
        }
    }
}

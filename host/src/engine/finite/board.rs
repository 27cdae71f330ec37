//! A finite world of bytes, laid out as the ABI wants it.
//!
//! Each row is padded to a multiple of 64 cells. Around the world lies a *halo* as wide as the
//! rule's range, with the cells that the rule sees beyond the edges. To *seal* a row or a board is
//! to bring its padding and its halo up to date.

use rayon::prelude::*;

use crate::engine::random::Filler;
use crate::engine::region::Blocks;
use crate::engine::{Machine, vector};
use crate::plugin::{Isa, Rows};
use crate::world::block::{Block, EMPTY_BLOCK, Key, ORIGIN_Y};
use crate::world::{Cells, Census, Edges, Frame, Rect, Size, View};

/// Filling fewer cells than this is not worth waking other threads for.
const WORTH_SHARING: usize = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    pub size: Size,
    pub edges: Edges,
    pub range: usize,
}

impl Layout {
    /// Bytes on either side of a row's padded cells. Whole cache lines keep the rows aligned.
    pub fn margin(self) -> usize {
        self.range.next_multiple_of(64)
    }

    pub fn stride(self) -> usize {
        self.size.width().next_multiple_of(64) + 2 * self.margin()
    }

    pub fn bytes(self) -> usize {
        (self.size.height() + 2 * self.range) * self.stride()
    }

    /// Whether a board can go from this layout to `other` with its cells where they are.
    pub fn shares_storage_with(self, other: Self) -> bool {
        self.size == other.size && self.edges == other.edges && self.margin() == other.margin()
    }

    /// Refuses cells that would lie outside the world.
    pub fn check_fit(self, cells: &Cells) -> Result<(), String> {
        if let Cells::Grid { rect, .. } = cells
            && self.size.rect().contains(*rect)
        {
            return Ok(());
        }
        match cells.census().bounds {
            Some(bounds) => self.size.check_fit(bounds),
            None => Ok(()),
        }
    }

    /// Rewrites the padding of one whole `line`, which a rule may have used as scratch, and its halo.
    #[inline]
    pub fn seal_line(self, line: &mut [u8]) {
        let start = self.margin();
        let width = self.size.width();
        let end = start + width;
        if !width.is_multiple_of(64) {
            line[end..start + width.next_multiple_of(64)].fill(0);
        }
        if self.edges == Edges::Wrap && (8..=width).contains(&self.range) {
            line.copy_within(start..start + self.range, end);
            line.copy_within(end - self.range..end, start - self.range);
        } else if self.edges == Edges::Wrap {
            // From the inside out, so a world narrower than the range repeats.
            for offset in 0..self.range {
                line[end + offset] = line[start + offset];
                line[start - 1 - offset] = line[end - 1 - offset];
            }
        }
    }
}

pub struct Board {
    pub layout: Layout,
    storage: Vec<u8>,
    /// Where the halo's first row starts, which is aligned to a cache line.
    offset: usize,
}

impl Board {
    pub fn new(layout: Layout) -> Self {
        // Spare rows above and below let the halo grow as wide as the margin. The system gives
        // them no memory until they are used.
        let spare = (layout.margin() - layout.range) * layout.stride();
        let storage = vec![0; layout.bytes() + 2 * spare + 63];
        Self { layout, offset: storage.as_ptr().align_offset(64) + spare, storage }
    }

    /// Changes the halo's width within the margin, and moves no cell. The halo is then stale.
    pub fn set_range(&mut self, range: usize) {
        let old = self.layout;
        let margin = old.margin();
        assert!(old.shares_storage_with(Layout { range, ..old }));
        if range < old.range && old.edges == Edges::Wrap {
            // Whole lines are checked for invalid states, so none may linger beyond the halo.
            for line in self.lines_mut().chunks_mut(old.stride()) {
                line[..margin].fill(0);
                line[margin + old.size.width()..].fill(0);
            }
        }
        self.offset = self.offset + old.range * old.stride() - range * old.stride();
        self.layout.range = range;
    }

    pub fn rect(&self) -> Rect {
        self.layout.size.rect()
    }

    fn index(&self, x: i64, y: i64) -> usize {
        let Layout { range, .. } = self.layout;
        let rect = self.rect();
        let line = self.offset + (range + (y - rect.top) as usize) * self.layout.stride();
        line + self.layout.margin() + (x - rect.left) as usize
    }

    /// The cells from row number `row` on, with the halo around them.
    pub fn rows_from(&self, row: usize) -> Rows<&[u8]> {
        let first = self.index(self.rect().left, self.rect().top + row as i64);
        Rows { cells: &self.storage, first, stride: self.layout.stride() }
    }

    /// The world's rows with their margins, but not the halo's rows.
    pub fn lines_mut(&mut self) -> &mut [u8] {
        let stride = self.layout.stride();
        &mut self.storage[self.offset + self.layout.range * stride..]
            [..self.layout.size.height() * stride]
    }

    /// The rows of `area`, which lies within the world, each with its y.
    pub fn rows(&self, area: Rect) -> impl Iterator<Item = (i64, &[u8])> {
        let lines = self.storage[self.index(area.left, area.top)..].chunks(self.layout.stride());
        (area.top..area.bottom).zip(lines.map(move |line| &line[..area.width() as usize]))
    }

    /// Like [`rows`](Self::rows). The halo is stale until the next [`seal`](Self::seal).
    pub fn rows_mut(&mut self, area: Rect) -> impl Iterator<Item = (i64, &mut [u8])> {
        let first = self.index(area.left, area.top);
        let lines = self.storage[first..].chunks_mut(self.layout.stride());
        (area.top..area.bottom).zip(lines.map(move |line| &mut line[..area.width() as usize]))
    }

    /// Brings the whole halo up to date.
    pub fn seal(&mut self) {
        let layout = self.layout;
        for line in self.lines_mut().chunks_mut(layout.stride()) {
            layout.seal_line(line);
        }
        self.seal_top_and_bottom();
    }

    /// Brings the halo's rows up to date, from rows that are already sealed.
    pub fn seal_top_and_bottom(&mut self) {
        if self.layout.edges != Edges::Wrap {
            return;
        }
        let Layout { size, range, .. } = self.layout;
        let stride = self.layout.stride();
        let lines = &mut self.storage[self.offset..];
        let mut copy = |from: usize, to: usize| {
            lines.copy_within(from * stride..(from + 1) * stride, to * stride)
        };
        for offset in 0..range {
            copy(range + offset, range + size.height() + offset);
            copy(range + size.height() - 1 - offset, range - 1 - offset);
        }
    }

    /// Copies the cells that both boards have.
    pub fn copy_from(&mut self, other: &Self) {
        let Some(both) = self.rect().intersection(other.rect()) else { return };
        for ((_, to), (_, from)) in self.rows_mut(both).zip(other.rows(both)) {
            to.copy_from_slice(from);
        }
    }

    /// Enters `cells` on an empty board. They must have passed [`Layout::check_fit`].
    pub fn load(&mut self, cells: &Cells) {
        match cells {
            Cells::Grid { rect, states } if self.rect().contains(*rect) => {
                let rows = states.chunks(rect.width() as usize);
                for ((_, to), from) in self.rows_mut(*rect).zip(rows) {
                    to.copy_from_slice(from);
                }
            }
            _ => {
                for run in cells.runs() {
                    let first = self.index(run.x, run.y);
                    self.storage[first..][..run.length as usize].fill(run.state);
                }
            }
        }
    }

    pub fn redraw(&mut self, filler: &Filler, machine: &Machine) {
        let pool = if self.layout.size.cells() >= WORTH_SHARING { machine.pool() } else { None };
        let rows: Vec<(i64, &mut [u8])> = self.rows_mut(self.rect()).collect();
        match pool {
            Some(pool) => {
                pool.install(|| rows.into_par_iter().for_each(|(y, row)| filler.fill_row(y, row)))
            }
            None => {
                for (y, row) in rows {
                    filler.fill_row(y, row);
                }
            }
        }
    }

    pub fn highest_state(&self, isa: Isa) -> u8 {
        self.rows(self.rect()).map(|(_, row)| vector::highest(isa, row)).max().unwrap_or(0)
    }

    pub fn cells(&self) -> Cells {
        let rows: Vec<&[u8]> = self.rows(self.rect()).map(|(_, row)| row).collect();
        Cells::Grid { rect: self.rect(), states: rows.concat() }
    }

    pub fn census(&self) -> Census {
        let mut census = Census::default();
        for (y, row) in self.rows(self.rect()) {
            census.add_row(self.rect().left, y, row);
        }
        census
    }

    pub fn population(&self, isa: Isa) -> u64 {
        let empty = vec![0; self.layout.size.width()];
        self.rows(self.rect()).map(|(_, row)| vector::differences(isa, row, &empty)).sum()
    }

    pub fn differences(&self, other: &Self, isa: Isa) -> u64 {
        let pairs = self.rows(self.rect()).zip(other.rows(self.rect()));
        pairs.map(|((_, row), (_, other))| vector::differences(isa, row, other)).sum()
    }

    pub fn same_cells(&self, other: &Self) -> bool {
        self.rows(self.rect()).eq(other.rows(self.rect()))
    }

    pub fn render(&self, view: View, isa: Isa) -> Frame {
        let mut frame = Frame::empty(view);
        let Some(area) = view.cells().intersection(self.rect()) else { return frame };
        // Rows merge first, a vector at a time, which leaves little for the columns.
        let mut merged = vec![0; area.width() as usize];
        for (y, row) in self.rows(area) {
            vector::with(
                isa,
                #[inline(always)]
                || {
                    for (merged, &state) in merged.iter_mut().zip(row) {
                        *merged = if *merged == 0 { state } else { *merged };
                    }
                },
            );
            if y + 1 == area.bottom
                || (y + 1 - ORIGIN_Y) >> view.level != (y - ORIGIN_Y) >> view.level
            {
                frame.add_row(area.left, y, &merged);
                merged.fill(0);
            }
        }
        frame
    }
}

impl Blocks for Board {
    fn occupied(&self, area: Rect, limit: usize) -> Option<Vec<Key>> {
        let Some(area) = area.intersection(self.rect()) else { return Some(Vec::new()) };
        let keys: Vec<Key> = Key::covering(area).collect();
        (keys.len() <= limit).then_some(keys)
    }

    fn read(&self, key: Key) -> Block {
        let mut block = EMPTY_BLOCK;
        if let Some(part) = key.rect().intersection(self.rect()) {
            for ((_, _, to), (_, from)) in key.rows_in(&mut block, part).zip(self.rows(part)) {
                to.copy_from_slice(from);
            }
        }
        block
    }

    fn write(&mut self, key: Key, block: &Block) {
        if let Some(part) = key.rect().intersection(self.rect()) {
            for ((_, to), (_, _, from)) in
                self.rows_mut(part).zip(key.rows_in(&mut block.clone(), part))
            {
                to.copy_from_slice(from);
            }
        }
    }
}

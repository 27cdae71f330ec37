//! One value for each cell of a finite world, with a halo.

use super::Layout;
use crate::engine::vector::prefer_huge_pages;
use crate::plugin::Rows;
use crate::world::{Edges, Rect};

pub struct Sheet<T> {
    pub layout: Layout,
    storage: Vec<T>,
    /// Where the halo's first row starts, which is aligned to a cache line.
    offset: usize,
}

impl<T: Copy + Default + PartialEq> Sheet<T> {
    pub fn new(layout: Layout) -> Self {
        // Spare rows above and below let the halo grow as wide as the margin. The system gives
        // them no memory until they are used.
        let spare = (layout.margin() - layout.range) * layout.stride();
        let mut storage = vec![T::default(); layout.length() + 2 * spare + 63];
        // Random order and events read all over it.
        prefer_huge_pages(&mut storage[spare..][..layout.length()]);
        Self { layout, offset: storage.as_ptr().align_offset(64) + spare, storage }
    }

    /// Changes the halo's width within the margin, and moves no cell. The halo is then stale.
    pub fn set_range(&mut self, range: usize) {
        let old = self.layout;
        let margin = old.margin();
        assert!(old.shares_storage_with(Layout { range, ..old }));
        if range < old.range && !old.edges.has_dead_edge() {
            // Whole lines are checked for invalid states, so none may linger beyond the halo.
            for line in self.lines_mut().chunks_mut(old.stride()) {
                line[..margin].fill(T::default());
                line[margin + old.size.width()..].fill(T::default());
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
    pub fn rows_from(&self, row: usize) -> Rows<&[T]> {
        // Counted from the halo, an index means the same cell in every sheet of a board.
        let first = self.index(self.rect().left, self.rect().top + row as i64) - self.offset;
        Rows {
            cells: &self.storage[self.offset..][..self.layout.length()],
            first,
            stride: self.layout.stride(),
        }
    }

    /// The world's rows with their margins, but not the halo's rows.
    pub fn lines_mut(&mut self) -> &mut [T] {
        let stride = self.layout.stride();
        &mut self.storage[self.offset + self.layout.range * stride..]
            [..self.layout.size.height() * stride]
    }

    /// The rows of `area`, which lies within the world, each with its y.
    pub fn rows(&self, area: Rect) -> impl Iterator<Item = (i64, &[T])> {
        let lines = self.storage[self.index(area.left, area.top)..].chunks(self.layout.stride());
        (area.top..area.bottom).zip(lines.map(move |line| &line[..area.width() as usize]))
    }

    /// Like [`rows`](Self::rows). The halo is stale until the next [`seal`](Self::seal).
    pub fn rows_mut(&mut self, area: Rect) -> impl Iterator<Item = (i64, &mut [T])> {
        let first = self.index(area.left, area.top);
        let lines = self.storage[first..].chunks_mut(self.layout.stride());
        (area.top..area.bottom).zip(lines.map(move |line| &mut line[..area.width() as usize]))
    }

    /// The values from the cell at (`x`, `y`), which lies within the world, to the end of its row.
    pub fn row(&self, x: i64, y: i64) -> &[T] {
        &self.storage[self.index(x, y)..][..(self.rect().right - x) as usize]
    }

    /// Like [`row`](Self::row). The halo is stale until the next [`seal`](Self::seal).
    pub fn row_mut(&mut self, x: i64, y: i64) -> &mut [T] {
        let first = self.index(x, y);
        let length = (self.rect().right - x) as usize;
        &mut self.storage[first..][..length]
    }

    pub fn same_values(&self, other: &Self) -> bool {
        self.rows(self.rect()).eq(other.rows(self.rect()))
    }

    /// Brings the whole halo up to date.
    pub fn seal(&mut self) {
        let layout = self.layout;
        for line in self.lines_mut().chunks_mut(layout.stride()) {
            layout.seal_line(line);
        }
        self.seal_from_rows();
    }

    /// Brings the rest of the halo up to date, once each row is sealed.
    pub fn seal_from_rows(&mut self) {
        match self.layout.edges {
            Edges::Wrap => self.wrap_top_and_bottom(),
            Edges::Joined(_) => self.seal_cell_by_cell(),
            Edges::Dead | Edges::Infinite | Edges::Tube(_) | Edges::Strip(_) => {}
        }
    }

    fn seal_cell_by_cell(&mut self) {
        let grid = self.layout.grid();
        let world = self.rect();
        let around = world.grown(self.layout.range as i64);
        let first = self.offset + self.layout.margin() - self.layout.range;
        for y in around.top..around.bottom {
            let line = first + (y - around.top) as usize * self.layout.stride();
            let gap_end =
                if (world.top..world.bottom).contains(&y) { world.right } else { world.left };
            for x in (around.left..world.left).chain(gap_end..around.right) {
                if let Some((seen_x, seen_y)) = grid.locate(x, y) {
                    self.storage[line + (x - around.left) as usize] =
                        self.storage[self.index(seen_x, seen_y)];
                }
            }
        }
    }

    fn wrap_top_and_bottom(&mut self) {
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

    /// Sets the halo's rows, as for a dead edge.
    pub fn fill_top_and_bottom(&mut self, value: T) {
        let halo = self.layout.range * self.layout.stride();
        let lines = &mut self.storage[self.offset..][..self.layout.length()];
        lines[..halo].fill(value);
        lines[self.layout.length() - halo..].fill(value);
    }

    /// Copies the cells that both sheets have.
    pub fn copy_from(&mut self, other: &Self) {
        let Some(both) = self.rect().intersection(other.rect()) else { return };
        for ((_, to), (_, from)) in self.rows_mut(both).zip(other.rows(both)) {
            to.copy_from_slice(from);
        }
    }

    /// Enters those of `values` that the world has room for. They lie row by row in `rect`.
    pub fn load(&mut self, rect: Rect, values: &[T]) {
        let Some(area) = rect.intersection(self.rect()) else { return };
        for ((_, to), from) in self.rows_mut(area).zip(area.rows_within(rect, values)) {
            to.copy_from_slice(from);
        }
    }

    /// Sets every cell of `area`, which lies within the world.
    pub fn fill(&mut self, area: Rect, value: T) {
        for (_, row) in self.rows_mut(area) {
            row.fill(value);
        }
    }

    /// The values of `area`, row by row. It lies within the world.
    pub fn copy(&self, area: Rect) -> Vec<T> {
        let rows: Vec<&[T]> = self.rows(area).map(|(_, row)| row).collect();
        rows.concat()
    }
}

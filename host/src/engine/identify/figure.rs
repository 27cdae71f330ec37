//! A few cells, which evolve alone on the plane.

use crate::engine::bytes::{check_states, step_in_pieces};
use crate::plugin::{FieldBuffers, Instance, Isa, Moment, Rows};
use crate::world::{Cells, Rect, Run};

/// A figure is stepped as one rectangle, which may have this many cells.
const MOST_AREA: u64 = 1 << 24;

/// Each cell is (y, x, state), so that sorting puts them in reading order. They are always sorted.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Figure(Vec<(i64, i64, u8)>);

impl Figure {
    pub fn new(cells: impl IntoIterator<Item = ((i64, i64), u8)>) -> Self {
        let mut cells = Vec::from_iter(cells.into_iter().map(|((x, y), state)| (y, x, state)));
        cells.sort_unstable();
        Self(cells)
    }

    pub fn of(cells: &Cells) -> Self {
        let of_run = |run: Run| (run.x..run.rect().right).map(move |x| ((x, run.y), run.state));
        Self::new(cells.runs().flat_map(of_run))
    }

    pub fn to_cells(&self) -> Cells {
        let mut runs = Vec::new();
        for ((x, y), state) in self.cells() {
            Run::append(&mut runs, x, y, state);
        }
        Cells::Runs(runs.into_iter().collect())
    }

    /// Each cell's (x, y) and state.
    pub fn cells(&self) -> impl Iterator<Item = ((i64, i64), u8)> {
        self.0.iter().map(|&(y, x, state)| ((x, y), state))
    }

    pub fn population(&self) -> usize {
        self.0.len()
    }

    pub fn contains(&self, ((x, y), state): ((i64, i64), u8)) -> bool {
        self.0.binary_search(&(y, x, state)).is_ok()
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.cells().map(|((x, y), _)| Rect::new(x, y, 1, 1)).reduce(Rect::union)
    }

    pub fn moved(&self, (dx, dy): (i64, i64)) -> Self {
        Self(self.0.iter().map(|&(y, x, state)| (y + dy, x + dx, state)).collect())
    }

    /// With its top left corner at the origin.
    pub fn normalized(&self) -> Self {
        let bounds = self.bounds().unwrap_or_default();
        self.moved((-bounds.left, -bounds.top))
    }

    /// One of its eight turns and mirror images, of which number 0 is itself.
    pub fn image(&self, number: u8) -> Self {
        let place = |(x, y): (i64, i64)| {
            let x = if number & 1 == 0 { x } else { -x };
            let y = if number & 2 == 0 { y } else { -y };
            if number & 4 == 0 { (x, y) } else { (y, x) }
        };
        Self::new(self.cells().map(|(position, state)| (place(position), state)))
    }

    /// How far `later` has moved, if it has the same shape.
    pub fn moved_to(&self, later: &Self) -> Option<(i64, i64)> {
        let (&(y, x, _), &(later_y, later_x, _)) = (self.0.first()?, later.0.first()?);
        let by = (later_x - x, later_y - y);
        if self.population() == later.population() && self.moved(by) == *later {
            Some(by)
        } else {
            None
        }
    }

    /// Its next generation. `None` if it is too wide.
    pub fn next(&self, rule: &Instance, isa: Isa) -> Result<Option<Self>, String> {
        let Some(bounds) = self.bounds() else { return Ok(Some(Self::default())) };
        let range = rule.traits.range;
        let area = bounds.grown(range as i64);
        if area.width().saturating_mul(area.height()) > MOST_AREA {
            return Ok(None);
        }
        let (width, height) = (area.width() as usize, area.height() as usize);
        let padded = width.next_multiple_of(64);
        let stride = padded + 2 * range;
        let first = range * (stride + 1);
        let mut states = vec![0; stride * (height + 2 * range)];
        for ((x, y), state) in self.cells() {
            states[first + (y - area.top) as usize * stride + (x - area.left) as usize] = state;
        }
        let mut next = vec![0; padded * height];
        let src = Rows { cells: &states[..], first, stride };
        let dst = Rows { cells: &mut next[..], first: 0, stride: padded };
        let no_fields = &mut FieldBuffers::default();
        step_in_pieces(rule, src, dst, no_fields, (width, height), Moment::default(), isa)?;
        let mut cells = Vec::new();
        for (y, row) in (area.top..).zip(next.chunks(padded)) {
            check_states(rule, isa, &row[..width])?;
            let occupied = (area.left..).zip(&row[..width]).filter(|(_, state)| **state != 0);
            cells.extend(occupied.map(|(x, &state)| (y, x, state)));
        }
        Ok(Some(Self(cells)))
    }
}

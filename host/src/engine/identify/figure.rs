//! A few cells, which evolve alone on the plane.

use super::lab::Lab;
use crate::engine::bytes::{check_states, step_in_pieces};
use crate::plugin::{FieldBuffers, Moment, Rows};
use crate::world::{Cells, Rect, Run};

/// A figure is stepped as one rectangle, which may have this many cells.
const MOST_AREA: u64 = 1 << 24;

/// Each cell is (y, x, state), so that sorting puts them in reading order. They are always sorted.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Figure(Vec<(i64, i64, u8)>);

/// How a figure returns to its shape.
pub struct Cycle {
    first: Figure,
    pub period: u64,
    pub by: (i64, i64),
    /// Of all its phases.
    pub bounds: Rect,
    /// The cells of all its phases together.
    pub cells: usize,
}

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
    pub fn next(&self, lab: &Lab) -> Result<Option<Self>, String> {
        let Some(bounds) = self.bounds() else { return Ok(Some(Self::default())) };
        let range = lab.rule.traits.range;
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
        let isa = lab.machine.resources.isa;
        let no_fields = &mut FieldBuffers::default();
        step_in_pieces(&lab.rule, src, dst, no_fields, (width, height), Moment::default(), isa)?;
        let mut cells = Vec::new();
        for (y, row) in (area.top..).zip(next.chunks(padded)) {
            check_states(&lab.rule, isa, &row[..width])?;
            let occupied = (area.left..).zip(&row[..width]).filter(|(_, state)| **state != 0);
            cells.extend(occupied.map(|(x, &state)| (y, x, state)));
        }
        Ok(Some(Self(cells)))
    }

    /// `None` unless it has its shape again within this many generations.
    pub fn cycle(&self, lab: &Lab, longest: u64) -> Result<Option<Cycle>, String> {
        // Hardly an oscillator or a ship ever swells so much, while chaos soon does.
        let area =
            |figure: &Self| figure.bounds().map_or(0, |bounds| bounds.width() * bounds.height());
        let most_area = 16 * area(self) + (200 * lab.rule.traits.range as u64).pow(2);
        let mut bounds = self.bounds().unwrap_or_default();
        let mut cells = 0;
        let mut phase = self.clone();
        for period in 1..=longest {
            cells += phase.population();
            match phase.next(lab)? {
                Some(next) if (1..=most_area).contains(&area(&next)) => phase = next,
                _ => break,
            }
            if let Some(by) = self.moved_to(&phase) {
                return Ok(Some(Cycle { first: self.clone(), period, by, bounds, cells }));
            }
            bounds = bounds.union(phase.bounds().unwrap_or(bounds));
        }
        Ok(None)
    }
}

impl Cycle {
    /// Its phases in each orientation in which they follow one another too. That is every
    /// orientation, unless the rule has a direction or a hexagonal lattice.
    pub fn forms(&self, lab: &Lab) -> Result<Vec<Figure>, String> {
        let mut own = vec![self.first.clone()];
        for index in 0..self.period as usize {
            own.push(own[index].next(lab)?.unwrap_or_default());
        }
        let mut forms = Vec::new();
        for number in 0..8 {
            let mut follows = true;
            let images = Vec::from_iter(own.iter().map(|phase| phase.image(number).normalized()));
            for [phase, expected] in images.array_windows() {
                follows = follows
                    && phase.next(lab)?.is_some_and(|next| next.moved_to(expected).is_some());
            }
            if follows {
                forms.extend(images);
            }
        }
        Ok(forms)
    }
}

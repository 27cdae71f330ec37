//! Which cells lie within range, and the cheapest way to add them up.

use super::custom::Custom;
use super::outline::Outline;
use super::states::ALIVE;

pub enum Definition {
    Named(Outline),
    Custom(Custom),
}

/// Cells in one column or row that belong to a neighborhood, by their offsets from the middle.
pub struct Run {
    pub line: i32,
    pub first: i32,
    pub last: i32,
}

pub struct Weight {
    pub dx: i32,
    pub dy: i32,
    pub weight: i8,
}

/// The cells that make up a total.
pub enum Cells {
    /// Each counts once, and the middle is always among them. They are listed twice: by rows, and by
    /// columns, whose runs take every `step`th cell.
    Runs { rows: Vec<Run>, columns: Vec<Run>, step: usize },
    /// Those whose weight is not 0.
    Weighted(Vec<Weight>),
}

pub struct Neighborhood {
    pub definition: Definition,
    pub range: i32,
    pub cells: Cells,
}

impl Neighborhood {
    pub fn new(definition: Definition, range: i32) -> Self {
        let index = |dx: i32, dy: i32| ((dy + range) * (2 * range + 1) + dx + range) as usize;
        let cells = match &definition {
            Definition::Named(outline) => {
                // A checkerboard has one long run in each column, if that takes every other cell.
                let skips = matches!(outline, Outline::Checkerboard | Outline::AlignedCheckerboard);
                unweighted(range, if skips { 2 } else { 1 }, |dx, dy| {
                    outline.contains(range, dx, dy)
                })
            }
            Definition::Custom(custom) if custom.is_weighted => {
                weighted(range, |dx, dy| custom.weights[index(dx, dy)])
            }
            Definition::Custom(custom) => {
                unweighted(range, 1, |dx, dy| custom.weights[index(dx, dy)] != 0)
            }
        };
        Self { definition, range, cells }
    }

    pub fn is_weighted(&self) -> bool {
        matches!(self.cells, Cells::Weighted(_))
    }

    pub fn is_hexagonal(&self) -> bool {
        match &self.definition {
            Definition::Named(outline) => {
                matches!(outline, Outline::Hexagon | Outline::Asterisk | Outline::Tripod)
            }
            Definition::Custom(custom) => custom.text.ends_with('H'),
        }
    }

    pub fn state_weights(&self) -> Option<&[u8]> {
        match &self.definition {
            Definition::Named(_) => None,
            Definition::Custom(custom) => custom.state_weights.as_deref(),
        }
    }

    /// The total around a cell, whose neighbors' states `at` gives. Once it is known to be at least
    /// `enough`, counting may stop. A negative total wraps to one that is higher than any count.
    #[inline(always)]
    pub fn total(&self, enough: u32, at: impl Fn(i32, i32) -> u8) -> u32 {
        match &self.cells {
            Cells::Runs { rows, .. } => {
                let mut total = 0;
                for row in rows {
                    let cells = row.first..=row.last;
                    total += cells.filter(|&dx| at(dx, row.line) == ALIVE).count() as u32;
                    if total >= enough {
                        break;
                    }
                }
                total
            }
            Cells::Weighted(cells) => {
                let worth = |state: u8| match self.state_weights() {
                    Some(weights) => i32::from(weights[usize::from(state)]),
                    None => i32::from(state == ALIVE),
                };
                let term = |cell: &Weight| i32::from(cell.weight) * worth(at(cell.dx, cell.dy));
                cells.iter().map(term).sum::<i32>() as u32
            }
        }
    }

    /// The highest total that there can be.
    pub fn most(&self) -> u32 {
        match &self.cells {
            Cells::Runs { rows, .. } => {
                rows.iter().map(|row| (row.last - row.first + 1) as u32).sum()
            }
            Cells::Weighted(cells) => {
                let heaviest = self.state_weights().and_then(|weights| weights.iter().max());
                let sum: u32 = cells.iter().map(|cell| cell.weight.max(0) as u32).sum();
                sum * heaviest.map_or(1, |&weight| weight.into())
            }
        }
    }

    /// About how many additions a cell takes in a large rectangle.
    pub fn work(&self) -> usize {
        match (&self.definition, &self.cells) {
            (Definition::Named(_), _) => 0,
            (_, Cells::Runs { columns, .. }) => 2 * columns.len(),
            (_, Cells::Weighted(cells)) => cells.len(),
        }
    }
}

fn unweighted(range: i32, step: usize, contains: impl Fn(i32, i32) -> bool) -> Cells {
    let belongs = |dx: i32, dy: i32| (dx, dy) == (0, 0) || contains(dx, dy);
    Cells::Runs {
        rows: runs(range, 1, |dy, dx| belongs(dx, dy)),
        columns: runs(range, step as i32, belongs),
        step,
    }
}

/// `belongs` takes a line, and a place along it.
fn runs(range: i32, step: i32, belongs: impl Fn(i32, i32) -> bool) -> Vec<Run> {
    let belongs = |line: i32, place: i32| place.abs() <= range && belongs(line, place);
    let mut runs = Vec::new();
    for line in -range..=range {
        for first in -range..=range {
            if belongs(line, first) && !belongs(line, first - step) {
                let mut last = first;
                while belongs(line, last + step) {
                    last += step;
                }
                runs.push(Run { line, first, last });
            }
        }
    }
    runs
}

fn weighted(range: i32, weight_at: impl Fn(i32, i32) -> i8) -> Cells {
    let mut cells = Vec::new();
    for dy in -range..=range {
        for dx in -range..=range {
            let weight = weight_at(dx, dy);
            if weight != 0 {
                cells.push(Weight { dx, dy, weight });
            }
        }
    }
    Cells::Weighted(cells)
}

//! Numbers that describe a whole world, for plots and tables.

/// What a rule measures. The default is nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Measures {
    pub(crate) names: Vec<String>,
    pub(crate) quantities: usize,
    pub(crate) range: Option<u16>,
}

impl Measures {
    /// Up to 64 names, spelled like parameters' keys. They become columns in users' tables.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { names: names.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Has the host total this many values of each cell, up to 256. A measure that follows from
    /// the number of cells in each state needs none, and is far faster.
    pub fn quantities(self, quantities: usize) -> Self {
        Self { quantities, ..self }
    }

    /// Quantities look this far, from 1 to 500 cells, rather than as far as the rule does.
    pub fn range(self, range: u16) -> Self {
        Self { range: Some(range), ..self }
    }
}

/// What the host has added up over all cells.
pub struct Totals<'a> {
    pub(crate) cells: f64,
    pub(crate) counts: &'a [f64],
    pub(crate) sums: &'a [f64],
}

impl Totals<'_> {
    /// How many cells there are. On the plane this is infinite.
    pub fn cells(&self) -> f64 {
        self.cells
    }

    /// How many cells are in `state`. For state 0 on the plane this is infinite.
    pub fn count(&self, state: u8) -> f64 {
        self.counts.get(usize::from(state)).copied().unwrap_or(0.0)
    }

    /// The sum over all cells of a number that depends on the state alone.
    pub fn weighted(&self, weight: impl Fn(u8) -> f64) -> f64 {
        let mut sum = 0.0;
        for (state, &count) in (0..=u8::MAX).zip(self.counts) {
            // Infinitely many zeros add nothing, and neither does a state that no cell is in.
            if count != 0.0 && weight(state) != 0.0 {
                sum += count * weight(state);
            }
        }
        sum
    }

    /// The mean over all cells of a number that depends on the state alone. On the plane it is NaN.
    pub fn mean(&self, weight: impl Fn(u8) -> f64) -> f64 {
        if self.cells.is_finite() { self.weighted(weight) / self.cells } else { f64::NAN }
    }

    /// The sum of a quantity over all cells. On the plane only the pattern's surroundings are
    /// visited. It is NaN if they are too wide, or if the quantity is not 0 in a sample of empty space.
    ///
    /// # Panics
    /// If there are not that many quantities.
    #[track_caller]
    pub fn sum(&self, quantity: usize) -> f64 {
        self.sums[quantity]
    }
}

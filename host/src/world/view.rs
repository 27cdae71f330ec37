//! A part of the world at the resolution of a screen or a picture.

use serde::{Deserialize, Serialize};

use super::{Field, Layer, ORIGIN_Y, Rect};

/// A grid of samples. Each stands for a square of 2^`level` cells a side, aligned as blocks are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    /// The grid's place and size, counted in samples and not in cells.
    pub samples: Rect,
    pub level: u8,
    pub layer: Layer,
}

impl View {
    pub fn covering(cells: Rect, level: u8) -> Self {
        let cells = cells.moved(0, -ORIGIN_Y);
        let samples = Rect {
            left: cells.left >> level,
            top: cells.top >> level,
            right: ((cells.right - 1) >> level) + 1,
            bottom: ((cells.bottom - 1) >> level) + 1,
        };
        Self { samples, level, layer: Layer::States }
    }

    pub fn showing(self, layer: Layer) -> Self {
        Self { layer, ..self }
    }

    /// The finest view of `cells` with at most `side` samples a side.
    pub fn fitting(cells: Rect, side: usize) -> Self {
        let mut views = (0..62).map(|level| Self::covering(cells, level));
        views.find(|view| view.side() <= side).unwrap_or_default()
    }

    /// A view of the same size, with `cells` in its middle.
    pub fn centered_on(self, cells: Rect) -> Self {
        let target = Self::covering(cells, self.level).samples;
        let first = |start: i64, end: i64, length: u64| (start + end - length as i64).div_euclid(2);
        let (width, height) = (self.samples.width(), self.samples.height());
        let left = first(target.left, target.right, width);
        let top = first(target.top, target.bottom, height);
        Self { samples: Rect::new(left, top, width, height), ..self }
    }

    /// Whether the two differ only in their places.
    pub fn is_shaped_like(self, other: Self) -> bool {
        let shape = |view: Self| (view.width(), view.height(), view.level, view.layer);
        shape(self) == shape(other)
    }

    /// The length of the longer side, in samples.
    pub fn side(self) -> usize {
        self.width().max(self.height())
    }

    pub fn cells(self) -> Rect {
        let Rect { left, top, right, bottom } = self.samples;
        let scale = |sample: i64| sample << self.level;
        Rect { left: scale(left), top: scale(top), right: scale(right), bottom: scale(bottom) }
            .moved(0, ORIGIN_Y)
    }

    pub fn width(self) -> usize {
        self.samples.width() as usize
    }

    pub fn height(self) -> usize {
        self.samples.height() as usize
    }
}

/// All that one cell holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PeekedCell {
    pub position: (i64, i64),
    pub state: u8,
    /// The name and the value of each field.
    pub values: Vec<(String, f32)>,
}

impl PeekedCell {
    /// `None` if the cell was read under a version of the rule that lacked the field.
    pub fn value_of(&self, field: &Field) -> Option<f32> {
        self.values.iter().find(|(name, _)| *name == field.name).map(|&(_, value)| value)
    }
}

/// How many cells of an area are not in state 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AreaCount {
    pub area: Rect,
    /// `None` if there are too many to count.
    pub population: Option<u128>,
}

/// A state for each sample of a view, or a level of the field that the view shows. A state is 0 only
/// if that of all its cells is, so that sparse patterns stay visible from afar.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    pub view: View,
    #[serde(with = "serde_bytes")]
    pub states: Vec<u8>,
}

impl Frame {
    pub fn empty(view: View) -> Self {
        Self { view, states: vec![0; view.width() * view.height()] }
    }

    /// The sample that holds the cell at (`x`, `y`), which lies within the view.
    pub fn sample(&mut self, x: i64, y: i64) -> &mut u8 {
        &mut self.samples_from(x, y)[0]
    }

    /// That sample, and all that come after it.
    pub fn samples_from(&mut self, x: i64, y: i64) -> &mut [u8] {
        let View { samples, level, .. } = self.view;
        let row = (((y - ORIGIN_Y) >> level) - samples.top) as usize;
        &mut self.states[row * self.view.width() + ((x >> level) - samples.left) as usize..]
    }

    /// Enters a row of cells that starts at (`x`, `y`) and lies within the view.
    pub fn add_row(&mut self, x: i64, y: i64, row: &[u8]) {
        let level = self.view.level;
        let targets = self.samples_from(x, y);
        if level == 0 {
            targets[..row.len()].copy_from_slice(row);
            return;
        }
        let block = 1usize << level;
        // The row may start partway through its first sample.
        let (head, tail) =
            row.split_at((block - x.rem_euclid(block as i64) as usize).min(row.len()));
        for (target, cells) in targets.iter_mut().zip([head].into_iter().chain(tail.chunks(block)))
        {
            if *target == 0 {
                *target = cells.iter().copied().find(|&state| state != 0).unwrap_or(0);
            }
        }
    }
}

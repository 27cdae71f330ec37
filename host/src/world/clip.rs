//! A piece of a pattern that is being pasted, moved or turned.

use serde::{Deserialize, Serialize};

use super::{Cells, Rect, Run};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// In reading order, within `frame`.
    pub runs: Vec<Run>,
    pub frame: Rect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Transform {
    Clockwise,
    LeftRight,
    UpDown,
}

impl Transform {
    /// Where `frame` lies afterward. Four quarter turns bring it back exactly.
    pub fn frame(self, frame: Rect) -> Rect {
        let width = frame.width();
        let height = frame.height();
        let shift = (width / 2) as i64 - (height / 2) as i64;
        if self == Self::Clockwise {
            Rect::new(frame.left + shift, frame.top - shift, height, width)
        } else {
            frame
        }
    }
}

impl Clip {
    pub const MAX_CELLS: u128 = 1 << 24;

    pub fn too_many() -> String {
        format!("that is too large to handle as one piece; the limit is {} cells", Self::MAX_CELLS)
    }

    pub fn of(cells: &Cells) -> Result<Self, String> {
        let census = cells.census();
        let frame = census.bounds.ok_or("the pattern is empty")?;
        if census.population() > Self::MAX_CELLS {
            return Err(Self::too_many());
        }
        Ok(Self { runs: cells.runs().collect(), frame })
    }

    pub fn moved(&self, dx: i64, dy: i64) -> Self {
        let runs =
            self.runs.iter().map(|run| Run { x: run.x + dx, y: run.y + dy, ..*run }).collect();
        Self { runs, frame: self.frame.moved(dx, dy) }
    }

    pub fn turned(&self, turn: Transform) -> Self {
        let old = self.frame;
        let frame = turn.frame(old);
        // This gives (y, x), so that sorting puts the cells in reading order.
        let place = |x: i64, y: i64| match turn {
            Transform::Clockwise => (frame.top + (x - old.left), frame.left + (old.bottom - 1 - y)),
            Transform::LeftRight => (y, old.left + (old.right - 1 - x)),
            Transform::UpDown => (old.top + (old.bottom - 1 - y), x),
        };
        let mut cells = Vec::new();
        for run in &self.runs {
            for x in run.x..run.rect().right {
                cells.push((place(x, run.y), run.state));
            }
        }
        cells.sort_unstable();
        let mut runs = Vec::new();
        for ((y, x), state) in cells {
            Run::append(&mut runs, x, y, state);
        }
        Self { runs, frame }
    }
}

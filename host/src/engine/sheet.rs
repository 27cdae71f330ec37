//! What the engines have in common.

use std::time::Instant;

use super::Machine;
use crate::plugin::Instance;
use crate::world::block::{Block, Key};
use crate::world::{Frame, Rect, Tree, TreeBuilder, View};

/// How far to advance.
#[derive(Clone, Copy)]
pub struct StepGoal {
    /// At most this many, and above 0.
    pub generations: u64,
    /// Whether more goals like this one will follow, as in a running window.
    pub repeats: bool,
    /// A long step returns about now, with no generation done, and goes on at the next call.
    pub deadline: Instant,
}

#[derive(Debug)]
pub enum StepError {
    /// The rule went wrong, and the cells are unusable.
    Fault(String),
    /// The run cannot go on, but the world is intact.
    Limit(String),
}

impl StepError {
    pub(super) fn out_of_memory(machine: &Machine) -> Self {
        let limit = machine.resources.memory.mib;
        Self::Limit(format!(
            "the pattern needs more than the limit of {limit} MiB; raise it with --memory"
        ))
    }

    pub(super) fn out_of_plane() -> Self {
        Self::Limit(
            "the pattern would leave the plane, which ends 2^60 cells from the origin".into(),
        )
    }
}

/// Everything that a step depends on, but for the cells.
#[derive(Clone, Copy)]
pub struct StepContext<'a> {
    pub rule: &'a Instance,
    pub machine: &'a Machine,
    pub generation: u64,
    pub seed: u64,
}

/// Cells that can be read and written a block at a time.
pub trait Blocks {
    /// The blocks that overlap `area` and may hold cells; `None` if there are more than `limit`.
    fn occupied(&self, area: Rect, limit: usize) -> Option<Vec<Key>>;
    fn read(&self, key: Key) -> Block;
    fn write(&mut self, key: Key, block: &Block);
}

/// An engine on the infinite plane.
pub trait Sheet: Blocks {
    fn name(&self) -> &'static str;
    /// Returns how many generations it took.
    fn advance(&mut self, setting: StepContext, goal: StepGoal) -> Result<u64, StepError>;
    fn population(&mut self) -> u128;
    fn bounds(&self) -> Option<Rect>;
    /// Whether the last step left every cell as it was, and so would the next.
    fn is_still(&self) -> bool;
    /// Enters the cells of one occupied block that lie in the view.
    fn render_block(&self, key: Key, frame: &mut Frame) {
        let mut block = self.read(key);
        key.rows_in(&mut block, frame.view.cells())
            .for_each(|(x, y, row)| frame.add_row(x, y, row));
    }

    fn render(&self, view: View) -> Frame {
        let mut frame = Frame::empty(view);
        self.occupied(view.cells(), usize::MAX)
            .into_iter()
            .flatten()
            .for_each(|key| self.render_block(key, &mut frame));
        frame
    }

    fn tree(&self) -> Tree {
        let mut builder = TreeBuilder::default();
        self.occupied(Rect::PLANE, usize::MAX)
            .into_iter()
            .flatten()
            .for_each(|key| builder.add_block(key, &self.read(key)));
        builder.join_blocks()
    }
}

/// `Blocks::occupied` for blocks in a map. A small area costs little, however many there are.
pub fn keys_in<T>(map: &foldhash::HashMap<Key, T>, area: Rect, limit: usize) -> Option<Vec<Key>> {
    let covered = u128::from(area.width() / 64 + 2) * u128::from(area.height() / 64 + 2);
    let keys: Vec<Key> = if covered < map.len() as u128 {
        Key::covering(area).filter(|key| map.contains_key(key)).collect()
    } else {
        map.keys().copied().filter(|key| key.rect().intersection(area).is_some()).collect()
    };
    (keys.len() <= limit).then_some(keys)
}

/// The bounds of the set bits in a block's rows, within the block.
pub fn bounds_of_bits(rows: &[u64; 64]) -> Option<Rect> {
    let occupied = (0..64).fold(0, |all, y| all | u64::from(rows[y] != 0) << y);
    span_of_bits(rows.iter().fold(0, |all, row| all | row), occupied)
}

/// The same, from a bit for each column and a bit for each row.
pub fn span_of_bits(columns: u64, rows: u64) -> Option<Rect> {
    Some(Rect {
        left: columns.trailing_zeros().into(),
        right: i64::from(columns.checked_ilog2()?) + 1,
        top: rows.trailing_zeros().into(),
        bottom: i64::from(rows.checked_ilog2()?) + 1,
    })
}

//! What the engines on the infinite plane have in common.

use std::cmp::Ordering;

use crate::engine::bits::BitRule;
use crate::engine::region::Blocks;
use crate::engine::step::{StepContext, StepError, StepGoal};
use crate::world::block::Key;
use crate::world::{Frame, Rect, Tree, TreeBuilder, View};

/// An engine on the infinite plane.
pub trait PlaneEngine: Blocks {
    fn name(&self) -> &'static str;
    /// Returns how many generations it took.
    fn advance(&mut self, context: StepContext, goal: StepGoal) -> Result<u64, StepError>;
    /// Goes on under the rule of `context`, and forgets all that it had concluded from the old one.
    /// Returns false, and changes nothing, if that rule calls for another engine.
    fn try_set_rule(&mut self, context: StepContext, bits: Option<BitRule>) -> bool;
    /// No cell is in a higher state than this.
    fn state_ceiling(&self) -> u8;
    /// The memory in use.
    fn bytes(&self) -> usize;
    /// The most memory that writing these blocks could add.
    fn bytes_to_write(&self, keys: &[Key]) -> usize;
    /// Frees whatever only saves time.
    fn free_cache(&mut self) {}
    fn population(&mut self) -> u128;
    fn bounds(&self) -> Option<Rect>;
    /// Whether the last step left every cell as it was, and so would the next.
    fn is_still(&self) -> bool;
    /// Draws the cells of one occupied block that lie in the view.
    fn render_block(&self, key: Key, frame: &mut Frame) {
        let mut block = self.read(key);
        for (x, y, row) in key.rows_in(&mut block, frame.view.cells()) {
            frame.add_row(x, y, row);
        }
    }

    fn render(&self, view: View) -> Frame {
        let mut frame = Frame::empty(view);
        for key in self.occupied(view.cells(), usize::MAX).unwrap_or_default() {
            self.render_block(key, &mut frame);
        }
        frame
    }

    /// The whole pattern. Every engine numbers the leaves alike, in the order in which a walk
    /// down the quadtree first meets them, because a seeded redraw goes by those numbers.
    fn tree(&self) -> Tree {
        let mut keys = self.occupied(Rect::PLANE, usize::MAX).unwrap_or_default();
        keys.sort_unstable_by(quadtree_order);
        let mut builder = TreeBuilder::default();
        for key in keys {
            builder.add_block(key, &self.read(key));
        }
        builder.join_blocks()
    }
}

/// Z-order: the largest square that parts two blocks decides, by row first and then by column.
pub fn quadtree_order(a: &Key, b: &Key) -> Ordering {
    if (a.y ^ b.y).leading_zeros() <= (a.x ^ b.x).leading_zeros() {
        a.y.cmp(&b.y)
    } else {
        a.x.cmp(&b.x)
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

/// The bounds of the cells in a block, from a bit for each column and a bit for each row.
pub fn span_of_bits(columns: u64, rows: u64) -> Option<Rect> {
    Some(Rect {
        left: columns.trailing_zeros().into(),
        right: i64::from(columns.checked_ilog2()?) + 1,
        top: rows.trailing_zeros().into(),
        bottom: i64::from(rows.checked_ilog2()?) + 1,
    })
}

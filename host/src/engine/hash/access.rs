//! Reading and writing a universe's cells, without ever visiting more nodes than are asked about.

use foldhash::{HashMap, HashSet};

use super::leaves::Leaves;
use super::node::Node;
use super::pool::{Entry, Pool};
use super::{NO_CEILING, Universe, suits};
use crate::engine::bits::BitRule;
use crate::engine::infinite::PlaneEngine;
use crate::engine::region::Blocks;
use crate::engine::step::{StepContext, StepError, StepGoal};
use crate::world::block::{Block, EMPTY_BLOCK, Key};
use crate::world::tree::{BLOCK_LEVEL, LEAF_LEVEL, quarter, root_rect};
use crate::world::{Frame, Rect, Tree, TreeBuilder, View};

/// Past this many, the remembered populations are dropped.
const MOST_POPULATIONS: usize = 1 << 20;

fn square_of(level: u8) -> Rect {
    Rect::new(0, 0, 1 << level, 1 << level)
}

impl<L: Leaves> Universe<L> {
    /// Copies a node of `tree` into the pools, and returns its number there. `known` has the new
    /// numbers of the branches that have been copied so far.
    pub(super) fn import(
        &mut self,
        tree: &Tree,
        node: u32,
        level: u8,
        known: &mut [Option<u32>],
    ) -> u32 {
        if level == L::LEVEL {
            let mut leaf = L::Leaf::default();
            tree.for_each_node(node, square_of(level), LEAF_LEVEL, &mut |part, at| {
                let rows = (at.top as usize..).zip(&tree.leaves[part as usize]);
                for (y, cells) in rows {
                    L::set_eight(&mut leaf, at.left as usize, y, cells);
                }
            });
            return self.leaf(leaf);
        }
        if node != 0 && known[node as usize].is_none() {
            let children = tree.branches[node as usize]
                .1
                .map(|child| self.import(tree, child, level - 1, known));
            known[node as usize] = Some(self.node(level, children));
        }
        known[node as usize].unwrap_or(0)
    }

    fn export(
        &self,
        node: u32,
        level: u8,
        builder: &mut TreeBuilder,
        known: &mut HashMap<(u32, u8), u32>,
        block: &mut Block,
    ) -> u32 {
        if node == 0 {
            return 0;
        }
        if let Some(&exported) = known.get(&(node, level)) {
            return exported;
        }
        let exported = if level == L::LEVEL {
            self.copy_leaf(node, square_of(level), block);
            builder.square(block, level, 0, 0)
        } else {
            let children = self
                .children(node)
                .map(|child| self.export(child, level - 1, builder, known, block));
            builder.branch(level, children)
        };
        known.insert((node, level), exported);
        exported
    }

    fn copy_leaf(&self, leaf: u32, at: Rect, block: &mut Block) {
        for y in 0..1 << L::LEVEL {
            L::get_row(
                &self.leaves.get(leaf),
                y,
                &mut block[at.top as usize + y][at.left as usize..],
            );
        }
    }

    /// Visits the nodes of `level` within `node` that overlap `area`, until `visit` returns `None`.
    fn walk(
        &self,
        node: u32,
        square: Rect,
        area: Rect,
        level: u8,
        visit: &mut impl FnMut(u32, Rect) -> Option<()>,
    ) -> Option<()> {
        if node == 0 || square.intersection(area).is_none() {
            Some(())
        } else if square.width() <= 1 << level {
            visit(node, square)
        } else {
            for (index, child) in self.children(node).into_iter().enumerate() {
                self.walk(child, quarter(square, index), area, level, visit)?;
            }
            Some(())
        }
    }

    /// `node`, which covers `square`, with the part that `key` covers replaced by `block`.
    fn with_block(&mut self, node: u32, square: Rect, key: Key, block: &Block) -> u32 {
        let level = square.width().ilog2() as u8;
        let target = key.rect();
        if square.intersection(target).is_none() {
            return node;
        }
        if level > L::LEVEL {
            let children = [0, 1, 2, 3].map(|index| {
                self.with_block(self.children(node)[index], quarter(square, index), key, block)
            });
            return self.node(level, children);
        }
        let mut leaf = L::Leaf::default();
        let side = 1 << level;
        for (y, row) in block[(square.top - target.top) as usize..][..side].iter().enumerate() {
            let eights = row[(square.left - target.left) as usize..][..side]
                .as_chunks()
                .0
                .iter()
                .enumerate();
            for (index, cells) in eights {
                L::set_eight(&mut leaf, 8 * index, y, cells);
            }
        }
        self.leaf(leaf)
    }

    fn count(&mut self, node: u32, level: u8) -> u128 {
        if node == 0 {
            return 0;
        }
        if level == L::LEVEL {
            return L::population(&self.leaves.get(node)).into();
        }
        if let Some(&known) = self.populations.get(&node) {
            return known;
        }
        let total = self.children(node).into_iter().map(|child| self.count(child, level - 1)).sum();
        self.populations.insert(node, total);
        total
    }

    /// The state of one of the node's cells that is not in state 0.
    fn any_state(&self, mut node: u32, level: u8) -> u8 {
        if self.states == 2 {
            return 1;
        }
        for _ in L::LEVEL..level {
            node = self.children(node).into_iter().find(|&child| child != 0).unwrap_or(0);
        }
        let mut row = [0; 16];
        let in_row = |y| {
            L::get_row(&self.leaves.get(node), y, &mut row);
            row.into_iter().find(|&state| state != 0)
        };
        (0..1 << L::LEVEL).find_map(in_row).unwrap_or(0)
    }

    /// How far the cells keep from the side of the root along which the `near` quarters lie.
    fn margin(&self, near: [usize; 2], of_leaf: impl Fn(Rect, i64) -> i64) -> Option<i64> {
        let mut nodes = HashSet::from_iter([self.root]);
        let mut margin = 0;
        for level in (L::LEVEL..self.level).rev() {
            let along = |quarters: [usize; 2]| -> HashSet<u32> {
                nodes
                    .iter()
                    .flat_map(|&node| quarters.map(|index| self.children(node)[index]))
                    .filter(|&child| child != 0)
                    .collect()
            };
            let nearest = along(near);
            margin += i64::from(nearest.is_empty()) << level;
            nodes = if nearest.is_empty() { along(near.map(|index| 3 - index)) } else { nearest };
        }
        let mut row = [0; 16];
        let side = 1 << L::LEVEL;
        let rows = nodes.iter().flat_map(|&leaf| (0..side).map(move |y| (leaf, y))).filter_map(
            |(leaf, y)| {
                L::get_row(&self.leaves.get(leaf), y as usize, &mut row);
                let first = row.iter().position(|&state| state != 0)?;
                let last = row.iter().rposition(|&state| state != 0)?;
                Some(Rect { left: first as i64, right: last as i64 + 1, top: y, bottom: y + 1 })
            },
        );
        Some(margin + of_leaf(rows.reduce(Rect::union)?, side))
    }
}

impl<L: Leaves> Blocks for Universe<L> {
    fn occupied(&self, area: Rect, limit: usize) -> Option<Vec<Key>> {
        let mut keys = Vec::new();
        let mut add = |_, square: Rect| {
            if keys.len() == limit {
                return None;
            }
            keys.push(Key::at(square.left, square.top));
            Some(())
        };
        self.walk(self.root, root_rect(self.level), area, BLOCK_LEVEL, &mut add)?;
        Some(keys)
    }

    fn read(&self, key: Key) -> Block {
        let mut block = EMPTY_BLOCK;
        let target = key.rect();
        self.walk(self.root, root_rect(self.level), target, L::LEVEL, &mut |leaf, square| {
            self.copy_leaf(leaf, square.moved(-target.left, -target.top), &mut block);
            Some(())
        });
        block
    }

    fn write(&mut self, key: Key, block: &Block) {
        while !root_rect(self.level).contains(key.rect()) && self.level < Tree::MAX_LEVEL {
            self.root = self.surround(self.root, self.level);
            self.level += 1;
        }
        let root = self.with_block(self.root, root_rect(self.level), key, block);
        self.set_root(root, self.level);
        self.still = false;
        self.fresh = false;
        self.collect_after_write();
    }
}

impl<L: Leaves> PlaneEngine for Universe<L> {
    fn name(&self) -> &'static str {
        "hash"
    }

    fn advance(&mut self, context: StepContext, goal: StepGoal) -> Result<u64, StepError> {
        let result = self.leap(context, goal);
        if result.is_err() {
            // The next try starts with long steps again, since an edit may have made room.
            self.ceiling = NO_CEILING;
        }
        result
    }

    fn try_set_rule(&mut self, context: StepContext, bits: Option<BitRule>) -> bool {
        if !suits(context.rule) || !self.rule.try_set_rule(bits) {
            return false;
        }
        self.forget_futures();
        self.states = context.rule.states();
        self.memory = context.memory();
        self.ceiling = NO_CEILING;
        self.still = false;
        true
    }

    fn state_ceiling(&self) -> u8 {
        L::state_ceiling(self.leaves.stored().iter().map(L::Leaf::load))
    }

    fn bytes(&self) -> usize {
        self.pool_bytes()
    }

    /// At worst, a block shares no leaf with another, nor any node on its way up to the root.
    fn bytes_to_write(&self, keys: &[Key]) -> usize {
        let leaves = 1 << (2 * (BLOCK_LEVEL - L::LEVEL));
        let nodes = leaves / 3 + usize::from(Tree::MAX_LEVEL - BLOCK_LEVEL);
        keys.len() * (leaves * Pool::<L::Leaf>::ITEM_BYTES + nodes * Pool::<Node>::ITEM_BYTES)
    }

    fn free_cache(&mut self) {
        self.collect(0, false);
    }

    fn population(&mut self) -> u128 {
        if self.populations.len() > MOST_POPULATIONS {
            self.populations.clear();
        }
        self.count(self.root, self.level)
    }

    fn bounds(&self) -> Option<Rect> {
        let root = root_rect(self.level);
        Some(Rect {
            left: root.left + self.margin([0, 2], |cells, _| cells.left)?,
            top: root.top + self.margin([0, 1], |cells, _| cells.top)?,
            right: root.right - self.margin([1, 3], |cells, side| side - cells.right)?,
            bottom: root.bottom - self.margin([2, 3], |cells, side| side - cells.bottom)?,
        })
    }

    fn is_still(&self) -> bool {
        self.still || self.root == 0
    }

    fn render(&self, view: View) -> Frame {
        let mut frame = Frame::empty(view);
        let area = view.cells();
        let mut row = [0; 16];
        // The root itself straddles the samples at the origin.
        let level = view.level.clamp(L::LEVEL, self.level - 1);
        self.walk(self.root, root_rect(self.level), area, level, &mut |node, square| {
            let part = square.intersection(area)?;
            if view.level >= L::LEVEL {
                *frame.sample(part.left, part.top) = self.any_state(node, level);
                return Some(());
            }
            for y in part.top..part.bottom {
                L::get_row(&self.leaves.get(node), (y - square.top) as usize, &mut row);
                frame.add_row(
                    part.left,
                    y,
                    &row[(part.left - square.left) as usize..][..part.width() as usize],
                );
            }
            Some(())
        });
        frame
    }

    fn tree(&self) -> Tree {
        let mut builder = TreeBuilder::default();
        let root = self.export(
            self.root,
            self.level,
            &mut builder,
            &mut HashMap::default(),
            &mut EMPTY_BLOCK.clone(),
        );
        builder.finish(root, self.level)
    }
}

//! Builds a [`Tree`] from the bottom up, storing equal squares once.

use foldhash::HashMap;

use super::block::{Block, Key, for_each_block};
use super::tree::{BLOCK_LEVEL, LEAF_LEVEL, Leaf};
use super::{Run, Tree};

#[derive(Default)]
pub struct TreeBuilder {
    tree: Tree,
    leaves: HashMap<Leaf, u32>,
    branches: HashMap<(u8, [u32; 4]), u32>,
    blocks: Vec<(Key, u32)>,
}

impl TreeBuilder {
    pub fn of_runs(runs: impl Iterator<Item = Run>) -> Tree {
        let mut builder = Self::default();
        for_each_block(runs, |key, block| builder.add_block(key, block));
        builder.join_blocks()
    }

    pub fn leaf(&mut self, leaf: Leaf) -> u32 {
        if leaf == Leaf::default() {
            return 0;
        }
        *self.leaves.entry(leaf).or_insert_with(|| {
            self.tree.leaves.push(leaf);
            self.tree.leaves.len() as u32 - 1
        })
    }

    pub fn branch(&mut self, level: u8, children: [u32; 4]) -> u32 {
        if children == [0; 4] {
            return 0;
        }
        *self.branches.entry((level, children)).or_insert_with(|| {
            self.tree.branches.push((level, children));
            self.tree.branches.len() as u32 - 1
        })
    }

    /// The node for the square of `block` that has this level and this top left corner.
    pub fn square(&mut self, block: &Block, level: u8, x: usize, y: usize) -> u32 {
        if level == LEAF_LEVEL {
            return self.leaf(std::array::from_fn(|row| block[y + row].as_chunks().0[x / 8]));
        }
        let half = 1 << (level - 1);
        let children = [0, 1, 2, 3]
            .map(|index| self.square(block, level - 1, x + index % 2 * half, y + index / 2 * half));
        self.branch(level, children)
    }

    pub fn add_block(&mut self, key: Key, block: &Block) {
        let node = self.square(block, BLOCK_LEVEL, 0, 0);
        self.blocks.extend((node != 0).then_some((key, node)));
    }

    /// The tree of all the blocks that were added.
    pub fn join_blocks(mut self) -> Tree {
        let (mut nodes, mut level) = (std::mem::take(&mut self.blocks), BLOCK_LEVEL + 1);
        let around_origin =
            |(key, _): &(Key, u32)| (-1..=0).contains(&key.x) && (-1..=0).contains(&key.y);
        while !nodes.iter().all(around_origin) {
            let parent = |key: Key| Key { x: key.x >> 1, y: key.y >> 1 };
            nodes.sort_unstable_by_key(|&(key, _)| parent(key));
            let families = nodes.chunk_by(|a, b| parent(a.0) == parent(b.0));
            nodes = families
                .map(|family| (parent(family[0].0), self.branch(level, quarters(family, 0))))
                .collect();
            level += 1;
        }
        let root = self.branch(level, quarters(&nodes, 1));
        self.finish(root, level)
    }

    /// `root` is a branch. A small one is surrounded with empty space.
    pub fn finish(mut self, mut root: u32, mut level: u8) -> Tree {
        while level <= BLOCK_LEVEL {
            let children = surrounded(self.tree.branches[root as usize].1)
                .map(|quarter| self.branch(level, quarter));
            level += 1;
            root = self.branch(level, children);
        }
        Tree { root, level, ..self.tree }
    }
}

fn quarters(family: &[(Key, u32)], shift: i64) -> [u32; 4] {
    let mut children = [0; 4];
    for &(key, node) in family {
        children[(((key.y + shift) & 1) * 2 + ((key.x + shift) & 1)) as usize] = node;
    }
    children
}

/// The grandchildren of a node twice as wide, which has the node with these children in its middle.
pub fn surrounded([a, b, c, d]: [u32; 4]) -> [[u32; 4]; 4] {
    [[0, 0, 0, a], [0, 0, b, 0], [0, c, 0, 0], [d, 0, 0, 0]]
}

//! Builds a [`Tree`] from the bottom up, storing equal squares once.

use std::hash::BuildHasher;

use foldhash::HashMap;

use super::block::{Block, Key, for_each_block};
use super::tree::{BLOCK_LEVEL, LEAF_LEVEL, Leaf};
use super::{MemoryLimit, Run, Tree};

// The least memory that any engine spends on each part of a tree. A tree has a byte for each cell
// where an engine may have a bit, so a limit on its own size would refuse worlds that run.
const TWO_STATE_LEAF_BYTES: usize = 6;
const LEAF_BYTES: usize = 56;
const BRANCH_BYTES: usize = 20;
const BLOCK_BYTES: usize = 8;

#[derive(Default)]
pub struct TreeBuilder {
    tree: Tree,
    /// The leaves' numbers by their hashes, which take far less room than a copy of each leaf.
    leaves: HashMap<u64, u32>,
    branches: HashMap<(u8, [u32; 4]), u32>,
    /// The nodes that have no parent yet: at first the blocks, then each level above in turn.
    blocks: Vec<(Key, u32)>,
    /// The least memory that an engine needs for the nodes so far.
    engine_bytes: usize,
}

impl TreeBuilder {
    pub fn of_runs(runs: impl Iterator<Item = Run>) -> Tree {
        let mut builder = Self::default();
        for_each_block(runs, |key, block| builder.add_block(key, block));
        builder.join_blocks()
    }

    /// The most that [`Self::check`] can count for this many live cells, in this many blocks.
    pub fn most_bytes(population: u128, blocks: u128) -> u128 {
        let path_to_root = usize::from(Tree::MAX_LEVEL) * BRANCH_BYTES;
        let each_cell = LEAF_BYTES + BLOCK_BYTES + path_to_root;
        let each_block = 64 * LEAF_BYTES + BLOCK_BYTES + 22 * BRANCH_BYTES;
        let by_blocks = blocks.saturating_mul(each_block as u128);
        by_blocks.min(population.saturating_mul(each_cell as u128))
    }

    /// Refuses a tree that has grown too large for any engine to hold.
    pub fn check(&self, memory: MemoryLimit) -> Result<(), String> {
        memory.check_so_far("the pattern", self.engine_bytes + self.blocks.len() * BLOCK_BYTES)
    }

    pub fn leaf(&mut self, leaf: Leaf) -> u32 {
        if leaf == Leaf::default() {
            return 0;
        }
        let mut hash = self.leaves.hasher().hash_one(leaf.as_flattened());
        while let Some(&number) = self.leaves.get(&hash) {
            if self.tree.leaves[number as usize] == leaf {
                return number;
            }
            hash = hash.wrapping_add(1);
        }
        let number = self.new_leaf(leaf);
        self.leaves.insert(hash, number);
        number
    }

    pub fn branch(&mut self, level: u8, children: [u32; 4]) -> u32 {
        if children == [0; 4] {
            return 0;
        }
        if let Some(&number) = self.branches.get(&(level, children)) {
            return number;
        }
        let number = self.new_branch(level, children);
        self.branches.insert((level, children), number);
        number
    }

    /// Like [`Self::leaf`], without the search for an equal one.
    pub fn new_leaf(&mut self, leaf: Leaf) -> u32 {
        self.engine_bytes += match leaf.as_flattened().iter().fold(0, |all, state| all | state) {
            0 => return 0,
            1 => TWO_STATE_LEAF_BYTES,
            _ => LEAF_BYTES,
        };
        self.tree.leaves.push(leaf);
        self.tree.leaves.len() as u32 - 1
    }

    /// Like [`Self::branch`], without the search for an equal one.
    pub fn new_branch(&mut self, level: u8, children: [u32; 4]) -> u32 {
        if children == [0; 4] {
            return 0;
        }
        self.engine_bytes += BRANCH_BYTES;
        self.tree.branches.push((level, children));
        self.tree.branches.len() as u32 - 1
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
        if node != 0 {
            self.blocks.push((key, node));
        }
    }

    /// The tree of all the blocks that were added.
    pub fn join_blocks(mut self) -> Tree {
        let mut level = BLOCK_LEVEL + 1;
        while !self.is_joined() {
            self.join_level(level);
            level += 1;
        }
        self.finish_joined(level)
    }

    /// Like [`Self::join_blocks`], with a limit: blocks that lie far apart need many branches.
    pub fn join_blocks_within(mut self, memory: MemoryLimit) -> Result<Tree, String> {
        let mut level = BLOCK_LEVEL + 1;
        while !self.is_joined() {
            self.join_level(level);
            self.check(memory)?;
            level += 1;
        }
        Ok(self.finish_joined(level))
    }

    /// Whether only the four nodes around the origin are left.
    fn is_joined(&self) -> bool {
        self.blocks.iter().all(|(key, _)| (-1..=0).contains(&key.x) && (-1..=0).contains(&key.y))
    }

    /// Replaces the nodes that have no parent with their parents, which have this level.
    fn join_level(&mut self, level: u8) {
        let parent = |key: Key| Key { x: key.x >> 1, y: key.y >> 1 };
        let mut nodes = std::mem::take(&mut self.blocks);
        nodes.sort_unstable_by_key(|&(key, _)| parent(key));
        for family in nodes.chunk_by(|a, b| parent(a.0) == parent(b.0)) {
            let node = self.branch(level, quarters(family, 0));
            self.blocks.push((parent(family[0].0), node));
        }
    }

    fn finish_joined(mut self, level: u8) -> Tree {
        let root = self.branch(level, quarters(&self.blocks, 1));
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

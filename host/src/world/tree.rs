//! Cells as a quadtree in which equal squares are stored once, as in a macrocell file.

use serde::{Deserialize, Serialize};

use super::block::{Block, EMPTY_BLOCK, Key};
use super::{Census, ORIGIN_Y, Rect, Run};

/// A node of level n is a square of 2^n cells a side. Leaves have level 3.
pub const LEAF_LEVEL: u8 = 3;
pub const BLOCK_LEVEL: u8 = 6;

pub type Leaf = [[u8; 8]; 8];

/// Leaves and branches are numbered separately, children first. Number 0 is empty at every level.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tree {
    pub leaves: Vec<Leaf>,
    /// Each with its level, and its northwest, northeast, southwest and southeast quarters.
    pub branches: Vec<(u8, [u32; 4])>,
    /// Centered on (0, `ORIGIN_Y`).
    pub root: u32,
    /// The root's: above `BLOCK_LEVEL`, and at most `MAX_LEVEL`.
    pub level: u8,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            leaves: vec![Leaf::default()],
            branches: vec![(0, [0; 4])],
            root: 0,
            level: BLOCK_LEVEL + 1,
        }
    }
}

/// The square of a root of this level.
pub fn root_rect(level: u8) -> Rect {
    Rect::centered(1 << level, 1 << level).moved(0, ORIGIN_Y)
}

/// One of the four quarters of `square`, in the order of a branch's children.
pub fn quarter(square: Rect, index: usize) -> Rect {
    let half = square.width() / 2;
    Rect::new(
        square.left + (index as u64 % 2 * half) as i64,
        square.top + (index as u64 / 2 * half) as i64,
        half,
        half,
    )
}

impl Tree {
    /// Its square is [`Rect::PLANE`].
    pub const MAX_LEVEL: u8 = 61;

    /// How often each branch and each leaf occurs.
    fn occurrences(&self) -> (Vec<u128>, Vec<u128>) {
        let mut branches = vec![0; self.branches.len()];
        let mut leaves = vec![0; self.leaves.len()];
        branches[self.root as usize] = 1;
        for (index, &(level, children)) in self.branches.iter().enumerate().skip(1).rev() {
            let times = branches[index];
            let below = if level == LEAF_LEVEL + 1 { &mut leaves } else { &mut branches };
            for child in children {
                if child != 0 {
                    below[child as usize] += times;
                }
            }
        }
        (branches, leaves)
    }

    /// How many blocks are not empty.
    pub fn block_count(&self) -> u128 {
        let levels = self.branches.iter().map(|branch| branch.0);
        levels
            .zip(self.occurrences().0)
            .filter(|&(level, _)| level == BLOCK_LEVEL)
            .map(|(_, times)| times)
            .sum()
    }

    /// Takes time in step with the tree, not with the cells.
    pub fn census(&self) -> Census {
        let mut census = Census::default();
        let mut leaf_bounds = vec![None; self.leaves.len()];
        for ((leaf, times), bounds) in
            self.leaves.iter().zip(self.occurrences().1).zip(&mut leaf_bounds)
        {
            for (index, &state) in
                leaf.as_flattened().iter().enumerate().filter(|&(_, &state)| state != 0)
            {
                census.counts[usize::from(state)] += times;
                Rect::new(index as i64 % 8, index as i64 / 8, 1, 1).add_to(bounds);
            }
        }
        let mut branch_bounds: Vec<Option<Rect>> = Vec::with_capacity(self.branches.len());
        for &(level, children) in &self.branches {
            let mut bounds = None;
            let below = if level == LEAF_LEVEL + 1 { &leaf_bounds } else { &branch_bounds };
            for (index, &child) in children.iter().enumerate() {
                let corner = quarter(Rect::new(0, 0, 1 << level, 1 << level), index);
                if let Some(Some(part)) = below.get(child as usize) {
                    part.moved(corner.left, corner.top).add_to(&mut bounds);
                }
            }
            branch_bounds.push(bounds);
        }
        let root = root_rect(self.level);
        Census {
            bounds: branch_bounds[self.root as usize]
                .map(|bounds| bounds.moved(root.left, root.top)),
            ..census
        }
    }

    pub fn for_each_block(&self, visit: &mut dyn FnMut(Key, &Block)) {
        self.for_each_node(self.root, root_rect(self.level), BLOCK_LEVEL, &mut |node, square| {
            let mut block = EMPTY_BLOCK;
            self.for_each_node(node, Rect::new(0, 0, 64, 64), LEAF_LEVEL, &mut |leaf, at| {
                let rows = block[at.top as usize..].iter_mut().zip(&self.leaves[leaf as usize]);
                for (row, cells) in rows {
                    row[at.left as usize..][..8].copy_from_slice(cells);
                }
            });
            visit(Key::at(square.left, square.top), &block);
        });
    }

    /// Visits the nodes of `level` within `node`, which covers `square`.
    pub fn for_each_node(
        &self,
        node: u32,
        square: Rect,
        level: u8,
        visit: &mut dyn FnMut(u32, Rect),
    ) {
        if node != 0 && square.width() == 1 << level {
            visit(node, square);
        } else if node != 0 {
            for (index, &child) in self.branches[node as usize].1.iter().enumerate() {
                self.for_each_node(child, quarter(square, index), level, visit);
            }
        }
    }

    /// All cells, in reading order. A small tree can hold far too many: count them first.
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        let root = root_rect(self.level);
        // Rows of nodes, each node with its x. The topmost row is last.
        let mut strips = vec![(self.level, root.top, vec![(root.left, self.root)])];
        let leaf_rows = std::iter::from_fn(move || {
            loop {
                let (level, y, nodes) = strips.pop()?;
                if level == LEAF_LEVEL {
                    return Some((0..8).flat_map(move |row| self.runs_in_row(y, row, &nodes)));
                }
                let half = 1 << (level - 1);
                for (first, y) in [(2, y + half), (0, y)] {
                    let halves = |&(x, node): &(i64, u32)| {
                        [0, 1].map(|side| {
                            (x + side as i64 * half, self.branches[node as usize].1[first + side])
                        })
                    };
                    let strip: Vec<_> =
                        nodes.iter().flat_map(halves).filter(|&(_, node)| node != 0).collect();
                    if !strip.is_empty() {
                        strips.push((level - 1, y, strip));
                    }
                }
            }
        });
        leaf_rows.flatten()
    }

    /// The runs in one of the eight rows of `leaves`, which lie side by side from `top` down.
    fn runs_in_row(&self, top: i64, row: usize, leaves: &[(i64, u32)]) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for &(left, leaf) in leaves {
            for (x, state) in (left..).zip(self.leaves[leaf as usize][row]) {
                if state != 0 {
                    Run::append(&mut runs, x, top + row as i64, state);
                }
            }
        }
        runs
    }
}

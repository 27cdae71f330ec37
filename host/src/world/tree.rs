//! Cells as a quadtree in which equal squares are stored once, as in a macrocell file.

use serde::{Deserialize, Serialize};

use super::block::{Block, EMPTY_BLOCK, Key, ORIGIN_Y};
use super::{Census, Rect, Run};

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
        let (mut branches, mut leaves) = (vec![0; self.branches.len()], vec![0; self.leaves.len()]);
        branches[self.root as usize] = 1;
        for (index, &(level, children)) in self.branches.iter().enumerate().skip(1).rev() {
            let times = branches[index];
            let below = if level == LEAF_LEVEL + 1 { &mut leaves } else { &mut branches };
            children
                .iter()
                .filter(|&&child| child != 0)
                .for_each(|&child| below[child as usize] += times);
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
        let mut of_leaves = vec![None; self.leaves.len()];
        for ((leaf, times), bounds) in
            self.leaves.iter().zip(self.occurrences().1).zip(&mut of_leaves)
        {
            for (index, &state) in
                leaf.as_flattened().iter().enumerate().filter(|&(_, &state)| state != 0)
            {
                census.counts[usize::from(state)] += times;
                Rect::new(index as i64 % 8, index as i64 / 8, 1, 1).add_to(bounds);
            }
        }
        let mut of_branches: Vec<Option<Rect>> = Vec::with_capacity(self.branches.len());
        for &(level, children) in &self.branches {
            let (mut bounds, below) =
                (None, if level == LEAF_LEVEL + 1 { &of_leaves } else { &of_branches });
            for (index, &child) in children.iter().enumerate() {
                let corner = quarter(Rect::new(0, 0, 1 << level, 1 << level), index);
                if let Some(Some(part)) = below.get(child as usize) {
                    part.moved(corner.left, corner.top).add_to(&mut bounds);
                }
            }
            of_branches.push(bounds);
        }
        let root = root_rect(self.level);
        Census {
            bounds: of_branches[self.root as usize].map(|bounds| bounds.moved(root.left, root.top)),
            ..census
        }
    }

    pub fn for_each_block(&self, visit: &mut dyn FnMut(Key, &Block)) {
        self.for_each_node(self.root, root_rect(self.level), BLOCK_LEVEL, &mut |node, square| {
            let mut block = EMPTY_BLOCK;
            self.for_each_node(node, Rect::new(0, 0, 64, 64), LEAF_LEVEL, &mut |leaf, at| {
                let rows = block[at.top as usize..].iter_mut().zip(&self.leaves[leaf as usize]);
                rows.for_each(|(row, cells)| row[at.left as usize..][..8].copy_from_slice(cells));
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
                    return Some(self.runs_of_leaves(y, &nodes));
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
                    strips.extend((!strip.is_empty()).then_some((level - 1, y, strip)));
                }
            }
        });
        leaf_rows.flatten()
    }

    fn runs_of_leaves(&self, top: i64, leaves: &[(i64, u32)]) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for (row, y) in (top..top + 8).enumerate() {
            let cells =
                leaves.iter().flat_map(|&(x, leaf)| (x..).zip(self.leaves[leaf as usize][row]));
            cells
                .filter(|&(_, state)| state != 0)
                .for_each(|(x, state)| Run::append(&mut runs, x, y, state));
        }
        runs
    }
}

//! The `hash` engine: Bill Gosper's HashLife, for any pure range-1 rule.
//!
//! The plane is a quadtree in which equal squares are one node. Each node remembers the future of
//! its middle, so whatever repeats, in space or in time, is computed once.

mod access;
mod collect;
mod leaves;
mod pool;
mod step;

use foldhash::HashMap;

use self::leaves::{BitLeaves, ByteLeaves, Leaves};
use self::pool::{Entry, Pool};
use super::bits::BitRule;
use super::infinite::PlaneEngine;
use crate::world::tree::BLOCK_LEVEL;
use crate::world::{Tree, surrounded};

/// A universe that holds `tree`, with leaves of bits if the rule suits them.
pub fn load(tree: &Tree, bits: Option<BitRule>, states: usize) -> Box<dyn PlaneEngine> {
    match bits {
        Some(rule) => Box::new(Universe::new(BitLeaves::new(rule), states, tree)),
        None => Box::new(Universe::new(ByteLeaves::default(), states, tree)),
    }
}

/// Nodes and leaves are numbered separately. Number 0 is the empty square of every level.
struct Universe<L: Leaves> {
    rule: L,
    states: usize,
    nodes: Pool<Node>,
    leaves: Pool<L::Leaf>,
    /// Centered on (0, `ORIGIN_Y`), and no larger than it must be.
    root: u32,
    level: u8,
    /// Steps are at most 2^this generations. Lowered when a larger one does not fit.
    ceiling: u8,
    /// Whether no step has ended since the last collection, so that another would free nothing new.
    fresh: bool,
    still: bool,
    populations: HashMap<u32, u128>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Northwest, northeast, southwest and southeast.
    children: [u32; 4],
    /// The middle square after 2^(`future_log` − 1) generations, unless `future_log` is 0.
    future: u32,
    future_log: u8,
    level: u8,
}

impl Entry for Node {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let [a, b, c, d] = self.children.map(u64::from);
        pool::mix(a | b << 32, (c | d << 32) ^ u64::from(self.level) << 58)
    }

    #[inline(always)]
    fn same(&self, other: &Self) -> bool {
        self.children == other.children && self.level == other.level
    }
}

impl<L: Leaves> Universe<L> {
    fn new(rule: L, states: usize, tree: &Tree) -> Self {
        let (nodes, leaves) = (Pool::new(), Pool::new());
        let mut universe = Self {
            rule,
            states,
            nodes,
            leaves,
            root: 0,
            level: tree.level,
            ceiling: 63,
            fresh: true,
            still: false,
            populations: HashMap::default(),
        };
        universe.root =
            universe.import(tree, tree.root, tree.level, &mut vec![None; tree.branches.len()]);
        (universe.root, universe.level) = universe.trimmed(universe.root, universe.level);
        universe
    }

    #[inline(always)]
    fn children(&self, node: u32) -> [u32; 4] {
        self.nodes.get(node).children
    }

    #[inline(always)]
    fn node(&mut self, level: u8, children: [u32; 4]) -> u32 {
        if children == [0; 4] {
            0
        } else {
            self.nodes.intern(Node { children, level, ..Node::default() })
        }
    }

    #[inline(always)]
    fn leaf(&mut self, leaf: L::Leaf) -> u32 {
        if leaf.same(&L::Leaf::default()) { 0 } else { self.leaves.intern(leaf) }
    }

    /// The node of the next level that has `node` in its middle.
    fn surround(&mut self, node: u32, level: u8) -> u32 {
        let children = surrounded(self.children(node)).map(|quarter| self.node(level, quarter));
        self.node(level + 1, children)
    }

    /// The smallest root with the same cells.
    fn trimmed(&mut self, mut node: u32, mut level: u8) -> (u32, u8) {
        while level > BLOCK_LEVEL + 1 {
            let quarters = self.children(node).map(|child| self.children(child));
            let middle = [0, 1, 2, 3].map(|index| quarters[index][3 - index]);
            if quarters != surrounded(middle) {
                break;
            }
            level -= 1;
            node = self.node(level, middle);
        }
        (node, level)
    }

    fn bytes(&self) -> usize {
        self.nodes.bytes() + self.leaves.bytes()
    }
}

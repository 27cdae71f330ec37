//! The `hash` engine: Bill Gosper's HashLife, for any pure range-1 rule.
//!
//! **Space.** The plane is a quadtree. A node of level n is a square of 2^n cells a side, made of
//! four nodes of level n − 1, down to small leaves that hold real cells. Nodes never change, and a
//! pool (`pool.rs`) hands out the same number for the same four children. So a square that occurs
//! a million times is stored once, and comparing two squares is comparing two numbers.
//!
//! **Time.** A cell's influence travels one cell a generation. A node therefore holds all that is
//! needed to know its middle half, as far ahead as a quarter of its side. That square is the node's
//! *future*, and the node caches it. To compute it (`future.rs`), cut the node into nine overlapping
//! squares of half the side and take their futures, which covers half the time. Those nine results
//! form four overlapping squares, whose futures cover the other half and together make the answer.
//! For a shorter step the second round only takes the middles, and no time passes in it. Just above
//! the leaves the recursion ends, and the rule is run on the cells (`leaves.rs`).
//!
//! A pattern that repeats itself, in space or in time, keeps meeting nodes whose futures are known,
//! and a step of twice the length then costs little more. A chaotic one keeps making new nodes, and
//! runs slower than on a direct engine.
//!
//! **Threads.** Every thread runs that same recursion from the root, on shared pools. It marks a
//! node as busy while it computes it. Another thread that meets the mark goes on to the node's
//! siblings, and comes back to help only when those are done. So the threads spread over the tree
//! with no queue and no lock, as in Jean-Christophe Weill's ABDADA search for chess. If two do compute
//! the same node, they get the same number for its future.
//!
//! **Memory.** Nothing is freed until the limit is reached. Then one thread (`collect.rs`) drops the nodes that
//! the root does not lead to, and if that is not enough the steps get shorter. An edit (`access.rs`)
//! makes new nodes from the changed block up to a new root, so every cached future stays true. Only
//! a change of rule makes them wrong.

mod access;
mod collect;
mod future;
mod leaves;
mod node;
mod pool;
mod step;

use foldhash::HashMap;

use self::leaves::{BitLeaves, ByteLeaves, Leaves};
use self::node::Node;
use self::pool::Pool;
use super::bits::BitRule;
use super::infinite::PlaneEngine;
use super::step::StepContext;
use crate::plugin::Instance;
use crate::world::tree::BLOCK_LEVEL;
use crate::world::{Tree, surrounded};

/// No step is as long as 2^63 generations.
const NO_CEILING: u8 = 63;

/// A universe that holds `tree`, with leaves of bits if the rule suits them.
pub fn load(tree: &Tree, bits: Option<BitRule>, context: StepContext) -> Box<dyn PlaneEngine> {
    match bits {
        Some(rule) => Box::new(Universe::new(BitLeaves::new(rule), context, tree)),
        None => Box::new(Universe::new(ByteLeaves::default(), context, tree)),
    }
}

/// Whether HashLife can run this rule.
pub fn suits(rule: &Instance) -> bool {
    // A leaf is computed with wrong cells around it, on which a rule must not fail.
    rule.traits.pure && rule.traits.range == 1 && !rule.traits.may_fail
}

/// Nodes and leaves are numbered separately. Number 0 is the empty square of every level.
struct Universe<L: Leaves> {
    rule: L,
    states: usize,
    /// The bytes beyond which an edit collects its garbage.
    memory: usize,
    /// The bytes that were in use after loading, or after the last collection.
    kept_bytes: usize,
    /// The bytes of the pattern alone, when that was last known.
    pattern_bytes: usize,
    nodes: Pool<Node>,
    leaves: Pool<L::Leaf>,
    /// Centered on (0, `ORIGIN_Y`), and no larger than it must be.
    root: u32,
    level: u8,
    /// Steps are at most 2^this generations. Lowered when a larger one does not fit.
    ceiling: u8,
    /// Whether no step has ended since the last collection, so that another would free nothing new.
    fresh: bool,
    /// Whether the last step was one generation that changed nothing.
    still: bool,
    /// How many nodes have been computed for the step that is under way.
    effort: u64,
    /// The populations of the nodes that have been counted.
    populations: HashMap<u32, u128>,
}

impl<L: Leaves> Universe<L> {
    fn new(rule: L, context: StepContext, tree: &Tree) -> Self {
        let nodes = Pool::new();
        let leaves = Pool::new();
        let mut universe = Self {
            rule,
            states: context.rule.states(),
            memory: context.memory(),
            kept_bytes: 0,
            pattern_bytes: 0,
            nodes,
            leaves,
            root: 0,
            level: tree.level,
            ceiling: NO_CEILING,
            fresh: true,
            still: false,
            effort: 0,
            populations: HashMap::default(),
        };
        let root =
            universe.import(tree, tree.root, tree.level, &mut vec![None; tree.branches.len()]);
        universe.set_root(root, tree.level);
        universe.kept_bytes = universe.pool_bytes();
        universe.pattern_bytes = universe.kept_bytes;
        universe
    }

    #[inline(always)]
    fn children(&self, node: u32) -> [u32; 4] {
        self.nodes.get(node).children()
    }

    #[inline(always)]
    fn node(&mut self, level: u8, children: [u32; 4]) -> u32 {
        if children == [0; 4] {
            0
        } else {
            self.nodes.intern(Node::new(children, level == L::LEVEL + 1))
        }
    }

    #[inline(always)]
    fn leaf(&mut self, leaf: L::Leaf) -> u32 {
        if leaf == L::Leaf::default() { 0 } else { self.leaves.intern(leaf) }
    }

    /// The node of the next level that has `node` in its middle.
    fn surround(&mut self, node: u32, level: u8) -> u32 {
        let children = surrounded(self.children(node)).map(|quarter| self.node(level, quarter));
        self.node(level + 1, children)
    }

    /// Makes `node` the whole pattern, without the empty space around it.
    fn set_root(&mut self, node: u32, level: u8) {
        let (root, level) = self.trimmed(node, level);
        self.root = root;
        self.level = level;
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

    fn pool_bytes(&self) -> usize {
        self.nodes.bytes() + self.leaves.bytes()
    }
}

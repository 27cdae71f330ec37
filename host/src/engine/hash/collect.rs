//! Garbage collection: marks what the root needs, and slides it to the front of the pools.

use super::Universe;
use super::leaves::Leaves;
use super::node::{Node, StoredNode};
use super::pool::Entry;

/// Nodes and leaves are numbered separately, so each kind has its own set of marks.
const NODES: usize = 0;
const LEAVES: usize = 1;

/// A set of numbers that tells each member's rank, which is its new number.
struct Marks {
    words: Vec<u64>,
    ranks: Vec<u32>,
}

impl Marks {
    /// Number 0 is always a member.
    fn new(count: usize) -> Self {
        let mut words = vec![0; count.div_ceil(64)];
        words[0] = 1;
        Self { words, ranks: Vec::new() }
    }

    fn has(&self, number: u32) -> bool {
        self.words[number as usize / 64] >> (number % 64) & 1 == 1
    }

    /// Counts the members, and returns how many there are.
    fn count(&mut self) -> usize {
        let mut total = 0;
        self.ranks = Vec::with_capacity(self.words.len());
        for word in &self.words {
            self.ranks.push(total);
            total += word.count_ones();
        }
        total as usize
    }

    fn rank(&self, number: u32) -> u32 {
        self.ranks[number as usize / 64]
            + (self.words[number as usize / 64] & !(u64::MAX << (number % 64))).count_ones()
    }
}

impl<L: Leaves> Universe<L> {
    /// Drops every node that is no part of the pattern. With `with_futures`, the futures of the nodes
    /// that are kept stay too, if it all fits in `room` bytes.
    pub(super) fn collect(&mut self, room: usize, with_futures: bool) {
        #[cfg(test)]
        crate::engine::tests::count_collection();
        let mut marks = [Marks::new(self.nodes.len()), Marks::new(self.leaves.len())];
        self.mark(self.root, self.level, with_futures, &mut marks);
        let kept = self.nodes.bytes() / self.nodes.len() * marks[NODES].count()
            + self.leaves.bytes() / self.leaves.len() * marks[LEAVES].count();
        if with_futures && kept > room {
            return self.collect(room, false);
        }
        self.leaves.retain(|number, leaf| marks[LEAVES].has(number).then_some(leaf));
        self.nodes.retain(|number, stored| {
            if !marks[NODES].has(number) {
                return None;
            }
            let node = Node::load(&stored);
            let below = &marks[if node.has_leaves() { LEAVES } else { NODES }];
            let moved = StoredNode::default();
            Node::new(node.children().map(|child| below.rank(child)), node.has_leaves())
                .store(&moved);
            if let Some((future, log)) = stored.any_future()
                && below.has(future)
            {
                moved.set_future(below.rank(future), log);
            }
            Some(moved)
        });
        self.root = marks[NODES].rank(self.root);
        self.fresh = true;
        self.kept_bytes = self.pool_bytes();
        if !with_futures {
            self.pattern_bytes = self.kept_bytes;
        }
        self.populations.clear();
    }

    /// Forgets every cached result, as a change of rule demands.
    pub(super) fn forget_futures(&mut self) {
        // With the garbage gone, the next change of rule has only the pattern's nodes to visit.
        if self.pool_bytes() > 2 * self.pattern_bytes {
            self.collect(0, false);
        }
        for node in self.nodes.stored() {
            node.forget_future();
        }
        self.fresh = false;
    }

    /// Each block that is written leaves the old path to the root behind as garbage.
    pub(super) fn collect_after_write(&mut self) {
        // A pattern that fills the limit by itself must not be collected again for every block.
        if self.pool_bytes() > self.memory.max(self.kept_bytes + self.kept_bytes / 8) {
            self.collect(self.memory / 2, true);
        }
    }

    fn mark(&self, number: u32, level: u8, with_futures: bool, marks: &mut [Marks; 2]) {
        let marked = &mut marks[if level == L::LEVEL { LEAVES } else { NODES }];
        if marked.has(number) {
            return;
        }
        marked.words[number as usize / 64] |= 1 << (number % 64);
        if level > L::LEVEL {
            for child in self.children(number) {
                self.mark(child, level - 1, with_futures, marks);
            }
            if with_futures
                && let Some((future, _)) = self.nodes.stored()[number as usize].any_future()
            {
                self.mark(future, level - 1, with_futures, marks);
            }
        }
    }
}

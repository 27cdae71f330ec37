//! Garbage collection: marks what the root needs, and slides it to the front of the pools.

use super::leaves::Leaves;
use super::{Node, Universe};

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
        let rank = |word: &u64| {
            total += word.count_ones();
            total - word.count_ones()
        };
        self.ranks = self.words.iter().map(rank).collect();
        total as usize
    }

    fn rank(&self, number: u32) -> u32 {
        self.ranks[number as usize / 64]
            + (self.words[number as usize / 64] & !(u64::MAX << (number % 64))).count_ones()
    }
}

impl<L: Leaves> Universe<L> {
    /// Keeps the root, and `with_futures` those that it leads to, if they fit in `room` bytes.
    pub(super) fn collect(&mut self, room: usize, with_futures: bool) {
        // For nodes, and for leaves.
        let mut marks = [Marks::new(self.nodes.len()), Marks::new(self.leaves.len())];
        self.mark(self.root, self.level, with_futures, &mut marks);
        let kept = self.nodes.bytes() / self.nodes.len() * marks[0].count()
            + self.leaves.bytes() / self.leaves.len() * marks[1].count();
        if with_futures && kept > room {
            return self.collect(room, false);
        }
        self.leaves.retain(|number, leaf| marks[1].has(number).then_some(leaf));
        self.nodes.retain(|number, node| {
            let below = &marks[usize::from(node.level == L::LEVEL + 1)];
            marks[0].has(number).then(|| {
                let (future, future_log) = if below.has(node.future) {
                    (below.rank(node.future), node.future_log)
                } else {
                    (0, 0)
                };
                Node {
                    children: node.children.map(|child| below.rank(child)),
                    future,
                    future_log,
                    ..node
                }
            })
        });
        (self.root, self.fresh) = (marks[0].rank(self.root), true);
        self.populations.clear();
    }

    fn mark(&self, number: u32, level: u8, with_futures: bool, marks: &mut [Marks; 2]) {
        let marked = &mut marks[usize::from(level == L::LEVEL)];
        if marked.has(number) {
            return;
        }
        marked.words[number as usize / 64] |= 1 << (number % 64);
        if level > L::LEVEL {
            let node = self.nodes.get(number);
            for below in node.children.into_iter().chain(with_futures.then_some(node.future)) {
                self.mark(below, level - 1, with_futures, marks);
            }
        }
    }
}

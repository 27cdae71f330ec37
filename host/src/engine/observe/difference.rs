//! How much of the plane differs between two generations.

use foldhash::HashMap;

use crate::world::Tree;
use crate::world::tree::LEAF_LEVEL;

/// Of the cells that are not in state 0 in either tree, the share that differ.
pub fn share(a: &Tree, b: &Tree) -> f64 {
    let mut pair = Pair { trees: [a, b], known: HashMap::default() };
    let level = a.level.max(b.level) - 1;
    let [changed, occupied] = (0..4)
        .map(|index| {
            let root = |tree: &Tree| tree.branches[tree.root as usize].1[index];
            pair.count([root(a), root(b)], level, Some(3 - index))
        })
        .fold([0; 2], add);
    changed as f64 / occupied.max(1) as f64
}

struct Pair<'a> {
    trees: [&'a Tree; 2],
    known: HashMap<([u32; 2], u8), [u128; 2]>,
}

impl Pair<'_> {
    /// The cells that differ, and those that are occupied. A smaller tree's nodes lie in the
    /// `inner` corner of a square that is larger than they are.
    fn count(&mut self, nodes: [u32; 2], level: u8, inner: Option<usize>) -> [u128; 2] {
        if nodes == [0; 2] {
            return [0; 2];
        }
        if level == LEAF_LEVEL {
            let [a, b] = [0, 1].map(|side| self.trees[side].leaves[nodes[side] as usize]);
            let cells = || a.as_flattened().iter().zip(b.as_flattened());
            return [
                cells().filter(|(a, b)| a != b).count() as u128,
                cells().filter(|&(a, b)| a | b != 0).count() as u128,
            ];
        }
        if inner.is_none()
            && let Some(&known) = self.known.get(&(nodes, level))
        {
            return known;
        }
        let mut total = [0; 2];
        for index in 0..4 {
            let children = [0, 1].map(|side| match self.trees[side] {
                tree if level < tree.level => tree.branches[nodes[side] as usize].1[index],
                _ if inner == Some(index) => nodes[side],
                _ => 0,
            });
            total = add(
                total,
                self.count(children, level - 1, inner.filter(|&corner| corner == index)),
            );
        }
        if inner.is_none() {
            self.known.insert((nodes, level), total);
        }
        total
    }
}

fn add(a: [u128; 2], b: [u128; 2]) -> [u128; 2] {
    [a[0] + b[0], a[1] + b[1]]
}

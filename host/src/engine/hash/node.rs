//! A square of the quadtree above the leaves, and the future that it caches.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicU64};

use super::pool::{Entry, mix};

/// Nodes and leaves are numbered separately, so a bit that no number uses tells which the children
/// are. Any child but the empty one then fixes the level.
const OF_LEAVES: u64 = 1 << 63;

/// The children in pairs, which are quicker to hash and to compare.
#[derive(Clone, Copy, Default)]
pub struct Node([u64; 2]);

#[derive(Default)]
pub struct StoredNode {
    halves: [AtomicU64; 2],
    /// The middle square after 2^(`future_log` − 1) generations, unless `future_log` is 0.
    future: AtomicU32,
    future_log: AtomicU8,
    /// Whether a thread is computing the future.
    pub is_busy: AtomicBool,
}

impl Node {
    /// The children are northwest, northeast, southwest and southeast.
    #[inline(always)]
    pub fn new(children: [u32; 4], are_leaves: bool) -> Self {
        let [a, b, c, d] = children.map(u64::from);
        let halves = [a | b << 32, c | d << 32];
        // The empty square is the same on every level.
        let is_marked = are_leaves & (halves[0] | halves[1] != 0);
        Self([halves[0], halves[1] | (u64::from(is_marked) * OF_LEAVES)])
    }

    #[inline(always)]
    pub fn children(self) -> [u32; 4] {
        let Self([north, south]) = self;
        [north as u32, (north >> 32) as u32, south as u32, ((south & !OF_LEAVES) >> 32) as u32]
    }

    /// The five squares that lie between four nodes: north, west, middle, east and south.
    /// They are not marked as having leaves.
    #[inline(always)]
    pub fn between([nw, ne, sw, se]: [Self; 4]) -> [Self; 5] {
        let halves = |Self([north, south]): Self| [north, south & !OF_LEAVES];
        let [nw, ne, sw, se] = [halves(nw), halves(ne), halves(sw), halves(se)];
        let inner = |west: u64, east: u64| west >> 32 | east << 32;
        [
            Self([inner(nw[0], ne[0]), inner(nw[1], ne[1])]),
            Self([nw[1], sw[0]]),
            Self([inner(nw[1], ne[1]), inner(sw[0], se[0])]),
            Self([ne[1], se[0]]),
            Self([inner(sw[0], se[0]), inner(sw[1], se[1])]),
        ]
    }

    pub fn has_leaves(self) -> bool {
        self.0[1] & OF_LEAVES != 0
    }
}

impl PartialEq for Node {
    /// It has no branch.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.0[0] ^ other.0[0]) | (self.0[1] ^ other.0[1]) == 0
    }
}

impl Entry for Node {
    type Stored = StoredNode;

    #[inline(always)]
    fn hash(&self) -> u64 {
        mix(self.0[0], self.0[1])
    }

    #[inline(always)]
    fn load(stored: &StoredNode) -> Self {
        Self([stored.halves[0].load(Relaxed), stored.halves[1].load(Relaxed)])
    }

    #[inline(always)]
    fn store(&self, stored: &StoredNode) {
        stored.halves[0].store(self.0[0], Relaxed);
        stored.halves[1].store(self.0[1], Relaxed);
    }
}

impl StoredNode {
    /// Whether the cached future is the one after 2^`log` generations.
    #[inline(always)]
    pub fn has_future(&self, log: u8) -> bool {
        self.future_log.load(Acquire) == log + 1
    }

    /// It means nothing until [`has_future`](Self::has_future) has said so.
    #[inline(always)]
    pub fn future(&self) -> u32 {
        self.future.load(Relaxed)
    }

    /// Whichever future is cached, with its `log`.
    pub fn any_future(&self) -> Option<(u32, u8)> {
        let log = self.future_log.load(Acquire).checked_sub(1)?;
        Some((self.future.load(Relaxed), log))
    }

    /// Within a step, every thread that sets a node's future sets the same one.
    #[inline(always)]
    pub fn set_future(&self, future: u32, log: u8) {
        self.future.store(future, Relaxed);
        self.future_log.store(log + 1, Release);
    }

    pub fn forget_future(&self) {
        self.future_log.store(0, Relaxed);
    }
}

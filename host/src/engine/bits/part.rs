//! One generation of some of the plane's tiles, as one thread computes it.

use std::collections::VecDeque;

use super::circuit::Circuit;
use super::kernel::{Kernel, Missing, PAD, Sums};
use super::logic::Logic;
use super::sparse::{self, GroupBatch, Groups, Woken};
use super::tile::{Links, Words, seen_by};

/// A run of tiles with consecutive numbers.
pub struct Part<'a> {
    /// These three are of all tiles.
    pub links: &'a [Links],
    pub now: &'a [Words],
    pub groups: &'a [Groups],
    /// The numbers of those to compute, in order.
    pub awake: &'a [u32],
    /// The number of the first tile in `out`.
    pub first: usize,
    /// The generation before last, which is overwritten with the next.
    pub out: &'a mut [Words],
}

/// What a thread has found, and its working space. It shares no line of the cache with another's.
#[derive(Default)]
#[repr(align(128))]
pub struct Findings {
    /// A bit for each tile that sees a difference.
    pub woken: Vec<u64>,
    /// Tiles, each with a bit for those of the 3×3 around it that are yet to be woken. Some of them
    /// are missing.
    pub at_frontier: Vec<(u32, u16)>,
    /// Under `Logic`, each tile and the groups that see a difference in it.
    pub changed: Vec<(u32, Woken)>,
    /// Tiles that are empty in both generations.
    pub emptied: Vec<u32>,
    scratch: Box<sparse::Scratch>,
}

impl Part<'_> {
    /// Cuts it into parts with this many awake tiles each.
    pub fn split(mut self, tiles: usize) -> VecDeque<Self> {
        let mut parts = VecDeque::new();
        for awake in self.awake.chunks(tiles) {
            let end = awake[awake.len() - 1] as usize + 1;
            let out = self.out.split_off_mut(..end - self.first).unwrap_or_default();
            parts.push_back(Self { awake, out, ..self });
            self.first = end;
        }
        parts
    }

    #[inline(always)]
    pub fn step_whole_tiles(self, circuit: impl Circuit, findings: &mut Findings) {
        let mut sums = Sums::<{ 64 + 2 * PAD }>::new();
        findings.woken.resize(self.now.len().div_ceil(64), 0);
        for &tile in self.awake {
            let links = &self.links[tile as usize];
            let out = &mut self.out[tile as usize - self.first];
            let [first, .., last] = out.0;
            let differing = circuit.step(
                links.words_around(self.now),
                Missing::default(),
                &mut sums,
                &mut out.0,
            );
            if differing == 0 {
                if out.is_empty() && self.now[tile as usize].is_empty() {
                    findings.emptied.push(tile);
                }
                continue;
            }
            // Which sides see a difference is as good as random, so this takes no branch on them.
            let sides = seen_by(first ^ out.0[0], differing, last ^ out.0[63]);
            let mut wakes_missing = false;
            for (side, neighbor) in links.around.into_iter().enumerate() {
                let wakes = sides >> side & 1 == 1;
                findings.woken[neighbor as usize / 64] |= u64::from(wakes) << (neighbor % 64);
                wakes_missing |= wakes & (neighbor == 0);
            }
            if wakes_missing {
                findings.at_frontier.push((tile, sides));
            }
        }
    }

    #[inline(always)]
    pub fn step_groups(self, logic: &Logic, findings: &mut Findings) {
        let Findings { changed, emptied, scratch, .. } = findings;
        let earlier = changed.len();
        let mut batch = GroupBatch::new(logic, self.now, self.out, self.first, scratch, changed);
        for &tile in self.awake {
            batch.add(&self.links[tile as usize].around, self.groups[tile as usize]);
        }
        batch.finish();
        for &(tile, woken) in &changed[earlier..] {
            if woken == Woken::NONE
                && self.now[tile as usize].is_empty()
                && self.out[tile as usize - self.first].is_empty()
            {
                emptied.push(tile);
            }
        }
    }
}

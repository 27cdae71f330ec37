//! The smallest squares, which are computed rather than looked up.

use std::array::from_fn;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::pool::{Entry, mix};
use crate::engine::bits::{BitRule, Kernel, with_circuit};
use crate::engine::bytes::check_states;
use crate::engine::vector;
use crate::plugin::{Instance, Isa, Moment, Rows};

/// Each thread has a copy.
pub trait Leaves: Clone + Send + Sync {
    type Leaf: Entry;
    const LEVEL: u8;

    /// Replaces each four `leaves` by their middle after `generations`, which is at most half a
    /// leaf's side.
    fn advance(
        &mut self,
        rule: &Instance,
        isa: Isa,
        leaves: &mut Vec<Self::Leaf>,
        generations: usize,
    ) -> Result<(), String>;
    /// Writes the states of row `y` to the start of `cells`.
    fn get_row(leaf: &Self::Leaf, y: usize, cells: &mut [u8]);
    /// Sets eight cells of row `y`, from column `x` on, in a leaf that has none there yet.
    fn set_eight(leaf: &mut Self::Leaf, x: usize, y: usize, cells: &[u8; 8]);
    fn population(leaf: &Self::Leaf) -> u32;
    /// No cell of these leaves is in a higher state than this.
    fn state_ceiling(leaves: impl Iterator<Item = Self::Leaf>) -> u8;
    /// Returns false, and changes nothing, if the rule calls for the other kind of leaves.
    fn try_set_rule(&mut self, bits: Option<BitRule>) -> bool;
}

#[inline(always)]
fn load_words<const N: usize>(stored: &[AtomicU64; N]) -> [u64; N] {
    from_fn(|index| stored[index].load(Relaxed))
}

#[inline(always)]
fn store_words<const N: usize>(words: [u64; N], stored: &[AtomicU64; N]) {
    for (word, stored) in words.into_iter().zip(stored) {
        stored.store(word, Relaxed);
    }
}

/// 16×16 bits, computed by the rule's circuit.
#[derive(Clone)]
pub struct BitLeaves {
    rule: BitRule,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct BitLeaf([u16; 16]);

impl Entry for BitLeaf {
    type Stored = [AtomicU64; 4];

    #[inline(always)]
    fn hash(&self) -> u64 {
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(self.0);
        mix(mix(a, b) ^ c, d)
    }

    #[inline(always)]
    fn load(stored: &Self::Stored) -> Self {
        Self(bytemuck::cast(load_words(stored)))
    }

    #[inline(always)]
    fn store(&self, stored: &Self::Stored) {
        store_words(bytemuck::cast(self.0), stored);
    }
}

impl BitLeaves {
    pub fn new(rule: BitRule) -> Self {
        Self { rule }
    }
}

impl Leaves for BitLeaves {
    type Leaf = BitLeaf;
    const LEVEL: u8 = 4;

    fn advance(
        &mut self,
        _: &Instance,
        isa: Isa,
        leaves: &mut Vec<BitLeaf>,
        generations: usize,
    ) -> Result<(), String> {
        let count = leaves.len() / 4;
        with_circuit!(isa, self.rule, |circuit| for index in 0..count {
            leaves[index] = evolve(circuit, &leaves.as_chunks().0[index], generations);
        });
        leaves.truncate(count);
        Ok(())
    }

    fn get_row(leaf: &BitLeaf, y: usize, cells: &mut [u8]) {
        vector::unpack(leaf.0[y].into(), &mut cells[..16]);
    }

    fn set_eight(leaf: &mut BitLeaf, x: usize, y: usize, cells: &[u8; 8]) {
        leaf.0[y] |= (vector::pack(cells) << x) as u16;
    }

    fn state_ceiling(_: impl Iterator<Item = BitLeaf>) -> u8 {
        1
    }

    fn try_set_rule(&mut self, bits: Option<BitRule>) -> bool {
        let Some(rule) = bits else { return false };
        self.rule = rule;
        true
    }

    fn population(leaf: &BitLeaf) -> u32 {
        leaf.0.iter().map(|row| row.count_ones()).sum()
    }
}

/// The edges go wrong by a cell with each generation, which never reaches the middle.
#[inline(always)]
fn evolve(circuit: impl Kernel, [a, b, c, d]: &[BitLeaf; 4], generations: usize) -> BitLeaf {
    let mut rows = [0u32; 32];
    for y in 0..16 {
        rows[y] = u32::from(a.0[y]) | u32::from(b.0[y]) << 16;
        rows[y + 16] = u32::from(c.0[y]) | u32::from(d.0[y]) << 16;
    }
    circuit.step_square(&mut rows, generations);
    BitLeaf(from_fn(|y| (rows[y + 8] >> 8) as u16))
}

/// 8×8 bytes, computed by the plugin.
#[derive(Clone, Default)]
pub struct ByteLeaves {
    squares: Vec<Square>,
    /// The source and the output of a step, padded as the ABI wants.
    lines: Vec<u8>,
    next: Vec<u8>,
}

type Row = [u8; 16];

/// Four leaves, as they advance.
#[derive(Clone)]
struct Square {
    rows: [Row; 16],
    /// A bit for each row that has just changed, or at first has cells. A pure rule can act only
    /// beside those.
    changed: u32,
    /// The rows that are being computed.
    awake: Range<usize>,
}

impl Square {
    fn new(quarters: &[[[u8; 8]; 8]; 4]) -> Self {
        let mut rows = [[0; 16]; 16];
        for (index, eight) in rows.as_flattened_mut().as_chunks_mut().0.iter_mut().enumerate() {
            *eight = quarters[index / 16 * 2 + index % 2][index / 2 % 8];
        }
        let changed = (0..16).map(|y| u32::from(rows[y] != [0; 16]) << y).sum();
        Self { rows, changed, awake: 0..0 }
    }

    fn middle(&self) -> [[u8; 8]; 8] {
        from_fn(|y| from_fn(|x| self.rows[y + 4][x + 4]))
    }
}

impl ByteLeaves {
    /// Advances all squares by one generation, after which `left` more are to come.
    ///
    /// A rule computes 64 columns at the price of one, so the rows are laid end to end as one line,
    /// between lines of the rows above and below them. Where rows meet, cells go wrong, but no faster
    /// than at any edge.
    fn step(&mut self, rule: &Instance, isa: Isa, left: usize) -> Result<(), String> {
        // Only these rows and columns can still reach the middle.
        let reach = !(u32::MAX << (8 + 2 * left)) << (4 - left);
        let columns = !(u128::MAX << (8 * (8 + 2 * left))) << (8 * (4 - left));
        let mut length = 0;
        for square in &mut self.squares {
            let awake = (square.changed << 1 | square.changed | square.changed >> 1) & reach;
            let end = awake.checked_ilog2().map_or(0, |last| last as usize + 1);
            square.awake = (awake.trailing_zeros() as usize).min(end)..end;
            length += size_of::<Row>() * square.awake.len();
        }
        if length == 0 {
            return Ok(());
        }
        let stride = length.next_multiple_of(64) + 64;
        self.lines.resize(self.lines.len().max(3 * stride), 0);
        self.next.resize(self.next.len().max(stride), 0);
        for (dy, line) in self.lines.chunks_mut(stride).take(3).enumerate() {
            let mut places = line[1..].as_chunks_mut().0.iter_mut();
            for square in &self.squares {
                for (y, place) in square.awake.clone().zip(&mut places) {
                    *place = square.rows[y + dy - 1];
                }
            }
        }
        let src = Rows { cells: &self.lines[..], first: stride + 1, stride };
        let dst = Rows { cells: &mut self.next[..], first: 0, stride };
        rule.step(src, dst, (length, 1), Moment::default(), isa)?;
        check_states(rule, isa, &self.next[..length])?;
        let mut results = self.next.as_chunks().0.iter();
        for square in &mut self.squares {
            square.changed = 0;
            for (y, result) in square.awake.clone().zip(&mut results) {
                square.changed |= u32::from(differs(&square.rows[y], result, columns)) << y;
                square.rows[y] = *result;
            }
        }
        Ok(())
    }
}

impl Entry for [[u8; 8]; 8] {
    type Stored = [AtomicU64; 8];

    #[inline(always)]
    fn hash(&self) -> u64 {
        let [a, b, c, d, e, f, g, h] = self.map(u64::from_le_bytes);
        mix(mix(mix(a, b) ^ c, d), mix(mix(e, f) ^ g, h))
    }

    #[inline(always)]
    fn load(stored: &Self::Stored) -> Self {
        bytemuck::cast(load_words(stored))
    }

    #[inline(always)]
    fn store(&self, stored: &Self::Stored) {
        store_words(bytemuck::cast(*self), stored);
    }
}

impl Leaves for ByteLeaves {
    type Leaf = [[u8; 8]; 8];
    const LEVEL: u8 = 3;

    fn advance(
        &mut self,
        rule: &Instance,
        isa: Isa,
        leaves: &mut Vec<Self::Leaf>,
        generations: usize,
    ) -> Result<(), String> {
        self.squares.clear();
        self.squares.extend(leaves.as_chunks().0.iter().map(Square::new));
        for left in (0..generations).rev() {
            self.step(rule, isa, left)?;
        }
        leaves.clear();
        leaves.extend(self.squares.iter().map(Square::middle));
        Ok(())
    }

    fn get_row(leaf: &Self::Leaf, y: usize, cells: &mut [u8]) {
        cells[..8].copy_from_slice(&leaf[y]);
    }

    fn set_eight(leaf: &mut Self::Leaf, _: usize, y: usize, cells: &[u8; 8]) {
        leaf[y] = *cells;
    }

    fn state_ceiling(leaves: impl Iterator<Item = Self::Leaf>) -> u8 {
        leaves.map(|leaf| vector::highest(Isa::Baseline, leaf.as_flattened())).max().unwrap_or(0)
    }

    fn try_set_rule(&mut self, bits: Option<BitRule>) -> bool {
        bits.is_none()
    }

    fn population(leaf: &Self::Leaf) -> u32 {
        leaf.as_flattened().iter().map(|&state| u32::from(state != 0)).sum()
    }
}

/// Whether two rows differ within the bytes of `columns`.
#[inline(always)]
fn differs(a: &Row, b: &Row, columns: u128) -> bool {
    (u128::from_le_bytes(*a) ^ u128::from_le_bytes(*b)) & columns != 0
}

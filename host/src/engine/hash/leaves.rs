//! The smallest squares, which are computed rather than looked up.

use std::array::from_fn;

use super::pool::{Entry, mix};
use crate::engine::bits::{BitRule, Kernel, with_circuit};
use crate::engine::bytes::check_states;
use crate::engine::step::StepContext;
use crate::engine::vector;
use crate::plugin::{Isa, Moment, Rows};

pub trait Leaves {
    type Leaf: Entry;
    const LEVEL: u8;

    /// The middle of four leaves after `generations`, which is at most half a leaf's side.
    fn future(
        &mut self,
        context: &StepContext,
        quarters: [&Self::Leaf; 4],
        generations: usize,
    ) -> Result<Self::Leaf, String>;
    /// Writes the states of row `y` to the start of `cells`.
    fn get_row(leaf: &Self::Leaf, y: usize, cells: &mut [u8]);
    /// Sets eight cells of row `y`, from column `x` on, in a leaf that has none there yet.
    fn set_eight(leaf: &mut Self::Leaf, x: usize, y: usize, cells: &[u8; 8]);
    fn population(leaf: &Self::Leaf) -> u32;
    /// No cell of these leaves is in a higher state than this.
    fn state_ceiling(leaves: &[Self::Leaf]) -> u8;
    /// Returns false, and changes nothing, if the rule calls for the other kind of leaves.
    fn try_set_rule(&mut self, bits: Option<BitRule>) -> bool;
}

/// 16×16 bits, computed by the rule's circuit.
pub struct BitLeaves {
    rule: BitRule,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct BitLeaf([u16; 16]);

impl Entry for BitLeaf {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(self.0);
        mix(mix(a, b) ^ c, d)
    }

    #[inline(always)]
    fn same(&self, other: &Self) -> bool {
        self.0 == other.0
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

    #[inline]
    fn future(
        &mut self,
        context: &StepContext,
        quarters: [&BitLeaf; 4],
        generations: usize,
    ) -> Result<BitLeaf, String> {
        Ok(with_circuit!(context.machine.resources.isa, self.rule, |circuit| evolve(
            circuit,
            quarters,
            generations
        )))
    }

    fn get_row(leaf: &BitLeaf, y: usize, cells: &mut [u8]) {
        vector::unpack(leaf.0[y].into(), &mut cells[..16]);
    }

    fn set_eight(leaf: &mut BitLeaf, x: usize, y: usize, cells: &[u8; 8]) {
        leaf.0[y] |= (vector::pack(cells) << x) as u16;
    }

    fn state_ceiling(_: &[BitLeaf]) -> u8 {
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
fn evolve(circuit: impl Kernel, [a, b, c, d]: [&BitLeaf; 4], generations: usize) -> BitLeaf {
    let mut rows = [0u32; 32];
    for y in 0..16 {
        rows[y] = u32::from(a.0[y]) | u32::from(b.0[y]) << 16;
        rows[y + 16] = u32::from(c.0[y]) | u32::from(d.0[y]) << 16;
    }
    circuit.step_square(&mut rows, generations);
    BitLeaf(from_fn(|y| (rows[y + 8] >> 8) as u16))
}

/// 8×8 bytes, computed by the plugin.
#[derive(Default)]
pub struct ByteLeaves {
    /// The source and the output of a step, padded as the ABI wants.
    scratch: [Vec<u8>; 2],
}

impl Entry for [[u8; 8]; 8] {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let [a, b, c, d, e, f, g, h] = self.map(u64::from_le_bytes);
        mix(mix(mix(a, b) ^ c, d), mix(mix(e, f) ^ g, h))
    }

    #[inline(always)]
    fn same(&self, other: &Self) -> bool {
        self == other
    }
}

impl Leaves for ByteLeaves {
    type Leaf = [[u8; 8]; 8];
    const LEVEL: u8 = 3;

    fn future(
        &mut self,
        context: &StepContext,
        quarters: [&Self::Leaf; 4],
        generations: usize,
    ) -> Result<Self::Leaf, String> {
        // A rule computes 64 columns at the price of one, so the rows are laid end to end as one
        // line, between copies of it that are shifted by a row. Where rows meet, cells go wrong,
        // but no faster than at any edge.
        const STRIDE: usize = 256 + 64;
        let isa = context.machine.resources.isa;
        let [lines, next] = &mut self.scratch;
        lines.resize(3 * STRIDE, 0);
        next.resize(256, 0);
        let mut cells = [0; 256];
        for (index, eight) in cells.as_chunks_mut().0.iter_mut().enumerate() {
            *eight = quarters[index / 16 * 2 + index % 2][index / 2 % 8];
        }
        // A pure rule can act only beside a row that has just changed, or at first has cells.
        let mut changed = differing_rows(&cells, &[0; 256], u128::MAX);
        for left in (0..generations).rev() {
            // Only the rows that can still reach the middle.
            let reach = !(u32::MAX << (8 + 2 * left)) << (4 - left);
            let awake = (changed << 1 | changed | changed >> 1) & reach;
            if awake == 0 {
                break;
            }
            let top = awake.trailing_zeros();
            let first = 16 * top as usize;
            let length = 16 * (awake.ilog2() + 1 - top) as usize;
            for (line, from) in lines.chunks_mut(STRIDE).zip([first - 16, first, first + 16]) {
                line[1..=length].copy_from_slice(&cells[from..][..length]);
            }
            let src = Rows { cells: &lines[..], first: STRIDE + 1, stride: STRIDE };
            context.rule.step(
                src,
                Rows { cells: next, first: 0, stride: 256 },
                (length, 1),
                Moment::default(),
                isa,
            )?;
            check_states(context.rule, isa, &next[..length])?;
            // Columns that have gone wrong, or that cannot reach the middle, wake nothing.
            let columns = !(u128::MAX << (8 * (8 + 2 * left))) << (8 * (4 - left));
            changed = differing_rows(&cells[first..], &next[..length], columns) << top;
            cells[first..][..length].copy_from_slice(&next[..length]);
        }
        Ok(from_fn(|y| from_fn(|x| cells[16 * (y + 4) + x + 4])))
    }

    fn get_row(leaf: &Self::Leaf, y: usize, cells: &mut [u8]) {
        cells[..8].copy_from_slice(&leaf[y]);
    }

    fn set_eight(leaf: &mut Self::Leaf, _: usize, y: usize, cells: &[u8; 8]) {
        leaf[y] = *cells;
    }

    fn state_ceiling(leaves: &[Self::Leaf]) -> u8 {
        vector::highest(Isa::best(), leaves.as_flattened().as_flattened())
    }

    fn try_set_rule(&mut self, bits: Option<BitRule>) -> bool {
        bits.is_none()
    }

    fn population(leaf: &Self::Leaf) -> u32 {
        leaf.as_flattened().iter().map(|&state| u32::from(state != 0)).sum()
    }
}

/// A bit for each row of 16 cells in which `a` and `b` differ within the bytes of `columns`.
#[inline(always)]
fn differing_rows(a: &[u8], b: &[u8], columns: u128) -> u32 {
    let rows = a.as_chunks().0.iter().zip(b.as_chunks().0);
    let differs = |(&a, &b)| (u128::from_le_bytes(a) ^ u128::from_le_bytes(b)) & columns != 0;
    rows.map(differs).enumerate().map(|(y, differs)| u32::from(differs) << y).sum()
}

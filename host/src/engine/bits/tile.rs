//! A tile of the plane: 64×64 bits, and links to its neighbors.

use super::kernel::Around;
use crate::world::block::Key;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub struct Words(pub [u64; 64]);

pub const EMPTY: Words = Words([0; 64]);

impl Words {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0
            .as_chunks::<8>()
            .0
            .iter()
            .all(|line| line.iter().fold(0, |all, word| all | word) == 0)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Links {
    pub key: Key,
    /// The 3×3 tiles around this one, row by row.
    pub around: [u32; 9],
}

impl Links {
    #[inline(always)]
    pub fn words_around<'a>(&self, tiles: &'a [Words]) -> Around<'a> {
        let at = |side: usize| &tiles[self.around[side] as usize].0;
        Around {
            rows: [at(3), at(4), at(5)],
            above: [at(0)[63], at(1)[63], at(2)[63]],
            below: [at(6)[0], at(7)[0], at(8)[0]],
        }
    }
}

/// Which of the 3×3 tiles can see any of these cells, as bits. `all` is the union of all rows.
#[inline(always)]
pub fn seen_by(first: u64, all: u64, last: u64) -> u16 {
    let sides = |row: u64| (row & 1) as u16 | u16::from(row != 0) << 1 | ((row >> 63) as u16) << 2;
    sides(first) | sides(all) << 3 | sides(last) << 6
}

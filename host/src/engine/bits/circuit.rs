//! A rule as logic that works on every bit of a word at once.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// How many words the forms of `Logic` compute together: enough to pay for reading their parts.
pub const STRIP: usize = 32;

pub trait Word:
    bytemuck::Pod
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    /// `mask` is all zeros or all ones.
    fn of_mask(mask: u64) -> Self;
}

impl Word for u64 {
    #[inline(always)]
    fn of_mask(mask: u64) -> Self {
        mask
    }
}

impl Word for u32 {
    #[inline(always)]
    fn of_mask(mask: u64) -> Self {
        mask as u32
    }
}

/// Each bit of `bit` chooses between those of `clear` and `set`.
#[inline(always)]
pub fn pick<W: Word>(bit: W, clear: W, set: W) -> W {
    clear ^ (bit & (clear ^ set))
}

/// Adds three bits in each position: the low bits of the sums, and the high bits.
#[inline(always)]
fn add_bits<W: Word>([a, b, c]: [W; 3]) -> (W, W) {
    let differ = a ^ b;
    (differ ^ c, (differ & c) | (!differ & a))
}

/// How many of some cells in a row are alive, in each position: the low bits and the high bits.
pub type RowSum<W> = (W, W);

/// The sum of the cells on either side of each cell, and the sum with the cell itself.
#[inline(always)]
pub fn sums_beside_and_with<W: Word>([west, center, east]: [W; 3]) -> [RowSum<W>; 2] {
    let (low, high) = (west ^ east, west & east);
    [(low, high), (low ^ center, high | (low & center))]
}

/// A rule that only counts its eight neighbors.
pub trait Circuit: Copy {
    /// The next states, from the cells and the sums of their neighbors above, beside and below them.
    fn next<W: Word>(&self, alive: W, sums: [RowSum<W>; 3]) -> W;
}

/// The bits of a count that is ones + 2 × (carry + twos + 2 × fours), in that order.
#[inline(always)]
fn add_rows<W: Word>([above, beside, below]: [RowSum<W>; 3]) -> [W; 4] {
    let (ones, carry) = add_bits([above.0, beside.0, below.0]);
    let (twos, fours) = add_bits([above.1, beside.1, below.1]);
    [ones, carry, twos, fours]
}

/// The three low bits of how many of the eight cells around the middle one are alive.
#[inline(always)]
pub fn count_neighbors<W: Word>([above, level, below]: [[W; 3]; 3]) -> [W; 3] {
    let [beside, _] = sums_beside_and_with(level);
    let [ones, carry, twos, fours] = add_rows([add_bits(above), beside, add_bits(below)]);
    [ones, carry ^ twos, fours ^ (carry & twos)]
}

/// B3/S23. With its sums it takes 19 operations, as Tomas Rokicki found, which is half of what any
/// other counts do.
#[derive(Clone, Copy)]
pub struct Conway;

impl Circuit for Conway {
    #[inline(always)]
    fn next<W: Word>(&self, alive: W, sums: [RowSum<W>; 3]) -> W {
        let [ones, carry, twos, fours] = add_rows(sums);
        let has_two_or_three = (carry ^ twos) & !fours;
        has_two_or_three & (ones | alive)
    }
}

/// For each count of neighbors, what a dead and what a live cell become, as masks.
#[derive(Clone, Copy)]
pub struct Counts(pub [[u64; 2]; 9]);

impl Circuit for Counts {
    #[inline(always)]
    fn next<W: Word>(&self, alive: W, sums: [RowSum<W>; 3]) -> W {
        let [ones, carry, twos, fours] = add_rows(sums);
        let more = carry & twos;
        let twos = carry ^ twos;
        let at =
            |count: usize| pick(alive, W::of_mask(self.0[count][0]), W::of_mask(self.0[count][1]));
        let pair = |count: usize| pick(ones, at(count), at(count + 1));
        let below_eight =
            pick(fours ^ more, pick(twos, pair(0), pair(2)), pick(twos, pair(4), pair(6)));
        pick(fours & more, below_eight, at(8))
    }
}

//! Chance as a function of place and time, so that a run is the same on any number of threads.

use std::array::from_fn;
use std::hint::select_unpredictable;

use crate::Set;

/// 32 random bits that depend on the arguments alone, and will be the same in every release.
/// `rulelab_chance` in the C header gives the same bits.
#[inline(always)]
pub fn chance(seed: u64, generation: u64, x: i64, y: i64, stream: u32) -> u32 {
    Place::new(seed, generation, x, y).chance(stream)
}

/// A probability, stored so that testing it is one integer comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probability {
    below: u32,
    certain: bool,
}

impl Probability {
    /// Rounds `p`, from 0 to 1, to the nearest multiple of 2⁻³².
    pub fn new(p: f64) -> Self {
        Self { below: (p * 2f64.powi(32)).round() as u32, certain: p >= 1.0 }
    }

    /// Whether the event happens, given 32 random bits.
    #[inline(always)]
    pub fn happens(self, bits: u32) -> bool {
        (bits < self.below) | self.certain
    }
}

/// A probability for each number from 0 to `N` − 1, such as a count of neighbors. Unlike an array of
/// [`Probability`], it compiles to vector code.
///
/// ```
/// # use rulelab_sdk::{Cell, Neighborhood, Probabilities};
/// // Each of up to 8 sick neighbors has one chance in ten to pass the illness on.
/// let infection = Probabilities::<9>::new(|sick| 1.0 - 0.9f64.powi(sick.into()));
/// let falls_ill = |cell: &Cell| cell.happens(infection.at(cell.count(Neighborhood::Moore, 1)), 0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probabilities<const N: usize> {
    below: [u32; N],
    certain: Set,
}

impl<const N: usize> Probabilities<N> {
    /// Asks `probability` about each number. `N` is from 1 to 64.
    pub fn new(probability: impl Fn(u8) -> f64) -> Self {
        const { assert!(N >= 1 && N <= 64, "there may be from 1 to 64 probabilities") };
        let all: [Probability; N] = from_fn(|number| Probability::new(probability(number as u8)));
        let certain = (0..N).filter(|&number| all[number].certain).map(|number| 1 << number).sum();
        Self { below: all.map(|one| one.below), certain: Set::from_bits(certain) }
    }

    /// The probability for `number`. A number beyond the last has that of the last.
    #[inline(always)]
    pub fn at(&self, number: u8) -> Probability {
        let number = number.min(N as u8 - 1);
        // A vector cannot look up a table in memory, but it can select.
        let mut below = self.below[0];
        for index in 1..N {
            below =
                select_unpredictable(u32::from(number) == index as u32, self.below[index], below);
        }
        Probability { below, certain: self.certain.contains(number) }
    }
}

/// Where and when a cell is, which fixes its chance.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub(crate) seed: u64,
    pub(crate) generation: u64,
    pub(crate) y: i64,
    /// Only `x_low` changes along a row, so the 64-bit mixing moves out of the row loop and the
    /// rest fits 32-bit lanes.
    pub(crate) x_high: i64,
    pub(crate) x_low: i32,
}

impl Place {
    /// The cell at (`x`, `y`), in this generation of the run with this seed.
    #[inline(always)]
    pub fn new(seed: u64, generation: u64, x: i64, y: i64) -> Self {
        let x_low = x as i32;
        Self { seed, generation, y, x_high: x.wrapping_sub(x_low.into()), x_low }
    }

    /// The same moment at another position.
    #[inline(always)]
    pub fn at(self, x: i64, y: i64) -> Self {
        Self::new(self.seed, self.generation, x, y)
    }

    /// The same place, with the chance that it has in the generation's event of this number.
    #[inline(always)]
    pub fn in_event(self, number: u64) -> Self {
        Self { seed: mix(mix(self.seed).wrapping_add(number)), ..self }
    }

    /// The cell's (x, y) in the world.
    #[inline(always)]
    pub fn position(self) -> (i64, i64) {
        (self.x(), self.y)
    }

    /// The generation that the cell is in.
    #[inline(always)]
    pub fn generation(self) -> u64 {
        self.generation
    }

    #[inline(always)]
    pub(crate) fn x(self) -> i64 {
        self.x_high.wrapping_add(self.x_low.into())
    }

    #[inline(always)]
    pub(crate) fn offset(self, columns: usize, rows: usize) -> Self {
        let (x, y) = (self.x().wrapping_add(columns as i64), self.y.wrapping_add(rows as i64));
        Self::new(self.seed, self.generation, x, y)
    }

    /// Fills `row` with the chance of this cell and of those to its right. The loop compiles to
    /// vector code.
    #[inline(always)]
    #[doc(hidden)]
    pub fn chance_along_row(self, stream: u32, row: &mut [u32]) {
        // Lanes add their index to 32 bits of x, which must not carry.
        if i64::from(self.x_low) + row.len() as i64 > i32::MAX.into() {
            for (column, bits) in row.iter_mut().enumerate() {
                *bits = self.offset(column, 0).chance(stream);
            }
            return;
        }
        for (column, bits) in row.iter_mut().enumerate() {
            *bits = Self { x_low: self.x_low.wrapping_add(column as i32), ..self }.chance(stream);
        }
    }

    /// The 32 random bits that [`chance`](crate::chance()) gives for this cell.
    #[inline(always)]
    pub fn chance(self, stream: u32) -> u32 {
        // The multipliers after the first are from Chris Wellons's hash-prospector.
        let key = mix(mix(self.seed) ^ self.generation);
        let key = mix(mix(key ^ self.y as u64) ^ (self.x_high as u64 | u64::from(stream)));
        let bits = (self.x_low as u32).wrapping_mul(0x9e37_79b1).wrapping_add(key as u32);
        let bits = (bits ^ (bits >> 16)).wrapping_mul(0x21f0_aaad) ^ (key >> 32) as u32;
        let bits = (bits ^ (bits >> 15)).wrapping_mul(0x735a_2d97);
        bits ^ (bits >> 15)
    }
}

/// The finalizer of SplitMix64 (Steele, Lea and Flood; Stafford's constants).
#[inline(always)]
fn mix(z: u64) -> u64 {
    let z = z.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Saved runs depend on these values: they must never change.
    #[test]
    fn pinned_vectors() {
        assert_eq!(chance(0, 0, 0, 0, 0), 4_026_620_495);
        assert_eq!(chance(7, 100, -1, -1, 1), 105_119_566);
        assert_eq!(chance(u64::MAX, 1 << 40, i64::MIN, i64::MAX, u32::MAX), 3_400_828_953);
        assert_eq!(chance(1, 2, 1 << 31, 4, 5), 3_348_045_891);
    }

    #[test]
    fn neighbors_in_every_argument_are_independent() {
        let shifts =
            [[1, 0, 0, 0, 0], [0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 0, 1]];
        for [seed, generation, dx, dy, stream] in shifts {
            let mut pairs = [0.0; 64];
            for (x, y) in (-128..128).flat_map(|y| (-128..128).map(move |x| (x, y))) {
                let here = chance(0, 0, x, y, 0);
                let there = chance(seed as u64, generation as u64, x + dx, y + dy, stream as u32);
                pairs[(here >> 29) as usize * 8 + (there >> 29) as usize] += 1.0;
            }
            let chi_square: f64 = pairs.iter().map(|n| (n - 1024.0f64).powi(2) / 1024.0).sum();
            // The 99.9th percentile for 63 degrees of freedom.
            assert!(chi_square < 103.4, "{chi_square}");
        }
    }

    #[test]
    fn zero_never_happens_and_one_always_does() {
        assert!(!Probability::new(0.0).happens(0));
        assert!(Probability::new(1.0).happens(u32::MAX));
    }
}

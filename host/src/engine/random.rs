//! The host's own chance: fills and update orders.
//!
//! Seeded runs must give the same cells in every release. So the generator is a named one, and
//! the sampling is done here: `rand` may change its own methods between versions.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rulelab_sdk::Probability;

use crate::world::Fill;

#[derive(Clone, Copy)]
pub enum Purpose {
    Fill = 1,
    Order = 2,
    Test = 3,
}

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(purpose: Purpose, seed: u64, generation: u64, row: i64) -> Self {
        let absorb =
            |state: u64, word: u64| Xoshiro256PlusPlus::seed_from_u64(state ^ word).next_u64();
        let key = [seed, generation, row as u64].into_iter().fold(purpose as u64, absorb);
        Self(Xoshiro256PlusPlus::seed_from_u64(key))
    }

    /// A number below `bound`. For any world's size the bias is below 2^-33.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// Fisher and Yates's shuffle.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// One of `states`, by 32 random bits; state 0 if there are none.
pub fn pick(states: &[u8], bits: u32) -> u8 {
    states.get(((u64::from(bits) * states.len() as u64) >> 32) as usize).copied().unwrap_or(0)
}

/// A fill, made ready for a rule and a moment.
pub struct Filler {
    states: Vec<u8>,
    background: Vec<u8>,
    density: Probability,
    seed: u64,
    generation: u64,
}

impl Filler {
    pub fn new(fill: &Fill, states: usize, seed: u64, generation: u64) -> Self {
        let background = fill.background.below(states);
        let states = fill.states.below(states);
        let density = Probability::new(if states.is_empty() { 0.0 } else { fill.density });
        Self { states, background, density, seed, generation }
    }

    /// Redraws the cells of row `y` that `redraws` chooses by their state.
    pub fn fill_row(&self, y: i64, row: &mut [u8], redraws: impl Fn(u8) -> bool) {
        let mut random = Random::new(Purpose::Fill, self.seed, self.generation, y);
        for cell in row {
            // Drawn for spared cells too, so that they do not shift the others.
            let bits = random.0.next_u64();
            let among =
                if self.density.happens(bits as u32) { &self.states } else { &self.background };
            if redraws(*cell) {
                *cell = pick(among, (bits >> 32) as u32);
            }
        }
    }
}

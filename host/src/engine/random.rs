//! The host's own chance: fills and update orders.
//!
//! Seeded runs must give the same cells in every release. So the generator is a named one, and
//! the sampling is done here: `rand` may change its own methods between versions.

use std::hint::select_unpredictable;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rulelab_sdk::Probability;

use super::step::StepContext;
use crate::world::Fill;

#[derive(Clone, Copy)]
pub enum Purpose {
    Fill = 1,
    Order = 2,
    Test = 3,
}

#[derive(Clone)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(purpose: Purpose, seed: u64, generation: u64, row: i64) -> Self {
        let absorb =
            |state: u64, word: u64| Xoshiro256PlusPlus::seed_from_u64(state ^ word).next_u64();
        let key = [seed, generation, row as u64].into_iter().fold(purpose as u64, absorb);
        Self(Xoshiro256PlusPlus::seed_from_u64(key))
    }

    /// A number below `bound`. For any world's size the bias is below 2^-33.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }
}

/// One of `states`, by 32 random bits; state 0 if there are none.
pub fn pick(states: &[u8], bits: u32) -> u8 {
    states.get(((u64::from(bits) * states.len() as u64) >> 32) as usize).copied().unwrap_or(0)
}

/// The states of a fill that a rule has, and how likely each is.
pub struct StateChoice {
    states: Vec<u8>,
    /// For each state but the first, the least 32 random bits that give it. Empty if all are alike.
    thresholds: Vec<u64>,
}

impl StateChoice {
    pub fn new(fill: &Fill, state_count: usize) -> Self {
        let mut states = fill.states.below(state_count);
        let mut thresholds = Vec::new();
        if let Some(weights) = &fill.weights {
            let weight_of = |state: &u8| weights[usize::from(*state)];
            states.retain(|state| weight_of(state) > 0.0);
            let total: f64 = states.iter().map(weight_of).sum();
            let mut so_far = 0.0;
            for state in states.iter().take(states.len().saturating_sub(1)) {
                so_far += weight_of(state);
                thresholds.push((so_far / total * 2f64.powi(32)).ceil() as u64);
            }
        }
        Self { states, thresholds }
    }

    fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    pub fn pick(&self, bits: u32) -> u8 {
        if self.thresholds.is_empty() {
            return pick(&self.states, bits);
        }
        self.states[self.thresholds.partition_point(|&threshold| threshold <= u64::from(bits))]
    }
}

/// A fill, made ready for a rule and a moment.
pub struct Filler {
    states: StateChoice,
    background: Vec<u8>,
    density: Probability,
    /// For each state, whether its cells are redrawn.
    redraws: [bool; 256],
    seed: u64,
    generation: u64,
}

impl Filler {
    /// `redraws` chooses the cells to redraw by their state.
    pub fn new(fill: &Fill, context: StepContext, redraws: impl Fn(u8) -> bool) -> Self {
        let states = StateChoice::new(fill, context.rule.states());
        let draws_nothing = states.is_empty() || context.rule.traits.fields_alone;
        Self {
            density: Probability::new(if draws_nothing { 0.0 } else { fill.density }),
            states,
            background: fill.background.below(context.rule.states()),
            redraws: std::array::from_fn(|state| redraws(state as u8)),
            seed: context.seed,
            generation: context.generation,
        }
    }

    pub fn redraws_any(&self, cells: &[u8]) -> bool {
        cells.iter().any(|&state| self.redraws[usize::from(state)])
    }

    /// Each row has a generator of its own, so rows may be skipped or filled in any order.
    pub fn fill_row(&self, y: i64, row: &mut [u8]) {
        if !self.redraws_any(row) {
            return;
        }
        let mut random = Random::new(Purpose::Fill, self.seed, self.generation, y);
        for cell in row {
            // Drawn for spared cells too, so that they do not shift the others.
            let bits = random.0.next_u64();
            let high = (bits >> 32) as u32;
            // Both choices are random, so a branch would often be mispredicted.
            let drawn = select_unpredictable(
                self.density.happens(bits as u32),
                self.states.pick(high),
                pick(&self.background, high),
            );
            *cell = select_unpredictable(self.redraws[usize::from(*cell)], drawn, *cell);
        }
    }
}

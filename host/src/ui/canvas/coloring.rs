//! Colors cells by their age, or leaves trails behind them.
//!
//! It goes by the frames that the window is shown, so it costs the simulation nothing. A change that
//! comes and goes between two frames is missed.

use std::sync::Arc;

use crate::world::{Color, ColorMap, Frame, Traits};

/// A trail has faded after this many steps. Each has a color, after those of the states.
const TRAIL_LENGTH: u8 = 32;
const TRAIL_COLOR: Color = Color::from_rgb(0xe8553e);
/// Cells of this many steps have the last color.
const OLD_AGE: f64 = 128.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Coloring {
    #[default]
    State,
    Age,
    Trail,
}

impl Coloring {
    pub fn suits(self, rule: &Traits) -> bool {
        self != Self::Trail || rule.states.len() + usize::from(TRAIL_LENGTH) <= 256
    }

    /// A color for each byte of a recolored frame, given one for each state.
    pub fn colors(self, mut states: Vec<Color>) -> Vec<Color> {
        let ground = states[0];
        match self {
            Self::State => {}
            Self::Age => {
                let color_of = |age: u8| {
                    let share = (f64::from(age).ln_1p() / OLD_AGE.ln_1p()).min(1.0);
                    ColorMap::Plasma.color_at(1.0 - 0.8 * share)
                };
                states.truncate(1);
                states.extend((0..u8::MAX).map(color_of));
            }
            Self::Trail => states.extend((0..TRAIL_LENGTH).map(|age| {
                let strength = 1.0 - f32::from(age) / f32::from(TRAIL_LENGTH);
                ground.mixed_with(TRAIL_COLOR, 0.75 * strength)
            })),
        }
        states
    }
}

/// For how many steps each sample of the last frame has held its state.
#[derive(Default)]
pub struct Ages {
    frame: Arc<Frame>,
    generation: u64,
    /// They stop at 255, which a dead cell also has if it was never seen alive.
    ages: Vec<u8>,
    recolored: Option<(Coloring, Arc<Frame>)>,
}

impl Ages {
    /// Takes in the newest frame, which shows this generation.
    pub fn note(&mut self, frame: &Arc<Frame>, generation: u64, stride: u64) {
        if Arc::ptr_eq(frame, &self.frame) {
            return;
        }
        let first_age = |&state: &u8| if state == 0 { u8::MAX } else { 0 };
        let mut ages: Vec<u8> = frame.states.iter().map(first_age).collect();
        let (old, new) = (self.frame.view, frame.view);
        let goes_on = generation > 0 && generation >= self.generation && old.level == new.level;
        if goes_on && let Some(both) = old.samples.intersection(new.samples) {
            let steps = (generation - self.generation).div_ceil(stride).min(255) as u8;
            let old_states = both.rows_within(old.samples, &self.frame.states);
            let old_ages = both.rows_within(old.samples, &self.ages);
            for ((y, old_states), old_ages) in (both.top..).zip(old_states).zip(old_ages) {
                let row = (y - new.samples.top) as usize;
                let first = row * new.width() + (both.left - new.samples.left) as usize;
                let now = ages[first..].iter_mut().zip(&frame.states[first..]);
                for ((age, state), (old_state, old_age)) in now.zip(old_states.iter().zip(old_ages))
                {
                    *age = if state == old_state { old_age.saturating_add(steps) } else { 0 };
                }
            }
        }
        *self = Self { frame: frame.clone(), generation, ages, recolored: None };
    }

    /// The last frame, with bytes that stand for [`Coloring::colors`].
    pub fn recolored(&mut self, coloring: Coloring, state_count: usize) -> Arc<Frame> {
        if let Some((_, frame)) = self.recolored.as_ref().filter(|(known, _)| *known == coloring) {
            return frame.clone();
        }
        let byte_of = |(&state, &age): (&u8, &u8)| match coloring {
            Coloring::Age if state != 0 => age.saturating_add(1),
            Coloring::Trail if state == 0 && age < TRAIL_LENGTH => state_count as u8 + age,
            _ => state,
        };
        let states = self.frame.states.iter().zip(&self.ages).map(byte_of).collect();
        let frame = Arc::new(Frame { view: self.frame.view, states });
        self.recolored = Some((coloring, frame.clone()));
        frame
    }
}

#[test]
fn ages_count_steps_and_stay_with_their_cells_when_the_view_moves() {
    use crate::world::{Rect, View};
    let mut ages = Ages::default();
    for (left, states, generation) in
        [(0, [1, 1, 0, 0], 0), (0, [1, 0, 1, 0], 4), (-1, [1, 1, 0, 1], 10)]
    {
        let view = View::covering(Rect::new(left, 0, 4, 1), 0);
        ages.note(&Arc::new(Frame { view, states: states.into() }), generation, 2);
    }
    // The first has just come into view, and the third died 3 steps ago.
    assert_eq!(ages.recolored(Coloring::Age, 2).states, [1, 6, 0, 4]);
    assert_eq!(ages.recolored(Coloring::Trail, 2).states, [1, 1, 2 + 3, 1]);
}

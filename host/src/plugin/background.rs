//! Runs a rule with birth on 0 on the infinite plane. See [`Background`].

use rulelab_sdk::isotropic::PLACES;

use super::Rows;
use crate::format::block_rule_string;
use crate::world::{Background, Traits};

/// Computes one cell with the rule, given the cells around it.
type StepCell<'a> = &'a dyn Fn(Rows<&[u8]>, Rows<&mut [u8]>) -> Result<(), String>;

/// `None` unless the rule fills empty space. The convention is Golly's, so it holds only for a rule
/// that is named by a string.
pub(super) fn find(traits: &Traits, step: StepCell) -> Option<Background> {
    let Traits { pure, quiescent, may_fail, range, .. } = *traits;
    let is_plain = pure && !may_fail && traits.states.len() == 2 && traits.fields.is_empty();
    if quiescent || !is_plain || traits.notation.is_none() || !lives(step, range, |_, _| false)? {
        return None;
    }
    if !lives(step, range, |_, _| true)? {
        return Some(Background::Flashing);
    }
    let complement = if range == 1 { complement(step) } else { None };
    Some(Background::Alive { complement })
}

/// Whether a cell lives in the next generation, given which of its neighbors are alive. `None` if
/// the rule fails, which its first step will report.
fn lives(step: StepCell, range: usize, is_alive: impl Fn(i32, i32) -> bool) -> Option<bool> {
    let stride = 64 + 2 * range;
    let mut cells = vec![0; (2 * range + 1) * stride];
    for (dy, row) in (-(range as i32)..).zip(cells.chunks_mut(stride)) {
        for (dx, cell) in (-(range as i32)..=range as i32).zip(row) {
            *cell = is_alive(dx, dy).into();
        }
    }
    let mut next = [0; 64];
    let src = Rows { cells: &cells[..], first: range * (stride + 1), stride };
    let dst = Rows { cells: &mut next[..], first: 0, stride: 64 };
    step(src, dst).ok()?;
    Some(next[0] == 1)
}

/// The rule must have range 1.
fn complement(step: StepCell) -> Option<String> {
    let mut outcomes = [false; 512];
    for (block, outcome) in outcomes.iter_mut().enumerate() {
        let is_dead = |dx, dy| {
            let place = PLACES.iter().position(|&place| place == (dx, dy));
            place.is_some_and(|place| block >> (8 - place) & 1 == 0)
        };
        *outcome = !lives(step, 1, is_dead)?;
    }
    Some(block_rule_string(&outcomes))
}

/// Calls `step` with the true states of `src`, and then hides the next background in `dst`.
pub(super) fn step_hidden(
    background: &Background,
    range: usize,
    (src, dst): (Rows<&[u8]>, Rows<&mut [u8]>),
    (width, height): (usize, usize),
    generation: u64,
    step: impl Fn(Rows<&[u8]>, Rows<&mut [u8]>) -> Result<(), String>,
) -> Result<(), String> {
    let padded = width.next_multiple_of(64);
    let output = Rows { cells: &mut *dst.cells, first: dst.first, stride: dst.stride };
    if background.is_alive_in(generation) {
        let halo = range * (src.stride + 1);
        let seen = &src.cells[src.first - halo..][..(height - 1) * src.stride + padded + 2 * halo];
        let inverted = Vec::from_iter(seen.iter().map(|state| state ^ 1));
        step(Rows { cells: &inverted, first: halo, stride: src.stride }, output)?;
    } else {
        step(src, output)?;
    }
    if background.is_alive_in(generation + 1) {
        for row in dst.cells[dst.first..].chunks_mut(dst.stride).take(height) {
            for state in &mut row[..padded] {
                *state ^= 1;
            }
        }
    }
    Ok(())
}

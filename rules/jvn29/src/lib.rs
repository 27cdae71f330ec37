//! John von Neumann's automaton of 29 states, in which he designed a machine that copies itself.
//!
//! Arrows carry pulses. A confluent cell joins, delays and splits them. Pulses that run off the end
//! of a wire build a new cell there, and their timing says which. Ordinary and special arrows
//! destroy each other. The states are numbered as in Golly.
#![forbid(unsafe_code)]

mod looks;
mod states;

use std::hint::select_unpredictable as select;

use rulelab_sdk::{Cell, Icon, Rule, Shape, Values};

use self::states::{
    CHARGED, CONFLUENT, EAST, EXCITED, FIRING, GROUND, NORTH, ORDINARY, SOUTH, SPECIAL, WEST,
};

struct VonNeumann;

impl Rule for VonNeumann {
    const ID: &str = "jvn29";
    const TITLE: &str = "Von Neumann's 29 states";

    fn new(_: &Values) -> Result<Self, String> {
        Ok(Self)
    }

    fn shape(&self) -> Shape {
        Shape::new(29).pure(true).quiescent(true)
    }

    #[inline(always)]
    fn next(&self, cell: &Cell) -> u8 {
        let state = cell.state();
        let ordinary = pointing_here(cell, ORDINARY + EXCITED);
        let special = pointing_here(cell, SPECIAL + EXCITED);
        let firing = sides(cell, |neighbor, _| neighbor >= CONFLUENT + FIRING);
        // A confluent cell is an AND gate for the ordinary arrows that point at it.
        let all_excited = (ordinary != 0) & (pointing_here(cell, ORDINARY) == 0);

        // Computing every case and picking one keeps this vector code.
        let is_special = (SPECIAL..CONFLUENT).contains(&state);
        let (friends, foes) =
            (select(is_special, special, ordinary), select(is_special, ordinary, special));
        let working = select(
            state < CONFLUENT,
            arrow(state, friends | firing),
            confluent(state, all_excited),
        );
        let finished = select(foes == 0, working, GROUND);
        select(state < ORDINARY, construct(state, ordinary | special != 0), finished)
    }

    fn state_name(&self, state: u8) -> Option<String> {
        Some(looks::name(state))
    }

    fn state_color(&self, state: u8) -> Option<u32> {
        looks::COLORS.get(usize::from(state)).copied()
    }

    fn state_icon(&self, state: u8) -> Option<Icon> {
        Some(looks::icon(state))
    }

    fn parse(text: &str) -> Option<Result<Values, String>> {
        let is = |name: &&str| text.trim().eq_ignore_ascii_case(name);
        if ["JvN29", "JvN-29"].iter().any(is) {
            return Some(Ok(Values::new()));
        }
        let variant = ["Nobili32", "Hutton32"].into_iter().find(is)?;
        Some(Err(format!(
            "it is a 32-state variant of JvN29, which is not supported; \
             if you have a file {variant}.rule, put it beside the pattern"
        )))
    }

    fn notation(&self) -> Option<String> {
        Some("JvN29".into())
    }
}

/// A bit for each direction in which the neighbor passes `test`, which also gets the direction
/// from that neighbor back to the cell.
#[inline(always)]
fn sides(cell: &Cell, test: impl Fn(u8, u8) -> bool) -> u8 {
    select(test(cell.at(1, 0), WEST), 1 << EAST, 0)
        | select(test(cell.at(0, -1), SOUTH), 1 << NORTH, 0)
        | select(test(cell.at(-1, 0), EAST), 1 << WEST, 0)
        | select(test(cell.at(0, 1), NORTH), 1 << SOUTH, 0)
}

/// The sides on which an arrow of this `kind` points at the cell.
#[inline(always)]
fn pointing_here(cell: &Cell, kind: u8) -> u8 {
    sides(cell, |neighbor, back| neighbor == kind + back)
}

/// An arrow takes a pulse from any side but the one that it points to.
#[inline(always)]
fn arrow(state: u8, pulses: u8) -> u8 {
    let number = state.wrapping_sub(ORDINARY);
    let points = |direction: u8| select(number % 4 == direction, 1 << direction, 0);
    let ahead = points(EAST) | points(NORTH) | points(WEST) | points(SOUTH);
    state.wrapping_sub(number & EXCITED).wrapping_add(select(pulses & !ahead != 0, EXCITED, 0))
}

/// A confluent cell fires two generations after its input.
#[inline(always)]
fn confluent(state: u8, input: bool) -> u8 {
    let charged = state.wrapping_sub(CONFLUENT) & CHARGED != 0;
    CONFLUENT + select(charged, FIRING, 0) + select(input, CHARGED, 0)
}

/// A pulse sensitizes the ground. The pulses and gaps that follow spell the new cell.
#[inline(always)]
fn construct(state: u8, pulse: bool) -> u8 {
    // A sensitized state's number, in binary, is the code so far.
    let code = 2 * state + u8::from(pulse);
    let becomes = |known: u8, built: u8| select(code == known, built, 0);
    let built = becomes(0b10000, ORDINARY + EAST)
        | becomes(0b10001, ORDINARY + NORTH)
        | becomes(0b1001, ORDINARY + WEST)
        | becomes(0b1010, ORDINARY + SOUTH)
        | becomes(0b1011, SPECIAL + EAST)
        | becomes(0b1100, SPECIAL + NORTH)
        | becomes(0b1101, SPECIAL + WEST)
        | becomes(0b1110, SPECIAL + SOUTH)
        | becomes(0b1111, CONFLUENT);
    select(code < ORDINARY, code, built)
}

rulelab_sdk::export!(VonNeumann);

#[cfg(test)]
mod tests;

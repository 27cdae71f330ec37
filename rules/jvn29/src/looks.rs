//! The states' names, colors and icons.

use rulelab_sdk::Icon;

use crate::states::{CONFLUENT, EAST, EXCITED, GROUND, NORTH, ORDINARY, SENSITIZED, SPECIAL, WEST};

/// A hue for each kind, a shade for each direction, and a bright tint for a pulse.
#[rustfmt::skip]
pub const COLORS: [u32; 29] = [
    0x10131a,
    // Sensitized
    0xffffff, 0xd9c2ff, 0xd9c2ff, 0xb78cff, 0xb78cff, 0xb78cff, 0xb78cff, 0x9557f5,
    // Ordinary, at rest and excited
    0x2f6fd0, 0x2b93c4, 0x4a55c0, 0x1f4f96,
    0xa8f0ff, 0xbdfff4, 0xc4dcff, 0x8adcff,
    // Special, at rest and excited
    0xc8442c, 0xd06e24, 0xc03a62, 0x93301f,
    0xffc9a3, 0xffdca3, 0xffc2d1, 0xffb08f,
    // Confluent
    0x2c9a62, 0x9ccf45, 0xf5ec42, 0xfffaa0,
];

pub fn name(state: u8) -> String {
    match state {
        GROUND => "ground".into(),
        SENSITIZED..ORDINARY => format!("sensitized by {state:b}"),
        ORDINARY..CONFLUENT => {
            let kind = if state < SPECIAL { "ordinary" } else { "special" };
            let number = state - ORDINARY;
            let direction = ["east", "north", "west", "south"][usize::from(number % 4)];
            format!("{kind} {direction}{}", if number & EXCITED == 0 { "" } else { ", excited" })
        }
        _ => {
            let phases = ["", ", charged", ", firing", ", firing and charged"];
            format!("confluent{}", phases[usize::from(state - CONFLUENT) % 4])
        }
    }
}

/// An arrow for a wire, a diamond for a confluent cell, and a dot for one under construction.
pub fn icon(state: u8) -> Icon {
    match state {
        ..ORDINARY => Icon::from_shape(|x, y| x * x + y * y < 0.4),
        ORDINARY..CONFLUENT => Icon::from_shape(|x, y| {
            let (forward, sideways) = match (state - ORDINARY) % 4 {
                EAST => (x, y),
                NORTH => (-y, x),
                WEST => (-x, y),
                _ => (y, x),
            };
            let half_width = if forward < 0.05 { 0.24 } else { 0.85 * (0.95 - forward) };
            forward > -0.9 && sideways.abs() < half_width
        }),
        _ => Icon::from_shape(|x, y| x.abs() + y.abs() < 0.95),
    }
}

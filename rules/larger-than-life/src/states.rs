//! The two states that are not dying ones.

pub const DEAD: u8 = 0;
pub const ALIVE: u8 = 1;

//! How the 29 states are numbered.

pub const GROUND: u8 = 0;
/// The first of the eight states of a cell under construction.
pub const SENSITIZED: u8 = 1;
/// An arrow's state is its kind, plus its direction, plus `EXCITED` if it holds a pulse.
pub const ORDINARY: u8 = 9;
pub const SPECIAL: u8 = 17;
pub const EXCITED: u8 = 4;
/// A confluent cell's state is this, plus `CHARGED` and `FIRING` as they apply.
pub const CONFLUENT: u8 = 25;
/// It will fire in the next generation.
pub const CHARGED: u8 = 1;
pub const FIRING: u8 = 2;

pub const EAST: u8 = 0;
pub const NORTH: u8 = 1;
pub const WEST: u8 = 2;
pub const SOUTH: u8 = 3;

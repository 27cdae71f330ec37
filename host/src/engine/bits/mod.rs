//! The `bits` engine: one bit a cell, for pure two-state rules of range 1.
//! It learns the rule by asking the plugin, and never calls it again.

mod circuit;
mod diagram;
mod finite;
mod infinite;
mod kernel;
mod sparse;

pub(crate) use circuit::with_circuit;
pub use circuit::{BitRule, ThreeOrFour};
pub use finite::BitBoard;
pub use infinite::BitTiles;
pub use kernel::Kernel;

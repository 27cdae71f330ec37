//! The `bits` engine: one bit a cell, for two-state rules that only count their eight neighbors.
//! It learns the rule by asking the plugin, and never calls it again.

mod board;
mod circuit;
mod kernel;
mod tiles;

pub use board::BitBoard;
pub(crate) use circuit::with_circuit;
pub use circuit::{BitRule, Circuit, row_sums};
pub use tiles::BitTiles;

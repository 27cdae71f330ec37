//! The `bits` engine: one bit a cell, for pure two-state rules of range 1.
//! It learns the rule by asking the plugin, and never calls it again.

mod cases;
mod circuit;
mod diagram;
mod finite;
mod infinite;
mod kernel;
mod logic;
mod part;
mod rule;
mod sparse;
mod tile;
mod truth_table;

pub use circuit::Conway;
pub use finite::BitBoard;
pub use infinite::BitTiles;
pub use kernel::Kernel;
pub use rule::BitRule;
pub(crate) use rule::with_circuit;

//! The `bytes` engine: one byte a cell, and the rule's own `step`. It runs every rule.

mod calls;
pub mod finite;
mod infinite;

pub use calls::check_states;
pub use infinite::ByteTiles;

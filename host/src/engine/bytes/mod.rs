//! The `bytes` engine: one byte a cell, and the rule's own `step`. It runs every rule.

pub mod asynchronous;
pub mod synchronous;
mod tiles;

pub use tiles::ByteTiles;

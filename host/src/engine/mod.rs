//! Ways to advance and edit a world. Nothing here does I/O, or knows any rule.

mod asynchronous;
mod board;
mod brush;
mod conformance;
mod machine;
mod random;
mod simulation;
mod synchronous;
mod vector;

pub use conformance::{Conformance, check};
pub use machine::{EngineChoice, Machine, Resources};
pub use simulation::{Simulation, Summary};

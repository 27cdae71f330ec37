//! Generations of a finite world: all cells at once, in random order, or by events.

pub mod asynchronous;
pub mod draws;
pub mod events;
pub mod synchronous;

//! Generations of a finite world, in either order.

pub mod asynchronous;
pub mod synchronous;

//! What a process needs from the operating system, where std has no one way for all of them.
//! Nothing here knows of cells.

pub mod console;
pub mod programs;
pub mod signals;
pub mod streams;

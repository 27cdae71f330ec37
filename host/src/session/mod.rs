//! The workbench without a window. It connects what `catalog` found with what workers report.
//!
//! [`Session`] is for the window and never blocks: whatever may be slow runs as a `Job`.
//! [`Batch`] is for the command line and simply waits.

mod attach;
mod batch;
mod choice;
mod console;
mod context;
mod examiner;
mod experiment;
mod history;
mod index;
mod job;
mod live;
mod opener;
mod plan;
mod record;
mod rule;
mod runner;
mod shelf;
#[cfg(test)]
pub mod tests;
mod variations;

pub use batch::Batch;
pub use choice::Choice;
pub use console::Console;
pub use context::Context;
pub use experiment::{Experiment, Framing};
pub use history::Direction;
pub use index::Index;
pub use live::Session;
pub use opener::Wanted;
pub use plan::Plan;
pub use rule::Probe;
pub use shelf::Shelf;
pub use variations::variations;

//! A run and a sweep with no window. Unlike the live session, these simply wait for the worker.

mod run;
mod sweep;

pub use run::{HeadlessRun, RunTemplate};
pub use sweep::{Outcome, Sweep, Trial};

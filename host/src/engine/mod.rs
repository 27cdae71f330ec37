//! Ways to advance and edit a world. Nothing here does I/O, or knows any rule.
//!
//! A [`Simulation`] owns a rule's instance and a `Space`, which is `finite` or `infinite`. The
//! engines `bytes` and `bits` each have a half for either kind, and `hash` runs only on the plane.
//! `builder` chooses the engine, and `editor` changes cells through any of them.

mod bits;
mod brush;
mod builder;
mod bytes;
mod conformance;
mod editor;
mod field_edits;
mod finite;
mod hash;
mod identify;
mod infinite;
mod machine;
mod observe;
mod own_start;
mod quantities;
mod random;
mod refusal;
mod region;
mod simulation;
mod space;
mod step;
#[cfg(test)]
mod tests;
mod vector;

pub use conformance::{Conformance, check};
pub use identify::identify;
pub use machine::{EngineChoice, Machine, Resources};
pub use observe::Observer;
pub use refusal::Refusal;
pub use simulation::{Simulation, Summary};
pub use step::{StepError, StepGoal};

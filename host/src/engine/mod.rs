//! Ways to advance and edit a world. Nothing here does I/O, or knows any rule.

mod bits;
mod brush;
mod bytes;
mod conformance;
mod finite;
mod hash;
mod infinite;
mod machine;
mod observe;
mod random;
mod region;
mod simulation;
mod space;
mod step;
mod vector;

pub use conformance::{Conformance, check};
pub use machine::{EngineChoice, Machine, Resources};
pub use observe::Observer;
pub use simulation::{Refusal, Simulation, Summary};
pub use step::{StepError, StepGoal};

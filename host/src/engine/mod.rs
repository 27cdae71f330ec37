//! Ways to advance and edit a world. Nothing here does I/O, or knows any rule.

mod bits;
mod board;
mod brush;
mod bytes;
mod conformance;
mod finite;
mod hash;
mod machine;
mod observe;
mod plane;
mod random;
mod region;
mod sheet;
mod simulation;
mod space;
mod vector;
mod wavefront;

pub use conformance::{Conformance, check};
pub use machine::{EngineChoice, Machine, Resources};
pub use observe::Observer;
pub use sheet::{StepError, StepGoal};
pub use simulation::{Refusal, Simulation, Summary};

//! Loads a rule's library. This is the only code that calls through the ABI.
//!
//! A rule can do anything that native code can, so only a worker uses this module to load one.
#![allow(unsafe_code)]

mod beacon;
mod describe;
mod events;
mod instance;
mod library;
mod moment;
mod needs;
mod rule;
mod text;
mod value;

pub use beacon::{Beacon, Call, Reading};
pub use events::{EventBatch, EventPlan};
pub use instance::{Instance, Isa, Rows};
pub use library::{Loaded, load};
pub use moment::Moment;
pub use rule::Plugin;

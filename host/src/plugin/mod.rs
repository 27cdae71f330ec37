//! Loads a rule's library. This is the only code that calls through the ABI.
//!
//! A rule can do anything that native code can, so only a worker uses this module to load one.
#![allow(unsafe_code)]

mod background;
mod beacon;
mod describe;
mod events;
mod fields;
mod instance;
mod isa;
mod library;
mod measures;
mod moment;
mod needs;
mod rows;
mod rule;
mod text;
mod value;

pub use beacon::{Beacon, Call, Reading};
pub use events::{EventBatch, EventPlan};
pub use fields::FieldBuffers;
pub use instance::Instance;
pub use isa::Isa;
pub use library::{Loaded, load};
pub use measures::{Quantities, Totals};
pub use moment::Moment;
pub use rows::Rows;
pub use rule::Plugin;

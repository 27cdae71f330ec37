//! The child process in which a rule runs, so that no rule can take the workbench down.
//!
//! The [`Worker`] in the host sends [`Message`]s to a server, which owns the world, and receives
//! its [`Event`]s. A message that expects an answer is a [`request::Request`].

mod child;
mod fault;
mod files;
mod frames;
mod instruments;
mod message;
mod pace;
pub mod request;
mod selection;
mod server;
mod shared_beacon;
mod subprocess;
mod supervisor;
mod watch;

pub use child::serve_if_asked;
pub use fault::{Cause, Fault};
pub use message::{
    Advanced, CaptureRequest, Contents, EarlyEnd, Event, Message, Motion, Status, Tempo,
};
pub use supervisor::{Options, Worker};
pub use watch::{Judging, Rows, Sampling, Until, Watch};

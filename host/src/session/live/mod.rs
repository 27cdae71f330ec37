//! The session behind a window.
//!
//! The window's thread holds a [`Session`], which never blocks. Its commands wait in one queue for
//! the `Controller`, on a thread of its own, which carries them out one at a time and waits for
//! the worker's answer to each. So the order of commands is the order of their effects.
//!
//! The controller owns an `Experiment` for each rule that the user has visited. An experiment's
//! `WorldEditor` turns commands into edits, and the editor's `Runner` takes them to the worker.

mod command;
mod controller;
mod effect;
mod experiment;
mod experiments;
mod handle;
mod mailbox;
mod monitor;
mod notices;
mod opener;
mod preset_follower;
mod runner;
mod saver;
mod source_follower;
mod state;
mod workspace;
mod world_editor;

pub use command::{
    Command, DropAnswer, EditCommand, Gesture, OpenRequest, PlaybackCommand, PresetDetails,
    SaveCommand, SaveOptions, Viewport,
};
pub use effect::{Effect, Framing};
pub use handle::Session;
pub use notices::{Notice, NoticeKind};
pub use state::{ExperimentState, RefusedText, SessionState};

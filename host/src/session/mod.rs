//! The workbench without a window. It connects what `catalog` found with what workers report.
//!
//! [`Session`] is for the window and never blocks: whatever may be slow runs as a `Job`.
//! [`HeadlessRun`] is for the command line and simply waits.

mod config;
mod console;
mod context;
mod experiment;
mod headless;
mod history;
mod job;
mod live;
mod opener;
mod rules;
mod runner;
mod save;
#[cfg(test)]
pub mod tests;

pub use config::launch_args::LaunchArgs;
pub use config::preset_store::{LoadedPreset, PresetStore};
pub use config::run_config::RunConfig;
pub use console::Console;
pub use context::Context;
pub use experiment::{Experiment, Framing, Options};
pub use headless::run::{HeadlessRun, RunTemplate};
pub use headless::sweep::{Outcome, Sweep, Trial};
pub use history::undo::Direction;
pub use live::Session;
pub use opener::Wanted;
pub use rules::loaded::Probe;
pub use rules::registry::RuleRegistry;
pub use rules::variations::variations;
pub use save::export::Export;

//! The rulelab program. To write a rule, see the `rulelab-sdk` crate instead.
//!
//! Each module imports only those listed below it; `docs/architecture.md` is the map.

mod cli;

mod ui;

mod session;

mod worker;

mod catalog;

mod engine;

mod plugin;

mod format;

mod world;

mod system;

#[cfg(test)]
#[path = "../../tests/support/mod.rs"]
mod support;

pub use cli::main;

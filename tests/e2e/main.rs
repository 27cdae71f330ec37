//! End-to-end tests through the binary, as one executable so that they link once.
#![allow(clippy::unwrap_used)]

mod abi;
mod authoring;
mod commands;
mod files;
mod golly;
mod lifelike_families;
mod patterns;
mod plane;
mod presets;
mod promises;
mod saving;
mod signals;
mod simulation;
#[path = "../support/mod.rs"]
mod support;
mod survival;
mod sweep;
mod table_families;
mod warnings;
mod window;
mod workbench;

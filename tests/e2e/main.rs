//! End-to-end tests through the binary, as one executable so that they link once.
#![allow(clippy::unwrap_used)]

mod abi;
mod arrays;
mod authoring;
mod commands;
mod events;
mod field_models;
mod fields;
mod files;
mod formulas;
mod frozen;
mod golly;
mod grids;
mod guides;
mod identify;
mod languages;
mod layers;
mod lifelike_families;
mod manual;
mod measures;
mod models;
mod packages;
mod patterns;
mod plain_rules;
mod plane;
mod presets;
mod promises;
mod saving;
mod screen;
mod signals;
mod simulation;
#[path = "../support/mod.rs"]
mod support;
mod survival;
mod sweep;
mod table_families;
mod tables;
mod todays_patterns;
mod warnings;
mod wayland;
mod window;
mod windows;
mod workbench;

/// Tests that run in the background or under `nohup` inherit ignored signals. rulelab would ignore
/// them too, and the tests that send them would wait forever.
#[cfg(unix)]
#[allow(unsafe_code)]
#[ctor::ctor(unsafe)]
fn stop_ignoring_signals() {
    for signal in [libc::SIGINT, libc::SIGHUP] {
        // SAFETY: no other thread exists yet, and the default action needs no handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

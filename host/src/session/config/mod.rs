//! Arguments and presets, and their merge into the configuration of one run.

pub mod launch_args;
pub mod preset_store;
pub mod run_config;

//! From what the user asked for to what runs: [`LaunchArgs`] resolve to [`Layers`] of presets,
//! which merge into a [`RunConfig`]. The [`PresetStore`] keeps a rule's presets ready for that.

mod launch_args;
mod preset_store;
mod run_config;
mod settings_change;

pub use launch_args::{LaunchArgs, Layers, default_rule_in, preset_of_rule_file};
pub use preset_store::{LoadedPreset, PresetStore};
pub use run_config::{RunConfig, Start};
pub use settings_change::SettingsChange;

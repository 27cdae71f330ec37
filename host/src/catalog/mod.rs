//! Finds rules and presets, reads and writes TOML, watches files, and builds rule sources.
//! It never loads a rule.

mod compile;
mod controls;
mod document;
mod embedded;
mod file;
mod fill;
mod preset;
mod saving;
mod scaffold;
mod scan;
mod source;
mod watch;
mod workbench;

pub use controls::{Brush, Controls, Slider, label_for};
pub use document::Located;
pub use file::{File, stamp};
pub use preset::{Files, Preset, default_rule};
pub use saving::{SavedCells, SavedPreset, Viewpoint};
pub use scaffold::scaffold;
pub use scan::Scan;
pub use source::{Language, Origin, Source};
pub use watch::Watcher;
pub use workbench::Workbench;

//! Finds rules and presets, reads TOML, watches files, and builds rule sources.
//! It never loads a rule.

mod compile;
mod controls;
mod document;
mod embedded;
mod preset;
mod scaffold;
mod scan;
mod source;
mod watch;
mod workbench;

pub use controls::{Brush, Controls, Slider, label_for};
pub use document::Located;
pub use preset::{Preset, default_rule};
pub use scaffold::scaffold;
pub use scan::{File, Scan};
pub use source::{Language, Origin, Source};
pub use watch::Watcher;
pub use workbench::Workbench;

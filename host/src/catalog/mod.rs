//! Finds rules and presets, reads and writes TOML, watches files, and builds rule sources.
//! It never loads a rule.

mod appearance;
mod brush;
mod compile;
mod controls;
mod copy;
mod document;
mod embedded;
mod file;
mod fill;
mod golly;
mod heading;
mod labels;
mod lesson;
mod measures;
mod preferences;
mod preset;
mod rule_names;
mod saving;
mod scaffold;
mod scan;
mod script;
mod source;
mod stamps;
mod watch;
mod workbench;

pub use brush::Brush;
pub use controls::{Controls, Slider};
pub use copy::{controls_for_copy, copy_source};
pub use document::Located;
pub use file::{File, fingerprint, stamp};
pub use golly::{golly_pattern_folder, golly_rule_folders};
pub use heading::Heading;
pub use labels::Label;
pub use lesson::{Lesson, Openable, Page};
pub use preferences::{Preferences, Theme};
pub use preset::{CarriedModel, Files, NearbyFiles, Preset, default_rule};
pub use rule_names::rule_named;
pub use saving::{Pin, SavedCells, SavedPreset, Viewpoint};
pub use scaffold::{Draft, NewRule, Template, scaffold};
pub use scan::Scan;
pub use script::{Home, LanguagePlugin, ScriptSource, id_from};
pub use source::{Language, Origin, Source, is_later_built_in};
pub use stamps::Stamp;
pub use watch::Watcher;
pub use workbench::{Editable, Workbench};

//! The workbench without a window. It connects what `catalog` found with what workers report.
//!
//! The window sends [`Command`]s to a [`Session`], and reads its [`SessionState`]. The command line
//! uses a [`HeadlessRun`] or a [`Sweep`]. Each part imports only those listed below it.

mod live;

mod gallery;

mod headless;

mod save;

mod history;

mod config;

mod rules;

mod clock;
mod console;
mod context;
mod job;

#[cfg(test)]
pub mod tests;

pub use clock::Clock;
pub use config::{
    LaunchArgs, Layers, LoadedPreset, PresetStore, RunConfig, SettingsChange, preset_of_rule_file,
};
pub use console::{Console, Lines};
pub use context::{Context, Limits};
pub use gallery::{Card, FolderCards, Preview, Previewer, Thumbnail, WorkbenchCards};
pub use headless::{
    Ending, HeadlessRun, Measuring, Outcome, ROWS_AT_ONCE, RunTemplate, SETTLING_LIMIT, SeriesPlan,
    Sweep, Trial, identify,
};
pub use history::{Direction, SettingsMark};
pub use live::{
    Command, DropAnswer, EditCommand, Effect, ExperimentState, Framing, Gesture, Notice,
    NoticeKind, OpenRequest, PlaybackCommand, PresetDetails, RefusedText, SaveCommand, SaveOptions,
    Session, SessionState, Viewport,
};
pub use rules::{FileFinder, LibraryInspector, NamedFile, Probe, RuleRegistry, variations};
pub use save::{AutosaveOffer, Export, copy_rule};

//! Which rules there are, loading one, the files that its parameters name, and hot reload.

mod discovery;
mod file_params;
mod hot_reload;
mod loaded;
mod probe;
mod registry;
mod search;
mod titles;
mod variations;

pub use discovery::LibraryInspector;
pub use file_params::{FileFinder, NamedFile, attached};
pub use hot_reload::{HotReload, ReloadProgress};
pub use loaded::Rule;
pub use probe::Probe;
pub use registry::RuleRegistry;
pub use search::wrong_notation;
pub use titles::RuleTitles;
pub use variations::variations;

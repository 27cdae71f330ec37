//! Editing the files that rulelab reloads.

mod external;

pub use self::external::ExternalEditor;

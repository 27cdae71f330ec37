//! Writing worlds to files: on request, and as autosaves.

pub mod autosave;
pub mod export;

//! The past of a run: its journal, replaying it, undo, and the plotted series.

pub mod initial_edits;
pub mod journal;
pub mod replay;
pub mod series;
pub mod undo;

//! The past of a run. A [`Journal`] holds checkpoints and the edits between them. Crash recovery,
//! the [`Timeline`] and the [`UndoStack`] all get a world back by a [`Replay`] of a journal.

mod initial_edits;
mod journal;
mod marks;
mod memory;
mod replay;
mod series;
mod timeline;
mod undo;

pub use initial_edits::InitialEdits;
pub use journal::{Checkpoint, Journal};
pub use marks::SettingsMark;
pub use replay::{Replay, Replayed, WorkerPosition, load_world};
pub use series::SharedSeries;
pub use timeline::{Timeline, TimelinePoint, WorldVersion};
pub use undo::{Direction, RunOrigin, UndoPoint, UndoScope, UndoStack, UndoStep};

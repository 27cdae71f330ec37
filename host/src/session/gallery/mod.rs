//! What the gallery shows: shelves of cards, and a preview for each card.

mod cards;
mod preview;
mod preview_cache;
mod previewer;

pub use cards::{Card, FolderCards, WorkbenchCards};
pub use preview::{Preview, Thumbnail};
pub use previewer::Previewer;

//! Pattern, picture and table files. Rule strings are opaque here, apart from their grid suffix.

pub mod contact_sheet;
mod file;
mod grid;
mod lines;
mod macrocell;
mod mcell;
mod output;
mod pattern;
pub mod picture;
mod plain;
mod rle;
pub mod table;
mod text;

pub use file::{AtomicFile, cannot_write, read_limited, write_atomically};
pub use grid::RuleString;
pub use output::Output;
pub use pattern::{Format, Pattern};
pub use text::decode;

//! Pattern and picture files. Rule strings are opaque here, apart from their grid suffix.

mod file;
mod grid;
mod lines;
mod macrocell;
mod mcell;
mod pattern;
pub mod picture;
mod plain;
mod rle;
mod text;

pub use file::{check_writable, read_limited, write_atomically};
pub use grid::RuleString;
pub use pattern::{Format, Pattern};
pub use text::decode;

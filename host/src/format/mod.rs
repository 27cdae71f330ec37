//! Pattern and picture files. Rule strings are opaque here, apart from their grid suffix.

mod file;
mod grid;
mod pattern;
pub mod picture;
pub mod rle;
mod text;

pub use file::{check_writable, read_limited, write_atomically};
pub use grid::RuleString;
pub use pattern::Pattern;
pub use text::decode;

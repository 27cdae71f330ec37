//! Pattern, picture and table files. Rule strings are opaque here, apart from their grid suffix.

pub mod apgcode;
mod archive;
pub mod array;
pub mod array_text;
mod block_rule;
pub mod chart;
mod collector;
pub mod contact_sheet;
mod detect;
mod fence;
mod file;
mod grid;
mod header;
mod input;
mod lines;
mod macrocell;
mod mcell;
mod notes;
mod output;
mod parse;
mod pattern;
pub mod picture;
mod plain;
mod read;
mod recognize;
mod rle;
mod rle_body;
pub mod table;
#[cfg(test)]
mod tests;
mod text;
mod write;

pub use block_rule::block_rule_string;
pub use file::{
    AtomicFile, LimitedWriter, MAX_FILE_MIB, cannot_read, cannot_write, check_writable,
    has_extension, read_limited, write_atomically,
};
pub use grid::RuleString;
pub use input::Input;
pub use lines::{Lines, Position, Text};
pub use output::Output;
pub use parse::parse_pattern;
pub use pattern::Pattern;
pub use read::{pattern_from_bytes, pattern_from_input, read_pattern};
pub use text::decode;
pub use write::{Format, write_bare_cells, write_pattern};

//! How large a formula may be. These bound the time and the memory that any text can cost.

use crate::error::{Error, Position};

pub const TEXT_BYTES: usize = 128 << 10;
pub const NAME_LENGTH: usize = 64;
pub const STATEMENTS: usize = 1000;
pub const PARAMS: usize = 256;
pub const CHOICES: usize = 256;
pub const STATES: usize = 256;
pub const FIELDS: usize = rulelab_sdk::abi::MAX_FIELDS as usize;
/// Of a kernel. One of this radius counts as about 70,000 of the `READS`.
pub const RADIUS: f32 = 300.0;
pub const MEASURES: usize = rulelab_sdk::abi::MAX_MEASURES as usize;
/// Different values that all measures together add up over the cells.
pub const TOTALS: usize = rulelab_sdk::abi::MAX_QUANTITIES as usize;
/// The longest side that a world can have, and so the largest multiple to ask for.
pub const SIDE: i64 = 1 << 16;
/// Parentheses, calls and `if`s within one another.
pub const NESTING: usize = 64;
/// Operators of which each takes the result of the last, as in a long sum.
pub const CHAIN: usize = 256;
/// Calls of `chance`, `random` and `pick`. A draw's stream depends on this number, so it is fixed.
pub const DRAWS: u32 = 1024;
pub const RANGE: i32 = rulelab_sdk::abi::MAX_RANGE as i32;

/// Distinct operations for each cell, once neighborhoods are written out.
pub const OPERATIONS: usize = 20_000;
/// Terms visited while they are written out, of which most may turn out to be constant.
pub const TERMS_VISITED: usize = 1_000_000;
/// Neighbors that each cell reads in all.
pub const READS: usize = 100_000;
/// Values that are read from neighbors, each of which is kept for a whole tile.
pub const LAYERS: usize = 256;
/// The working memory of one thread.
pub const SCRATCH_BYTES: usize = 128 << 20;

pub fn too_large(position: Position) -> Error {
    position.error(format!(
        "the formula is too large: a cell may take {} operations and read {} neighbors; \
         use a smaller range, or name what each neighbor computes with `let`",
        OPERATIONS, READS
    ))
}

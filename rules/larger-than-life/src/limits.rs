//! How far a cell may see, and so how much it may count.

use std::ops::RangeInclusive;

pub const MAX_RANGE: i64 = 500;
pub const COUNTS: RangeInclusive<i64> = 0..=(2 * MAX_RANGE + 1).pow(2);

//! How long and how large a pattern may be, to be identified.

pub const LONGEST_PERIOD: u64 = 4096;

/// No more live cells than this are looked at one by one.
pub const MOST_POPULATION: u128 = 200_000;

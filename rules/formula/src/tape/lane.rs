//! The types that a strip of values is kept in. A vector instruction handles 32 bytes, so a value
//! that fits one byte is computed eight times as fast as one that needs 64 bits.

use crate::graph::Bounds;

/// Each whole lane holds all that the ones before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lane {
    U8,
    I16,
    I32,
    I64,
    F32,
}

impl Lane {
    /// The narrowest lane that holds all values within `bounds`.
    pub fn of(bounds: Bounds) -> Self {
        let Bounds::Whole(low, high) = bounds else { return Self::F32 };
        let fits = |least: i64, most: i64| least <= low && high <= most;
        if fits(0, u8::MAX.into()) {
            Self::U8
        } else if fits(i16::MIN.into(), i16::MAX.into()) {
            Self::I16
        } else if fits(i32::MIN.into(), i32::MAX.into()) {
            Self::I32
        } else {
            Self::I64
        }
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::I16 => 2,
            Self::I32 | Self::F32 => 4,
            Self::I64 => 8,
        }
    }
}

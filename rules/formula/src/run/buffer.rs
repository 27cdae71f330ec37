//! Values in one of the lanes, and arithmetic that works on any of them.

use crate::graph::{Binary, Value};
use crate::tape::Lane;

/// A register or a layer.
pub enum Buffer {
    U8(Vec<u8>),
    I16(Vec<i16>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    F32(Vec<f32>),
}

/// Evaluates `$body` with `$values` bound to the buffer's vector, whichever type that has.
macro_rules! with_values {
    ($buffer:expr, $values:ident => $body:expr) => {
        match $buffer {
            Buffer::U8($values) => $body,
            Buffer::I16($values) => $body,
            Buffer::I32($values) => $body,
            Buffer::I64($values) => $body,
            Buffer::F32($values) => $body,
        }
    };
}
pub(super) use with_values;

impl Buffer {
    pub fn new(lane: Lane) -> Self {
        match lane {
            Lane::U8 => Self::U8(Vec::new()),
            Lane::I16 => Self::I16(Vec::new()),
            Lane::I32 => Self::I32(Vec::new()),
            Lane::I64 => Self::I64(Vec::new()),
            Lane::F32 => Self::F32(Vec::new()),
        }
    }

    pub fn grow_to(&mut self, length: usize) {
        with_values!(self, values => values.resize(length.max(values.len()), Default::default()));
    }

    pub fn get(&self, index: usize) -> Value {
        with_values!(self, values => values[index].value())
    }
}

/// One of the lanes' types. The methods are always inlined, with constant operations, so that each
/// loop that calls them compiles to a few vector instructions.
pub trait Element: Copy + Default + PartialOrd {
    /// # Panics
    /// If the buffer has another lane.
    fn slice(buffer: &Buffer) -> &[Self];

    fn value(self) -> Value;

    /// A whole lane takes the low bits of a value that it cannot hold.
    fn of(value: Value) -> Self;

    #[inline(always)]
    fn apply(self, operation: Binary, other: Self) -> Self {
        Self::of(match (self.value(), other.value()) {
            (Value::Whole(a), Value::Whole(b)) => Value::Whole(operation.of_wholes(a, b)),
            (a, b) => Value::Real(operation.of_reals(a.real(), b.real())),
        })
    }
}

macro_rules! element {
    ($type:ty, $lane:ident, $variant:ident, $getter:ident) => {
        impl Element for $type {
            #[inline(always)]
            fn slice(buffer: &Buffer) -> &[Self] {
                match buffer {
                    Buffer::$lane(values) => values,
                    _ => unreachable!("the tape converts each operand to its lane"),
                }
            }

            #[inline(always)]
            fn value(self) -> Value {
                Value::$variant(self.into())
            }

            #[inline(always)]
            fn of(value: Value) -> Self {
                value.$getter() as Self
            }
        }
    };
}
element!(u8, U8, Whole, whole);
element!(i16, I16, Whole, whole);
element!(i32, I32, Whole, whole);
element!(i64, I64, Whole, whole);
element!(f32, F32, Real, real);

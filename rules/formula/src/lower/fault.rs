//! What can go wrong while a formula runs.
//!
//! Both branches of an `if` are computed for a whole strip of cells, but one that is not taken must
//! raise no error. So a fault is a value like any other: a code that is 0 if all is well, and that
//! is chosen along with the branch. Where bounds prove it to be 0, it costs nothing.

use crate::error::{Error, Position};
use crate::graph::NodeId;

/// A value, and the code of the fault in computing it.
#[derive(Clone, Copy, PartialEq)]
pub struct Outcome {
    pub value: NodeId,
    pub fault: NodeId,
}

/// A fault's code is its index in the list of faults, plus 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    pub position: Position,
    pub kind: FaultKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultKind {
    Overflow,
    DivisionByZero,
    NegativeExponent,
    FloorOutOfRange,
    RandomBound,
    /// With the number of states.
    NoState(u16),
}

impl Fault {
    /// `result` is what the cell would have become, and `place` says where, as in " at (3, 4)".
    pub fn error(self, result: f32, place: &str) -> Error {
        self.position.error(match self.kind {
            FaultKind::Overflow => format!(
                "a whole number outgrew 64 bits{place}; to compute with reals, write `2.0` for `2`"
            ),
            FaultKind::DivisionByZero => {
                format!("a whole number was divided by 0{place}; test for 0 first")
            }
            FaultKind::NegativeExponent => format!(
                "a whole number got a negative exponent{place}; make the base real, as in `2.0^n`"
            ),
            FaultKind::FloorOutOfRange => format!(
                "`floor` got a value that is too large or not a number{place}; \
                 look for a division by 0"
            ),
            FaultKind::RandomBound => {
                format!("`random` got a bound outside 1..{}{place}", i32::MAX)
            }
            FaultKind::NoState(_) if result.is_finite() && result != result.floor() => {
                format!("the result{place} is {result}, which is no state; round it with `floor`")
            }
            FaultKind::NoState(count) => format!(
                "the result{place} is {result}, but the states are 0 to {}; \
                 add states, or limit it with `clamp`",
                count - 1
            ),
        })
    }
}

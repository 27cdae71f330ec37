//! The steps that a chain of real arithmetic is made of.

use crate::graph::Binary;

/// What becomes of the value so far, `v`. The strips `a` to `d` are the chain's next operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    /// `v + a`
    Add,
    /// `v - a`
    Subtract,
    /// `a - v`
    ReversedSubtract,
    /// `v * a`
    Multiply,
    /// `v / a`
    Divide,
    /// `a / v`
    ReversedDivide,
    /// `min(v, a)`
    Min,
    /// `min(a, v)`, which differs for zeros of opposite signs.
    ReversedMin,
    /// `max(v, a)`
    Max,
    /// `max(a, v)`
    ReversedMax,
    /// `v * v`
    Square,
    /// `v + k`
    AddConstant(f32),
    /// `k - v`
    SubtractFromConstant(f32),
    /// `v * k`
    Scale(f32),
    /// `v + k * a`
    AddMultiple(f32),
    /// `v + (a + b)`
    AddSum,
    /// `v + rate * (goal - a)`
    Relax { rate: f32, goal: f32 },
    /// `((v + a) + (b + c)) + k * d`, as in a Laplacian.
    FivePoints(f32),
}

impl Link {
    /// The links for an operation whose left or right operand is the value so far, if there are any.
    pub fn of(operation: Binary) -> Option<[Self; 2]> {
        Some(match operation {
            Binary::Add => [Self::Add, Self::Add],
            Binary::Subtract => [Self::Subtract, Self::ReversedSubtract],
            Binary::Multiply => [Self::Multiply, Self::Multiply],
            Binary::Divide => [Self::Divide, Self::ReversedDivide],
            Binary::Min => [Self::Min, Self::ReversedMin],
            Binary::Max => [Self::Max, Self::ReversedMax],
            _ => return None,
        })
    }

    /// The same with a constant in the place of its strip, if there is such a link.
    pub fn with_constant(self, constant: f32) -> Option<Self> {
        Some(match self {
            Self::Add => Self::AddConstant(constant),
            Self::Subtract => Self::AddConstant(-constant),
            Self::ReversedSubtract => Self::SubtractFromConstant(constant),
            Self::Multiply => Self::Scale(constant),
            _ => return None,
        })
    }
}

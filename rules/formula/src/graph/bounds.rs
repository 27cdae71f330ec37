//! The least and the greatest value that a node can have.
//!
//! Bounds choose the narrowest lanes, turn decided comparisons into constants, and prove that a
//! formula cannot fail. They may be wider than the truth, but never narrower.

use super::{Binary, Unary, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bounds {
    Whole(i64, i64),
    /// Both are finite.
    Real(f32, f32),
    /// It may be infinite, or not a number.
    AnyReal,
}

impl Bounds {
    pub const TRUTH: Self = Self::Whole(0, 1);
    pub const ANY_WHOLE: Self = Self::Whole(i64::MIN, i64::MAX);

    pub fn of(value: Value) -> Self {
        match value {
            Value::Whole(number) => Self::Whole(number, number),
            Value::Real(number) => Self::around_reals([number]),
        }
    }

    pub fn is_real(self) -> bool {
        !matches!(self, Self::Whole(..))
    }

    pub fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::Whole(a, b), Self::Whole(c, d)) => Self::Whole(a.min(c), b.max(d)),
            (Self::Real(a, b), Self::Real(c, d)) => Self::Real(a.min(c), b.max(d)),
            _ => Self::AnyReal,
        }
    }

    /// Whether all values within these bounds are below all within `other`.
    pub fn is_below(self, other: Self) -> bool {
        match (self, other) {
            (Self::Whole(_, high), Self::Whole(low, _)) => high < low,
            (Self::Real(_, high), Self::Real(low, _)) => high < low,
            _ => false,
        }
    }

    /// Whether no value within these bounds is above any within `other`.
    pub fn is_at_most(self, other: Self) -> bool {
        match (self, other) {
            (Self::Whole(_, high), Self::Whole(low, _)) => high <= low,
            (Self::Real(_, high), Self::Real(low, _)) => high <= low,
            _ => false,
        }
    }

    /// Of the sum of `count` values, added one by one. `None` if a whole sum may overflow.
    pub fn of_sum(self, count: usize) -> Option<Self> {
        let Self::Whole(low, high) = self else {
            let add = |sum, _| Self::binary(Binary::Add, sum, self);
            return Some((0..count).fold(Self::Real(0.0, 0.0), add));
        };
        Some(Self::Whole(low.checked_mul(count as i64)?, high.checked_mul(count as i64)?))
    }

    pub fn unary(operation: Unary, operand: Self) -> Self {
        let ends = match operand {
            Self::Whole(low, high) => [low, high].map(Value::Whole),
            Self::Real(low, high) => [low, high].map(Value::Real),
            Self::AnyReal => {
                return match operation {
                    Unary::Floor => Self::ANY_WHOLE,
                    Unary::Threshold => Self::Whole(i32::MIN.into(), i32::MAX.into()),
                    _ => Self::AnyReal,
                };
            }
        };
        let [low, high] = ends.map(|end| Self::of(operation.apply(end)));
        match operation {
            Unary::Sin | Unary::Cos => Self::Real(-1.0, 1.0),
            Unary::Abs => low.union(high).union(Self::Real(0.0, 0.0)),
            // The others never fall as their operand rises.
            _ => low.union(high),
        }
    }

    pub fn binary(operation: Binary, left: Self, right: Self) -> Self {
        if operation.is_comparison() {
            return Self::of_comparison(operation, left, right);
        }
        match (left, right) {
            (Self::Whole(a, b), Self::Whole(c, d)) => Self::of_wholes(operation, [a, b], [c, d]),
            (Self::Real(a, b), Self::Real(c, d)) => Self::of_reals(operation, [a, b], [c, d]),
            _ => Self::AnyReal,
        }
    }

    fn of_comparison(operation: Binary, left: Self, right: Self) -> Self {
        let (always, never) = match operation {
            Binary::Less => (left.is_below(right), right.is_at_most(left)),
            Binary::LessOrEqual => (left.is_at_most(right), right.is_below(left)),
            _ => (
                left.is_at_most(right) && right.is_at_most(left),
                left.is_below(right) || right.is_below(left),
            ),
        };
        Self::Whole(always.into(), (!never).into())
    }

    fn of_wholes(operation: Binary, left: [i64; 2], right: [i64; 2]) -> Self {
        // `None` if the operation may overflow.
        let at_corners = |apply: fn(i64, i64) -> Option<i64>| {
            let mut bounds = Self::of(Value::Whole(apply(left[0], right[0])?));
            for (a, b) in [(left[0], right[1]), (left[1], right[0]), (left[1], right[1])] {
                bounds = bounds.union(Self::of(Value::Whole(apply(a, b)?)));
            }
            Some(bounds)
        };
        let fitting = match operation {
            Binary::Add | Binary::AddOverflows => at_corners(i64::checked_add),
            Binary::Subtract | Binary::SubtractOverflows => at_corners(i64::checked_sub),
            Binary::Multiply | Binary::MultiplyOverflows => at_corners(i64::checked_mul),
            Binary::Power | Binary::PowerOverflows => Self::of_whole_power(left, right),
            Binary::Min => at_corners(|a, b| Some(a.min(b))),
            Binary::Max => at_corners(|a, b| Some(a.max(b))),
            Binary::FloorDivide if right[0] > 0 => at_corners(|a, b| Some(a.div_euclid(b))),
            Binary::Modulo => Some(Self::Whole(right[0].min(-1) + 1, right[1].max(1) - 1)),
            Binary::BitAnd if right[0] >= 0 => Some(Self::Whole(0, right[1])),
            Binary::Scale => Some(Self::Whole(0, right[1] - 1)),
            _ => None,
        };
        match operation {
            Binary::AddOverflows
            | Binary::SubtractOverflows
            | Binary::MultiplyOverflows
            | Binary::PowerOverflows => Self::Whole(0, fitting.is_none().into()),
            _ => fitting.unwrap_or(Self::ANY_WHOLE),
        }
    }

    fn of_whole_power(base: [i64; 2], exponent: [i64; 2]) -> Option<Self> {
        let largest_base = base[0].checked_abs()?.max(base[1].checked_abs()?).max(1);
        let largest = largest_base.checked_pow(exponent[1].clamp(0, 64) as u32)?;
        Some(Self::Whole(if base[0] < 0 { -largest } else { 0 }, largest))
    }

    /// Rounding keeps the order of numbers, so the results at the corners are exact bounds.
    fn of_reals(operation: Binary, [a, b]: [f32; 2], [c, d]: [f32; 2]) -> Self {
        match operation {
            Binary::Modulo if c > 0.0 => Self::Real(0.0, d),
            Binary::Modulo | Binary::Power => Self::AnyReal,
            Binary::Divide if c <= 0.0 && d >= 0.0 => Self::AnyReal,
            _ => Self::around_reals(
                [(a, c), (a, d), (b, c), (b, d)].map(|(x, y)| operation.of_reals(x, y)),
            ),
        }
    }

    fn around_reals<const N: usize>(numbers: [f32; N]) -> Self {
        if !numbers.iter().all(|number| number.is_finite()) {
            return Self::AnyReal;
        }
        let low = numbers.into_iter().fold(f32::MAX, f32::min);
        Self::Real(low, numbers.into_iter().fold(f32::MIN, f32::max))
    }
}

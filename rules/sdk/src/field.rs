//! Declares a real value that each cell has.

use std::borrow::Cow;
use std::ops::RangeInclusive;

/// A real value that each cell has beside its state. Code refers to it by its place in the list.
///
/// Users' files store values under its name, so keep names stable. A name has up to 64 letters,
/// digits and `_`, and is not `state`.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub(crate) name: Cow<'static, str>,
    pub(crate) rest: f32,
    pub(crate) low: f32,
    pub(crate) high: f32,
    pub(crate) origin: Option<String>,
}

impl Field {
    /// `rest` is its value in an empty world and beyond a dead edge. The colors span `shown`, which
    /// clamps nothing.
    pub const fn new(name: &'static str, rest: f32, shown: RangeInclusive<f32>) -> Self {
        let (low, high) = (*shown.start(), *shown.end());
        Self { name: Cow::Borrowed(name), rest, low, high, origin: None }
    }

    /// The same for a language, which learns the name from a text. `origin` is the place to blame
    /// for a value that is not finite, like `rules/heat.ca:12:5`.
    pub fn from_text(name: String, rest: f32, shown: RangeInclusive<f32>, origin: String) -> Self {
        let (low, high) = shown.into_inner();
        Self { name: name.into(), rest, low, high, origin: Some(origin) }
    }

    /// The name that users' files know it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its value in an empty world, and beyond a dead edge.
    pub fn rest(&self) -> f32 {
        self.rest
    }

    /// What the host stores for a result: 0 if that is less than 2⁻¹²⁶ in magnitude.
    #[inline(always)]
    #[doc(hidden)]
    pub fn stored(value: f32) -> f32 {
        if value.abs() < f32::MIN_POSITIVE { 0.0 } else { value }
    }
}

//! A rule's parameters and their values.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{did_you_mean, quoted};

pub type Params = BTreeMap<String, Value>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Param {
    pub key: String,
    pub kind: ParamKind,
    pub default: Value,
}

/// A parameter's kind, with its hard limits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParamKind {
    Integer { min: i64, max: i64 },
    Real { min: f64, max: f64 },
    Bool,
    Choice(Vec<String>),
    Set { min: u8, max: u8 },
    Text,
    File { extension: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Integer(i64),
    Real(f64),
    Bool(bool),
    /// Bit n is set if n is a member.
    Set(u64),
    /// Free text, or a choice's key.
    Text(String),
    /// The contents stay empty until the session has found the file.
    File {
        name: String,
        contents: Arc<[u8]>,
    },
}

impl ParamKind {
    /// Reads a value as `--set`, the ABI and (once flattened) TOML spell it.
    pub fn parse(&self, key: &str, text: &str) -> Result<Value, String> {
        let word = text.trim();
        let value = match self {
            &Self::Integer { min, max } => {
                whole(word).filter(|number| (min..=max).contains(number)).map(Value::Integer)
            }
            &Self::Real { min, max } => {
                word.parse().ok().filter(|number| (min..=max).contains(number)).map(Value::Real)
            }
            Self::Bool => match word.to_lowercase().as_str() {
                "true" | "yes" | "on" | "1" => Some(Value::Bool(true)),
                "false" | "no" | "off" | "0" => Some(Value::Bool(false)),
                _ => None,
            },
            Self::Choice(keys) => {
                return Ok(Value::Text(keys[Self::choose(key, word, keys)?].clone()));
            }
            &Self::Set { min, max } => parse_set(word, min, max).map(Value::Set),
            _ if text.contains('\0') => None,
            Self::Text => Some(Value::Text(text.to_owned())),
            Self::File { .. } => Some(Value::File { name: word.to_owned(), contents: [].into() }),
        };
        value.ok_or_else(|| format!("`{key}` must be {self}, not {}", quoted(text)))
    }

    /// The index of `word` among `keys`, whatever its letter case and its word separators.
    pub fn choose(key: &str, word: &str, keys: &[impl AsRef<str>]) -> Result<usize, String> {
        let plain = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
        let exact = keys.iter().position(|known| known.as_ref() == word);
        exact
            .or_else(|| keys.iter().position(|known| plain(known.as_ref()) == plain(word)))
            .ok_or_else(|| {
                format!("`{key}` cannot be {}; {}", quoted(word), did_you_mean(word, keys))
            })
    }

    /// The nearest value that these limits allow, if `value` is of a related kind.
    pub fn clamp(&self, value: &Value) -> Option<Value> {
        Some(match (self, value) {
            (&Self::Integer { min, max }, &Value::Integer(number)) => {
                Value::Integer(number.clamp(min, max))
            }
            (&Self::Integer { min, max }, _) => {
                Value::Integer((value.number()?.round() as i64).clamp(min, max))
            }
            (&Self::Real { min, max }, _) => Value::Real(value.number()?.clamp(min, max)),
            (&Self::Set { min, max }, Value::Set(bits)) => {
                Value::Set(bits & (u64::MAX << min) & (u64::MAX >> (63 - max)))
            }
            (Self::Choice(keys), Value::Text(key)) if keys.contains(key) => value.clone(),
            (Self::Bool, Value::Bool(_))
            | (Self::Text, Value::Text(_))
            | (Self::File { .. }, Value::File { .. }) => value.clone(),
            _ => return None,
        })
    }

    /// The limits of a number.
    pub fn limits(&self) -> Option<(f64, f64)> {
        match *self {
            Self::Integer { min, max } => Some((min as f64, max as f64)),
            Self::Real { min, max } => Some((min, max)),
            _ => None,
        }
    }
}

/// Reads a whole number, which may be written as `4` or as `4.0`.
fn whole(text: &str) -> Option<i64> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let real: f64 = text.parse().ok()?;
    let is_exact = real.fract() == 0.0 && real.abs() <= 2f64.powi(53);
    if is_exact { Some(real as i64) } else { None }
}

/// Reads members from `min` to `max`, with commas or spaces between, as the bits of a set.
fn parse_set(text: &str, min: u8, max: u8) -> Option<u64> {
    let mut bits = 0;
    for word in text.split([',', ' ']).filter(|word| !word.is_empty()) {
        let member = whole(word)?;
        if !(min.into()..=max.into()).contains(&member) {
            return None;
        }
        bits |= 1 << member;
    }
    Some(bits)
}

/// What a value must be, for messages.
impl Display for ParamKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer { min, max } => write!(f, "a whole number from {min} to {max}"),
            Self::Real { min, max } => write!(f, "a number from {min} to {max}"),
            Self::Bool => write!(f, "true or false"),
            Self::Choice(keys) => write!(f, "one of {}", keys.join(", ")),
            Self::Set { min, max } => write!(f, "a list of whole numbers from {min} to {max}"),
            Self::Text => write!(f, "text"),
            Self::File { extension } => write!(f, "the name of a .{extension} file"),
        }
    }
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            _ => None,
        }
    }

    pub fn members(bits: u64) -> impl Iterator<Item = u8> {
        (0..64).filter(move |member| bits >> member & 1 == 1)
    }
}

/// Writes a value so that [`ParamKind::parse`] reads it back.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(f),
            Self::Real(number) => number.fmt(f),
            Self::Bool(on) => on.fmt(f),
            Self::Text(text) | Self::File { name: text, .. } => text.fmt(f),
            &Self::Set(bits) => {
                Self::members(bits).map(|n| n.to_string()).collect::<Vec<_>>().join(",").fmt(f)
            }
        }
    }
}

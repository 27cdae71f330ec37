//! Declaring parameters, and reading their values.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::Set;

/// One thing that users can set. Their files store it under its key, so keep keys stable.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub(crate) key: &'static str,
    pub(crate) kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Integer { min: i64, max: i64, default: i64 },
    Real { min: f64, max: f64, default: f64 },
    Bool { default: bool },
    Choice { keys: &'static [&'static str], default: &'static str },
    Set { min: u8, max: u8, default: Set },
    Text { default: &'static str },
    File { extension: &'static str },
}

impl Param {
    /// A whole number within `limits`.
    pub const fn integer(key: &'static str, limits: RangeInclusive<i64>, default: i64) -> Self {
        Self { key, kind: Kind::Integer { min: *limits.start(), max: *limits.end(), default } }
    }

    /// A real number within `limits`.
    pub const fn real(key: &'static str, limits: RangeInclusive<f64>, default: f64) -> Self {
        Self { key, kind: Kind::Real { min: *limits.start(), max: *limits.end(), default } }
    }

    /// On or off.
    pub const fn bool(key: &'static str, default: bool) -> Self {
        Self { key, kind: Kind::Bool { default } }
    }

    /// One of `keys`.
    pub const fn choice(
        key: &'static str,
        keys: &'static [&'static str],
        default: &'static str,
    ) -> Self {
        Self { key, kind: Kind::Choice { keys, default } }
    }

    /// Any of the numbers within `limits`, which go no higher than 63.
    pub const fn set(key: &'static str, limits: RangeInclusive<u8>, default: &[u8]) -> Self {
        let default = Set::of(default);
        Self { key, kind: Kind::Set { min: *limits.start(), max: *limits.end(), default } }
    }

    /// Free text.
    pub const fn text(key: &'static str, default: &'static str) -> Self {
        Self { key, kind: Kind::Text { default } }
    }

    /// A file with this `extension` (no dot), which the host finds and reads. None by default.
    pub const fn file(key: &'static str, extension: &'static str) -> Self {
        Self { key, kind: Kind::File { extension } }
    }

    pub(crate) fn default_value(&self) -> Value {
        match self.kind {
            Kind::Integer { default, .. } => Value::Integer(default),
            Kind::Real { default, .. } => Value::Real(default),
            Kind::Bool { default } => Value::Bool(default),
            Kind::Choice { default, .. } | Kind::Text { default } => default.into(),
            Kind::Set { default, .. } => Value::Set(default),
            Kind::File { .. } => Value::File(String::new(), Vec::new()),
        }
    }
}

/// One parameter's value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A whole number.
    Integer(i64),
    /// A real number.
    Real(f64),
    /// On or off.
    Bool(bool),
    /// A set of small numbers.
    Set(Set),
    /// Free text, or a choice's key.
    Text(String),
    /// A file's name and contents.
    File(String, Vec<u8>),
}

impl Value {
    /// As the ABI spells it.
    pub(crate) fn spelled(&self) -> String {
        match self {
            Self::Integer(number) => number.to_string(),
            Self::Real(number) => number.to_string(),
            Self::Bool(on) => on.to_string(),
            Self::Set(set) => set.members().map(|n| n.to_string()).collect::<Vec<_>>().join(","),
            Self::Text(text) | Self::File(text, _) => text.clone(),
        }
    }
}

macro_rules! value_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
value_from!(i64 => Integer, f64 => Real, bool => Bool, Set => Set, &str => Text, String => Text);

/// Parameter values by key. A getter fails if no parameter of its kind has that key.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values {
    pub(crate) by_key: BTreeMap<String, Value>,
    /// The text of each file that the host has decoded, by its parameter's key.
    pub(crate) file_texts: BTreeMap<String, String>,
}

impl Values {
    /// No values yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// These values and one more.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.by_key.insert(key.to_owned(), value.into());
        self.file_texts.remove(key);
        self
    }

    /// An integer, as any integer type that its limits fit.
    pub fn integer<T: TryFrom<i64>>(&self, key: &str) -> Result<T, String> {
        let Some(&Value::Integer(number)) = self.by_key.get(key) else {
            return missing("integer", key);
        };
        T::try_from(number).map_err(|_| {
            format!("`{key}` is {number}, which does not fit {}", std::any::type_name::<T>())
        })
    }

    /// A real number.
    pub fn real(&self, key: &str) -> Result<f64, String> {
        let Some(&Value::Real(number)) = self.by_key.get(key) else { return missing("real", key) };
        Ok(number)
    }

    /// A bool.
    pub fn bool(&self, key: &str) -> Result<bool, String> {
        let Some(&Value::Bool(on)) = self.by_key.get(key) else { return missing("bool", key) };
        Ok(on)
    }

    /// A set.
    pub fn set(&self, key: &str) -> Result<Set, String> {
        let Some(&Value::Set(set)) = self.by_key.get(key) else { return missing("set", key) };
        Ok(set)
    }

    /// Free text, or the key of the chosen option.
    pub fn text(&self, key: &str) -> Result<&str, String> {
        let Some(Value::Text(text)) = self.by_key.get(key) else {
            return missing("text or choice", key);
        };
        Ok(text)
    }

    /// A file's name and bytes. Both are empty if no file is chosen.
    pub fn file(&self, key: &str) -> Result<(&str, &[u8]), String> {
        let Some(Value::File(name, data)) = self.by_key.get(key) else {
            return missing("file", key);
        };
        Ok((name, data))
    }

    /// A file's name and text. The host has decoded it, dropped any byte order mark, and ended
    /// each line with `\n`. Both are empty if no file is chosen.
    ///
    /// Nothing decodes a file in a test, or under a host with ABI 1.0. There this fails unless the
    /// file is in that form already.
    pub fn file_text(&self, key: &str) -> Result<(&str, &str), String> {
        let (name, bytes) = self.file(key)?;
        if let Some(text) = self.file_texts.get(key) {
            return Ok((name, text));
        }
        match str::from_utf8(bytes) {
            Ok(text) if !text.starts_with('\u{feff}') && !text.contains(['\r', '\0']) => {
                Ok((name, text))
            }
            _ => Err(format!(
                "decoding the file `{name}` needs a rulelab with ABI 1.1; update rulelab, or save \
                 the file as UTF-8 with Unix line ends and no byte order mark"
            )),
        }
    }
}

fn missing<T>(kind: &str, key: &str) -> Result<T, String> {
    Err(format!("PARAMS declares no {kind} parameter `{key}`"))
}

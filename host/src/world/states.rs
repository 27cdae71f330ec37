//! Sets of states, as fills and brushes name them.

use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::quoted;

/// A set of states. `1..` holds all up to 255; those that a rule lacks are ignored when it is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct States([u64; 4]);

impl States {
    /// Reads `2`, `1..3` (both ends included), `1..`, or several of these with commas between.
    /// The list keeps their order and their repeats.
    pub fn parse_list(text: &str) -> Result<Vec<u8>, String> {
        let mut states = Vec::new();
        for part in text.split(',').filter(|part| !part.trim().is_empty()) {
            let Some(range) = parse_range(part) else {
                let forms = r#""2", "1..3", "1.." or [1, 3]"#;
                return Err(format!(
                    "{} names no states; write {forms}, with numbers from 0 to 255",
                    quoted(text)
                ));
            };
            states.extend(range);
        }
        Ok(states)
    }

    pub fn contains(self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }

    /// The members that a rule with `count` states has.
    pub fn below(self, count: usize) -> Vec<u8> {
        (0..=u8::MAX).take(count).filter(|&state| self.contains(state)).collect()
    }
}

impl FromIterator<u8> for States {
    fn from_iter<I: IntoIterator<Item = u8>>(states: I) -> Self {
        let mut words = [0; 4];
        for state in states {
            words[usize::from(state / 64)] |= 1 << (state % 64);
        }
        Self(words)
    }
}

impl FromStr for States {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(Self::parse_list(text)?.into_iter().collect())
    }
}

fn parse_range(text: &str) -> Option<RangeInclusive<u8>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let first: u8 = first.trim().parse().ok()?;
    let last = if last.trim().is_empty() { u8::MAX } else { last.trim().parse().ok()? };
    if first <= last { Some(first..=last) } else { None }
}

//! What a rule says about itself.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Background, Cells, Color, Field, Lattice, Needs, Param, ParamKind, Params, Update,
    did_you_mean, quoted,
};

/// What holds for a rule whatever its parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub id: String,
    pub title: String,
    pub params: Vec<Param>,
    pub is_script: bool,
    /// Only a script has these: a text for users, the order that its worlds start in, and its
    /// language's warnings about it.
    pub about: String,
    pub update: Update,
    pub warnings: Vec<String>,
}

impl Description {
    pub fn param(&self, key: &str) -> Result<&Param, String> {
        self.params.iter().find(|param| param.key == key).ok_or_else(|| {
            let hint = did_you_mean(key, self.params.iter().map(|param| &param.key));
            format!("unknown parameter {}; {hint}", quoted(key))
        })
    }

    /// The key and the extension of each parameter that names a file.
    pub fn file_params(&self) -> impl Iterator<Item = (&str, &str)> {
        self.params.iter().filter_map(|param| match &param.kind {
            ParamKind::File { extension } => Some((&*param.key, &**extension)),
            _ => None,
        })
    }

    /// Sets one parameter from its text.
    pub fn set(&self, params: &mut Params, key: &str, text: &str) -> Result<(), String> {
        params.insert(key.to_owned(), self.param(key)?.kind.parse(key, text)?);
        Ok(())
    }

    pub fn defaults(&self) -> Params {
        self.adapt(&Params::new())
    }

    /// Carries values over from another version of the rule: new parameters take their defaults,
    /// removed ones are dropped, and narrowed ones are clamped.
    pub fn adapt(&self, old: &Params) -> Params {
        let value = |param: &Param| {
            let kept = old.get(&param.key).and_then(|value| param.kind.clamp(value));
            (param.key.clone(), kept.unwrap_or_else(|| param.default.clone()))
        };
        self.params.iter().map(value).collect()
    }
}

/// Ids and keys become file names, flags and TOML keys, so they keep to what is safe in all three.
pub fn check_key(what: &str, key: &str) -> Result<(), String> {
    let allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
    if key.starts_with(|c: char| c.is_ascii_lowercase())
        && key.len() <= 64
        && key.bytes().all(allowed)
    {
        return Ok(());
    }
    Err(format!(
        "{} is not a valid {what}; use a lowercase letter from a to z, then up to 63 such letters, digits, `-` or `_`",
        quoted(key)
    ))
}

/// `growth_rate` as "Growth rate".
pub fn label_for(key: &str) -> String {
    let mut letters =
        key.chars().map(|letter| if matches!(letter, '-' | '_') { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// What holds for a rule with its parameters fixed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Traits {
    /// The name and color of each state, so its length is the number of states.
    pub states: Vec<StateStyle>,
    pub fields: Vec<Field>,
    /// Whether it has fields, and neither reads nor changes the states.
    pub fields_alone: bool,
    pub range: usize,
    pub lattice: Lattice,
    pub pure: bool,
    pub quiescent: bool,
    /// Whether it can tell a dead edge from cells in state 0. Near one, the two above do not hold.
    pub sees_edges: bool,
    /// Whether a pure rule fails on some neighborhoods.
    pub may_fail: bool,
    /// About how many simple operations a cell takes, or 0 if the rule does not say.
    pub work: u64,
    /// Whether it makes a random world itself.
    pub has_start: bool,
    /// Whether it changes cells in random events, and has no step.
    pub has_events: bool,
    pub needs: Needs,
    /// The names of the measures that the rule computes.
    pub measures: Arc<[String]>,
    pub notation: Option<String>,
    /// Whether it can pick a rule string at random.
    pub has_random_rules: bool,
    pub base: Option<BaseRule>,
    /// For a pure two-state rule that has a notation, and gives birth in empty space.
    pub background: Option<Background>,
}

/// The rule that another one runs, and whose cells it marks, as LifeHistory does with Life.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BaseRule {
    /// Its rule string.
    pub rule: String,
    /// For each state of the marking rule, what it is here, if anything.
    pub states: Vec<Option<u8>>,
}

impl BaseRule {
    /// A cell that has no state here is left out.
    pub fn unmarked(&self, cells: &Cells) -> Cells {
        cells.with_states(&Vec::from_iter(self.states.iter().map(|state| state.unwrap_or(0))))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StateStyle {
    pub name: Option<String>,
    pub color: Option<Color>,
    pub icon: Option<Arc<Icon>>,
}

/// What stands for a state when the view is close.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Icon {
    pub side: usize,
    /// Whether every pixel has the state's own color.
    pub is_tinted: bool,
    /// Red, green, blue and opacity for each pixel.
    #[serde(with = "serde_bytes")]
    pub pixels: Vec<u8>,
}

/// A rule's answer to a rule string.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Parsed {
    NotMine,
    Wrong(String),
    Mine(Params),
}

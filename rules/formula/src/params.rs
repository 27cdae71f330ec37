//! A formula's parameters on their way to the host, and their values on the way back.

use rulelab_sdk::{Param as Declaration, Values};

use crate::check::Param;
use crate::graph::Value;
use crate::syntax::ParamKind;

/// The ABI wants declarations that last as long as the process, which runs only one formula.
pub fn declare(param: &Param) -> Declaration {
    let key = param.name.clone().leak();
    match param.kind {
        ParamKind::Whole { default, min, max } => Declaration::integer(key, min..=max, default),
        ParamKind::Real { default, min, max } => Declaration::real(key, min..=max, default),
        ParamKind::Toggle { default } => Declaration::bool(key, default),
        ParamKind::Set { ref default, min, max } => Declaration::set(key, min..=max, default),
        ParamKind::Choice { default, ref options } => {
            let keys: Vec<&str> = options.iter().map(|option| &*key_of(option).leak()).collect();
            let default = keys[default];
            Declaration::choice(key, keys.leak(), default)
        }
    }
}

/// A name cannot hold `-`, but that is how other rules spell their choices.
fn key_of(option: &str) -> String {
    option.replace('_', "-")
}

pub fn value(param: &Param, values: &Values) -> Result<Value, String> {
    let key = &param.name;
    Ok(match &param.kind {
        ParamKind::Whole { .. } => Value::Whole(values.integer(key)?),
        ParamKind::Real { .. } => Value::Real(values.real(key)? as f32),
        ParamKind::Toggle { .. } => Value::Whole(values.bool(key)?.into()),
        ParamKind::Set { .. } => set_of(values.set(key)?.members()),
        ParamKind::Choice { options, .. } => {
            let chosen = values.text(key)?;
            let index = options.iter().position(|option| key_of(option) == chosen);
            Value::Whole(index.ok_or(format!("`{key}` has no choice `{chosen}`"))? as i64)
        }
    })
}

pub fn default_value(param: &Param) -> Value {
    match param.kind {
        ParamKind::Whole { default, .. } => Value::Whole(default),
        ParamKind::Real { default, .. } => Value::Real(default as f32),
        ParamKind::Toggle { default } => Value::Whole(default.into()),
        ParamKind::Set { ref default, .. } => set_of(default.iter().copied()),
        ParamKind::Choice { default, .. } => Value::Whole(default as i64),
    }
}

fn set_of(members: impl Iterator<Item = u8>) -> Value {
    Value::Whole(members.fold(0, |bits, member| bits | 1 << member))
}

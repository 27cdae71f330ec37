//! Parameter values worth testing a rule with.

use super::FileFinder;
use crate::catalog::Files;
use crate::session::Context;
use crate::world::{Description, ParamKind, Params, Value};

/// The defaults, and then the defaults with one parameter at each of its extremes.
pub fn variations(context: &Context, rule: &Description) -> Vec<Params> {
    let mut defaults = rule.defaults();
    // Without its default file, the rule gets no contents and can say so itself.
    let finder = FileFinder::new(&context.workbench, rule, None);
    let _ = finder.attach(&mut defaults, &Files::new(), context.memory());
    let mut all = vec![defaults.clone()];
    for param in &rule.params {
        let extremes = match &param.kind {
            &ParamKind::Integer { min, max } => vec![Value::Integer(min), Value::Integer(max)],
            &ParamKind::Real { min, max } => vec![Value::Real(min), Value::Real(max)],
            ParamKind::Bool => vec![Value::Bool(false), Value::Bool(true)],
            ParamKind::Choice(keys) => keys.iter().cloned().map(Value::Text).collect(),
            ParamKind::Set { .. } => [0, u64::MAX]
                .iter()
                .filter_map(|&bits| param.kind.clamp(&Value::Set(bits)))
                .collect(),
            ParamKind::Text | ParamKind::File { .. } => Vec::new(),
        };
        for value in extremes {
            let mut params = defaults.clone();
            params.insert(param.key.clone(), value);
            all.push(params);
        }
    }
    all
}

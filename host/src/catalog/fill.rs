//! The `[fill]` section of `controls.toml`.

use std::sync::Arc;

use super::document::{Item, Table};
use crate::world::{Fill, Problem, Result, States};

pub const KEYS: [&str; 5] = ["states", "weights", "density", "background", "spares"];
const LARGEST_WEIGHT: f64 = 1e12;

pub fn read(table: Table, warnings: &mut Vec<Problem>) -> Result<Fill> {
    let default = Fill::default();
    let weights = table.optional("weights", |item| weights(item, table.get("states")))?;
    if weights.is_none() {
        let remedy = "to draw some states more often, list each once and add `weights`";
        warn_of_repeats(table.get("states"), remedy, warnings)?;
    }
    warn_of_repeats(table.get("background"), "list each state once", warnings)?;
    Ok(Fill {
        states: table.optional("states", Item::parsed)?.unwrap_or(default.states),
        weights,
        density: table.optional("density", |item| item.real(0.0..=1.0))?.unwrap_or(default.density),
        background: table.optional("background", Item::parsed)?.unwrap_or(default.background),
        spares: table.optional("spares", Item::parsed)?.unwrap_or(default.spares),
        yields_to_rule: ["states", "weights", "density"].iter().all(|key| table.get(key).is_none()),
    })
}

/// A list of states to draw from is a set, though a repeat looks as if it made a state likelier.
pub fn warn_of_repeats(
    item: Option<Item>,
    remedy: &str,
    warnings: &mut Vec<Problem>,
) -> Result<()> {
    let Some(item) = item else { return Ok(()) };
    let mut seen = [false; 256];
    for state in listed_states(item)? {
        if seen[usize::from(state)] {
            let key = item.key;
            let cause = format!("`{key}` names state {state} more than once, which has no effect");
            warnings.push(item.problem(format!("{cause}; {remedy}")));
            break;
        }
        seen[usize::from(state)] = true;
    }
    Ok(())
}

fn listed_states(item: Item) -> Result<Vec<u8>> {
    States::parse_list(&item.spelled()?).map_err(|cause| item.problem(cause))
}

/// Pairs the weights with the `states` as they are listed, and returns one for each state number.
fn weights(item: Item, states: Option<Item>) -> Result<Arc<[f64]>> {
    let listed = match states {
        Some(states) => listed_states(states)?,
        None => Fill::default().states.below(256),
    };
    let given = item.list()?;
    // A list such as "1.." runs on to the last state, however many the rule has.
    let is_open_ended = listed.last() == Some(&u8::MAX);
    if given.len() > listed.len() || (given.len() < listed.len() && !is_open_ended) {
        return Err(item.problem(format!(
            "`weights` needs one number for each of `states`, but it has {} for {}",
            given.len(),
            listed.len()
        )));
    }
    let mut by_state = [0.0; 256];
    for (state, weight) in listed.into_iter().zip(given) {
        by_state[usize::from(state)] += weight.real(0.0..=LARGEST_WEIGHT)?;
    }
    if by_state.iter().all(|&weight| weight == 0.0) {
        return Err(item.problem("`weights` needs at least one number above 0"));
    }
    Ok(by_state.into())
}

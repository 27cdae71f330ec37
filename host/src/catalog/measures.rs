//! The `[[measure]]` sections of `controls.toml`.

use rulelab_sdk::abi::MAX_MEASURES;

use super::document::{Item, Table};
use crate::world::{
    Description, Location, Problem, Result, StateTotal, States, check_measure_name,
};

const LARGEST_WEIGHT: f64 = 1e12;

pub fn read(
    root: Table,
    rule: &Description,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<StateTotal>> {
    let tables = root.optional("measure", |item| item.tables_of(&["name", "states", "weights"]))?;
    let mut totals: Vec<StateTotal> = Vec::new();
    for (table, location) in tables.unwrap_or_default() {
        if totals.len() == MAX_MEASURES as usize {
            return Err(
                location.problem(format!("there are more measures than the limit, {MAX_MEASURES}"))
            );
        }
        let named =
            table.get("name").ok_or_else(|| location.problem("a measure needs a `name`"))?;
        let name = named.text()?;
        match check_measure_name(&name, rule) {
            Ok(()) => {}
            // A rule may gain a parameter at any time, and that must not cost it its controls.
            Err(cause) if rule.param(&name).is_ok() => {
                warnings.push(named.problem(format!("this is left out: {cause}")));
                continue;
            }
            Err(cause) => return Err(named.problem(cause)),
        }
        if totals.iter().any(|other| other.name == name) {
            return Err(named.problem(format!("there is a measure `{name}` already")));
        }
        totals.push(StateTotal { name, weights: weights(table, &location)? });
    }
    Ok(totals)
}

fn weights(table: Table, location: &Location) -> Result<Vec<f64>> {
    match (table.get("states"), table.get("weights")) {
        (Some(item), None) => {
            let states: States = item.parsed()?;
            if states == States::default() {
                return Err(item.problem("`states` needs at least one state"));
            }
            Ok((0..=u8::MAX).map(|state| f64::from(states.contains(state))).collect())
        }
        (None, Some(item)) => {
            let list = item.list()?;
            if !(1..=256).contains(&list.len()) {
                let cause = "`weights` needs a number for each state from 0 up, and at most 256";
                return Err(item.problem(cause));
            }
            list.into_iter().map(|weight: Item| weight.real(-LARGEST_WEIGHT..=LARGEST_WEIGHT)).collect()
        }
        (Some(_), Some(item)) => Err(item.problem("give either `states` or `weights`, not both")),
        (None, None) => Err(location.problem(
            "a measure needs `states` to count, as in \"1..3\", or `weights` to total, as in [-1, 1]",
        )),
    }
}

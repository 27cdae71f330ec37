//! The columns that a sweep's runs are measured by.
//!
//! States and measures may depend on the parameters, but a table has one head, and all shards must
//! agree on it. So the rule is asked about every combination before the first run.

use super::design::Design;
use crate::cli::output::warn;
use crate::cli::signals::is_interrupted;
use crate::session::{Probe, RunTemplate};
use crate::world::{Condition, Location, Observable, Result};

/// Also refuses a `condition` that has a meaning in none of the runs.
pub fn find(
    template: &RunTemplate,
    mut probe: Probe,
    design: &Design,
    condition: Option<&Condition>,
) -> Result<Vec<Observable>> {
    let totals = &template.controls.measures;
    let mut states = 0;
    let mut names: Vec<String> = Vec::new();
    let mut condition_check = None;
    for combination in 0..design.combinations() {
        if is_interrupted() {
            break;
        }
        if design.choices(combination).any(|(axis, index)| !axis.is_param && index > 0) {
            continue;
        }
        let Ok(traits) = template.traits(&mut probe, &design.layer(combination)) else {
            // The combination's runs will say why. A probe that has hung would answer no more.
            probe.forget_hang();
            continue;
        };
        states = states.max(traits.states.len());
        for name in &*traits.measures {
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
        if condition_check != Some(Ok(())) {
            condition_check = condition.map(|condition| condition.check(&traits, totals));
        }
    }
    if let Some(Err(cause)) = condition_check {
        return Err(Location::file("--until").problem(cause));
    }
    let mut columns = Observable::columns(states, Observable::measures(&names, totals));
    leave_out_namesakes(&mut columns, design);
    Ok(columns)
}

/// A reader of the table would take a measure named `size` for the varied key of that name.
fn leave_out_namesakes(columns: &mut Vec<Observable>, design: &Design) {
    for axis in &design.axes {
        let is_namesake = |column: &Observable| {
            column.name() == axis.key
                && !matches!(column, Observable::Population | Observable::Activity)
        };
        if let Some(index) = columns.iter().position(is_namesake) {
            columns.remove(index);
            let cause =
                format!("the measured `{}` is left out, since a varied key has its name", axis.key);
            warn([&Location::file("--vary").problem(cause)]);
        }
    }
}

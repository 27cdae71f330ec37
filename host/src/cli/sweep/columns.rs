//! The columns that a sweep's runs are measured by.
//!
//! States and measures may depend on the parameters, but a table has one head, and all shards must
//! agree on it. So the rule is asked about the combinations before the first run.

use super::design::Design;
use crate::cli::output::warn;
use crate::cli::signals::is_interrupted;
use crate::session::{Probe, RunTemplate};
use crate::world::{Condition, Location, Observable, Result, Sample};

/// In a larger sweep the rule is asked about only some combinations, so that a shard starts soon.
const MOST_ASKED_ABOUT: u64 = 2000;
const MOST_VALUES_OF_A_KEY: usize = 256;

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
    for combination in combinations_to_ask_about(design) {
        if is_interrupted() {
            break;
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

/// Those that differ in their parameters. If they are many, each key is varied alone, and the
/// last combination stands for the rest.
fn combinations_to_ask_about(design: &Design) -> Vec<u64> {
    let mut all = vec![0];
    let mut one_at_a_time = vec![0, design.combinations() - 1];
    let mut stride = design.combinations();
    for axis in &design.axes {
        let count = axis.values.len();
        stride /= count as u64;
        if !axis.is_param {
            continue;
        }
        let indices = (0..count).rev().step_by(count.div_ceil(MOST_VALUES_OF_A_KEY));
        one_at_a_time.extend(indices.map(|index| index as u64 * stride));
        let with_each_value =
            |first: u64| (0..count as u64).map(move |index| first + index * stride);
        all = all.into_iter().flat_map(with_each_value).collect();
    }
    if all.len() as u64 <= MOST_ASKED_ABOUT { all } else { one_at_a_time }
}

/// The name of something that a run has measured, but for which [`find`] has made no column.
pub fn find_missing(columns: &[Observable], design: &Design, sample: &Sample) -> Option<String> {
    let mut names = sample.measure_names.to_vec();
    names.push(Observable::Count(sample.counts.len() - 1).name());
    let is_key = |name: &String| design.axes.iter().any(|axis| axis.key == *name);
    names
        .into_iter()
        .find(|name| !is_key(name) && columns.iter().all(|column| column.name() != *name))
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

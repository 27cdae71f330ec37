//! The table with one row for each run.

use super::design::Design;
use crate::cli::output::tell;
use crate::format::table::optional;
use crate::session::{Ending, Measuring, Outcome};
use crate::world::{Fate, Location, Observable, Result};

const OUTCOME_COLUMNS: [&str; 3] = ["outcome", "generation", "period"];

pub fn head(design: &Design, measuring: &Measuring) -> Result<Vec<String>> {
    let mut head: Vec<String> =
        design.key_columns().chain(OUTCOME_COLUMNS.map(Into::into)).collect();
    head.extend(measuring.columns.iter().map(Observable::name));
    for axis in &design.axes {
        if head.iter().filter(|column| **column == axis.key).count() > 1 {
            tell(format!(
                "warning: the table has two columns `{}`; the first is the parameter",
                axis.key
            ));
        }
    }
    for name in averaged(measuring).iter().map(Observable::name) {
        for column in [format!("mean_{name}"), format!("sd_{name}")] {
            if head.contains(&column) {
                let cause = format!(
                    "the table would have two columns `{column}`; rename the measure or the parameter that has this name"
                );
                return Err(Location::file("--average-from").problem(cause));
            }
            head.push(column);
        }
    }
    Ok(head)
}

/// The fields after the seed. `None` is a run that failed.
pub fn fields(measuring: &Measuring, outcome: Option<&Outcome>) -> Vec<String> {
    let mut fields = vec![outcome_word(outcome).to_owned()];
    if let Some(Outcome { ending, generation, sample, recorded, .. }) = outcome {
        let period = if let Ending::Judged(fate) = ending { fate.period() } else { None };
        fields.extend([generation.to_string(), optional(period)]);
        fields.extend(measuring.columns.iter().map(|column| column.text(sample)));
        for average in &recorded.averages[..averaged(measuring).len()] {
            fields.extend([optional(average.mean()), optional(average.deviation())]);
        }
    }
    let count = OUTCOME_COLUMNS.len() + measuring.columns.len() + 2 * averaged(measuring).len();
    fields.resize(count, String::new());
    fields
}

fn averaged(measuring: &Measuring) -> &[Observable] {
    if measuring.average_from.is_some() { &measuring.columns } else { &[] }
}

/// The word in the table's `outcome` column.
pub fn outcome_word(outcome: Option<&Outcome>) -> &'static str {
    match outcome.map(|outcome| outcome.ending) {
        None => "failed",
        Some(Ending::Active) => "active",
        Some(Ending::Stopped) => "stopped",
        Some(Ending::Judged(Fate::Empty)) => "empty",
        Some(Ending::Judged(Fate::Frozen)) => "frozen",
        Some(Ending::Judged(Fate::Periodic { .. } | Fate::Spaceship { .. })) => "periodic",
    }
}

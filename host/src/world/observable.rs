//! The numbers that can be read off a sample: the columns of tables, and the lines of plots.

use rulelab_sdk::abi::is_column_name;
use serde::{Deserialize, Serialize};

use super::{Description, Sample, check_key};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Observable {
    Generation,
    Population,
    Activity,
    /// The number of cells in this state.
    Count(usize),
    /// A measure that the rule computes, by its name.
    RuleMeasure(String),
    StateTotal(StateTotal),
}

/// A measure from `controls.toml`: a number for each state, totaled over all cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StateTotal {
    pub name: String,
    /// By state. The states beyond its end count as 0.
    pub weights: Vec<f64>,
}

impl Observable {
    /// A rule's measures, then those of its controls. Of two with one name, the controls' counts.
    pub fn measures(of_rule: &[String], of_controls: &[StateTotal]) -> Vec<Self> {
        let mut all: Vec<Self> = of_rule.iter().cloned().map(Self::RuleMeasure).collect();
        for total in of_controls {
            let measure = Self::StateTotal(total.clone());
            match of_rule.iter().position(|name| *name == total.name) {
                Some(index) => all[index] = measure,
                None => all.push(measure),
            }
        }
        all
    }

    /// What a table says about each generation.
    pub fn columns(states: usize, measures: Vec<Self>) -> Vec<Self> {
        let counts = (0..states).map(Self::Count);
        [Self::Population, Self::Activity].into_iter().chain(counts).chain(measures).collect()
    }

    pub fn is_measure(&self) -> bool {
        matches!(self, Self::RuleMeasure(_) | Self::StateTotal(_))
    }

    /// As in the head of a table.
    pub fn name(&self) -> String {
        match self {
            Self::Generation => "generation".into(),
            Self::Population => "population".into(),
            Self::Activity => "activity".into(),
            Self::Count(state) => format!("state_{state}"),
            Self::RuleMeasure(name) | Self::StateTotal(StateTotal { name, .. }) => name.clone(),
        }
    }

    /// `None` if it is unknown, or endless on the plane.
    pub fn read(&self, sample: &Sample) -> Option<f64> {
        match self {
            Self::Generation => Some(sample.generation as f64),
            Self::Population => Some(sample.population() as f64),
            Self::Activity => sample.activity,
            &Self::Count(state) => Some(sample.count(state)? as f64),
            Self::RuleMeasure(name) => sample.measure(name),
            Self::StateTotal(total) => total.read(sample),
        }
    }

    /// As in a table, where counts keep all their digits and what is unknown is left empty.
    pub fn text(&self, sample: &Sample) -> String {
        let text = match self {
            Self::Generation => Some(sample.generation.to_string()),
            Self::Population => Some(sample.population().to_string()),
            &Self::Count(state) => sample.count(state).map(|count| count.to_string()),
            Self::Activity | Self::RuleMeasure(_) | Self::StateTotal(_) => {
                self.read(sample).map(|value| value.to_string())
            }
        };
        text.unwrap_or_default()
    }
}

impl StateTotal {
    fn read(&self, sample: &Sample) -> Option<f64> {
        let mut total = 0.0;
        for (state, &weight) in self.weights.iter().enumerate().take(sample.counts.len()) {
            if weight != 0.0 {
                total += weight * sample.count(state)? as f64;
            }
        }
        Some(total)
    }
}

/// A measure becomes a column beside the host's own and the varied parameters.
pub fn check_measure_name(name: &str, rule: &Description) -> Result<(), String> {
    check_key("name for a measure", name)?;
    if is_column_name(name) {
        Err(format!("a measure cannot be named `{name}`, since tables have such a column already"))
    } else if rule.params.iter().any(|param| param.key == name) {
        Err(format!("a measure cannot be named `{name}`, since a parameter is"))
    } else {
        Ok(())
    }
}

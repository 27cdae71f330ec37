//! A sweep's chart: each measure against the first varied key, averaged over the seeds.

use std::path::Path;

use super::design::Design;
use crate::format::chart::{Chart, Line, Panel};
use crate::format::write_atomically;
use crate::session::{Ending, Measuring, Outcome};
use crate::world::{Average, Location, Observable, Result};

const MOST_LINES: u64 = 16;
const MOST_VALUES: usize = 1000;

/// What one panel shows.
enum Subject {
    ShareStopped,
    GenerationOfStop,
    /// The column with this index.
    Column(usize),
}

pub struct Curves<'a> {
    design: &'a Design,
    measuring: &'a Measuring,
    /// Each with its average over the seeds, for each combination.
    subjects: Vec<(Subject, Vec<Average>)>,
}

impl<'a> Curves<'a> {
    pub fn check_fit(design: &Design, path: &Path) -> Result<()> {
        let cause = match design.axes.first().map(|axis| axis.values.len()) {
            None => "a chart shows measures against the first varied key; add a --vary".into(),
            Some(values) if values > MOST_VALUES => {
                format!(
                    "a chart holds up to {MOST_VALUES} values of the first key, not {values}; write only the .csv"
                )
            }
            Some(values) if design.combinations() / values as u64 > MOST_LINES => format!(
                "a chart has a line for each combination of the keys after the first, and holds up to {MOST_LINES}; vary fewer, or write only the .csv"
            ),
            Some(_) => return Ok(()),
        };
        Err(Location::path(path).problem(cause))
    }

    /// The design has passed [`Self::check_fit`].
    pub fn new(design: &'a Design, measuring: &'a Measuring) -> Self {
        let mut subjects = Vec::new();
        if measuring.until.is_some() {
            subjects.extend([Subject::ShareStopped, Subject::GenerationOfStop]);
        }
        for (index, column) in measuring.columns.iter().enumerate() {
            if !matches!(column, Observable::Count(_)) {
                subjects.push(Subject::Column(index));
            }
        }
        let averages = vec![Average::default(); design.combinations() as usize];
        let subjects = subjects.into_iter().map(|subject| (subject, averages.clone())).collect();
        Self { design, measuring, subjects }
    }

    pub fn add(&mut self, combination: u64, outcome: &Outcome) {
        let has_stopped = outcome.ending == Ending::Stopped;
        for (subject, averages) in &mut self.subjects {
            let value = match *subject {
                Subject::ShareStopped => Some(f64::from(has_stopped)),
                Subject::GenerationOfStop => has_stopped.then_some(outcome.generation as f64),
                Subject::Column(index) if self.measuring.average_from.is_some() => {
                    outcome.recorded.averages[index].mean()
                }
                Subject::Column(index) => self.measuring.columns[index].read(&outcome.sample),
            };
            if let Some(value) = value {
                averages[combination as usize].add(value);
            }
        }
    }

    pub fn write(&self, title: &str, path: &Path) -> Result<()> {
        let axis = &self.design.axes[0];
        let chart = Chart {
            title,
            note: "Points are means over the runs that have a value. Bars reach one standard deviation to each side.",
            key: &axis.key,
            values: &axis.values,
            panels: self.panels(),
        };
        write_atomically(path, |out| chart.write_svg(out))
    }

    /// Population and activity stand in if no measure has a value, as a share has none on the plane.
    fn panels(&self) -> Vec<Panel> {
        let is_measure = |subject: &Subject| match *subject {
            Subject::Column(index) => Some(self.measuring.columns[index].is_measure()),
            Subject::ShareStopped | Subject::GenerationOfStop => None,
        };
        let has_measures = self.subjects.iter().any(|(subject, averages)| {
            is_measure(subject) == Some(true)
                && averages.iter().any(|average| average.mean().is_some())
        });
        let is_shown = |subject: &Subject| {
            is_measure(subject).is_none_or(|is_measure| is_measure == has_measures)
        };
        let shown = self.subjects.iter().filter(|(subject, _)| is_shown(subject));
        shown.map(|(subject, averages)| self.panel(subject, averages)).collect()
    }

    fn panel(&self, subject: &Subject, averages: &[Average]) -> Panel {
        let line_count = averages.len() / self.design.axes[0].values.len();
        // The first key changes slowest, so a line's combinations lie `line_count` apart.
        let line = |first: usize| Line {
            label: self.design.labels(first as u64)[1..].join(" "),
            points: averages[first..].iter().step_by(line_count).copied().collect(),
        };
        Panel {
            title: self.title_of(subject),
            // The spread of a share follows from the share itself.
            has_bars: !matches!(subject, Subject::ShareStopped),
            lines: (0..line_count).map(line).collect(),
        }
    }

    fn title_of(&self, subject: &Subject) -> String {
        let Measuring { columns, average_from, .. } = self.measuring;
        match (subject, average_from) {
            (Subject::ShareStopped, _) => "share of the runs that stopped".into(),
            (Subject::GenerationOfStop, _) => "generation at which they stopped".into(),
            (&Subject::Column(index), None) => format!("{} at the end", columns[index].name()),
            (&Subject::Column(index), Some(first)) => {
                format!("{}, averaged from generation {first}", columns[index].name())
            }
        }
    }
}

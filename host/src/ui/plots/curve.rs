//! What one line of a plot shows, and which of its points may be joined.

use crate::session::ExperimentState;
use crate::ui::widgets::{grouped, number_text, state_name};
use crate::world::{Color, Observable, Sample, label_for};

#[derive(Clone)]
pub struct Curve {
    pub observable: Observable,
    pub label: String,
    pub color: Color,
}

impl Curve {
    pub fn of_measures(experiment: &ExperimentState) -> Vec<Self> {
        let curve = |(index, observable): (usize, Observable)| Self {
            label: label_for(&observable.name()),
            color: Color::of_line(index),
            observable,
        };
        experiment.measures().into_iter().enumerate().map(curve).collect()
    }

    pub fn of_states(experiment: &ExperimentState) -> Vec<Self> {
        let curve = |(state, color)| Self {
            observable: Observable::Count(state),
            label: state_name(&experiment.traits, state),
            color,
        };
        experiment.colors().into_iter().enumerate().map(curve).collect()
    }

    pub fn of_activity() -> Self {
        Self { observable: Observable::Activity, label: "Changed".into(), color: Color::of_line(0) }
    }

    /// Its value for a legend, if that is known.
    pub fn text(&self, sample: &Sample) -> Option<String> {
        Some(match self.observable {
            Observable::Count(state) => grouped(sample.count(state)?),
            Observable::Activity => format!("{:.2}%", 100.0 * sample.activity?),
            _ => number_text(self.observable.read(sample)?),
        })
    }
}

/// Chooses about `most` samples, at generations that stay the same while the run grows. Returns
/// their indices.
pub fn thin(samples: &[Sample], most: usize) -> Vec<usize> {
    if samples.len() <= most.max(1) {
        return (0..samples.len()).collect();
    }
    let last = samples.len() - 1;
    let span = samples[last].generation - samples[0].generation;
    // The stride is odd, so that a period of two still shows.
    let stride = (span / most as u64 + 1).next_power_of_two() | 1;
    let mut chosen = Vec::new();
    let mut index = 0;
    while index < last {
        // On the plane, a sample without activity is often followed by one with it.
        chosen.push(if samples[index].activity.is_none() { index + 1 } else { index });
        let due = (samples[index].generation / stride + 1).saturating_mul(stride);
        index += samples[index..].partition_point(|later| later.generation < due).max(1);
    }
    chosen.push(last);
    chosen.dedup();
    chosen
}

/// The `chosen` samples as (generation, value), in stretches that may each be drawn as a line. A
/// stretch ends where a generation was not sampled or has no value, since anything may lie between.
pub fn stretches(
    samples: &[Sample],
    chosen: &[usize],
    value: impl Fn(&Sample) -> Option<f64>,
) -> Vec<Vec<[f64; 2]>> {
    let mut stretches: Vec<Vec<[f64; 2]>> = Vec::new();
    let mut previous = None;
    for &index in chosen {
        let sample = &samples[index];
        let Some(value) = value(sample) else {
            previous = None;
            continue;
        };
        let point = [sample.generation as f64, value];
        let has_no_gap = |previous: usize| {
            sample.generation - samples[previous].generation == (index - previous) as u64
        };
        match stretches.last_mut() {
            Some(stretch) if previous.is_some_and(has_no_gap) => stretch.push(point),
            _ => stretches.push(vec![point]),
        }
        previous = Some(index);
    }
    stretches
}

#[test]
fn no_line_crosses_generations_that_were_not_sampled() {
    let sample = |generation| Sample { generation, activity: Some(0.0), ..Sample::default() };
    let samples: Vec<Sample> = (0..1000).chain([1500]).chain(2000..3000).map(sample).collect();
    for most in [40, 500, 5000] {
        let lines = stretches(&samples, &thin(&samples, most), |sample| sample.activity);
        let spans: Vec<[f64; 2]> =
            lines.iter().map(|line| [line[0][0], line[line.len() - 1][0]]).collect();
        let [[0.0, ..1000.0], [1500.0, 1500.0], [2000.0..2999.0, 2999.0]] = spans[..] else {
            panic!("{most}: {spans:?}");
        };
    }
}

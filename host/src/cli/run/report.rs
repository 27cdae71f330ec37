//! The object that `--json` prints.

use std::time::Duration;

use serde::Serialize;

use crate::cli::json_value;
use crate::session::HeadlessRun;
use crate::world::{Census, Edges};

#[derive(Serialize)]
pub struct Report {
    rule: String,
    params: serde_json::Map<String, serde_json::Value>,
    seed: u64,
    generation: u64,
    population: u128,
    /// State 0 is `None` on the infinite plane.
    counts: Vec<Option<u128>>,
    bounds: Option<(i64, i64, u64, u64)>,
    engine: String,
    step_seconds: f64,
}

impl Report {
    pub fn new(batch: &HeadlessRun, census: &Census, engine: String, time: Duration) -> Self {
        let settings = &batch.config.settings;
        let mut counts: Vec<_> =
            census.counts[..batch.traits.states.len()].iter().copied().map(Some).collect();
        counts[0] = (settings.edges != Edges::Infinite)
            .then(|| settings.size.cells() as u128 - census.population());
        Self {
            rule: batch.rule.id().into(),
            params: settings
                .params
                .iter()
                .map(|(key, value)| (key.clone(), json_value(value)))
                .collect(),
            seed: batch.seed,
            generation: batch.generation,
            population: census.population(),
            bounds: census
                .bounds
                .map(|bounds| (bounds.left, bounds.top, bounds.width(), bounds.height())),
            step_seconds: time.as_secs_f64(),
            counts,
            engine,
        }
    }
}

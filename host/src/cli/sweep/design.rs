//! Which runs a sweep consists of.

use super::axis::Axis;
use super::options::{Args, MOST_RUNS};
use crate::catalog::Preset;
use crate::cli::output::usage_error;
use crate::session::{RunTemplate, Trial};
use crate::world::{Edges, Location, Result, World};

/// All runs, numbered in the order of the table: the first key changes slowest, the seed fastest.
pub struct Design {
    pub axes: Vec<Axis>,
    /// From `--edges`, which a varied size must not override.
    edges: Option<Edges>,
    /// The flags to blame if a world cannot run, where `--vary` is among them.
    world_location: Option<Location>,
    pub first_seed: u64,
    pub seeds: u64,
    /// This process does the runs from `first` on, `stride` apart.
    first: u64,
    stride: u64,
    pub count: u64,
}

impl Design {
    pub fn new(template: &RunTemplate, first_seed: u64, args: &Args) -> Result<Self> {
        let mut axes: Vec<Axis> = Vec::new();
        for (key, text) in &args.vary {
            if axes.iter().any(|axis| axis.key == *key) {
                usage_error(format!("--vary names `{key}` twice; give all its values at once"));
            }
            axes.push(
                Axis::new(&template.rule.description, key, text)
                    .map_err(|cause| Location::file("--vary").problem(cause))?,
            );
        }
        let runs = axes
            .iter()
            .fold(args.seeds, |runs, axis| runs.saturating_mul(axis.values.len() as u64));
        if runs > MOST_RUNS {
            let advice = "use fewer values or seeds";
            return Err(format!(
                "the sweep has {runs} runs, but the limit is {MOST_RUNS}; {advice}"
            )
            .into());
        }
        if first_seed + args.seeds - 1 > World::MAX_NUMBER {
            return Err(
                Location::file("--seeds").problem("the seeds would pass the last one, 2^63 - 1")
            );
        }
        let first = args.shard.0 - 1;
        let stride = args.shard.1;
        let count = runs.saturating_sub(first).div_ceil(stride);
        let world_location = match &template.layers.flags.world_location {
            Some(flags) => Location::file(&format!("{}, --vary", flags.file)),
            None => Location::file("--vary"),
        };
        Ok(Self {
            world_location: axes.iter().any(Axis::varies_world).then_some(world_location),
            axes,
            edges: template.layers.flags.edges,
            first_seed,
            seeds: args.seeds,
            first,
            stride,
            count,
        })
    }

    pub fn combinations(&self) -> u64 {
        self.axes.iter().map(|axis| axis.values.len() as u64).product()
    }

    /// The combination and the seed of this process's run with this index.
    pub fn run(&self, index: u64) -> (u64, u64) {
        let number = self.first + index * self.stride;
        (number / self.seeds, self.first_seed + number % self.seeds)
    }

    /// Each axis with the index of its value.
    pub fn choices(&self, combination: u64) -> impl Iterator<Item = (&Axis, usize)> {
        let mut rest = self.combinations();
        self.axes.iter().map(move |axis| {
            rest /= axis.values.len() as u64;
            (axis, (combination / rest) as usize % axis.values.len())
        })
    }

    pub fn labels(&self, combination: u64) -> Vec<String> {
        self.choices(combination)
            .map(|(axis, index)| format!("{}={}", axis.key, axis.values[index]))
            .collect()
    }

    /// The first columns of every table.
    pub fn key_columns(&self) -> impl Iterator<Item = String> {
        self.axes.iter().map(|axis| axis.key.clone()).chain(["seed".into()])
    }

    /// What those columns hold for the run with this index.
    pub fn key_fields(&self, index: u64) -> Vec<String> {
        let (combination, seed) = self.run(index);
        let values = self.choices(combination).map(|(axis, index)| axis.values[index].clone());
        values.chain([seed.to_string()]).collect()
    }

    /// What sets a combination apart, as the top layer of its settings.
    pub fn layer(&self, combination: u64) -> Preset {
        let mut layer = Preset {
            edges: self.edges,
            world_location: self.world_location.clone(),
            ..Preset::default()
        };
        for (axis, value_index) in self.choices(combination) {
            axis.apply(value_index, &mut layer);
        }
        layer
    }

    pub fn trial(&self, index: u64, has_contact_sheet: bool) -> Trial {
        let (combination, seed) = self.run(index);
        let is_first_seed = index == 0 || self.run(index - 1).0 != combination;
        Trial {
            layer: Preset { seed: Some(seed), ..self.layer(combination) },
            labels: self.key_fields(index),
            wants_thumbnail: has_contact_sheet && is_first_seed,
        }
    }
}

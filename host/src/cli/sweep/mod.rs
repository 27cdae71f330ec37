//! `rulelab sweep`

mod axis;
mod results;

use std::path::{Path, PathBuf};

use clap::value_parser;

use self::axis::Axis;
use self::results::Results;
use super::args::{WorldArgs, assignment};
use super::progress::{Progress, is_interrupted};
use super::{all_or_problems, survey, tell, usage_error};
use crate::catalog::Preset;
use crate::format::{AtomicFile, Output};
use crate::session::{Context, RunTemplate, Sweep, Trial};
use crate::world::{Edges, Location, Problem, Result, World};

const MOST_RUNS: u64 = 1_000_000;
const MOST_THUMBNAILS: u64 = 1000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// A parameter, or density, edges, size or update, with its values: 3..8, 0..1:0.25 or a,b,c (`;` between sets); may be repeated
    #[arg(long, value_name = "KEY=VALUES", value_parser = assignment)]
    vary: Vec<(String, String)>,
    /// How many runs for each combination, with seeds from --seed (default 1) up
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    seeds: u64,
    /// The most generations in a run
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=World::MAX_NUMBER))]
    steps: u64,
    /// Write a table (.csv) or a contact sheet (.png); may be repeated [default: the table, to standard output]
    #[arg(long, value_name = "PATH")]
    out: Vec<PathBuf>,
    /// Do only the Ith of N shares of the runs, with I from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: (u64, u64),
}

fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let numbers =
        text.split_once('/').and_then(|(own, all)| own.parse().ok().zip(all.parse().ok()));
    numbers
        .filter(|(own, all)| (1..=*all).contains(own))
        .ok_or("write it like 2/8, with I from 1 to N")
}

/// All runs, numbered in the order of the table: the first key changes slowest, the seed fastest.
struct Design {
    axes: Vec<Axis>,
    /// From `--edges`, which a varied size must not override.
    edges: Option<Edges>,
    first_seed: u64,
    seeds: u64,
    /// This process does the runs from `first` on, `stride` apart.
    first: u64,
    stride: u64,
    count: u64,
}

impl Design {
    fn new(template: &RunTemplate, first_seed: u64, args: &Args) -> Result<Self> {
        let (mut axes, location) = (Vec::<Axis>::new(), Location::file("--vary"));
        for (key, text) in &args.vary {
            if axes.iter().any(|axis| axis.key == *key) {
                usage_error(format!("--vary names `{key}` twice; give all its values at once"));
            }
            axes.push(
                Axis::new(&template.rule.description, key, text)
                    .map_err(|cause| location.problem(cause))?,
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
        let (first, stride) = (args.shard.0 - 1, args.shard.1);
        let count = runs.saturating_sub(first).div_ceil(stride);
        Ok(Self {
            axes,
            edges: template.flags().edges,
            first_seed,
            seeds: args.seeds,
            first,
            stride,
            count,
        })
    }

    fn combinations(&self) -> u64 {
        self.axes.iter().map(|axis| axis.values.len() as u64).product()
    }

    /// The combination and the seed of this process's run with this index.
    fn run(&self, index: u64) -> (u64, u64) {
        let number = self.first + index * self.stride;
        (number / self.seeds, self.first_seed + number % self.seeds)
    }

    /// Each axis with the index of its value.
    fn choices(&self, combination: u64) -> impl Iterator<Item = (&Axis, usize)> {
        let mut rest = self.combinations();
        self.axes.iter().map(move |axis| {
            rest /= axis.values.len() as u64;
            (axis, (combination / rest) as usize % axis.values.len())
        })
    }

    fn labels(&self, combination: u64) -> Vec<String> {
        self.choices(combination)
            .map(|(axis, index)| format!("{}={}", axis.key, axis.values[index]))
            .collect()
    }

    fn trial(&self, index: u64, pictured: bool) -> Trial {
        let (combination, seed) = self.run(index);
        let mut layer = Preset { seed: Some(seed), edges: self.edges, ..Preset::default() };
        self.choices(combination).for_each(|(axis, index)| axis.apply(index, &mut layer));
        Trial { layer, pictured: pictured && (index == 0 || self.run(index - 1).0 != combination) }
    }
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let of_kind = |kind| -> Vec<&Path> {
        args.out.iter().map(|path| &**path).filter(|path| Output::of(path) == Ok(kind)).collect()
    };
    let (tables, sheets) = (of_kind(Output::Csv), of_kind(Output::Png));
    if let Some(other) =
        args.out.iter().find(|path| !tables.contains(&&***path) && !sheets.contains(&&***path))
    {
        usage_error(format!("--out {}: the name must end in .csv or .png", other.display()));
    }
    args.out.iter().try_for_each(|path| AtomicFile::begin(path).map(drop))?;
    let choice = args.world.choice()?;
    let (scan, index) = survey(context, choice.file.as_deref());
    let (template, _) = RunTemplate::new(context, &scan, &index, &choice)?;
    template.check_flags()?;
    let design = Design::new(&template, choice.flags.seed.unwrap_or(1), args)?;
    if let Some(sheet) = sheets.first().filter(|_| design.combinations() > MOST_THUMBNAILS) {
        let count = design.combinations();
        let cause = format!(
            "a contact sheet holds up to {MOST_THUMBNAILS} combinations, not {count}; write only the .csv"
        );
        return Err(Location::path(sheet).problem(cause));
    }

    let progress = Progress::begin(design.count, "runs")?;
    let mut results = Results::begin(&design, &tables, &sheets)?;
    let (mut done, mut failed) = (0, 0);
    let sweep = Sweep { context, template: &template, runs: design.count, steps: args.steps };
    sweep.run(
        &|index| design.trial(index, !sheets.is_empty()),
        &|| !is_interrupted(),
        |index, outcome| {
            if let Err(problem) = &outcome {
                let (combination, seed) = design.run(index);
                let labels = [design.labels(combination), vec![format!("seed={seed}")]].concat();
                progress.tell(format!("failed: {}: {problem}", labels.join(" ")));
                failed += 1;
            }
            done += 1;
            progress.reach(done);
            results.add(index, outcome.ok())
        },
    );
    drop(progress);
    if is_interrupted() {
        tell(format!("Interrupted after {done} of {} runs.", design.count));
    }
    let failures =
        (failed > 0).then(|| Err(Problem::new(format!("{failed} of {done} runs failed"))));
    all_or_problems(results.finish(&title(&template, &design, args)).into_iter().chain(failures))
}

fn title(template: &RunTemplate, design: &Design, args: &Args) -> String {
    let (first, last) = (design.first_seed, design.first_seed + design.seeds - 1);
    let seeds =
        if first == last { format!("seed {first}") } else { format!("seeds {first} to {last}") };
    let shard = if design.stride > 1 {
        format!(", shard {}/{}", args.shard.0, args.shard.1)
    } else {
        String::new()
    };
    let flags = template.flags();
    let settings = [
        flags.size.map(|size| size.to_string()),
        flags.edges.map(|edges| format!("edges={edges:?}").to_lowercase()),
        flags.update.map(|update| format!("update={update:?}").to_lowercase()),
        flags.density.map(|density| format!("density={density}")),
    ];
    let params = flags.params.iter().map(|(key, text)| format!("{key}={}", text.value));
    let fixed: String =
        settings.into_iter().flatten().chain(params).map(|own| format!(", {own}")).collect();
    format!(
        "{}{fixed}: up to {} generations, {seeds}{shard}",
        template.rule.description.title, args.steps
    )
}

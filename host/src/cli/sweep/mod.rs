//! `rulelab sweep`

mod axis;
mod design;
mod results;

use std::path::{Path, PathBuf};

use clap::value_parser;

use self::axis::Axis;
use self::design::Design;
use self::results::Results;
use super::args::{WorldArgs, assignment, check_writable};
use super::output::{fail_if_any, tell, usage_error, warn};
use super::progress::Progress;
use super::scan_workbench;
use super::signals::{self, is_interrupted};
use crate::format::Output;
use crate::session::{Context, Layers, RunTemplate, Sweep};
use crate::world::{Location, Problem, Result, World};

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
        text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers
        .filter(|(index, count)| (1..=*count).contains(index))
        .ok_or("write it like 2/8, with I from 1 to N")
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let mut tables: Vec<&Path> = Vec::new();
    let mut sheets: Vec<&Path> = Vec::new();
    for path in &args.out {
        match Output::of(path) {
            Ok(Output::Csv) => tables.push(path),
            Ok(Output::Png) => sheets.push(path),
            _ => {
                usage_error(format!("--out {}: the name must end in .csv or .png", path.display()))
            }
        }
    }
    check_writable(&args.out)?;
    let launch_args = args.world.launch_args()?;
    let (scan, rules) = scan_workbench(context, launch_args.file.as_deref());
    let (template, _) = RunTemplate::new(context, &scan, &rules, &launch_args)?;
    template.check_params()?;
    let design = Design::new(&template, launch_args.flags.seed.unwrap_or(1), args)?;
    if let Some(sheet) = sheets.first()
        && design.combinations() > MOST_THUMBNAILS
    {
        let count = design.combinations();
        let cause = format!(
            "a contact sheet holds up to {MOST_THUMBNAILS} combinations, not {count}; write only the .csv"
        );
        return Err(Location::path(sheet).problem(cause));
    }
    warn(&template.warnings());
    if template.layers.has_pattern() && design.axes.iter().any(Axis::varies_fill_density) {
        warn([&Layers::unused_density(&Location::file("--vary"))]);
    }

    signals::catch()?;
    let progress = Progress::begin(design.count, "runs")?;
    let mut results = Results::begin(&design, &tables, &sheets)?;
    let mut done = 0;
    let mut failed = 0;
    let sweep = Sweep {
        context,
        template: &template,
        runs: design.count,
        steps: args.steps,
        trial: &|index| design.trial(index, !sheets.is_empty()),
        is_interrupted: &is_interrupted,
    };
    sweep.run(|index, outcome| {
        if let Err(problem) = &outcome {
            let (combination, seed) = design.run(index);
            let mut labels = design.labels(combination);
            labels.push(format!("seed={seed}"));
            progress.tell(format!("failed: {}: {problem}", labels.join(" ")));
            failed += 1;
        }
        done += 1;
        progress.show(done);
        results.add(index, outcome.ok());
        results.has_outputs()
    });
    drop(progress);
    if is_interrupted() {
        tell(format!("Interrupted after {done} of {} runs.", design.count));
    }
    let mut problems = results.finish(&title(&template, &design, args));
    if failed > 0 {
        problems.push(Problem::new(format!("{failed} of {done} runs failed")));
    }
    fail_if_any(&problems)
}

fn title(template: &RunTemplate, design: &Design, args: &Args) -> String {
    let first = design.first_seed;
    let last = first + design.seeds - 1;
    let seeds =
        if first == last { format!("seed {first}") } else { format!("seeds {first} to {last}") };
    let shard = if args.shard.1 > 1 {
        format!(", shard {}/{}", args.shard.0, args.shard.1)
    } else {
        String::new()
    };
    let flags = &template.layers.flags;
    let settings = [
        flags.size.map(|size| size.to_string()),
        flags.edges.map(|edges| format!("edges={edges:?}").to_lowercase()),
        flags.update.map(|update| format!("update={update:?}").to_lowercase()),
        flags.density.map(|density| format!("density={density}")),
    ];
    let params = flags.params.iter().map(|(key, text)| format!("{key}={}", text.value));
    let fixed: String = settings
        .into_iter()
        .flatten()
        .chain(params)
        .map(|setting| format!(", {setting}"))
        .collect();
    format!(
        "{}{fixed}: up to {} generations, {seeds}{shard}",
        template.rule.description.title, args.steps
    )
}

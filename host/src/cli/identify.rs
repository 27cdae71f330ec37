//! `rulelab identify`

use clap::value_parser;
use serde::Serialize;

use super::args::WorldArgs;
use super::output::{print, usage_error};
use super::start::{Started, start_run};
use crate::session::{Context, SETTLING_LIMIT, identify};
use crate::world::{Identification, Object, Problem, Result};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// Give up if it has not settled after about this many generations
    #[arg(long, value_name = "N", default_value_t = SETTLING_LIMIT, value_parser = value_parser!(u64).range(..=1 << 40))]
    steps: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    pattern: Option<Entry<'a>>,
    settled: Option<bool>,
    generations: Option<u64>,
    lifespan: Option<u64>,
    objects: Vec<Entry<'a>>,
    unidentified_cells: Option<u64>,
}

#[derive(Serialize)]
struct Entry<'a> {
    apgcode: Option<&'a str>,
    count: u64,
    period: u64,
    name: Option<&'a str>,
    kind: &'static str,
    speed: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    if args.world == WorldArgs::default() {
        usage_error("name a pattern, as in `rulelab identify pattern.rle`");
    }
    let Started { rules, mut run, .. } = start_run(context, &args.world)?;
    let found = identify(context, &rules, &run.export()?, args.steps, &|| true)?;
    if args.json {
        print(serde_json::to_string(&Report::of(&found)).map_err(Problem::new)?)
    } else {
        print(in_words(&found))
    }
}

fn in_words(found: &Identification) -> String {
    let mut lines = found.summary();
    for (object, count) in found.census.iter().flat_map(|census| &census.objects) {
        let name = object.name.as_deref().unwrap_or("-");
        let code = object.apgcode.as_deref().unwrap_or_default();
        lines.push(format!("{count:>6}  {name:<22}  {code:<16}  {object}"));
    }
    lines.join("\n")
}

impl<'a> Report<'a> {
    fn of(found: &'a Identification) -> Self {
        let census = found.census.as_ref();
        let objects = census.into_iter().flat_map(|census| &census.objects);
        Self {
            pattern: found.pattern.as_ref().map(|object| Entry::of(object, 1)),
            settled: census.map(|census| census.is_settled),
            generations: census.map(|census| census.generations),
            lifespan: census.and_then(|census| census.lifespan),
            objects: objects.map(|(object, count)| Entry::of(object, *count)).collect(),
            unidentified_cells: census.map(|census| census.unidentified_cells),
        }
    }
}

impl<'a> Entry<'a> {
    fn of(object: &'a Object, count: u64) -> Self {
        Self {
            apgcode: object.apgcode.as_deref(),
            count,
            period: object.period,
            name: object.name.as_deref(),
            kind: object.kind.name(),
            speed: object.speed(),
        }
    }
}

//! The options of `rulelab sweep`.

use std::path::PathBuf;

use clap::value_parser;

use crate::cli::args::{UntilArg, WorldArgs, assignment};
use crate::world::World;

/// The options may ask for no more runs than this.
pub const MOST_RUNS: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub world: WorldArgs,
    /// A parameter, or density, edges, size or update, with its values: 3..8, 0..1:0.25, 0.01..10:x2 or a,b,c (`;` between sets); may be repeated
    #[arg(long, value_name = "KEY=VALUES", value_parser = assignment)]
    pub vary: Vec<(String, String)>,
    /// How many runs for each combination, with seeds from --seed (default 1) up
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    pub seeds: u64,
    /// The most generations in a run
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=World::MAX_NUMBER))]
    pub steps: u64,
    #[command(flatten)]
    pub stop: UntilArg,
    /// Add each column's mean and standard deviation over the generations from G on
    #[arg(long, value_name = "G", value_parser = value_parser!(u64).range(..=World::MAX_NUMBER))]
    pub average_from: Option<u64>,
    /// Write a table (.csv) with a row for each generation of each run
    #[arg(long, value_name = "PATH")]
    pub series: Option<PathBuf>,
    /// Put only every Nth generation in the series
    #[arg(long, value_name = "N", requires = "series", value_parser = value_parser!(u64).range(1..=World::MAX_NUMBER))]
    pub every: Option<u64>,
    /// Write a table (.csv), a contact sheet (.png) or a chart (.svg); may be repeated [default: the table, to standard output]
    #[arg(long, value_name = "PATH")]
    pub out: Vec<PathBuf>,
    /// Do only the Ith of N shares of the runs, with I from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    pub shard: (u64, u64),
}

fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let numbers =
        text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers
        .filter(|(index, count)| (1..=*count).contains(index))
        .ok_or("write it like 2/8, with I from 1 to N")
}

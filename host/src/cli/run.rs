//! `rulelab run`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;

use super::args::WorldArgs;
use super::{json_value, print, survey, tell, usage_error};
use crate::format::{Format, check_writable, picture, write_atomically};
use crate::session::{Batch, Context};
use crate::world::{Census, Edges, Problem, Result, Spot, Update, View, World};

/// A larger picture is scaled down.
const MAX_PICTURE_SIDE: u64 = 8192;
/// A shorter run shows no progress bar.
const LONG_RUN: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// How many more generations to compute
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=World::MAX_NUMBER))]
    steps: u64,
    /// Write the result; the extension picks the format (.rle, .mc, .cells or .png); may be repeated
    #[arg(long, value_name = "PATH")]
    out: Vec<PathBuf>,
    /// Pixels for each cell in a picture [default: the preset's cell_pixels, else 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=256))]
    scale: Option<u64>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy)]
enum Output {
    Pattern(Format),
    Png,
}

impl Output {
    fn of(path: &Path) -> Self {
        match path
            .extension()
            .map(|extension| extension.to_string_lossy().to_lowercase())
            .as_deref()
        {
            _ if let Some(format) = Format::of(path) => Self::Pattern(format),
            Some("png") => Self::Png,
            _ => usage_error(format!(
                "--out {}: the name must end in .rle, .mc, .cells or .png",
                path.display()
            )),
        }
    }
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let outputs: Vec<_> = args.out.iter().map(|path| (path, Output::of(path))).collect();
    args.out.iter().try_for_each(|path| check_writable(path))?;
    let choice = args.world.choice()?;
    let (scan, index) = survey(context, choice.file.as_deref());
    let mut batch = Batch::open(context, &scan, &index, &choice)?;
    if batch.generation + args.steps > World::MAX_NUMBER {
        return Err(
            Spot::file("--steps").problem("the run would pass the last generation, 2^63 - 1")
        );
    }
    // A run that meets a limit still has a world worth writing.
    let advanced = advance(&mut batch, args.steps);
    if let Err(problem) = &advanced
        && (problem.spot.is_some() || outputs.is_empty())
    {
        return Err(problem.clone());
    }
    let census = batch.census()?;
    for (path, output) in outputs {
        match output {
            Output::Pattern(format) => {
                let pattern = batch.pattern()?;
                write_atomically(path, |out| pattern.write(format, batch.colors.len(), out))?;
                if batch.plan.setup.update == Update::Async {
                    tell(format!(
                        "note: {} does not record the order or the seed; to go on, add --update async --seed {}",
                        path.display(),
                        batch.seed
                    ));
                }
            }
            Output::Png => write_picture(&mut batch, &census, args.scale, path)?,
        }
    }
    let (time, engine) = advanced?;
    if args.json {
        let report = Report::new(&batch, &census, engine, time);
        return print(serde_json::to_string(&report).map_err(Problem::new)?);
    }
    let (rule, generation, population, seed) =
        (batch.rule_string(), batch.generation, census.population(), batch.seed);
    print(format!("{rule}: generation {generation}, population {population}, seed {seed}"))
}

fn advance(batch: &mut Batch, steps: u64) -> Result<(Duration, String)> {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} generations, {eta} left");
    let bar = ProgressBar::with_draw_target(Some(steps), ProgressDrawTarget::stderr())
        .with_style(style.map_err(Problem::new)?);
    let result = batch.advance(steps, |done| {
        if bar.elapsed() > LONG_RUN {
            bar.set_position(done);
        }
    });
    bar.finish_and_clear();
    result
}

fn write_picture(
    batch: &mut Batch,
    census: &Census,
    scale: Option<u64>,
    path: &Path,
) -> Result<()> {
    let setup = &batch.plan.setup;
    let area =
        census.bounds.filter(|_| setup.edges == Edges::Infinite).unwrap_or(setup.size.rect());
    let side = |view: &View| view.width().max(view.height()) as u64;
    let view = (0..62)
        .map(|level| View::covering(area, level))
        .find(|view| side(view) <= MAX_PICTURE_SIDE)
        .unwrap_or_default();
    let scale = scale.unwrap_or_else(|| batch.plan.cell_pixels.map_or(1, |pixels| pixels as u64));
    let scale = scale.clamp(1, MAX_PICTURE_SIDE / side(&view).max(1));
    let frame = batch.render(view)?;
    write_atomically(path, |out| picture::write_png(&frame, &batch.colors, scale as usize, out))
}

#[derive(Serialize)]
struct Report {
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
    fn new(batch: &Batch, census: &Census, engine: String, time: Duration) -> Self {
        let setup = &batch.plan.setup;
        let mut counts: Vec<_> =
            census.counts[..batch.traits.states.len()].iter().copied().map(Some).collect();
        counts[0] = (setup.edges != Edges::Infinite)
            .then(|| setup.size.cells() as u128 - census.population());
        Self {
            rule: batch.rule.id().into(),
            params: setup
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

//! `rulelab run`

mod report;
mod streams;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::value_parser;

use self::report::Report;
use self::streams::Streams;
use super::args::WorldArgs;
use super::progress::{Progress, is_interrupted};
use super::{all_or_problems, print, survey, tell, usage_error};
use crate::catalog::{File, Preset, SavedPreset};
use crate::format::picture::{self, Crop};
use crate::format::{AtomicFile, Format, Output, write_atomically};
use crate::session::{Context, HeadlessRun, Probe, RunTemplate};
use crate::world::{Edges, Location, Problem, Rect, Result, World};

/// An animation's area on the plane comes from this many looks at a trial run.
const SCOUTING_LOOKS: u64 = 64;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// How many more generations to compute
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=World::MAX_NUMBER))]
    steps: u64,
    /// Write a file; the extension picks the format (.toml .rle .mc .cells .png .gif .csv); may be repeated
    #[arg(long, value_name = "PATH")]
    out: Vec<PathBuf>,
    /// Pixels for each cell in a .png or .gif [default: the preset's cell_pixels, else 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    scale: Option<u16>,
    /// Put only every Nth generation in a .gif or .csv
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=World::MAX_NUMBER))]
    every: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let kind = |path: &Path| {
        Output::of(path)
            .unwrap_or_else(|cause| usage_error(format!("--out {}: {cause}", path.display())))
    };
    let outputs: Vec<(&Path, Output)> = args.out.iter().map(|path| (&**path, kind(path))).collect();
    args.out.iter().try_for_each(|path| AtomicFile::begin(path).map(drop))?;
    let choice = args.world.choice()?;
    let (scan, index) = survey(context, choice.file.as_deref());
    let (template, mut probe) = RunTemplate::new(context, &scan, &index, &choice)?;
    let mut batch = template.start(&mut probe, &Preset::default())?;
    outputs.iter().try_for_each(|&(path, output)| check_suits(&batch, path, output))?;
    if batch.generation + args.steps > World::MAX_NUMBER {
        return Err(
            Location::file("--steps").problem("the run would pass the last generation, 2^63 - 1")
        );
    }

    let progress = Progress::begin(args.steps, "generations")?;
    let pixels = batch.config.viewpoint.cell_pixels.map_or(1, |pixels| pixels as usize);
    let (scale, mut area) =
        (args.scale.map_or(pixels, usize::from), batch.config.settings.size.rect());
    if batch.config.settings.edges == Edges::Infinite
        && outputs.iter().any(|out| out.1 == Output::Gif)
    {
        area = scout(&template, &mut probe, batch.seed, args)?.unwrap_or(area);
    }
    let mut streams =
        Streams::begin(&batch, &outputs, Crop::new(area, scale, Crop::GIF_SIDE), args.every)?;
    let (mut time, mut engine) = (Duration::ZERO, String::new());
    let advanced = streams.run(&mut batch, args.steps, &progress, |piece| {
        time += piece.time;
        engine.clone_from(&piece.engine);
    });
    drop(progress);
    // A run that meets a limit still has a world worth writing; one whose rule has failed has none.
    if let Err(fault @ Problem { location: Some(_), .. }) = advanced {
        return Err(fault);
    }
    let mut results = streams.finish();
    results
        .extend(outputs.iter().map(|&(path, output)| write_last(&mut batch, path, output, scale)));
    all_or_problems(results.into_iter().chain([advanced]))?;

    let census = batch.census()?;
    if is_interrupted() {
        tell(format!("Interrupted at generation {}.", batch.generation));
    }
    if args.json {
        let report = Report::new(&batch, &census, engine, time);
        return print(serde_json::to_string(&report).map_err(Problem::new)?);
    }
    let (rule, generation, population, seed) =
        (batch.rule_string(), batch.generation, census.population(), batch.seed);
    print(format!("{rule}: generation {generation}, population {population}, seed {seed}"))
}

fn check_suits(batch: &HeadlessRun, path: &Path, output: Output) -> Result<()> {
    match output {
        Output::World => SavedPreset::check_place(path, batch.rule.id()),
        Output::Pattern(Format::Plaintext) if batch.traits.states.len() > 2 => {
            Err(Location::path(path)
                .problem("a .cells file holds only states 0 and 1; use .rle or .mc"))
        }
        _ => Ok(()),
    }
}

/// All that the pattern will cover. A GIF must state its size before its first frame.
fn scout(
    template: &RunTemplate,
    probe: &mut Probe,
    seed: u64,
    args: &Args,
) -> Result<Option<Rect>> {
    let mut trial = template.start(probe, &Preset { seed: Some(seed), ..Preset::default() })?;
    let (mut frames, mut area) = (args.steps / args.every, trial.occupied()?);
    let stride = frames.div_ceil(SCOUTING_LOOKS);
    // The run itself will meet any problem again, and tell of it.
    while frames > 0
        && !is_interrupted()
        && trial.advance(stride.min(frames) * args.every, |_| !is_interrupted()).is_ok()
    {
        frames = frames.saturating_sub(stride);
        trial.occupied()?.into_iter().for_each(|bounds| bounds.add_to(&mut area));
    }
    Ok(area.and_then(|area| area.grown(2).intersection(Rect::PLANE)))
}

/// Writes an output that holds only the last generation.
fn write_last(batch: &mut HeadlessRun, path: &Path, output: Output, scale: usize) -> Result<()> {
    match output {
        Output::World => batch.export()?.write_world(path, File::replaced_by(path, "").as_ref()),
        Output::Pattern(format) => {
            let export = batch.export()?;
            export.write_pattern(format, path)?;
            if !export.pattern_resumes() {
                tell(format!(
                    "note: {} cannot resume this run exactly; a .toml can",
                    path.display()
                ));
            }
            Ok(())
        }
        Output::Png => {
            let area = batch.occupied()?.unwrap_or(batch.config.settings.size.rect());
            let crop = Crop::new(area, scale, Crop::PNG_SIDE);
            let frame = batch.render(crop.view)?;
            write_atomically(path, |out| picture::write_png(crop, &frame, &batch.colors, out))
        }
        Output::Gif | Output::Csv => Ok(()),
    }
}

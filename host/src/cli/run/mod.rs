//! `rulelab run`

mod report;
mod streams;

use std::path::{Path, PathBuf};

use clap::value_parser;

use self::report::Report;
use self::streams::{RunSummary, Streams};
use super::args::{UntilArg, WorldArgs, check_writable};
use super::output::{fail_if_any, print, tell, usage_error, warn};
use super::progress::Progress;
use super::signals::{self, is_interrupted};
use super::start::{Started, start_run};
use crate::catalog::{File, Preset, SavedPreset};
use crate::format::picture::{self, Crop};
use crate::format::{Format, Output, write_atomically};
use crate::session::{Context, Export, HeadlessRun, Probe, RunTemplate};
use crate::worker::Watch;
use crate::worker::request::{Render, TakeCensus, TakeSample};
use crate::world::{Lattice, Location, Problem, Rect, Result, World};

/// An animation's area on the plane comes from this many looks at a trial run.
const TRIAL_LOOKS: u64 = 64;
/// With fewer pixels across, a hexagon hardly looks like one.
const HEXAGON_PIXELS: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// How many more generations to compute
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=World::MAX_NUMBER))]
    steps: u64,
    #[command(flatten)]
    stop: UntilArg,
    /// Write a file; the extension picks the format (.toml .rle .mc .cells .npy .npz .png .gif .csv); may be repeated
    #[arg(long, value_name = "PATH")]
    out: Vec<PathBuf>,
    /// Pixels for each cell in a .png or .gif [default: the preset's cell_pixels, else 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    scale: Option<u16>,
    /// Draw a hexagonal rule's cells as hexagons in a .png or .gif [default scale: at least 8]
    #[arg(long)]
    hexagons: bool,
    /// Put only every Nth generation in a .gif or .csv
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=World::MAX_NUMBER))]
    every: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let mut outputs: Vec<(&Path, Output)> = Vec::new();
    for path in &args.out {
        match Output::of(path) {
            Ok(output) => outputs.push((path, output)),
            Err(cause) => usage_error(format!("--out {}: {cause}", path.display())),
        }
    }
    check_writable(&args.out)?;
    let Started { template, mut probe, mut run, .. } = start_run(context, &args.world)?;
    for &(path, output) in &outputs {
        check_suits(&run, path, output)?;
    }
    if let Some(condition) = &args.stop.until {
        let checked = condition.check(&run.traits, &template.controls.measures);
        checked.map_err(|cause| Location::file("--until").problem(cause))?;
    }
    if run.generation + args.steps > World::MAX_NUMBER {
        let cause = "the run would pass the last generation, 2^63 - 1";
        return Err(Location::file("--steps").problem(cause));
    }

    signals::catch()?;
    let progress = Progress::begin(args.steps, "generations")?;
    let preset_scale = run.config.viewpoint.cell_pixels.map_or(1, |pixels| pixels as usize);
    let lattice = if args.hexagons { run.traits.lattice } else { Lattice::Square };
    if args.hexagons && lattice == Lattice::Square {
        warn([&Location::file("--hexagons")
            .problem("this rule's cells are squares, so it has no effect")]);
    }
    let least_scale = if lattice == Lattice::Square { 1 } else { HEXAGON_PIXELS };
    let scale = args.scale.map_or(preset_scale.max(least_scale), usize::from);
    let mut area = run.config.settings.size.rect();
    let has_animation = outputs.iter().any(|&(_, output)| output == Output::Gif);
    if has_animation && run.config.settings.edges.is_endless() {
        area = area_of_trial_run(&template, &mut probe, run.seed, args)?.unwrap_or(area);
    }
    let crop = Crop::new(area, run.layer, lattice, scale, Crop::GIF_SIDE);
    let mut streams = Streams::begin(&run, &outputs, crop, args.every)?;
    let until = args.stop.until.clone().map(|condition| template.until(condition));
    run.watch(Watch { sampling: streams.sampling(), until, ..Watch::default() });
    // A run that meets a limit still has a world worth writing; one whose rule has failed has none.
    let summary = streams.run(&mut run, args.steps, &progress)?;
    drop(progress);
    let mut problems = streams.finish();
    for &(path, output) in &outputs {
        if let Err(problem) = write_last(&mut run, path, output, lattice, scale) {
            problems.push(problem);
        }
    }
    problems.extend(summary.limit.clone());
    fail_if_any(&problems)?;
    report(&mut run, summary, args)
}

fn report(run: &mut HeadlessRun, summary: RunSummary, args: &Args) -> Result<()> {
    let census = run.ask(TakeCensus)?;
    if is_interrupted() {
        tell(format!("Interrupted at generation {}.", run.generation));
    }
    if let Some(condition) = args.stop.until.as_ref().filter(|_| summary.has_met_condition) {
        tell(format!("Stopped at generation {}, where {condition}.", run.generation));
    }
    if args.json {
        let sample = run.ask(TakeSample)?;
        let report = Report::new(run, &census, &sample, summary);
        return print(serde_json::to_string(&report).map_err(Problem::new)?);
    }
    // The population counts states, so it says nothing of a rule that has only fields.
    let population = if run.traits.fields_alone {
        String::new()
    } else {
        format!(", population {}", census.population())
    };
    print(format!(
        "{}: generation {}{population}, seed {}",
        run.rule_string(),
        run.generation,
        run.seed
    ))
}

fn check_suits(run: &HeadlessRun, path: &Path, output: Output) -> Result<()> {
    if let Some(note) = Export::check_holds_fields(&run.traits, output, path)? {
        tell(format!("note: {note}"));
    }
    match output {
        Output::World => SavedPreset::check_place(path, run.rule.id()),
        Output::Pattern(Format::Plaintext) if run.traits.states.len() > 2 => {
            Err(Location::path(path)
                .problem("a .cells file holds only states 0 and 1; use .rle or .mc"))
        }
        _ => Ok(()),
    }
}

/// All that the pattern will cover. A GIF must state its size before its first frame.
fn area_of_trial_run(
    template: &RunTemplate,
    probe: &mut Probe,
    seed: u64,
    args: &Args,
) -> Result<Option<Rect>> {
    let mut trial = template.start(probe, &Preset { seed: Some(seed), ..Preset::default() })?;
    let until = args.stop.until.clone().map(|condition| template.until(condition));
    trial.watch(Watch { until, ..Watch::default() });
    let mut area = trial.occupied()?;
    let mut frames_left = args.steps / args.every;
    let frames_a_look = frames_left.div_ceil(TRIAL_LOOKS);
    while frames_left > 0 && !is_interrupted() {
        let frames = frames_a_look.min(frames_left);
        let advanced = trial.advance(frames * args.every, |_| !is_interrupted());
        // The run itself will meet any problem again, and tell of it.
        match advanced {
            Ok(advanced) if advanced.has_met_condition() => frames_left = 0,
            Ok(advanced) if advanced.limit().is_none() => frames_left -= frames,
            _ => break,
        }
        if let Some(bounds) = trial.occupied()? {
            bounds.add_to(&mut area);
        }
    }
    Ok(area.and_then(|area| area.grown(2).intersection(Rect::PLANE)))
}

/// Writes an output that holds only the last generation.
fn write_last(
    run: &mut HeadlessRun,
    path: &Path,
    output: Output,
    lattice: Lattice,
    scale: usize,
) -> Result<()> {
    match output {
        Output::World => run.export()?.write_world(path, File::replaced_by(path, "").as_ref()),
        Output::Pattern(format) => {
            let export = run.export()?;
            export.write_pattern(format, path)?;
            // Of fields, a note has told already.
            if export.traits.fields.is_empty() && !export.pattern_resumes(format) {
                tell(format!(
                    "note: {} cannot resume this run exactly; a .toml can",
                    path.display()
                ));
            }
            Ok(())
        }
        Output::Npy => run.export()?.write_npy(path),
        Output::Npz => run.export()?.write_npz(path),
        Output::Png => {
            let area = run.picture_area()?;
            let crop = Crop::new(area, run.layer, lattice, scale, Crop::PNG_SIDE);
            let frame = run.ask(Render(crop.view))?;
            write_atomically(path, |out| picture::write_png(crop, &frame, &run.colors, out))
        }
        Output::Gif | Output::Csv => Ok(()),
    }
}

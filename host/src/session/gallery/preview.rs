//! Runs a card's world for a moment, and takes its picture.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::cards::first_paragraph;
use crate::catalog::{Openable, Scan};
use crate::format::picture::Crop;
use crate::session::{Context, HeadlessRun, LaunchArgs, RuleRegistry};
use crate::worker::request::{Render, TakeCensus};
use crate::world::{Color, Edges, Lattice, Location, Rect, Result};

/// The most pixels on a side of a thumbnail.
const SIDE: usize = 256;
/// A small pattern is shown with this many cells around it at least.
const LEAST_AREA_SIDE: u64 = 12;
/// A preset is pictured as it looks within this many seconds in the window.
const SECONDS_SHOWN: f64 = 12.0;
const MOST_STEPS: f64 = 1500.0;
const PICTURES: u64 = 8;
/// A slower rule is pictured as far as it gets in this time.
const PATIENCE: Duration = Duration::from_millis(1500);
const LARGEST_FILE_MIB: u64 = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub description: String,
    pub thumbnail: Thumbnail,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thumbnail {
    pub width: usize,
    pub height: usize,
    /// Indices into `colors`, row by row.
    #[serde(with = "serde_bytes")]
    pub pixels: Vec<u8>,
    pub colors: Vec<Color>,
    /// Whether it is of a random world, any part of which looks like the rest.
    pub may_be_cropped: bool,
}

impl Preview {
    pub fn make(context: &Context, rules: &RuleRegistry, subject: &Openable) -> Result<Self> {
        if let Openable::File(path) = subject {
            check_size(path)?;
        }
        let args = LaunchArgs::of(subject);
        let scan = Scan::of(&context.workbench, args.file.as_deref());
        let mut run = HeadlessRun::open(context, &scan, rules, &args)?;
        // A pattern or a saved world is known by its cells, and anything else by what it does.
        let is_stored = matches!(subject, Openable::File(_)) && run.config.start.cells.is_some();
        let thumbnail = if is_stored { picture_of(&mut run)? } else { best_picture_of(&mut run)? };
        Ok(Self { description: description_of(&run, subject), thumbnail })
    }
}

impl Thumbnail {
    /// The share of its pixels that do not have the commonest color.
    fn variety(&self) -> f64 {
        let mut counts = [0; 256];
        for &pixel in &self.pixels {
            counts[usize::from(pixel)] += 1;
        }
        1.0 - f64::from(counts.into_iter().max().unwrap_or(0)) / self.pixels.len() as f64
    }
}

/// Takes pictures along a run, and picks the last one before the world dies down, or grows so large
/// that its cells blur.
fn best_picture_of(run: &mut HeadlessRun) -> Result<Thumbnail> {
    let steps = (SECONDS_SHOWN * run.config.speed.0).min(MOST_STEPS) as u64;
    let deadline = Instant::now() + PATIENCE;
    let mut best = picture_of(run)?;
    let mut most_variety = 0.0;
    for index in 0..PICTURES {
        let generations = (steps / PICTURES).max(1) * run.config.stride();
        run.advance(generations, |_| Instant::now() < deadline)?;
        let area = pictured_area(run)?;
        if index > 0 && area.width().max(area.height()) > SIDE as u64 {
            break;
        }
        let picture = picture_of(run)?;
        most_variety = picture.variety().max(most_variety);
        if picture.variety() > most_variety / 3.0 {
            best = picture;
        }
        if Instant::now() > deadline {
            break;
        }
    }
    Ok(best)
}

fn check_size(path: &Path) -> Result<()> {
    if path.metadata().is_ok_and(|file| file.len() > LARGEST_FILE_MIB << 20) {
        return Err(Location::path(path).problem("this file is too large for a preview"));
    }
    Ok(())
}

fn description_of(run: &HeadlessRun, subject: &Openable) -> String {
    let own = match subject {
        Openable::File(_) if run.config.start.cells.is_some() => run.config.about.clone(),
        Openable::Rule(_) => Some(run.rule.description.about.clone()),
        _ => run.config.about.clone().or(Some(run.rule.description.about.clone())),
    };
    let text = first_paragraph(&own.unwrap_or_default());
    if text.is_empty() { format!("Rule {}", run.rule_string()) } else { text }
}

fn picture_of(run: &mut HeadlessRun) -> Result<Thumbnail> {
    let area = pictured_area(run)?;
    let crop = Crop::new(area, run.layer, run.traits.lattice, SIDE, SIDE);
    let frame = run.ask(Render(crop.view))?;
    let (width, height) = crop.size();
    let may_be_cropped = run.config.start.cells.is_none()
        && run.config.settings.edges == Edges::Wrap
        && run.traits.lattice == Lattice::Square;
    Ok(Thumbnail {
        width,
        height,
        pixels: crop.pixels(&frame),
        colors: run.colors.clone(),
        may_be_cropped,
    })
}

fn pictured_area(run: &mut HeadlessRun) -> Result<Rect> {
    let settings = run.config.settings.clone();
    let world = settings.size.rect();
    let is_small = world.width().max(world.height()) <= SIDE as u64;
    if is_small && !settings.edges.is_endless() {
        return Ok(world);
    }
    // Seen from afar, a world that is full of cells would be mere noise.
    let middle = Rect::centered(world.width().min(SIDE as u64), world.height().min(SIDE as u64));
    if run.config.start.cells.is_none() && !settings.edges.is_endless() {
        return Ok(middle);
    }
    let Some(bounds) = run.ask(TakeCensus)?.bounds else { return Ok(middle) };
    let side = bounds.width().max(bounds.height());
    let margin = (side / 16).max(LEAST_AREA_SIDE.saturating_sub(side) / 2).max(1);
    Ok(bounds.grown(margin as i64).intersection(settings.extent()).unwrap_or(bounds))
}

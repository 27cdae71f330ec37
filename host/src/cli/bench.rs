//! `rulelab bench`

use std::time::Duration;

use super::{print, survey};
use crate::catalog::{Origin, Scan};
use crate::engine::{EngineChoice, Resources};
use crate::plugin::Isa;
use crate::session::{Context, HeadlessRun, LaunchArgs, RuleRegistry};
use crate::world::{Edges, Location, Result, Size, Update};

const SIDE: i64 = 512;
const SAMPLE: Duration = Duration::from_millis(30);
/// The best of these counts, since noise only ever slows a run.
const SAMPLES: usize = 8;
const MOST_GENERATIONS: u64 = 256;
/// Vector code is at least this much faster than one call a cell.
const VECTOR_GAIN: f64 = 4.0;

const NO_VECTORS: &str = "  The rule gains nothing from vector code. In Rust, mark `next` #[inline(always)], and avoid tables,
  `%`, division, iterators over neighbors and types wider than u8. A rule in C has its own loop,
  so its rows are alike unless it reads `rect->isa`; one call a cell gives about 0.2.
";

#[derive(clap::Args)]
pub struct Args {
    /// A rule's id or notation [default: every rule that needs no build]
    #[arg(value_name = "ID")]
    rule: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let (scan, index) = survey(context, None);
    let ready = index
        .rules
        .iter()
        .filter(|(_, source)| matches!(source.origin, Origin::BuiltIn(_) | Origin::Library(_)));
    let rules = args
        .rule
        .clone()
        .map_or_else(|| ready.map(|(id, _)| id.clone()).collect(), |rule| vec![rule]);
    rules.iter().try_for_each(|rule| bench(context, &scan, &index, rule))
}

fn bench(context: &Context, scan: &Scan, index: &RuleRegistry, rule: &str) -> Result<()> {
    let open = |engine, isa, edges, update| {
        let mut context = context.clone();
        context.options.resources =
            Resources { isa, threads: 1, engine, ..context.options.resources };
        let mut choice = LaunchArgs { without_default: true, ..LaunchArgs::of_rule(rule) };
        let flags = &mut choice.flags;
        flags.rule.iter_mut().for_each(|rule| rule.location = Location::file("bench"));
        (flags.size, flags.edges, flags.update, flags.seed) =
            (Some(Size::new(SIDE, SIDE)?), Some(edges), Some(update), Some(1));
        HeadlessRun::open(&context, scan, index, &choice)
    };
    let widest = context.options.resources.isa;
    let torus = |engine, isa| move || open(engine, isa, Edges::Wrap, Update::Sync);
    let first = torus(EngineChoice::Bytes, Isa::Scalar)()?;
    print(format!(
        "{} ({}): billions of cell updates a second, from a random {SIDE}x{SIDE} start, on one thread",
        first.rule.id(),
        first.rule_string()
    ))?;
    let yardstick = measure(&torus(EngineChoice::Bytes, Isa::Scalar))?;
    let row = |name: &str, open: &dyn Fn() -> Result<HeadlessRun>| {
        // An engine that does not suit the rule refuses it.
        let Ok(_) = open() else { return Ok(0.0) };
        let speed = measure(open)?;
        print(format!("  {name:<26} {speed:>8.3} {:>8.1}x", speed / yardstick)).map(|()| speed)
    };
    print(format!("  {:<26} {yardstick:>8.3} {:>8.1}x", "scalar, one call a cell", 1.0))?;
    let vectors = || Isa::available().filter(|&isa| isa > Isa::Scalar && isa <= widest);
    let mut best = 0.0;
    for isa in vectors() {
        best = row(&format!("bytes, {isa}"), &torus(EngineChoice::Bytes, isa))?;
    }
    row("bytes, asynchronous", &|| open(EngineChoice::Bytes, widest, Edges::Wrap, Update::Async))?;
    for isa in vectors() {
        row(&format!("bits, {isa}"), &torus(EngineChoice::Bits, isa))?;
    }
    for (name, engine) in
        [("bytes", EngineChoice::Bytes), ("bits", EngineChoice::Bits), ("hash", EngineChoice::Hash)]
    {
        row(&format!("{name}, on the plane"), &|| {
            open(engine, widest, Edges::Infinite, Update::Sync)
        })?;
    }
    print(if best >= VECTOR_GAIN * yardstick {
        "  The rule runs at vector speed.\n"
    } else {
        NO_VECTORS
    })
}

/// Each sample starts anew, since a world that has settled costs some engines nothing.
fn measure(open: &dyn Fn() -> Result<HeadlessRun>) -> Result<f64> {
    let (mut generations, mut best) = (2, 0.0f64);
    for _ in 0..=SAMPLES {
        let seconds = open()?.advance(generations, |_| true)?.time.as_secs_f64().max(1e-9);
        best = best.max(generations as f64 / seconds);
        generations = ((best * SAMPLE.as_secs_f64()) as u64).clamp(1, MOST_GENERATIONS);
    }
    Ok(best * (SIDE * SIDE) as f64 / 1e9)
}

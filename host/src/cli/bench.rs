//! `rulelab bench`

use std::time::Duration;

use super::{print, survey, tell};
use crate::catalog::{Origin, Scan};
use crate::engine::{EngineChoice, Resources};
use crate::plugin::Isa;
use crate::session::{Batch, Choice, Context, Index};
use crate::world::{Edges, Result, Size, Update};

const SIDE: i64 = 512;
const SAMPLE: Duration = Duration::from_millis(60);
/// The best of these counts, since noise only ever slows a run.
const SAMPLES: usize = 5;
/// Vector code is at least this much faster than one call a cell.
const VECTOR_GAIN: f64 = 4.0;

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
    tell("Billions of cell updates a second, on one thread.");
    rules.iter().try_for_each(|rule| bench(context, &scan, &index, rule))
}

fn bench(context: &Context, scan: &Scan, index: &Index, rule: &str) -> Result<()> {
    let open = |isa, update| {
        let mut context = context.clone();
        context.options.resources =
            Resources { isa, threads: 1, engine: EngineChoice::Bytes, ..context.options.resources };
        let mut choice = Choice { without_default: true, ..Choice::of_rule(rule) };
        let flags = &mut choice.flags;
        (flags.size, flags.edges) = (Some(Size::new(SIDE, SIDE)?), Some(Edges::Wrap));
        (flags.update, flags.seed) = (Some(update), Some(1));
        Batch::open(&context, scan, index, &choice)
    };
    let mut scalar = open(Isa::Scalar, Update::Sync)?;
    print(format!("\n{} ({}), {SIDE}x{SIDE} torus", scalar.rule.id(), scalar.rule_string()))?;
    let yardstick = measure(&mut scalar)?;
    let row = |name: String, speed: f64| {
        print(format!("  {name:<26} {speed:>8.3} {:>8.1}x", speed / yardstick))
    };
    row("scalar, one call a cell".into(), yardstick)?;
    let mut best = 0.0;
    for isa in
        Isa::available().filter(|&isa| isa > Isa::Scalar && isa <= context.options.resources.isa)
    {
        best = measure(&mut open(isa, Update::Sync)?)?;
        row(format!("bytes, {isa}"), best)?;
    }
    row(
        "bytes, asynchronous".into(),
        measure(&mut open(context.options.resources.isa, Update::Async)?)?,
    )?;
    if best < VECTOR_GAIN * yardstick {
        print(
            "  No gain from vector code. In Rust, mark `next` #[inline(always)], and avoid tables, `%`,\n  division, iterators over neighbors and types wider than u8. A rule in C makes its own\n  loop, and all rows above are alike unless it reads `rect->isa`.",
        )?;
    }
    Ok(())
}

fn measure(batch: &mut Batch) -> Result<f64> {
    let (mut generations, mut best) = (1, 0.0f64);
    for _ in 0..=SAMPLES {
        let seconds = batch.advance(generations, |_| {})?.0.as_secs_f64().max(1e-9);
        best = best.max(generations as f64 / seconds);
        generations = ((best * SAMPLE.as_secs_f64()) as u64).max(1);
    }
    Ok(best * (SIDE * SIDE) as f64 / 1e9)
}

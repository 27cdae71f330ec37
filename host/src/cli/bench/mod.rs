//! `rulelab bench`

mod diagnosis;
mod suspects;

use std::path::Path;
use std::time::Duration;

use self::diagnosis::{Code, Findings, diagnose};
use super::output::print;
use super::start::scan_workbench;
use crate::catalog::{File, Located, Origin, Preset, Scan, Source};
use crate::engine::{EngineChoice, Resources};
use crate::format::{decode, has_extension};
use crate::plugin::Isa;
use crate::session::{Context, HeadlessRun, LaunchArgs, RuleRegistry, RunTemplate};
use crate::world::{Edges, Location, Result, Size, Update};

const SIDE: i64 = 512;
const SAMPLE: Duration = Duration::from_millis(30);
/// The best of these counts, since noise only ever slows a run.
const SAMPLES: usize = 8;
const MOST_GENERATIONS: u64 = 256;

#[derive(clap::Args)]
pub struct Args {
    /// A rule's id or notation [default: every rule that needs no build]
    #[arg(value_name = "ID")]
    rule: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let (scan, rules) = scan_workbench(context, None);
    if let Some(rule) = &args.rule {
        let path = Path::new(rule);
        if path.extension().is_some() && path.is_file() {
            let remedy = "put it into the workbench's `rules` folder, and give the id that `rulelab list` shows";
            return Err(Location::path(path).problem(format!("`bench` takes no file; {remedy}")));
        }
        return bench(context, &scan, &rules, rule);
    }
    for (id, source) in &rules.rules {
        if !matches!(source.origin, Origin::Folder { .. }) {
            bench(context, &scan, &rules, id)?;
        }
    }
    Ok(())
}

fn bench(context: &Context, scan: &Scan, rules: &RuleRegistry, rule: &str) -> Result<()> {
    let named = Preset {
        rule: Some(Located { value: rule.into(), location: Location::file("bench") }),
        ..Preset::default()
    };
    let args_with = |flags| LaunchArgs { flags, without_default: true, ..LaunchArgs::default() };
    let (template, mut probe) = RunTemplate::new(context, scan, rules, &args_with(named.clone()))?;
    let traits = template.traits(&mut probe, &Preset::default())?;
    let size = traits.needs.size_near(Size::new(SIDE, SIDE)?);
    let usual_edges = traits.needs.edges_near(Edges::Wrap);
    let open = |engine, isa, edges, update| {
        let mut context = context.clone();
        context.options.resources =
            Resources { isa, threads: 1, engine, ..context.options.resources };
        let flags = Preset {
            size: Some(size),
            edges: Some(edges),
            update: Some(update),
            seed: Some(1),
            ..named.clone()
        };
        HeadlessRun::open(&context, scan, rules, &args_with(flags))
    };
    let widest = context.options.resources.isa;
    let torus = |engine, isa| move || open(engine, isa, usual_edges, Update::Sync);
    let in_random_order = || open(EngineChoice::Bytes, widest, usual_edges, Update::Async);
    print(format!(
        "{} ({}): billions of cell updates a second, from a random {size} start, on one thread",
        template.rule.id(),
        template.rule.string(&traits)
    ))?;
    if !traits.needs.orders.contains(&Update::Sync) {
        let name = if traits.has_events { "bytes, events" } else { "bytes, asynchronous" };
        return print(format!("  {name:<26} {:>8.3}\n", measure(&in_random_order)?));
    }
    let yardstick = measure(&torus(EngineChoice::Bytes, Isa::Scalar))?;
    let row = |name: &str, open: &dyn Fn() -> Result<HeadlessRun>| {
        // An engine that does not suit the rule refuses it.
        if open().is_err() {
            return Ok(0.0);
        }
        let speed = measure(open)?;
        print(format!("  {name:<26} {speed:>8.3} {:>8.1}x", speed / yardstick)).map(|()| speed)
    };
    print(format!("  {:<26} {yardstick:>8.3} {:>8.1}x", "scalar, one call a cell", 1.0))?;
    let vectors = || Isa::available().filter(|&isa| isa > Isa::Scalar && isa <= widest);
    let mut usual = 0.0;
    for isa in vectors() {
        let speed = row(&format!("bytes, {isa}"), &torus(EngineChoice::Bytes, isa))?;
        if isa <= Isa::Avx2 {
            usual = speed;
        }
    }
    row("bytes, asynchronous", &in_random_order)?;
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
    if template.rule.script.is_some() {
        // A script's language has no way to compute one cell at a time, so there is no gain to judge.
        return print("");
    }
    let findings = Findings {
        range: traits.range,
        has_fields: !traits.fields.is_empty(),
        one_call_a_cell: yardstick,
        usual,
    };
    print(format!("  {}\n", diagnose(&findings, code_of(context, &template.rule.source).as_ref())))
}

/// The source files of a rule in Rust or C, each with its name.
fn code_of(context: &Context, source: &Source) -> Option<Code> {
    let (language, files) = match &source.origin {
        Origin::Folder { language, files, .. } => (*language, files),
        _ => return None,
    };
    let mut texts = Vec::new();
    for path in files.iter().filter(|path| has_extension(path, &["rs", "c", "h"])) {
        let file = File::at(path, context.workbench.name_of(path));
        texts.push((file.name.clone(), decode(&file.bytes().ok()?).into_owned()));
    }
    Some(Code { language, files: texts })
}

/// Each sample starts anew, since a world that has settled costs some engines nothing.
fn measure(open: &dyn Fn() -> Result<HeadlessRun>) -> Result<f64> {
    let mut generations = 2;
    let mut best = 0.0f64;
    let mut cells = 0;
    for _ in 0..=SAMPLES {
        let mut run = open()?;
        cells = run.config.settings.size.cells();
        let advanced = run.advance(generations, |_| true)?;
        run.check_limit(&advanced)?;
        let seconds = advanced.time.as_secs_f64().max(1e-9);
        best = best.max(generations as f64 / seconds);
        generations = ((best * SAMPLE.as_secs_f64()) as u64).clamp(1, MOST_GENERATIONS);
    }
    Ok(best * cells as f64 / 1e9)
}

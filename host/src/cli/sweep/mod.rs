//! `rulelab sweep`

mod axis;
mod columns;
mod curves;
mod design;
mod long_table;
mod options;
mod results;
mod sheet;
mod summary;

use std::collections::HashSet;

use self::axis::Axis;
use self::curves::Curves;
use self::design::Design;
pub use self::options::Args;
use self::results::{Paths, Results};
use self::sheet::Sheet;
use super::args::check_writable;
use super::output::{fail_if_any, tell, usage_error, warn};
use super::progress::Progress;
use super::signals::{self, is_interrupted};
use super::start::scan_workbench;
use crate::format::has_extension;
use crate::session::{Context, Layers, Measuring, RunTemplate, SeriesPlan, Sweep};
use crate::world::{Location, Problem, Result};

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let paths = sort_outputs(args);
    check_writable(&args.out)?;
    check_writable(args.series.as_slice())?;
    let launch_args = args.world.launch_args()?;
    let (scan, rules) = scan_workbench(context, launch_args.file.as_deref());
    let (template, probe) = RunTemplate::new(context, &scan, &rules, &launch_args)?;
    template.check_params()?;
    let design = Design::new(&template, launch_args.flags.seed.unwrap_or(1), args)?;
    if let Some(path) = paths.sheets.first() {
        Sheet::check_fit(&design, path)?;
    }
    if let Some(path) = paths.charts.first() {
        Curves::check_fit(&design, path)?;
    }
    let last_generation = template.first_generation().saturating_add(args.steps);
    if let Some(first) = args.average_from.filter(|&first| first > last_generation) {
        let cause =
            format!("the runs end at generation {last_generation}, before {first}; raise --steps");
        return Err(Location::file("--average-from").problem(cause));
    }
    warn(&template.warnings());
    if template.layers.has_pattern() && design.axes.iter().any(Axis::varies_fill_density) {
        warn([&Layers::unused_density(&Location::file("--vary"))]);
    }

    signals::catch()?;
    let waiting_room = paths.series.map(long_table::make_waiting_room).transpose()?;
    let every = args.every.unwrap_or(1);
    let measuring = Measuring {
        columns: columns::find(&template, probe, &design, args.stop.until.as_ref())?,
        until: args.stop.until.clone().map(|condition| template.until(condition)),
        average_from: args.average_from,
        series: waiting_room
            .as_ref()
            .map(|folder| SeriesPlan { folder: folder.path().into(), every }),
    };
    let progress = Progress::begin(design.count, "runs")?;
    let mut results = Results::begin(&design, &measuring, &paths)?;
    let mut done = 0;
    let mut failed = 0;
    let mut lacks_column = false;
    let mut told_warnings = HashSet::new();
    let sweep = Sweep {
        context,
        template: &template,
        runs: design.count,
        steps: args.steps,
        measuring: &measuring,
        trial: &|index| design.trial(index, !paths.sheets.is_empty()),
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
        for warning in outcome.iter().flat_map(|outcome| &outcome.warnings) {
            if told_warnings.insert(warning.to_string()) {
                progress.tell(format!("warning: {warning}"));
            }
        }
        if let Ok(outcome) = &outcome
            && !lacks_column
            && let Some(name) = columns::find_missing(&measuring.columns, &design, &outcome.sample)
        {
            progress.tell(format!("warning: some runs have `{name}`, for which the table has no column; split the sweep into smaller ones"));
            lacks_column = true;
        }
        done += 1;
        progress.show(done);
        results.add(index, outcome.ok());
        results.has_outputs()
    });
    drop(progress);
    let mut title = title(&template, &design, args);
    if is_interrupted() {
        tell(format!("Interrupted after {done} of {} runs.", design.count));
        title += &format!(", interrupted after {done} of {} runs", design.count);
    }
    let mut problems = results.finish(&title);
    if failed > 0 {
        problems.push(Problem::new(format!("{failed} of {done} runs failed")));
    }
    fail_if_any(&problems)
}

fn sort_outputs(args: &Args) -> Paths<'_> {
    let mut paths = Paths { series: args.series.as_deref(), ..Paths::default() };
    for path in &args.out {
        if has_extension(path, &["csv"]) {
            paths.tables.push(path);
        } else if has_extension(path, &["png"]) {
            paths.sheets.push(path);
        } else if has_extension(path, &["svg"]) {
            paths.charts.push(path);
        } else {
            usage_error(format!(
                "--out {}: the name must end in .csv, .png or .svg",
                path.display()
            ));
        }
    }
    if let Some(path) = paths.series {
        let whole = |path: &std::path::Path| std::path::absolute(path).ok();
        if !has_extension(path, &["csv"]) {
            usage_error(format!("--series {}: the name must end in .csv", path.display()));
        } else if paths.tables.iter().any(|table| whole(table) == whole(path)) {
            usage_error(format!(
                "--series and --out both name {}; give each its own file",
                path.display()
            ));
        }
    }
    paths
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
        flags.edges.map(|edges| format!("edges={edges}")),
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
    let until =
        args.stop.until.as_ref().map(|until| format!(" or until {until}")).unwrap_or_default();
    format!(
        "{}{fixed}: up to {} generations{until}, {seeds}{shard}",
        template.rule.description.title, args.steps
    )
}

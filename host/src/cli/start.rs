//! How commands begin: by finding the workbench's rules, or by starting a world.

use std::path::Path;

use super::args::WorldArgs;
use super::output::warn;
use crate::catalog::{Preset, Scan};
use crate::session::{Context, HeadlessRun, Probe, RuleRegistry, RunTemplate};
use crate::world::Result;

/// The workbench's files and its rules. Unusable libraries are mentioned, and stop nothing.
pub fn scan_workbench(context: &Context, opened: Option<&Path>) -> (Scan, RuleRegistry) {
    let scan = Scan::of(&context.workbench, opened);
    let rules = RuleRegistry::complete(context, &scan);
    warn(&rules.problems);
    (scan, rules)
}

/// A run without a window, and what it takes to start more like it.
pub struct Started {
    pub run: HeadlessRun,
    pub rules: RuleRegistry,
    pub template: RunTemplate,
    pub probe: Probe,
}

/// Starts the world that the flags describe, and prints its warnings.
pub fn start_run(context: &Context, world: &WorldArgs) -> Result<Started> {
    let launch_args = world.launch_args()?;
    let (scan, rules) = scan_workbench(context, launch_args.file.as_deref());
    let (template, mut probe) = RunTemplate::new(context, &scan, &rules, &launch_args)?;
    warn(&template.warnings());
    let run = template.start(&mut probe, &Preset::default())?;
    warn(&run.warnings());
    Ok(Started { run, rules, template, probe })
}

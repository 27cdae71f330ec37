//! `rulelab new`

use super::output::{print, tell};
use super::start::scan_workbench;
use crate::catalog::{NewRule, Scan, Template, check_compiler, scaffold};
use crate::session::{Context, HeadlessRun, LaunchArgs, RuleRegistry, copy_rule};
use crate::world::{Content, Location, Result};

#[derive(clap::Args)]
pub struct Args {
    /// The rule's name in files and commands: lowercase letters, digits, `-` and `_`
    id: String,
    /// The language to write it in
    #[arg(long, default_value = "rust", ignore_case = true)]
    lang: Template,
    /// Copy this rule, with its controls and its default world; rps, life and forest-fire give a formula
    #[arg(long, value_name = "RULE", conflicts_with = "lang")]
    from: Option<String>,
}

pub fn run(context: &Context, Args { id, lang, from }: &Args) -> Result<()> {
    let (scan, rules) = scan_workbench(context, None);
    let new = match from {
        Some(original) => copy(context, &scan, &rules, original, id)?,
        None => scaffold(&context.workbench, id, *lang, &rules.rules)?,
    };
    for path in &new.files {
        print(path.display())?;
    }
    let which = if new.files.len() == 1 { "that" } else { "the first" };
    tell(format!("Start it with `rulelab --rule {id}`, then edit {which} file and save."));
    if from.is_none()
        && let Some(Err(cause)) = lang.compiled_language().map(check_compiler)
    {
        tell(format!("note: {cause}. A formula needs no compiler: use --lang formula."));
    }
    Ok(())
}

fn copy(
    context: &Context,
    scan: &Scan,
    rules: &RuleRegistry,
    original: &str,
    id: &str,
) -> Result<NewRule> {
    let mut args = LaunchArgs::of_rule(original);
    if let Some(rule) = &mut args.flags.rule {
        rule.location = Location::file("--from");
    }
    let mut run = HeadlessRun::open(context, scan, rules, &args)?;
    let mut export = run.export()?;
    if run.config.start.cells.is_none() {
        export.world.content = Content::Random;
    }
    copy_rule(context, rules, &export, Some(id))
}

//! `rulelab check`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{print, tell};
use crate::catalog::{Controls, File, Scan, Source, default_rule};
use crate::engine::Conformance;
use crate::session::{
    Context, HeadlessRun, LaunchArgs, PresetStore, Probe, RuleRegistry, variations,
};
use crate::world::{Location, Problem, Result, quoted};

const MOST_PRINTED: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// A rule's id, or the path of a library, a rule's folder, a TOML file, a pattern or a .rule file
    #[arg(value_name = "ID|PATH")]
    target: Option<PathBuf>,
}

struct Checker<'a> {
    context: &'a Context,
    scan: Arc<Scan>,
    problems: usize,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    // A rule that prints in `step` would bury the verdict.
    let (mut context, printed) = (context.clone(), AtomicUsize::new(0));
    context.options.output = Arc::new(move |line| match printed.fetch_add(1, Relaxed) {
        ..MOST_PRINTED => tell(line),
        MOST_PRINTED => tell("(further output is left out)"),
        _ => {}
    });
    let (context, target) = (&context, args.target.as_deref());
    let scan = Scan::of(
        &context.workbench,
        target.filter(|path| path.is_file() && !Source::is_library(path)),
    );
    let mut checker = Checker { context, scan: Arc::new(scan), problems: 0 };
    match target {
        None => checker.everything()?,
        Some(path) => checker.target(path)?,
    }
    match checker.problems {
        0 => Ok(()),
        1 => Err(Problem::new("1 problem")),
        count => Err(Problem::new(format!("{count} problems"))),
    }
}

impl Checker<'_> {
    fn report(&mut self, name: &str, problems: Vec<Problem>) -> Result<()> {
        self.problems += problems.len();
        problems.iter().for_each(tell);
        if problems.is_empty() { print(format!("{name}: ok")) } else { Ok(()) }
    }

    fn everything(&mut self) -> Result<()> {
        let index = RuleRegistry::complete(self.context, &self.scan);
        let mut problems = index.problems.clone();
        problems.extend(self.settings(&index, self.scan.settings()).err());
        let mut strays: Vec<&str> = self
            .scan
            .presets()
            .map(|(rule, _)| rule)
            .filter(|rule| index.source(rule).is_none())
            .collect();
        strays.dedup();
        problems.extend(
            strays
                .into_iter()
                .map(|rule| index.unknown(rule).or_at(&Location::file(&format!("presets/{rule}")))),
        );
        self.report(&self.context.workbench.dir.display().to_string(), problems)?;
        index.rules.iter().try_for_each(|(id, source)| self.rule(id, source, true))
    }

    fn target(&mut self, path: &Path) -> Result<()> {
        let name = path.display().to_string();
        if Source::is_library(path) {
            return self.rule(&name, &Source::library(path, name.clone()), false);
        }
        let index = RuleRegistry::complete(self.context, &self.scan);
        if let Some(source) = index.source(&name) {
            return self.rule(&name, source, true);
        }
        // A source file stands for the rule whose folder it is in.
        if path.is_file()
            && path.extension().is_some_and(|extension| extension == "c" || extension == "rs")
        {
            let whole = std::path::absolute(path).map_err(Problem::new)?;
            if let Some(source) = whole
                .ancestors()
                .skip(1)
                .take(3)
                .find_map(|folder| Source::folder_at(&self.context.workbench, folder))
            {
                return self.rule(&name, &source, false);
            }
        }
        if let Some(file) = self.scan.opened.clone() {
            let problem = self.file(&index, &file, path).err();
            return self.report(&name, problem.into_iter().collect());
        }
        match Source::folder_at(&self.context.workbench, path) {
            Some(source) => self.rule(&name, &source, false),
            None if path.is_dir() => {
                Err(Location::path(path).problem("this folder holds no Cargo.toml and no C source"))
            }
            None => {
                index.problems.iter().for_each(tell);
                Err(format!(
                    "there is no file {}, and it is an {}",
                    quoted(&name),
                    index.unknown(&name)
                )
                .into())
            }
        }
    }

    fn file(&self, index: &RuleRegistry, file: &File, path: &Path) -> Result<()> {
        if path.ends_with("workbench.toml") {
            return self.settings(index, Some(file));
        }
        if !path.ends_with("controls.toml") {
            return HeadlessRun::open(
                self.context,
                &self.scan,
                index,
                &LaunchArgs { file: Some(path.into()), ..LaunchArgs::default() },
            )
            .map(drop);
        }
        let id = file
            .folder_rule()
            .ok_or_else(|| file.location().problem("it must be in a folder presets/<rule>/"))?;
        let source = index.source(&id).ok_or_else(|| index.unknown(&id).or_at(&file.location()))?;
        let probe = Probe::load(self.context, source)?;
        if self.scan.controls(&id) == Some(file) {
            return PresetStore::read_controls(&self.scan, &probe).map(drop);
        }
        Controls::parse(file, &probe.rule.description).map(drop)
    }

    fn settings(&self, index: &RuleRegistry, file: Option<&File>) -> Result<()> {
        default_rule(file)?.map_or(Ok(()), |rule| index.check_id(&rule))
    }

    fn rule(&mut self, name: &str, source: &Source, with_files: bool) -> Result<()> {
        let problems = match Probe::load(self.context, source) {
            Ok(mut probe) => {
                let shelf = if with_files {
                    PresetStore::default().refreshed(&mut probe, &self.scan, None)
                } else {
                    PresetStore::default()
                };
                let mut problems: Vec<Problem> = conform(&mut probe, &shelf)
                    .err()
                    .into_iter()
                    .chain(shelf.problems().cloned())
                    .collect();
                problems.dedup();
                problems
            }
            Err(problem) => vec![problem],
        };
        self.report(name, problems)
    }
}

/// Tests the rule with its defaults, each parameter's extremes, and each preset's values.
fn conform(probe: &mut Probe, shelf: &PresetStore) -> Result<()> {
    let rule = probe.rule.clone();
    let mut all = variations(&probe.context.workbench, &rule.description);
    all.extend(shelf.presets().iter().map(|preset| preset.config.settings.params.clone()));
    for (number, params) in
        all.iter().enumerate().filter(|(number, params)| !all[..*number].contains(params))
    {
        let changed = params.iter().filter(|(key, value)| all[0][*key] != **value);
        let with: String = changed.map(|(key, value)| format!(" --set {key}={value}")).collect();
        let with = if with.is_empty() { with } else { format!(" (with{with})") };
        match probe.check(params) {
            Ok(Conformance::Failed(fault)) => return Err(rule.problem(fault + &with)),
            Ok(Conformance::Passed(digest)) if number == 0 => {
                let again = Probe::new(&probe.context, rule.clone()).check(params)?;
                if !matches!(again, Conformance::Passed(same) if same == digest) {
                    return Err(rule.problem("its results vary between runs; take chance from the SDK, not from the clock or the process"));
                }
            }
            Err(problem) if problem.location.is_some() => {
                return Err(rule.problem(problem.cause + &with));
            }
            Err(refusal) if number == 0 => {
                return Err(rule.problem(format!("it refuses its own defaults: {refusal}")));
            }
            // A rule may refuse a combination.
            Ok(Conformance::Passed(_)) | Err(_) => {}
        }
    }
    Ok(())
}

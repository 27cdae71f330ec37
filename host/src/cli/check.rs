//! `rulelab check`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::output::{print, tell, warn};
use crate::catalog::{
    Controls, File, Lesson, Preferences, Preset, Scan, Source, default_rule, source_in_folder,
};
use crate::engine::Conformance;
use crate::session::{
    Context, FileFinder, LaunchArgs, LibraryInspector, PresetStore, Probe, RuleRegistry, RunConfig,
    RunTemplate, preset_of_rule_file, variations,
};
use crate::worker::request::Check;
use crate::world::{Location, Params, Problem, Result, quoted};

/// A rule that prints in `step` would bury the result under more lines than this.
const MOST_PRINTED: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// A rule's id, or the path of a library, a rule's folder, a formula, a TOML file, a pattern or a .rule file
    #[arg(value_name = "ID|PATH")]
    target: Option<PathBuf>,
}

struct Checker<'a> {
    context: &'a Context,
    scan: Arc<Scan>,
    problem_count: usize,
}

/// What is checked with a rule.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    RuleAlone,
    /// Its controls, its presets and the files that it takes, too.
    WithItsFiles,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let mut context = context.clone();
    let printed = AtomicUsize::new(0);
    context.options.output = Arc::new(move |line| match printed.fetch_add(1, Relaxed) {
        ..MOST_PRINTED => tell(line),
        MOST_PRINTED => tell("(further output is left out)"),
        _ => {}
    });
    let target = args.target.as_deref();
    let file = target.filter(|path| path.is_file() && !Source::is_library(path));
    let scan = Arc::new(Scan::of(&context.workbench, file));
    let mut checker = Checker { context: &context, scan, problem_count: 0 };
    match target {
        None => checker.check_everything()?,
        Some(path) => checker.check_target(path)?,
    }
    match checker.problem_count {
        0 => Ok(()),
        1 => Err(Problem::new("1 problem")),
        count => Err(Problem::new(format!("{count} problems"))),
    }
}

impl Checker<'_> {
    fn report(&mut self, name: &str, problems: Vec<Problem>) -> Result<()> {
        self.problem_count += problems.len();
        for problem in &problems {
            tell(problem);
        }
        if problems.is_empty() { print(format!("{name}: ok")) } else { Ok(()) }
    }

    fn check_everything(&mut self) -> Result<()> {
        let rules = RuleRegistry::complete(self.context, &self.scan);
        let mut problems = rules.problems.clone();
        problems.extend(check_settings(&rules, self.scan.settings()).err());
        problems.extend(
            Lesson::files(&self.scan).filter_map(|file| Lesson::parse(file, &self.scan).err()),
        );
        let mut folders: Vec<&str> = self.scan.presets().map(|(rule, _)| rule).collect();
        folders.dedup();
        for folder in folders {
            if rules.source(folder).is_none() {
                let location = Location::file(&format!("presets/{folder}"));
                problems.push(rules.unknown(folder).or_at(&location));
            }
        }
        self.report(&self.context.workbench.dir.display().to_string(), problems)?;
        for (id, source) in &rules.rules {
            self.check_rule(id, source, Scope::WithItsFiles)?;
        }
        Ok(())
    }

    fn check_target(&mut self, path: &Path) -> Result<()> {
        let name = path.display().to_string();
        if Source::is_library(path) {
            let source = Source::library(path, name.clone());
            if is_language(self.context, &source) {
                return self.report(&name, Vec::new());
            }
            return self.check_rule(&name, &source, Scope::RuleAlone);
        }
        let rules = RuleRegistry::complete(self.context, &self.scan);
        if let Some(source) = rules.source(&name) {
            return self.check_rule(&name, source, Scope::WithItsFiles);
        }
        if let Some(source) = self.rule_folder_around(path) {
            return self.check_rule(&name, &source, Scope::RuleAlone);
        }
        let scan = self.scan.clone();
        if let Some(file) = scan.followed(path) {
            return match rules.script_in(file) {
                Some(source) => self.check_rule(&name, &source, Scope::WithItsFiles),
                None => self.report_file(&name, &rules, file, path),
            };
        }
        if let Some(source) = source_in_folder(&self.context.workbench, path) {
            return self.check_rule(&name, &source, Scope::RuleAlone);
        }
        if path.is_dir() {
            return Err(
                Location::path(path).problem("this folder holds no Cargo.toml and no C source")
            );
        }
        // A rule table goes by the name or the path that `rulelab list` gives it, or by its file name.
        let mut data = scan.data.iter();
        if let Some((path, file)) =
            data.find(|(path, file)| file.stem() == name || path.ends_with(&name))
        {
            return self.report_file(&name, &rules, file, path);
        }
        for problem in &rules.problems {
            tell(problem);
        }
        let unknown = rules.unknown(&name);
        Err(format!("there is no file {}, and it is an {unknown}", quoted(&name)).into())
    }

    fn report_file(
        &mut self,
        name: &str,
        rules: &RuleRegistry,
        file: &File,
        path: &Path,
    ) -> Result<()> {
        let problem = self.check_file(rules, file, path).err();
        self.report(name, Vec::from_iter(problem))
    }

    /// A source file stands for the rule whose folder it is in.
    fn rule_folder_around(&self, path: &Path) -> Option<Source> {
        let extension = path.extension()?;
        if !path.is_file() || (extension != "c" && extension != "rs") {
            return None;
        }
        let whole = std::path::absolute(path).ok()?;
        let mut folders = whole.ancestors().skip(1).take(3);
        folders.find_map(|folder| source_in_folder(&self.context.workbench, folder))
    }

    fn check_file(&self, rules: &RuleRegistry, file: &File, path: &Path) -> Result<()> {
        if path.ends_with("workbench.toml") {
            return check_settings(rules, Some(file));
        }
        if Preferences::are_at(path, &self.context.workbench) {
            return Preferences::read(&self.context.workbench).map(drop);
        }
        if path.ends_with("controls.toml") {
            return self.check_controls(rules, file);
        }
        if Lesson::is_in(file) {
            return Lesson::parse(file, &self.scan).map(drop);
        }
        let args = LaunchArgs::of_file(path);
        let (template, mut probe) = RunTemplate::new(self.context, &self.scan, rules, &args)?;
        warn(&template.warnings());
        template.start(&mut probe, &Preset::default())?;
        Ok(())
    }

    fn check_controls(&self, rules: &RuleRegistry, file: &File) -> Result<()> {
        let Some(id) = file.folder_rule() else {
            return Err(file.location().problem("it must be in a folder presets/<rule>/"));
        };
        let source = rules.source(&id).ok_or_else(|| rules.unknown(&id).or_at(&file.location()))?;
        let rule = Probe::load(self.context, source)?.rule;
        let controls = if self.scan.controls(&id) == Some(file) {
            PresetStore::read_controls(&self.scan, &rule)?
        } else {
            Controls::parse(file, &rule.description)?
        };
        warn(&controls.warnings);
        Ok(())
    }

    fn check_rule(&mut self, name: &str, source: &Source, scope: Scope) -> Result<()> {
        let mut probe = match Probe::load(self.context, source) {
            Ok(probe) => probe,
            Err(problem) => return self.report(name, vec![problem]),
        };
        let rule = probe.rule.clone();
        warn(&rule.warnings());
        let mut params_to_test = variations(self.context, &rule.description);
        let mut problems = Vec::new();
        if scope == Scope::WithItsFiles {
            let store = PresetStore::default().refreshed(&mut probe, &self.scan, None);
            problems.extend(store.problems().cloned());
            warn(store.warnings());
            for preset in store.presets() {
                params_to_test.push(preset.config.settings.params.clone());
            }
            let finder = FileFinder::new(&self.context.workbench, &rule.description, None);
            for (key, file) in finder.available(&self.scan) {
                let preset = preset_of_rule_file(rule.id(), key, file);
                match RunConfig::compose(&mut probe, &[&preset]) {
                    Ok(config) => params_to_test.push(config.settings.params),
                    Err(problem) if problems.contains(&problem) => {}
                    Err(problem) => problems.push(problem),
                }
            }
        }
        if let Err(problem) = check_conformance(&mut probe, &params_to_test) {
            problems.insert(0, problem);
        }
        problems.dedup();
        self.report(name, problems)
    }
}

/// A language has no cells to test until it is given a script.
fn is_language(context: &Context, source: &Source) -> bool {
    let inspector = LibraryInspector::default();
    inspector.inspect(context, std::slice::from_ref(source));
    inspector.wait(Duration::MAX);
    !inspector.syntaxes().is_empty()
}

fn check_settings(rules: &RuleRegistry, file: Option<&File>) -> Result<()> {
    match default_rule(file)? {
        Some(rule) => rules.check_id(&rule),
        None => Ok(()),
    }
}

/// Tests the rule with each of these sets of parameters, of which the first are its defaults.
fn check_conformance(probe: &mut Probe, all: &[Params]) -> Result<()> {
    let rule = probe.rule.clone();
    for (index, params) in all.iter().enumerate() {
        if all[..index].contains(params) {
            continue;
        }
        let with = flags_for(params, &all[0]);
        let reply = probe.ask(Check(params.clone()));
        match reply.map_err(|fault| rule.problem(fault.cause + &with))? {
            Ok(Conformance::Failed(cause)) => return Err(rule.problem(cause + &with)),
            Ok(Conformance::Passed(digest)) if index == 0 => {
                let again = Probe::new(&probe.context, rule.clone()).ask(Check(params.clone()))?;
                if !matches!(again, Ok(Conformance::Passed(same)) if same == digest) {
                    return Err(rule.problem("its results vary between runs; take chance from the SDK, not from the clock or the process"));
                }
            }
            Err(refusal) if index == 0 => {
                return Err(rule.problem(format!("it refuses its own defaults: {refusal}")));
            }
            // A rule may refuse a combination.
            Ok(Conformance::Passed(_)) | Err(_) => {}
        }
    }
    Ok(())
}

/// The end of a message, which names the flags that lead from `defaults` to `params`.
fn flags_for(params: &Params, defaults: &Params) -> String {
    let changed = params.iter().filter(|&(key, value)| defaults.get(key) != Some(value));
    let flags: Vec<String> = changed.map(|(key, value)| format!("--set {key}={value}")).collect();
    if flags.is_empty() { String::new() } else { format!(" (with {})", flags.join(" ")) }
}

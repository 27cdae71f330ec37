//! Which source stands for each rule id, and which rule a rule string means.

use std::path::Path;
use std::thread;
use std::time::Duration;

use super::discovery::Inspection;
use super::file_params::places;
use super::{LibraryInspector, Probe};
use crate::catalog::{Located, Scan, Source};
use crate::session::Context;
use crate::session::job::catch_panic;
use crate::worker::request::Parse;
use crate::world::{Location, Parsed, Problem, Result, did_you_mean, quoted};

#[derive(Clone, Default)]
pub struct RuleRegistry {
    /// In the order in which notations are tried: the built-ins' ids, then the others by id.
    pub rules: Vec<(String, Source)>,
    /// Why some libraries cannot be used.
    pub problems: Vec<Problem>,
    built_in_count: usize,
}

impl RuleRegistry {
    /// Waits until every library has been inspected.
    pub fn complete(context: &Context, scan: &Scan) -> Self {
        let inspector = LibraryInspector::default();
        inspector.inspect(context, &scan.sources);
        inspector.wait(Duration::MAX);
        Self::new(scan, &inspector)
    }

    /// Leaves out the libraries whose ids `inspector` has not learned yet.
    pub fn new(scan: &Scan, inspector: &LibraryInspector) -> Self {
        let mut registry = Self::default();
        for source in &scan.sources {
            let info = inspector.info(source);
            if let Inspection::Failed(problem) = info.inspection {
                registry.problems.push(problem);
            }
            if let Some(id) = source.id.clone().or(info.id) {
                registry.add(id, source);
            }
        }
        registry.rules[registry.built_in_count..].sort_by(|a, b| a.0.cmp(&b.0));
        registry
    }

    fn add(&mut self, id: String, source: &Source) {
        match self.rules.iter_mut().find(|(known_id, _)| *known_id == id) {
            Some((_, known)) if known.is_built_in() => *known = source.clone(),
            Some(_) if source.is_built_in() => {}
            Some((_, known)) => {
                let cause = format!(
                    "it has the same id, `{id}`, as {}, which is used instead; remove one of them",
                    known.name
                );
                self.problems.push(Location::file(&source.name).problem(cause));
            }
            None => {
                if source.is_built_in() {
                    self.built_in_count += 1;
                }
                self.rules.push((id, source.clone()));
            }
        }
    }

    pub fn ids(&self) -> Vec<String> {
        self.rules.iter().map(|(id, _)| id.clone()).collect()
    }

    /// Patterns spell ids in any letter case, as in `rule = Life`.
    pub fn source(&self, id: &str) -> Option<&Source> {
        let (_, source) = self.rules.iter().find(|(known, _)| known.eq_ignore_ascii_case(id))?;
        Some(source)
    }

    pub fn check_id(&self, id: &Located<String>) -> Result<()> {
        match self.source(&id.value) {
            Some(_) => Ok(()),
            None => Err(self.unknown(&id.value).or_at(&id.location)),
        }
    }

    pub fn unknown(&self, text: &str) -> Problem {
        Problem::new(format!("unknown rule {}; {}", quoted(text), did_you_mean(text, self.ids())))
    }

    /// Loads the rule that `text` means: by its id, its notation, or the name of a file that it
    /// takes. The order is fixed, so that installing a plugin never changes what a file means.
    pub fn resolve(&self, context: &Context, text: &str, beside: Option<&Path>) -> Result<Probe> {
        if let Some(source) = self.source(text) {
            return Probe::load(context, source);
        }
        let (built_in, others) = self.rules.split_at(self.built_in_count);
        let answers = built_in.iter().map(|(_, source)| ask_about(context, source, text));
        // The others are asked only if need be, since any of them may hang or need a build.
        let later_answers = std::iter::once_with(|| ask_side_by_side(context, others, text));
        let mut declined = Vec::new();
        let mut failures = Vec::new();
        for answer in answers.chain(later_answers.flatten()) {
            match answer {
                Ok((Parsed::Mine(_), probe)) => return Ok(probe),
                Ok((Parsed::Wrong(cause), _)) => return Err(wrong_notation(text, &cause)),
                Ok((Parsed::NotMine, probe)) => declined.push(probe),
                Err(problem) => failures.push(problem),
            }
        }
        match declined.iter().position(|probe| probe.params_for_file(text, beside).is_some()) {
            Some(index) => Ok(declined.swap_remove(index)),
            None => Err(self.unresolved(context, text, &declined, &failures)),
        }
    }

    /// Says that no rule took `text`, where a file of that name would go, and who could not be asked.
    fn unresolved(
        &self,
        context: &Context,
        text: &str,
        declined: &[Probe],
        failures: &[Problem],
    ) -> Problem {
        let mut message = self.unknown(text).to_string();
        let mut file_params =
            declined.iter().flat_map(|probe| probe.rule.description.file_params());
        if let Some((_, extension)) = file_params.next()
            && !text.is_empty()
            && !text.contains(['/', ','])
        {
            let file = quoted(&format!("{text}.{extension}"));
            message += &format!("\nIf it is a file, put {file} {}.", places(&context.workbench));
        }
        for failure in failures {
            let failure = failure.to_string();
            message += &format!("\nnot asked: {}", failure.lines().next().unwrap_or_default());
        }
        message.into()
    }

    /// The id of the first rule that takes files with this extension, and its parameter's key.
    pub fn rule_for_extension(
        &self,
        context: &Context,
        extension: &str,
    ) -> Option<(String, String)> {
        self.rules.iter().find_map(|(id, source)| {
            let rule = Probe::load(context, source).ok()?.rule;
            let mut params = rule.description.file_params();
            let (key, _) = params.find(|(_, taken)| taken.eq_ignore_ascii_case(extension))?;
            Some((id.clone(), key.into()))
        })
    }
}

fn ask_about(context: &Context, source: &Source, text: &str) -> Result<(Parsed, Probe)> {
    let mut probe = Probe::load(context, source)?;
    Ok((probe.ask(Parse(text.into()))?, probe))
}

fn ask_side_by_side(
    context: &Context,
    rules: &[(String, Source)],
    text: &str,
) -> Vec<Result<(Parsed, Probe)>> {
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for (_, source) in rules {
            threads.push(scope.spawn(|| catch_panic(|| ask_about(context, source, text))));
        }
        threads.into_iter().filter_map(|thread| thread.join().ok()).collect()
    })
}

pub fn wrong_notation(text: &str, cause: &str) -> Problem {
    Problem::new(format!("the rule {} is wrong: {cause}", quoted(text)))
}

//! Finds the rule that a rule string means, if it is no id.

use std::path::Path;
use std::{mem, thread};

use super::Probe;
use super::file_params::places;
use crate::catalog::{NearbyFiles, Source, rule_named};
use crate::session::Context;
use crate::session::job::catch_panic;
use crate::worker::request::{Parse, ParseWithoutFallback};
use crate::world::{Advice, Parsed, Problem, Result, quoted};

type Answer = Result<(Parsed, Probe)>;

pub struct Search<'a> {
    context: &'a Context,
    text: &'a str,
    /// The rules that have not taken the text as their notation.
    declined: Vec<Probe>,
    /// Why the first rule that knows the notation has refused the text. Another may still take it.
    refusal: Option<String>,
    /// Why some rules could not be asked.
    failures: Vec<Problem>,
}

/// The sources of the rules that may have a notation, or take a file. Scripts do neither.
pub fn libraries(rules: &[(String, Source)]) -> impl Iterator<Item = &Source> {
    rules.iter().map(|(_, source)| source).filter(|source| source.script().is_none())
}

impl<'a> Search<'a> {
    pub fn new(context: &'a Context, text: &'a str) -> Self {
        Self { context, text, declined: Vec::new(), refusal: None, failures: Vec::new() }
    }

    /// The order is fixed, so that neither installing a plugin nor a new release changes what a
    /// file means. `script` is one of this name that lies beside the file.
    pub fn run(
        &mut self,
        built_in: &[(String, Source)],
        others: &[(String, Source)],
        files: &NearbyFiles,
        script: Option<&Source>,
    ) -> Option<Result<Probe>> {
        let Self { context, text, .. } = *self;
        let in_turn = libraries(built_in).map(|source| ask_about(context, source, text));
        let of_first_release = self
            .first_to_take(in_turn)
            // The others are asked only if need be, since any of them may hang or need a build.
            .or_else(|| self.first_to_take(ask_side_by_side(context, libraries(others), text)))
            .or_else(|| self.take_declined(|probe| probe.params_for_file(text, files).is_some()));
        if let (None, Some(script)) = (&of_first_release, script) {
            return Some(Probe::load(context, script));
        }
        of_first_release
            .or_else(|| self.by_fallback())
            .or_else(|| self.take_declined(|probe| probe.params_for_golly(text).is_some()))
            .or_else(|| self.by_name())
            .map(Ok)
    }

    fn first_to_take(&mut self, answers: impl IntoIterator<Item = Answer>) -> Option<Probe> {
        for answer in answers {
            match answer {
                Ok((Parsed::Mine(_), probe)) => return Some(probe),
                Ok((Parsed::Wrong(cause), probe)) => {
                    self.refusal.get_or_insert(cause);
                    self.declined.push(probe);
                }
                Ok((Parsed::NotMine, probe)) => self.declined.push(probe),
                Err(problem) => self.failures.push(problem),
            }
        }
        None
    }

    fn take_declined(&mut self, mut test: impl FnMut(&mut Probe) -> bool) -> Option<Probe> {
        let index = self.declined.iter_mut().position(&mut test)?;
        Some(self.declined.remove(index))
    }

    fn by_fallback(&mut self) -> Option<Probe> {
        let text = self.text;
        let ask_again = |mut probe: Probe| Ok((probe.ask(Parse(text.into()))?, probe));
        let declined = mem::take(&mut self.declined);
        self.first_to_take(declined.into_iter().map(ask_again))
    }

    fn by_name(&mut self) -> Option<Probe> {
        let string = rule_named(self.text)?;
        self.take_declined(|probe| matches!(probe.ask(Parse(string.clone())), Ok(Parsed::Mine(_))))
    }

    /// Says why the text is wrong. Or else it adds to `unknown` where a file of that name would go,
    /// and who could not be asked.
    pub fn into_problem(self, unknown: Problem) -> Problem {
        let text = self.text;
        if let Some(cause) = &self.refusal {
            return wrong_notation(text, cause);
        }
        let mut message = unknown.to_string();
        let mut file_params =
            self.declined.iter().flat_map(|probe| probe.rule.description.file_params());
        let path = Path::new(text);
        if let Some(stem) = path.file_stem().filter(|_| path.is_file()) {
            message += &format!(
                "\nTo run that file, {}. With a pattern in the same folder, {}{}`.",
                Advice::OpenFileItself,
                Advice::NameRuleFile,
                stem.display()
            );
        } else if let Some((_, extension)) = file_params.next()
            && !text.is_empty()
            && !text.contains(['/', ','])
        {
            let file = quoted(&format!("{text}.{extension}"));
            let places = places(&self.context.workbench);
            message += &format!("\nIf it is a file, put {file} {places}.");
        }
        for failure in &self.failures {
            let failure = failure.to_string();
            message += &format!("\nnot asked: {}", failure.lines().next().unwrap_or_default());
        }
        message.into()
    }
}

fn ask_about(context: &Context, source: &Source, text: &str) -> Answer {
    let mut probe = Probe::load(context, source)?;
    Ok((probe.ask(ParseWithoutFallback(text.into()))?, probe))
}

fn ask_side_by_side<'a>(
    context: &Context,
    sources: impl Iterator<Item = &'a Source>,
    text: &str,
) -> Vec<Answer> {
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for source in sources {
            threads.push(scope.spawn(|| catch_panic(|| ask_about(context, source, text))));
        }
        threads.into_iter().filter_map(|thread| thread.join().ok()).collect()
    })
}

pub fn wrong_notation(text: &str, cause: &str) -> Problem {
    Problem::new(format!("the rule {} is wrong: {cause}", quoted(text)))
}

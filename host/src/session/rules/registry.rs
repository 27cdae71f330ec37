//! Which source stands for each rule id, and which rule a rule string means.

use std::path::Path;
use std::thread;
use std::time::Duration;

use crate::catalog::{Located, Scan, Source};
use crate::session::rules::discovery::LibraryInspector;
use crate::session::rules::file_params::places;
use crate::session::{Context, Probe};
use crate::world::{Location, Parsed, Problem, Result, did_you_mean, quoted};

#[derive(Clone, Default)]
pub struct RuleRegistry {
    /// In the order in which notations are tried: the built-ins' ids, then the others by id.
    pub rules: Vec<(String, Source)>,
    /// Libraries that cannot be used.
    pub problems: Vec<Problem>,
    built_ins: usize,
}

impl RuleRegistry {
    /// Waits until every library has been examined.
    pub fn complete(context: &Context, scan: &Scan) -> Self {
        let examiner = LibraryInspector::default();
        examiner.examine(context, &scan.sources);
        examiner.wait(Duration::MAX);
        Self::new(scan, &examiner)
    }

    pub(in crate::session) fn new(scan: &Scan, examiner: &LibraryInspector) -> Self {
        let mut index = Self::default();
        for source in &scan.sources {
            let verdict = examiner.verdict(source);
            index.problems.extend(verdict.problem);
            let Some(id) = source.id.clone().or(verdict.id) else { continue };
            match index.rules.iter_mut().find(|(own, _)| *own == id) {
                Some((_, known)) if known.is_built_in() => *known = source.clone(),
                Some(_) if source.is_built_in() => {}
                Some((_, known)) => {
                    let cause = format!(
                        "it has the same id, `{id}`, as {}, which is used instead; remove one of them",
                        known.name
                    );
                    index.problems.push(Location::file(&source.name).problem(cause));
                }
                None => {
                    index.built_ins += usize::from(source.is_built_in());
                    index.rules.push((id, source.clone()));
                }
            }
        }
        index.rules[index.built_ins..].sort_by(|a, b| a.0.cmp(&b.0));
        index
    }

    pub fn ids(&self) -> Vec<String> {
        self.rules.iter().map(|(id, _)| id.clone()).collect()
    }

    /// Patterns spell ids in any letter case, as in `rule = Life`.
    pub fn source(&self, id: &str) -> Option<&Source> {
        self.rules.iter().find(|(own, _)| own.eq_ignore_ascii_case(id)).map(|(_, source)| source)
    }

    pub fn check_id(&self, id: &Located<String>) -> Result<()> {
        self.source(&id.value).map(drop).ok_or_else(|| self.unknown(&id.value).or_at(&id.location))
    }

    pub fn unknown(&self, text: &str) -> Problem {
        Problem::new(format!("unknown rule {}; {}", quoted(text), did_you_mean(text, self.ids())))
    }

    /// Loads the rule that `text` means. The order is fixed, so that installing a plugin never
    /// changes what a file means.
    pub fn resolve(&self, context: &Context, text: &str, beside: Option<&Path>) -> Result<Probe> {
        if let Some(source) = self.source(text) {
            return Probe::load(context, source);
        }
        let ask = |source: &Source| {
            let mut probe = Probe::load(context, source)?;
            Ok((probe.parse(text)?, probe))
        };
        let (built_in, others) = self.rules.split_at(self.built_ins);
        // The others side by side, and only if need be, since any of them may hang or need a build.
        let others = std::iter::once_with(|| {
            thread::scope(|scope| {
                let asked: Vec<_> =
                    others.iter().map(|(_, source)| scope.spawn(|| ask(source))).collect();
                asked
                    .into_iter()
                    .filter_map(|thread| thread.join().ok())
                    .collect::<Vec<Result<_>>>()
            })
        });
        let (mut strangers, mut unasked) = (Vec::new(), String::new());
        for answer in built_in.iter().map(|(_, source)| ask(source)).chain(others.flatten()) {
            match answer {
                Ok((Parsed::Mine(_), probe)) => return Ok(probe),
                Ok((Parsed::Wrong(cause), _)) => return Err(wrong_notation(text, &cause)),
                Ok((Parsed::NotMine, probe)) => strangers.push(probe),
                Err(problem) => {
                    unasked += &format!(
                        "\nnot asked: {}",
                        problem.to_string().lines().next().unwrap_or_default()
                    )
                }
            }
        }
        let kinds = strangers.iter().flat_map(|probe| probe.rule.description.file_params());
        let hint = kinds.map(|(_, extension)| quoted(&format!("{text}.{extension}"))).next();
        let hint = hint.filter(|_| !text.is_empty() && !text.contains(['/', ',']));
        let hint = hint
            .map(|file| format!("\nIf it is a file, put {file} {}.", places(&context.workbench)));
        let taker =
            strangers.into_iter().find(|probe| probe.params_for_file(text, beside).is_some());
        taker.ok_or_else(|| {
            format!("{}{}{unasked}", self.unknown(text), hint.unwrap_or_default()).into()
        })
    }

    /// The first rule that takes files with this extension, and the key of its parameter.
    pub fn taker_of(&self, context: &Context, extension: &str) -> Option<(String, String)> {
        self.rules.iter().find_map(|(id, source)| {
            let rule = Probe::load(context, source).ok()?.rule;
            let (key, _) = rule.description.file_params().find(|(_, own)| *own == extension)?;
            Some((id.clone(), key.into()))
        })
    }
}

pub(in crate::session) fn wrong_notation(text: &str, cause: &str) -> Problem {
    Problem::new(format!("the rule {} is wrong: {cause}", quoted(text)))
}

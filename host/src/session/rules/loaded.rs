//! A rule that has been built and loaded once, and a way to ask it questions.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use crate::catalog::Source;
use crate::engine::Conformance;
use crate::session::Context;
use crate::session::rules::file_params::FileFinder;
use crate::worker::{Event, Fault, Request, Worker};
use crate::world::{Description, Location, Params, Parsed, Problem, Result, Traits, WorldSettings};

pub struct Rule {
    pub source: Source,
    pub description: Description,
    /// Kept, so that this version can be started again after its file has changed.
    library: Cow<'static, [u8]>,
}

impl Rule {
    pub fn start(&self, context: &Context) -> Result<Worker, Fault> {
        Worker::start(&self.library, &context.options).map(|(worker, _)| worker)
    }

    pub fn id(&self) -> &str {
        &self.description.id
    }

    /// The memory that keeping this version takes.
    pub fn bytes(&self) -> usize {
        if let Cow::Owned(library) = &self.library { library.len() } else { 0 }
    }

    /// The notation, or else the id.
    pub fn string(&self, traits: &Traits) -> String {
        traits.notation.clone().unwrap_or_else(|| self.id().into())
    }

    pub fn problem(&self, cause: impl std::fmt::Display) -> Problem {
        Location::file(&self.source.name).problem(cause)
    }
}

/// A rule with a worker that holds nothing of value, and so can be replaced when a question kills it.
pub struct Probe {
    pub rule: Arc<Rule>,
    pub context: Context,
    worker: Option<Worker>,
    /// Set once a question has hung, so that no more time is spent on others.
    hang: Option<Fault>,
}

impl Probe {
    pub fn new(context: &Context, rule: Arc<Rule>) -> Self {
        Self { rule, context: context.clone(), worker: None, hang: None }
    }

    /// Builds the source if it is stale, and loads it.
    pub fn load(context: &Context, source: &Source) -> Result<Self> {
        let built = source.build(&context.workbench)?;
        built.warnings.lines().for_each(|line| (context.options.output)(line));
        let location = Location::file(&source.name);
        let (worker, description) = Worker::start(&built.library, &context.options)
            .map_err(|fault| location.problem(fault))?;
        if let Some(id) = source.id.as_ref().filter(|id| **id != description.id) {
            let own = &description.id;
            return Err(location.problem(format!(
                "the rule's id is `{own}`, but its folder is `{id}`; make them the same"
            )));
        }
        let rule = Arc::new(Rule { source: source.clone(), description, library: built.library });
        Ok(Self { worker: Some(worker), ..Self::new(context, rule) })
    }

    pub fn take_worker(&mut self) -> Result<Worker> {
        self.worker.take().map_or_else(
            || self.rule.start(&self.context).map_err(|fault| self.rule.problem(fault)),
            Ok,
        )
    }

    pub fn give_worker(&mut self, worker: Worker) {
        self.worker = Some(worker);
    }

    /// A refusal comes back with no spot, for the caller to give; a fault is the rule's own.
    fn ask<T>(&mut self, request: Request, answer: impl FnOnce(Event) -> Option<T>) -> Result<T> {
        if let Some(hang) = &self.hang {
            return Err(self.rule.problem(hang));
        }
        let mut worker = self.take_worker()?;
        let event = worker.ask(request).map_err(|fault| {
            self.hang = Some(fault.clone()).filter(Fault::is_hang);
            self.rule.problem(fault)
        })?;
        self.worker = Some(worker);
        expect(event, answer)
    }

    pub fn inspect(&mut self, params: &Params) -> Result<Traits> {
        self.traits(Request::Inspect(params.clone()))
    }

    pub fn admit(&mut self, settings: &WorldSettings) -> Result<Traits> {
        self.traits(Request::Admit(settings.clone()))
    }

    fn traits(&mut self, request: Request) -> Result<Traits> {
        self.ask(
            request,
            |event| if let Event::Traits(traits) = event { Some(traits) } else { None },
        )
    }

    pub fn check(&mut self, params: &Params) -> Result<Conformance> {
        self.ask(Request::Check(params.clone()), |event| {
            if let Event::Checked(result) = event { Some(result) } else { None }
        })
    }

    pub fn parse(&mut self, text: &str) -> Result<Parsed> {
        self.ask(Request::Parse(text.into()), |event| {
            if let Event::Parsed(parsed) = event { Some(parsed) } else { None }
        })
    }

    /// Whether a rule string could mean this rule.
    pub fn is_meant_by(&mut self, text: &str, beside: Option<&Path>) -> bool {
        let text = text.split(':').next().unwrap_or_default().trim();
        text.eq_ignore_ascii_case(self.rule.id())
            || self.parse(text) != Ok(Parsed::NotMine)
            || self.params_for_file(text, beside).is_some()
    }

    /// The parameters, if `name` is a file that this rule takes.
    pub fn params_for_file(&self, name: &str, beside: Option<&Path>) -> Option<Params> {
        FileFinder::new(&self.context.workbench, &self.rule.description, beside).params_for(name)
    }
}

/// The answer that `pick` finds in `event`, or the worker's refusal.
pub fn expect<T>(event: Event, pick: impl FnOnce(Event) -> Option<T>) -> Result<T> {
    match event {
        Event::Refused(cause) | Event::Stopped(cause) => Err(cause.into()),
        event => pick(event).ok_or_else(|| Problem::new("the worker answered out of turn")),
    }
}

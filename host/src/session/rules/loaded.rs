//! One version of a rule, which has been built and has loaded at least once.

use std::borrow::Cow;
use std::fmt::Display;

use super::{FileFinder, attached};
use crate::catalog::Source;
use crate::session::Context;
use crate::worker::Worker;
use crate::world::{Description, Location, Problem, Result, Traits, WorldSettings};

pub struct Rule {
    pub source: Source,
    pub description: Description,
    /// The library is kept so that this version can be started again after its file has changed.
    library: Cow<'static, [u8]>,
}

impl Rule {
    /// Builds the source if it is stale, and returns the rule with the worker that loaded it.
    pub fn load(context: &Context, source: &Source) -> Result<(Self, Worker)> {
        let built = source.build(&context.workbench)?;
        for line in built.warnings.lines() {
            (context.options.output)(line);
        }
        let location = Location::file(&source.name);
        let (worker, description) = Worker::start(&built.library, &context.options)
            .map_err(|fault| location.problem(fault))?;
        if let Some(folder) = &source.id
            && *folder != description.id
        {
            let id = &description.id;
            return Err(location.problem(format!(
                "the rule's id is `{id}`, but its folder is `{folder}`; make them the same"
            )));
        }
        Ok((Self { source: source.clone(), description, library: built.library }, worker))
    }

    pub fn start_worker(&self, context: &Context) -> Result<Worker> {
        match Worker::start(&self.library, &context.options) {
            Ok((worker, _)) => Ok(worker),
            Err(fault) => Err(self.problem(fault)),
        }
    }

    pub fn id(&self) -> &str {
        &self.description.id
    }

    /// The memory that keeping this version takes.
    pub fn bytes(&self) -> usize {
        match &self.library {
            Cow::Owned(library) => library.len(),
            Cow::Borrowed(_) => 0,
        }
    }

    /// The notation, or else the id.
    pub fn string(&self, traits: &Traits) -> String {
        traits.notation.clone().unwrap_or_else(|| self.id().into())
    }

    /// Carries settings over from another version of the rule.
    pub fn adapt(&self, context: &Context, settings: &WorldSettings) -> Result<WorldSettings> {
        let mut params = self.description.adapt(&settings.params);
        // A parameter that is new in this version may name a file that has not been read yet.
        let carried = attached(&self.description, &settings.params);
        FileFinder::new(&context.workbench, &self.description, None)
            .attach(&mut params, &carried, context.memory())
            .map_err(|cause| self.problem(cause))?;
        Ok(WorldSettings { params, ..settings.clone() })
    }

    /// A problem that names the rule's source as its place.
    pub fn problem(&self, cause: impl Display) -> Problem {
        Location::file(&self.source.name).problem(cause)
    }
}

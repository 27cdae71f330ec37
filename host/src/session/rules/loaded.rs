//! One version of a rule, which has been built and has loaded at least once.

use std::borrow::Cow;
use std::fmt::Display;

use super::{FileFinder, attached};
use crate::catalog::{File, Home, Scan, Source};
use crate::session::Context;
use crate::worker::{Contents, Worker};
use crate::world::{Description, Location, Problem, Result, Script, Traits, WorldSettings};

pub struct Rule {
    pub source: Source,
    pub description: Description,
    /// These are kept so that this version can be started again after its files have changed.
    library: Cow<'static, [u8]>,
    pub script: Option<Script>,
}

impl Rule {
    /// Builds the source if it is stale, and returns the rule with the worker that loaded it.
    pub fn load(context: &Context, source: &Source) -> Result<(Self, Worker)> {
        let built = source.build(&context.workbench)?;
        let options = context.options_for(source);
        for line in built.warnings.lines() {
            (options.output)(line);
        }
        let location = Location::file(&source.name);
        let (worker, contents) = Worker::start(&built.library, built.script.as_ref(), &options)
            .map_err(|fault| location.problem_within(fault))?;
        let Contents::Rule(description) = contents else {
            return Err(location.problem(
                "this is a language, not a rule; put its built library in rules/, and not its folder",
            ));
        };
        if let Some(folder) = &source.id
            && *folder != description.id
        {
            let id = &description.id;
            return Err(location.problem(format!(
                "the rule's id is `{id}`, but its folder is `{folder}`; make them the same"
            )));
        }
        let rule = Self {
            source: source.clone(),
            description,
            library: built.library,
            script: built.script,
        };
        Ok((rule, worker))
    }

    pub fn start_worker(&self, context: &Context) -> Result<Worker> {
        match Worker::start(&self.library, self.script.as_ref(), &context.options_for(&self.source))
        {
            Ok((worker, _)) => Ok(worker),
            Err(fault) => Err(self.problem(fault)),
        }
    }

    pub fn id(&self) -> &str {
        &self.description.id
    }

    /// See [`Source::key`].
    pub fn key(&self) -> String {
        self.source.key(self.id())
    }

    /// What its language has to say about a script.
    pub fn warnings(&self) -> Vec<Problem> {
        self.description.warnings.iter().map(|warning| self.problem(warning)).collect()
    }

    pub fn controls_file<'a>(&'a self, scan: &'a Scan) -> Option<&'a File> {
        match self.source.script().map(|script| &script.home) {
            Some(Home::Carried { controls }) => controls.as_ref(),
            _ => scan.controls(self.id()).filter(|file| self.owns(file)),
        }
    }

    pub fn preset_files<'a>(&'a self, scan: &'a Scan) -> impl Iterator<Item = &'a File> {
        scan.presets_of(self.id()).filter(|file| self.owns(file))
    }

    /// Whether a file in `presets/<id>/` is meant for this rule, and not for another of its id.
    fn owns(&self, file: &File) -> bool {
        let hides_built_in = self.source.hides_later_built_in(self.id());
        !(self.source.is_guest() || (hides_built_in && file.path.is_none()))
    }

    /// The memory that keeping this version takes.
    pub fn bytes(&self) -> usize {
        let script = self.script.as_ref().map_or(0, |script| script.text.len());
        match &self.library {
            Cow::Owned(library) => library.len() + script,
            Cow::Borrowed(_) => script,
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

    /// A refusal of settings or of an edit. It has a place only if it blames one in the script.
    pub fn refusal(&self, cause: impl Display) -> Problem {
        let placed = self.problem(&cause);
        let has_line = placed.location.as_ref().is_some_and(|location| location.line.is_some());
        if has_line { placed } else { Problem::new(cause) }
    }

    /// A problem that names the rule's source as its place.
    pub fn problem(&self, cause: impl Display) -> Problem {
        Location::file(&self.source.name).problem_within(cause)
    }
}

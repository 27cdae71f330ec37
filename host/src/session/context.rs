//! What every part of the session is given.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::Console;
use crate::catalog::{Origin, Source, Workbench};
use crate::engine::{EngineChoice, Resources};
use crate::worker::Options;
use crate::world::MemoryLimit;

/// Where the files are, and how to run a rule.
#[derive(Clone)]
pub struct Context {
    pub workbench: Workbench,
    pub options: Options,
    /// If there is one, what rules print goes here and not to `options.output`.
    pub console: Option<Console>,
}

/// The part of the options that the window can change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub memory: MemoryLimit,
    pub hang_timeout: Duration,
    pub engine: EngineChoice,
}

impl Context {
    pub fn limits(&self) -> Limits {
        let Resources { memory, engine, .. } = self.options.resources;
        Limits { memory, hang_timeout: self.options.hang_timeout, engine }
    }

    pub fn with_limits(&self, limits: Limits) -> Self {
        let mut context = self.clone();
        context.options.resources.memory = limits.memory;
        context.options.resources.engine = limits.engine;
        context.options.hang_timeout = limits.hang_timeout;
        context
    }

    pub fn memory(&self) -> MemoryLimit {
        self.options.resources.memory
    }

    /// How to build and run this rule.
    pub fn options_for(&self, source: &Source) -> Options {
        let mut options = self.options.clone();
        if let Origin::Library(path) = &source.origin
            && let Ok(path) = std::path::absolute(path)
        {
            options.library_folder = path.parent().map(Path::to_owned);
        }
        if let Some(console) = self.console.clone() {
            let name = source.name.clone();
            options.output = Arc::new(move |line| console.print(&name, line));
        }
        options
    }

    /// For work that the user has not asked for. It shows no output, and no rule runs in this process.
    pub fn for_background(&self) -> Self {
        let options =
            Options { output: Arc::new(|_| {}), in_process: false, ..self.options.clone() };
        Self { workbench: self.workbench.clone(), options, console: None }
    }
}

//! What every part of the session is given.

use crate::catalog::Workbench;
use crate::worker::Options;
use crate::world::MemoryLimit;

/// Where the files are, and how to run a rule.
#[derive(Clone)]
pub struct Context {
    pub workbench: Workbench,
    pub options: Options,
}

impl Context {
    pub fn memory(&self) -> MemoryLimit {
        self.options.resources.memory
    }
}

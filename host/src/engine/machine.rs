//! How much of the computer an engine may use.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use crate::plugin::Isa;
use crate::world::MemoryLimit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum EngineChoice {
    /// Whichever suits the rule and the world
    Auto,
    /// One byte a cell; runs every rule
    Bytes,
    /// One bit a cell, for pure two-state rules of range 1
    Bits,
    /// HashLife, for pure range-1 rules on the infinite plane
    Hash,
}

/// The user's choices of how to compute. None of them changes a run's cells.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Resources {
    pub engine: EngineChoice,
    pub threads: usize,
    pub isa: Isa,
    pub memory: MemoryLimit,
}

pub struct Machine {
    pub resources: Resources,
    pool: OnceCell<Option<rayon::ThreadPool>>,
}

impl Machine {
    pub fn new(resources: Resources) -> Self {
        Self { resources, pool: OnceCell::new() }
    }

    /// The threads, started on first use; `None` if there is to be only one.
    pub(super) fn pool(&self) -> Option<&rayon::ThreadPool> {
        let threads = self.resources.threads;
        if threads <= 1 {
            return None;
        }
        // If the system refuses more threads, one does all the work.
        let start = || rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok();
        self.pool.get_or_init(start).as_ref()
    }
}

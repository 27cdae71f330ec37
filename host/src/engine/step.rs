//! What every engine is given for a step, and how a step can fail.

use std::fmt::Display;
use std::time::Instant;

use super::Machine;
use crate::plugin::Instance;
use crate::world::Advice;

/// How far to advance.
#[derive(Clone, Copy)]
pub struct StepGoal {
    /// At most this many, and above 0.
    pub generations: u64,
    /// Whether more goals like this one will follow, as in a running window.
    pub repeats: bool,
    /// A long step returns about now, with no generation done, and goes on at the next call.
    pub deadline: Instant,
}

#[derive(Debug)]
pub enum StepError {
    /// The rule went wrong, and the cells are unusable.
    Fault(String),
    /// The run cannot go on, but the world is intact.
    Limit(String),
}

impl StepError {
    pub(super) fn out_of_memory(machine: &Machine) -> Self {
        Self::Limit(pattern_too_large(machine))
    }

    pub(super) fn out_of_plane() -> Self {
        Self::Limit(
            "the pattern would leave the plane, which ends 2^60 cells from the origin".into(),
        )
    }
}

pub fn pattern_too_large(machine: &Machine) -> String {
    let limit = machine.resources.memory.mib;
    format!("the pattern needs more than the limit of {limit} MiB; {}", Advice::RaiseMemory)
}

/// Everything that a step depends on, but for the cells.
#[derive(Clone, Copy)]
pub struct StepContext<'a> {
    pub rule: &'a Instance,
    pub machine: &'a Machine,
    pub generation: u64,
    pub seed: u64,
    /// The size of the rule's file parameters, which share the memory limit with the cells.
    pub file_bytes: usize,
}

impl StepContext<'_> {
    /// How many bytes the cells may take.
    pub fn memory(&self) -> usize {
        self.machine.resources.memory.bytes().saturating_sub(self.file_bytes)
    }

    /// Refuses `what` if it and the file parameters need more than the limit.
    pub fn check_memory(&self, what: impl Display, bytes: usize) -> Result<(), String> {
        self.machine.resources.memory.check(what, bytes.saturating_add(self.file_bytes))
    }
}

//! What rules and their compilers print.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::catalog::Source;

/// The last lines that each rule and its compiler printed. Clones share them.
#[derive(Clone, Default)]
pub struct Console(Arc<Mutex<HashMap<String, Lines>>>);

#[derive(Clone, Default)]
pub struct Lines {
    pub kept: VecDeque<String>,
    /// How many there have ever been.
    pub total: u64,
}

impl Console {
    const KEPT: usize = 500;

    pub fn print(&self, source_name: &str, line: &str) {
        let mut by_source = self.lock();
        let lines = by_source.entry(source_name.to_owned()).or_default();
        if lines.kept.len() == Self::KEPT {
            lines.kept.pop_front();
        }
        lines.kept.push_back(line.to_owned());
        lines.total += 1;
    }

    /// A copy, so that the rule can go on printing while its lines are drawn.
    pub fn lines_of(&self, source: &Source) -> Lines {
        self.lock().get(&source.name).cloned().unwrap_or_default()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Lines>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

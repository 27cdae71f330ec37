//! What rules and their compilers print.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The last lines that rules and their compilers printed. Clones share them.
#[derive(Clone, Default)]
pub struct Console(Arc<Mutex<Lines>>);

#[derive(Default)]
pub struct Lines {
    pub kept: VecDeque<String>,
    /// How many there have ever been.
    pub total: u64,
}

impl Console {
    const KEPT: usize = 500;

    pub fn print(&self, line: &str) {
        let mut lines = self.lines();
        if lines.kept.len() == Self::KEPT {
            lines.kept.pop_front();
        }
        lines.kept.push_back(line.to_owned());
        lines.total += 1;
    }

    pub fn lines(&self) -> MutexGuard<'_, Lines> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

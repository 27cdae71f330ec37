//! Opens a file in the user's own editor.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{env, thread};

use crate::world::{Location, Problem, Result};

pub struct Editor {
    /// Why the last file did not open. The user may dismiss it.
    problem: Option<Problem>,
    failures: (Sender<Problem>, Receiver<Problem>),
}

impl Default for Editor {
    fn default() -> Self {
        Self { problem: None, failures: mpsc::channel() }
    }
}

impl Editor {
    pub fn open(&mut self, path: Result<PathBuf>) {
        self.problem = None;
        let failures = self.failures.0.clone();
        // An editor may not return until it is closed.
        thread::spawn(move || {
            path.and_then(|path| launch(&path)).map_err(|problem| failures.send(problem))
        });
    }

    pub fn problem(&mut self) -> &mut Option<Problem> {
        self.problem = self.failures.1.try_iter().last().or(self.problem.take());
        &mut self.problem
    }
}

fn launch(path: &Path) -> Result<()> {
    // Absolute, so that no name can be taken for an option.
    let path = std::path::absolute(path).map_err(Problem::new)?;
    let words =
        |variable| shlex::split(&env::var(variable).ok()?).filter(|words| !words.is_empty());
    let edit = |words: Vec<String>| {
        Command::new(&words[0])
            .args(&words[1..])
            .arg(&path)
            .status()
            .is_ok_and(|status| status.success())
    };
    if words("VISUAL").or_else(|| words("EDITOR")).is_some_and(edit) || open::that(&path).is_ok() {
        return Ok(());
    }
    Err(Location::path(&path)
        .problem("no editor would open this file; open it yourself, or name an editor in VISUAL"))
}

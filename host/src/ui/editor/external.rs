//! Opens a file in the user's own editor.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{env, thread};

use crate::world::{Location, Problem, Result};

pub struct ExternalEditor {
    failure_sender: Sender<Problem>,
    failures: Receiver<Problem>,
}

impl Default for ExternalEditor {
    fn default() -> Self {
        let (failure_sender, failures) = mpsc::channel();
        Self { failure_sender, failures }
    }
}

impl ExternalEditor {
    pub fn open(&self, path: Result<PathBuf>) {
        let failure_sender = self.failure_sender.clone();
        // An editor may not return until it is closed.
        thread::spawn(move || {
            if let Err(problem) = path.and_then(|path| launch(&path)) {
                // If the window has closed meanwhile, there is nobody to tell.
                let _ = failure_sender.send(problem);
            }
        });
    }

    /// Why the last file did not open, if that is news.
    pub fn take_failure(&self) -> Option<Problem> {
        self.failures.try_iter().last()
    }
}

fn launch(path: &Path) -> Result<()> {
    // The path is made absolute, so that no name can be taken for an option.
    let path = std::path::absolute(path).map_err(Problem::new)?;
    if let Some(mut editor) = command_in("VISUAL").or_else(|| command_in("EDITOR"))
        && editor.arg(&path).status().is_ok_and(|status| status.success())
    {
        return Ok(());
    }
    let cause = "no editor would open this file; open it yourself in any text editor";
    open::that(&path).map_err(|_| Location::path(&path).problem(cause))
}

/// The command line that an environment variable holds.
fn command_in(variable: &str) -> Option<Command> {
    let words = shlex::split(&env::var(variable).ok()?)?;
    let (program, arguments) = words.split_first()?;
    let mut command = Command::new(program);
    command.args(arguments);
    Some(command)
}

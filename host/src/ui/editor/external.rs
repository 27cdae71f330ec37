//! Opens a file in the user's own editor.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, thread};

use crate::system::programs::{self, command, command_in};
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
    open_in_default_editor(&path).map_err(|_| Location::path(&path).problem(cause))
}

/// Windows and macOS know no program for our extensions, but each has a plain text editor.
fn open_in_default_editor(path: &Path) -> io::Result<()> {
    if cfg!(not(any(windows, target_os = "macos"))) {
        return open::that(path);
    }
    let mut editor = if cfg!(windows) {
        command(programs::find("code").unwrap_or_else(|| "notepad".into()))
    } else {
        let mut open = command("/usr/bin/open");
        open.arg("-t");
        open
    };
    if editor.arg(path).status()?.success() { Ok(()) } else { Err(io::ErrorKind::Other.into()) }
}

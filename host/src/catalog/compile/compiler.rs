//! What running a compiler involves, whichever language it is for.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use super::library::Built;
use crate::world::{Problem, Result};

/// What came of running a compiler once.
pub struct Compilation {
    pub result: Result<Built>,
    /// The files and folders that it read. After a failure, also those that it may have looked for.
    pub dependencies: BTreeSet<PathBuf>,
}

pub fn run(command: &mut Command, remedy: &str) -> Result<Output, String> {
    command.stdin(Stdio::null()).output().map_err(|error| {
        let program = command.get_program().display();
        match error.kind() {
            io::ErrorKind::NotFound => {
                format!("building it needs `{program}`, which was not found; {remedy}")
            }
            _ => format!("cannot run `{program}`: {error}"),
        }
    })
}

/// A problem whose headline is the first error, with the compiler's whole output below it.
pub fn failure(first_error: Option<Problem>, log: &str) -> Problem {
    let headline = first_error.unwrap_or_else(|| Problem::new("the build failed"));
    Problem { cause: format!("{}\n\n{}", headline.cause, log.trim_end()), ..headline }
}

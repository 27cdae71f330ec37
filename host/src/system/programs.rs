//! Starts the user's other programs: compilers and editors.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where the shell would find this program. On Windows that may be a script, such as `code.cmd`.
pub fn find(program: impl AsRef<OsStr>) -> Option<PathBuf> {
    which::which(program).ok()
}

/// Like `Command::new`, but on Windows it finds scripts too, and opens no console of its own.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    #[cfg(windows)]
    {
        use std::os::windows::process::CommandExt;
        use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

        let mut command = Command::new(find(&program).unwrap_or_else(|| (&program).into()));
        if !super::console::exists() {
            command.creation_flags(CREATE_NO_WINDOW);
        }
        command
    }
    #[cfg(not(windows))]
    Command::new(program)
}

/// The command line that an environment variable such as `CC` holds.
pub fn command_in(variable: &str) -> Option<Command> {
    let line = env::var(variable).ok()?;
    // A path often has spaces on Windows, and is often left unquoted there.
    if Path::new(&line).is_absolute() && Path::new(&line).is_file() {
        return Some(command(line));
    }
    // Its backslashes are no escapes.
    let line = if cfg!(windows) { line.replace('\\', "\\\\") } else { line };
    let words = shlex::split(&line)?;
    let (program, arguments) = words.split_first()?;
    let mut command = command(program);
    command.args(arguments);
    Some(command)
}

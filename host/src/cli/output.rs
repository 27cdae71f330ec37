//! What the commands print, and outputs that are written side by side.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use crate::format::cannot_write;
use crate::world::{Problem, Result, Value};

/// Prints a result. A reader that has gone away, such as `head`, is no error.
pub fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write to standard output: {error}").into())
        }
        _ => Ok(()),
    }
}

/// Prints a message.
pub fn tell(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn warn<'a>(problems: impl IntoIterator<Item = &'a Problem>) {
    for problem in problems {
        tell(format!("warning: {problem}"));
    }
}

pub fn usage_error(message: impl Display) -> ! {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{message}\n")).exit()
}

/// Fails with every problem, not only the first.
pub fn fail_if_any(problems: &[Problem]) -> Result<()> {
    let lines: Vec<String> = problems.iter().map(Problem::to_string).collect();
    if lines.is_empty() { Ok(()) } else { Err(lines.join("\n").into()) }
}

/// Adds to each of `files`. One that cannot be written is given up, and the others go on.
pub fn feed<T>(
    files: &mut Vec<(&Path, T)>,
    failures: &mut Vec<Problem>,
    add: impl Fn(&mut T) -> io::Result<()>,
) {
    files.retain_mut(|(path, file)| match add(file) {
        Ok(()) => true,
        Err(error) => {
            failures.push(cannot_write(path, &error));
            false
        }
    });
}

pub fn json_value(value: &Value) -> serde_json::Value {
    match value {
        &Value::Integer(number) => number.into(),
        &Value::Real(number) => number.into(),
        &Value::Bool(on) => on.into(),
        &Value::Set(bits) => Value::members(bits).collect(),
        Value::Text(text) | Value::File { name: text, .. } => text.as_str().into(),
    }
}

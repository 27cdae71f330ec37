//! The one error type: where, and what.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;

pub type Result<T, E = Problem> = std::result::Result<T, E>;

/// Something that the user can mend. Displays as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub location: Option<Location>,
    pub cause: String,
}

/// A file, or a command-line flag, and perhaps a place in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: Arc<str>,
    pub line: Option<usize>,
    /// Counts characters, from 1.
    pub column: Option<usize>,
}

impl Location {
    pub fn file(name: &str) -> Self {
        Self { file: name.into(), line: None, column: None }
    }

    pub fn path(path: &Path) -> Self {
        Self::file(&path.display().to_string())
    }

    pub fn line(&self, line: usize) -> Self {
        Self { file: self.file.clone(), line: Some(line), column: None }
    }

    pub fn problem(&self, cause: impl Display) -> Problem {
        Problem { location: Some(self.clone()), cause: cause.to_string() }
    }

    /// Like [`Self::problem`], but if the message holds `file:12:5: `, that becomes its place.
    pub fn problem_within(&self, message: impl Display) -> Problem {
        let message = message.to_string();
        let placed = || {
            let (before, rest) = message.split_once(&format!("{}:", self.file))?;
            let (place, cause) = rest.split_once(": ")?;
            let (line, column) = place.split_once(':')?;
            let location =
                Self { column: Some(column.parse().ok()?), ..self.line(line.parse().ok()?) };
            Some(location.problem(format!("{before}{cause}")))
        };
        placed().unwrap_or_else(|| self.problem(&message))
    }
}

impl Problem {
    pub fn new(cause: impl Display) -> Self {
        Self { location: None, cause: cause.to_string() }
    }

    /// Places the problem at `location` unless it already has a place.
    pub fn or_at(self, location: &Location) -> Self {
        Self { location: self.location.or_else(|| Some(location.clone())), ..self }
    }
}

impl From<String> for Problem {
    fn from(cause: String) -> Self {
        Self { location: None, cause }
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Location { file, line, column }) = &self.location {
            f.write_str(file)?;
            for number in [line, column].into_iter().flatten() {
                write!(f, ":{number}")?;
            }
            f.write_str(": ")?;
        }
        f.write_str(&self.cause)
    }
}

/// The end of a message about an unknown word: the nearest known one, or else all of them.
pub fn did_you_mean(word: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let nearest = known.iter().map(|name| (strsim::damerau_levenshtein(&word, name), name)).min();
    match nearest {
        Some((distance, name)) if distance <= (name.len() / 3).max(1) => {
            format!("did you mean `{name}`?")
        }
        Some(_) => format!("use one of: {}", known.join(", ")),
        None => "there are none".into(),
    }
}

/// A user's text for a message: short, and with no control characters for a terminal to obey.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown = String::from("`");
    for character in text.chars().take(LONGEST) {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown + "`"
}

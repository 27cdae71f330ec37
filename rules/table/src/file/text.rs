//! From a file's text to its sections and their lines.

use std::ops::RangeInclusive;

use super::fault::Fault;

/// Characters that the format ignores anywhere, since no editor shows them. Joining files and
/// pasting from web pages leaves them in the middle of a text.
pub const INVISIBLE: [char; 4] = ['\u{feff}', '\u{200b}', '\x1a', '\0'];

#[derive(Clone, Copy)]
pub struct Section<'a> {
    /// The number of its heading's line.
    pub line: usize,
    /// The rest of the file.
    after: &'a str,
}

impl<'a> Section<'a> {
    /// The first section with this heading.
    pub fn find(text: &'a str, heading: &str) -> Option<Self> {
        let mut after = text;
        (1..).zip(text.split_inclusive('\n')).find_map(|(line, whole)| {
            after = &after[whole.len()..];
            let word = without_comment(whole).split_whitespace().next()?;
            word.eq_ignore_ascii_case(heading).then_some(Self { line, after })
        })
    }

    /// The lines that say something, with their numbers and without their comments.
    pub fn lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        numbered_lines(self.after, self.line + 1).take_while(|(_, text)| !text.starts_with('@'))
    }

    /// All its lines, with their numbers and with any `#` that they hold.
    pub fn whole_lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        let lines = (self.line + 1..).zip(self.after.lines().map(str::trim));
        lines.take_while(|(_, text)| !text.starts_with('@'))
    }

    /// Passes each of its lines to `read`, and places the first refusal.
    pub fn read(self, mut read: impl FnMut(&'a str) -> Result<(), String>) -> Result<(), Fault> {
        self.lines().try_for_each(|(line, text)| read(text).map_err(|cause| Fault { line, cause }))
    }
}

/// The lines that say something, without their comments, and numbered from `first` on.
pub fn numbered_lines(text: &str, first: usize) -> impl Iterator<Item = (usize, &str)> {
    (first..).zip(text.lines().map(without_comment)).filter(|(_, text)| !text.is_empty())
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}

/// The pieces of `text` between commas and spaces.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
}

/// The key, in lowercase, and the value of a line such as `n_states:4` or `num_states=4`.
pub fn setting(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.split_once([':', '='])?;
    Some((key.trim().to_ascii_lowercase(), value.trim()))
}

/// `word` as a number within `limits`. `what` names it in the message.
pub fn number(word: &str, what: &str, limits: RangeInclusive<usize>) -> Result<usize, String> {
    word.parse().ok().filter(|number| limits.contains(number)).ok_or_else(|| {
        let (low, high) = limits.into_inner();
        format!("{what} is {}; use a number from {low} to {high}", quoted(word))
    })
}

/// A file's text for a message: short, and with no control characters for a terminal to obey.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String = text.chars().take(LONGEST).collect();
    let more = if shown.len() < text.len() { "…" } else { "" };
    format!("`{}{more}`", shown.replace(char::is_control, "\u{fffd}"))
}

//! Finds lines that may be meant as transitions, but stand where they have no effect. Golly accepts
//! such files, so they get a warning and still run.

use super::fault::Fault;
use super::text::{Section, numbered_lines, words};
use super::transition::entry_words;
use super::variables::{Variables, state};
use crate::neighborhood::Neighborhood;

/// After this many, one more warning counts the rest.
const MOST_WARNINGS: usize = 5;
/// A color whose channels are all below this is hard to tell from black.
const DARK: u8 = 32;

/// What it takes to recognize a transition of the table in use.
pub struct Syntax<'a> {
    pub states: usize,
    pub neighborhood: &'static Neighborhood,
    pub variables: Variables<'a>,
}

impl Syntax<'_> {
    fn is_transition(&self, line: &str) -> bool {
        let is_entry =
            |word: &&str| self.variables.get(word).is_some() || state(word, self.states).is_ok();
        entry_words(line, self.states, self.neighborhood, &self.variables)
            .is_ok_and(|entries| entries.iter().all(is_entry))
    }
}

/// The warnings for a file whose rule is the section `table`.
pub fn find(text: &str, table: Section, syntax: &Syntax) -> Vec<Fault> {
    let mut warnings = Vec::new();
    let mut count = 0;
    let mut heading = "";
    let mut heading_line = 0;
    for (line, text) in numbered_lines(text, 1) {
        if text.starts_with('@') {
            heading = text.split_whitespace().next().unwrap_or_default();
            heading_line = line;
            continue;
        }
        let cause = if heading_line == table.line {
            within_table(text, syntax)
        } else {
            outside_table(text, heading, syntax)
        };
        let Some(cause) = cause else { continue };
        count += 1;
        if count <= MOST_WARNINGS + 1 {
            warnings.push(Fault { line, cause: cause.into() });
        }
    }
    if count > MOST_WARNINGS + 1 {
        let cause = format!("{} lines from here on may be transitions too", count - MOST_WARNINGS);
        warnings[MOST_WARNINGS].cause = cause;
    }
    warnings
}

/// What follows a transition on its line is skipped as a remark.
fn within_table(line: &str, syntax: &Syntax) -> Option<&'static str> {
    let mut later_pieces = line.split_whitespace().skip(1);
    if syntax.is_transition(line) && later_pieces.any(|piece| syntax.is_transition(piece)) {
        return Some(
            "only the first transition on a line counts; give the next a line of its own, or put \
             `#` before it",
        );
    }
    None
}

fn outside_table(line: &str, heading: &str, syntax: &Syntax) -> Option<&'static str> {
    let is_under = |name: &str| heading.eq_ignore_ascii_case(name);
    if is_under("@TABLE") {
        return Some("only the first @TABLE counts; move this line up to it, or put `#` before it");
    }
    // A tree's nodes are rows of small numbers too.
    if is_under("@TREE") || !syntax.is_transition(line) {
        return None;
    }
    let numbers: Vec<u8> = words(line).map_while(|word| word.parse().ok()).collect();
    let channels = match numbers.len() {
        4 if is_under("@COLORS") => &numbers[1..],
        6 if is_under("@COLORS") => &numbers[..],
        _ => {
            return Some(
                "this looks like a transition, but it is outside @TABLE and has no effect; move it \
                 there, or put `#` before it",
            );
        }
    };
    // The line is valid both ways. Colors are usually written with spaces, and are either black or
    // bright enough to see.
    let brightest = channels.iter().copied().max().unwrap_or(0);
    let all_zero = numbers.iter().all(|&number| number == 0);
    if (1..DARK).contains(&brightest) || (line.contains(',') && !all_zero) {
        return Some(
            "this is read as a color, since it stands under @COLORS; if it is a transition, move it \
             up to @TABLE",
        );
    }
    None
}

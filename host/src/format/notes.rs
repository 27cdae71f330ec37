//! What a reader gathers besides cells: the rule, the comments, and warnings about skipped text.

use std::sync::Arc;

use super::recognize::may_be_cells;
use super::{Pattern, Text};
use crate::world::{Cells, Location, Problem, quoted};

pub struct Notes {
    /// Has no cells until [`Self::finish`].
    pub pattern: Pattern,
    file: Location,
    /// The memory that the comments and the like take.
    bytes: usize,
    /// The reasons of the warnings so far. Only the first line that is skipped for each is named.
    reasons: Vec<&'static str>,
}

impl Notes {
    pub fn new(text: &Text) -> Self {
        let file = text.start();
        let pattern = Pattern { memory: text.memory, ..Pattern::new(Arc::default(), &file) };
        Self { pattern, file, bytes: 0, reasons: Vec::new() }
    }

    pub fn finish(self, cells: Cells) -> Pattern {
        Pattern { cells: Arc::new(cells), ..self.pattern }
    }

    pub fn set_rule(&mut self, rule: &str, line: usize) -> Result<(), String> {
        self.pattern.rule = rule.parse()?;
        self.pattern.rule_location = self.file.line(line);
        Ok(())
    }

    /// Takes a line after its `#`, in the styles that all formats share.
    pub fn add_tagged_comment(&mut self, comment: &str) -> Result<(), String> {
        let (tag, rest) = comment.split_once(char::is_whitespace).unwrap_or((comment, ""));
        match tag {
            "N" | "n" if self.pattern.name.is_none() => {
                if !rest.trim().is_empty() {
                    self.set_name(rest)?;
                }
                Ok(())
            }
            "C" | "c" | "O" | "o" | "D" | "d" => self.add_comment(rest),
            _ => self.add_comment(comment.trim()),
        }
    }

    pub fn set_name(&mut self, name: &str) -> Result<(), String> {
        self.count(name)?;
        self.pattern.name = Some(name.trim().to_owned());
        Ok(())
    }

    pub fn add_comment(&mut self, comment: &str) -> Result<(), String> {
        self.count(comment)?;
        self.pattern.comments.push(comment.to_owned());
        Ok(())
    }

    /// Counts text that is about to be kept toward the memory limit.
    pub fn count(&mut self, text: &str) -> Result<(), String> {
        // Each string has its header, and the allocator's.
        self.bytes += text.len() + 2 * size_of::<String>();
        self.pattern.memory.check_so_far("keeping the comments", self.bytes)
    }

    /// Passes over `text`, with a warning unless it is plainly not cells.
    pub fn skip(&mut self, text: &str, line: usize, reason: &'static str) {
        if !self.reasons.contains(&reason) && may_be_cells(text) {
            self.warn_of_skipped(text, line, reason);
        }
    }

    pub fn skip_second_pattern(&mut self, first_line: &str, line: usize) {
        let reason = "a second pattern starts here; give each pattern a file of its own";
        self.warn_of_skipped(first_line, line, reason);
    }

    pub fn warn_of_skipped(&mut self, text: &str, line: usize, reason: &'static str) {
        if !self.reasons.contains(&reason) {
            self.reasons.push(reason);
            self.pattern.warnings.push(skipped(text, &self.file.line(line), reason));
        }
    }

    pub fn warn(&mut self, line: usize, cause: &'static str) {
        if !self.reasons.contains(&cause) {
            self.reasons.push(cause);
            self.pattern.warnings.push(self.file.line(line).problem(cause));
        }
    }
}

pub fn skipped(text: &str, location: &Location, reason: &str) -> Problem {
    location.problem(format!("{} may be cells, but was skipped: {reason}", quoted(text.trim())))
}

//! Runs a rule that is written as a Golly `.rule` file: a table of transitions, or a tree.
#![forbid(unsafe_code)]

mod file;
mod memo;
mod neighborhood;

use std::sync::{Mutex, PoisonError};

use rulelab_sdk::{Cell, Param, Rect, Rule, Shape, Values};

use crate::file::RuleFile;
use crate::memo::Memo;
use crate::neighborhood::Cells;

/// With no file, nothing ever changes.
const NO_FILE: &str = "@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none";

struct Table {
    /// The file's name without its extension, by which patterns find it. Empty with no file.
    name: String,
    file: RuleFile,
    memo: Memo,
}

impl Rule for Table {
    const ID: &str = "table";
    const TITLE: &str = "Rule table";
    const PARAMS: &[Param] = &[Param::file("file", "rule")];

    fn new(values: &Values) -> Result<Self, String> {
        let (name, text) = values.file_text("file")?;
        let name = name.strip_suffix(".rule").unwrap_or(name);
        let file = RuleFile::read(if name.is_empty() { NO_FILE } else { text })
            .map_err(|fault| format!("{name}.rule:{}: {}", fault.line, fault.cause))?;
        print_warnings(name, &file);
        Ok(Self { name: name.into(), memo: Memo::new(&file), file })
    }

    fn shape(&self) -> Shape {
        let quiescent = self.file.next(Cells::default()) == 0;
        Shape::new(self.file.states() as u16).pure(true).quiescent(quiescent)
    }

    #[inline(always)]
    fn next(&self, cell: &Cell) -> u8 {
        self.memo.next(&self.file, cell)
    }

    #[inline(always)]
    fn step(&self, rect: &mut Rect) {
        self.memo.step(&self.file, rect);
    }

    fn state_name(&self, state: u8) -> Option<String> {
        self.file.names.get(usize::from(state))?.clone()
    }

    fn state_color(&self, state: u8) -> Option<u32> {
        *self.file.colors.get(usize::from(state))?
    }

    /// There is no `parse` to match: the host takes a rule string that no rule knows for a file.
    fn notation(&self) -> Option<String> {
        Some(self.name.clone()).filter(|name| !name.is_empty())
    }
}

/// The host makes several instances from one file, so warnings equal to the last are not repeated.
fn print_warnings(name: &str, file: &RuleFile) {
    static LAST: Mutex<String> = Mutex::new(String::new());
    let mut text = String::new();
    for warning in &file.warnings {
        text += &format!("{name}.rule:{}: warning: {}\n", warning.line, warning.cause);
    }
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if *last != text {
        eprint!("{text}");
        *last = text;
    }
}

rulelab_sdk::export!(Table);

#[cfg(test)]
mod tests;

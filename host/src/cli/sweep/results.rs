//! A sweep's table and contact sheet.

use std::collections::BTreeMap;
use std::io::{self, Stdout};
use std::path::Path;

use super::design::Design;
use crate::cli::output::feed;
use crate::format::contact_sheet::{self, Tile};
use crate::format::table::{Table, optional};
use crate::format::{AtomicFile, cannot_write, write_atomically};
use crate::session::Outcome;
use crate::world::{Fate, Problem, Result};

const COLUMNS: [&str; 6] = ["seed", "outcome", "generation", "period", "population", "activity"];
/// More values of the last key than this do not stand in one row.
const WIDEST: usize = 24;

pub struct Results<'a> {
    design: &'a Design,
    tables: Vec<(&'a Path, Table<AtomicFile>)>,
    printed: Option<Table<Stdout>>,
    sheets: &'a [&'a Path],
    /// By combination: its tile, and each of its runs' outcome in words.
    tiles: BTreeMap<u64, (Tile, Vec<String>)>,
    failures: Vec<Problem>,
}

impl<'a> Results<'a> {
    pub fn begin(design: &'a Design, tables: &[&'a Path], sheets: &'a [&'a Path]) -> Result<Self> {
        let columns =
            || design.axes.iter().map(|axis| axis.key.clone()).chain(COLUMNS.map(Into::into));
        let begin = |&path| {
            let table = Table::begin(columns(), AtomicFile::begin(path)?);
            Ok((path, table.map_err(|error| cannot_write(path, &error))?))
        };
        let prints = tables.is_empty() && sheets.is_empty();
        Ok(Self {
            printed: if prints { Table::begin(columns(), io::stdout()).ok() } else { None },
            tables: tables.iter().map(begin).collect::<Result<_>>()?,
            tiles: BTreeMap::new(),
            failures: Vec::new(),
            design,
            sheets,
        })
    }

    /// Whether any output is left, and so any use in going on.
    pub fn has_outputs(&self) -> bool {
        self.printed.is_some() || !self.tables.is_empty() || !self.sheets.is_empty()
    }

    /// `None` is a run that failed.
    pub fn add(&mut self, index: u64, outcome: Option<Outcome>) {
        let (combination, seed) = self.design.run(index);
        let choices = self.design.choices(combination);
        let mut row: Vec<String> =
            choices.map(|(axis, index)| axis.values[index].clone()).collect();
        row.push(seed.to_string());
        row.extend(outcome_columns(outcome.as_ref()));
        feed(&mut self.tables, &mut self.failures, |table| table.add(row.clone()));
        if let Some(printed) = &mut self.printed
            && printed.add(row).and_then(|()| printed.flush()).is_err()
        {
            self.printed = None;
        }
        if !self.sheets.is_empty() {
            let (tile, captions) = self.tiles.entry(combination).or_default();
            captions.push(caption(outcome.as_ref()));
            if tile.thumbnail.is_none() {
                tile.thumbnail = outcome.and_then(|outcome| outcome.thumbnail);
            }
        }
    }

    /// Completes the files. Returns why some could not be written.
    pub fn finish(mut self, title: &str) -> Vec<Problem> {
        for (path, table) in self.tables {
            if let Err(error) = table.finish().and_then(AtomicFile::finish) {
                self.failures.push(cannot_write(path, &error));
            }
        }
        if self.sheets.is_empty() {
            return self.failures;
        }
        let mut tiles = Vec::new();
        for combination in 0..self.design.combinations() {
            let (tile, captions) = self.tiles.remove(&combination).unwrap_or_default();
            let caption = vec![self.design.labels(combination).join(" "), tally(&captions)];
            tiles.push(Tile { caption, ..tile });
        }
        let columns = match self.design.axes.iter().rfind(|axis| axis.values.len() > 1) {
            Some(last) if last.values.len() <= WIDEST && last.values.len() < tiles.len() => {
                last.values.len()
            }
            _ => (2 * tiles.len()).isqrt().clamp(1, WIDEST).max(tiles.len().min(4)),
        };
        for path in self.sheets {
            let written =
                write_atomically(path, |out| contact_sheet::write(title, &tiles, columns, out));
            self.failures.extend(written.err());
        }
        self.failures
    }
}

/// The word in the table's `outcome` column.
fn outcome_word(outcome: Option<&Outcome>) -> &'static str {
    match outcome.map(|outcome| outcome.fate) {
        None => "failed",
        Some(None) => "active",
        Some(Some(Fate::Empty)) => "empty",
        Some(Some(Fate::Frozen)) => "frozen",
        Some(Some(Fate::Periodic { .. } | Fate::Spaceship { .. })) => "periodic",
    }
}

/// The columns after the seed.
fn outcome_columns(outcome: Option<&Outcome>) -> [String; 5] {
    [
        outcome_word(outcome).into(),
        optional(outcome.map(|outcome| outcome.generation)),
        optional(outcome.and_then(|outcome| outcome.fate?.period())),
        optional(outcome.map(|outcome| outcome.sample.population())),
        optional(outcome.and_then(|outcome| outcome.sample.activity)),
    ]
}

/// One run's outcome on a contact sheet.
fn caption(outcome: Option<&Outcome>) -> String {
    match outcome.and_then(|outcome| outcome.fate) {
        Some(Fate::Periodic { period } | Fate::Spaceship { period, .. }) => {
            format!("period {period}")
        }
        _ => outcome_word(outcome).into(),
    }
}

/// "frozen" if all agree, else as in "2 active, 1 frozen". The pictured run's comes first.
fn tally(words: &[String]) -> String {
    let mut counts: Vec<(&String, usize)> = Vec::new();
    for word in words {
        match counts.iter_mut().find(|(known, _)| *known == word) {
            Some((_, count)) => *count += 1,
            None => counts.push((word, 1)),
        }
    }
    match counts[..] {
        [] => "not run".into(),
        [(word, _)] => word.clone(),
        _ => counts
            .iter()
            .map(|(word, count)| format!("{count}× {word}"))
            .collect::<Vec<_>>()
            .join(", "),
    }
}

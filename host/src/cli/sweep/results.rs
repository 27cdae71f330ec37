//! A sweep's table and contact sheet.

use std::collections::BTreeMap;
use std::io::{self, Stdout};
use std::path::Path;

use super::Design;
use crate::format::contact_sheet::{self, Tile};
use crate::format::table::{Table, optional};
use crate::format::{AtomicFile, cannot_write, write_atomically};
use crate::session::Outcome;
use crate::world::{Fate, Result};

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
    failures: Vec<Result<()>>,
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
            printed: prints.then(|| Table::begin(columns(), io::stdout()).ok()).flatten(),
            tables: tables.iter().map(begin).collect::<Result<_>>()?,
            tiles: BTreeMap::new(),
            failures: Vec::new(),
            design,
            sheets,
        })
    }

    /// `None` is a run that failed. Returns whether there is still any use in going on.
    pub fn add(&mut self, index: u64, outcome: Option<Outcome>) -> bool {
        let (combination, seed) = self.design.run(index);
        let word = outcome.as_ref().map_or("failed", |outcome| match outcome.fate {
            None => "active",
            Some(Fate::Empty) => "empty",
            Some(Fate::Frozen) => "frozen",
            Some(Fate::Periodic { .. } | Fate::Spaceship { .. }) => "periodic",
        });
        let period = outcome.as_ref().and_then(|outcome| outcome.fate?.period());
        let values =
            self.design.choices(combination).map(|(axis, index)| axis.values[index].clone());
        let row: Vec<String> = values
            .chain([
                seed.to_string(),
                word.into(),
                optional(outcome.as_ref().map(|own| own.generation)),
                optional(period),
                optional(outcome.as_ref().map(|own| own.sample.population())),
                optional(outcome.as_ref().and_then(|own| own.sample.activity)),
            ])
            .collect();
        self.tables.retain_mut(|(path, table)| {
            let added = table.add(row.clone());
            added.map_err(|error| self.failures.push(Err(cannot_write(path, &error)))).is_ok()
        });
        self.printed.take_if(|table| table.add(row).and_then(|()| table.flush()).is_err());
        if !self.sheets.is_empty() {
            let (tile, words) = self.tiles.entry(combination).or_default();
            tile.thumbnail = tile.thumbnail.take().or(outcome.and_then(|own| own.thumbnail));
            words.push(
                period
                    .filter(|_| word == "periodic")
                    .map_or(word.into(), |period| format!("period {period}")),
            );
        }
        self.printed.is_some() || !self.tables.is_empty() || !self.sheets.is_empty()
    }

    pub fn finish(mut self, title: &str) -> Vec<Result<()>> {
        for (path, table) in self.tables {
            let finished = table.finish().and_then(AtomicFile::finish);
            self.failures.push(finished.map_err(|error| cannot_write(path, &error)));
        }
        let tile = |combination| {
            let (tile, words) = self.tiles.remove(&combination).unwrap_or_default();
            Tile { caption: vec![self.design.labels(combination).join(" "), tally(&words)], ..tile }
        };
        let tiles: Vec<Tile> = (0..self.design.combinations())
            .take_while(|_| !self.sheets.is_empty())
            .map(tile)
            .collect();
        let columns = match self.design.axes.iter().rfind(|axis| axis.values.len() > 1) {
            Some(last) if last.values.len() <= WIDEST && last.values.len() < tiles.len() => {
                last.values.len()
            }
            _ => (2 * tiles.len()).isqrt().clamp(1, WIDEST).max(tiles.len().min(4)),
        };
        let write = |path: &&Path| {
            write_atomically(path, |out| contact_sheet::write(title, &tiles, columns, out))
        };
        self.failures.into_iter().chain(self.sheets.iter().map(write)).collect()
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

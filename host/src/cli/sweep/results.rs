//! Passes each run of a sweep on to all of its outputs.

use std::io::{self, Stdout};
use std::path::Path;

use super::curves::Curves;
use super::design::Design;
use super::long_table::LongTable;
use super::sheet::Sheet;
use super::summary;
use crate::cli::output::feed;
use crate::format::table::Table;
use crate::format::{AtomicFile, cannot_write};
use crate::session::{Measuring, Outcome};
use crate::world::{Problem, Result};

/// The files to write, by their kind.
#[derive(Default)]
pub struct Paths<'a> {
    pub tables: Vec<&'a Path>,
    pub sheets: Vec<&'a Path>,
    pub charts: Vec<&'a Path>,
    pub series: Option<&'a Path>,
}

pub struct Results<'a> {
    design: &'a Design,
    measuring: &'a Measuring,
    paths: &'a Paths<'a>,
    tables: Vec<(&'a Path, Table<AtomicFile>)>,
    printed: Option<Table<Stdout>>,
    long_tables: Vec<(&'a Path, LongTable)>,
    sheet: Option<Sheet>,
    curves: Option<Curves<'a>>,
    failures: Vec<Problem>,
}

impl<'a> Results<'a> {
    pub fn begin(design: &'a Design, measuring: &'a Measuring, paths: &'a Paths) -> Result<Self> {
        let head = summary::head(design, measuring)?;
        let mut tables = Vec::new();
        for &path in &paths.tables {
            let table = Table::begin(head.clone(), AtomicFile::begin(path)?);
            tables.push((path, table.map_err(|error| cannot_write(path, &error))?));
        }
        let mut long_tables = Vec::new();
        if let Some(path) = paths.series {
            long_tables.push((path, LongTable::begin(path, design, &measuring.columns)?));
        }
        let prints = tables.is_empty() && paths.sheets.is_empty() && paths.charts.is_empty();
        Ok(Self {
            printed: if prints { Table::begin(head, io::stdout()).ok() } else { None },
            sheet: if paths.sheets.is_empty() { None } else { Some(Sheet::default()) },
            curves: if paths.charts.is_empty() {
                None
            } else {
                Some(Curves::new(design, measuring))
            },
            failures: Vec::new(),
            tables,
            long_tables,
            design,
            measuring,
            paths,
        })
    }

    /// Whether any output is left, and so any use in going on.
    pub fn has_outputs(&self) -> bool {
        let has_table =
            self.printed.is_some() || !self.tables.is_empty() || !self.long_tables.is_empty();
        has_table || self.sheet.is_some() || self.curves.is_some()
    }

    /// `None` is a run that failed.
    pub fn add(&mut self, index: u64, outcome: Option<Outcome>) {
        let (combination, _) = self.design.run(index);
        let mut row = self.design.key_fields(index);
        row.extend(summary::fields(self.measuring, outcome.as_ref()));
        feed(&mut self.tables, &mut self.failures, |table| table.add(row.clone()));
        if let Some(printed) = &mut self.printed
            && printed.add(row).and_then(|()| printed.flush()).is_err()
        {
            self.printed = None;
        }
        if let Some(rows) = outcome.as_ref().and_then(|outcome| outcome.recorded.series.as_ref()) {
            feed(&mut self.long_tables, &mut self.failures, |table| table.append(rows));
        }
        if let (Some(curves), Some(outcome)) = (&mut self.curves, &outcome) {
            curves.add(combination, outcome);
        }
        if let Some(sheet) = &mut self.sheet {
            sheet.add(combination, outcome);
        }
    }

    /// Completes the files. Returns why some could not be written.
    pub fn finish(mut self, title: &str) -> Vec<Problem> {
        for (path, table) in self.tables {
            if let Err(error) = table.finish().and_then(AtomicFile::finish) {
                self.failures.push(cannot_write(path, &error));
            }
        }
        for (path, table) in self.long_tables {
            if let Err(error) = table.finish() {
                self.failures.push(cannot_write(path, &error));
            }
        }
        if let Some(sheet) = self.sheet {
            self.failures.extend(sheet.write(self.design, title, &self.paths.sheets));
        }
        if let Some(curves) = self.curves {
            for path in &self.paths.charts {
                self.failures.extend(curves.write(title, path).err());
            }
        }
        self.failures
    }
}

//! The table of `--series`, with one row for each generation of each run.

use std::fs::File;
use std::io;
use std::path::Path;

use tempfile::TempDir;

use super::design::Design;
use crate::format::table::Table;
use crate::format::{AtomicFile, cannot_write};
use crate::world::{Observable, Result};

/// The folder in which the rows of finished runs wait for their turn. It lies beside the table,
/// since the system's temporary folder may be small, or held in memory.
pub fn make_waiting_room(table: &Path) -> Result<TempDir> {
    let beside = std::path::absolute(table).map_err(|error| cannot_write(table, &error))?;
    let folder =
        tempfile::Builder::new().prefix(".rulelab-").tempdir_in(beside.parent().unwrap_or(&beside));
    folder.map_err(|error| cannot_write(table, &error))
}

pub struct LongTable(AtomicFile);

impl LongTable {
    pub fn begin(path: &Path, design: &Design, columns: &[Observable]) -> Result<Self> {
        let measured = [Observable::Generation].iter().chain(columns).map(Observable::name);
        let table = Table::begin(design.key_columns().chain(measured), AtomicFile::begin(path)?);
        table.and_then(Table::finish).map(Self).map_err(|error| cannot_write(path, &error))
    }

    /// Adds one run's rows from the file in which they have waited.
    pub fn append(&mut self, rows: &Path) -> io::Result<()> {
        io::copy(&mut File::open(rows)?, &mut self.0)?;
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.finish()
    }
}

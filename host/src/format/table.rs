//! CSV files, written a row at a time.

use std::io::{self, Write};

use crate::world::{Observable, Sample};

pub struct Table<W: Write>(csv::Writer<W>);

impl<W: Write> Table<W> {
    pub fn begin(columns: impl IntoIterator<Item = String>, out: W) -> io::Result<Self> {
        let mut table = Self(csv::Writer::from_writer(out));
        table.add(columns)?;
        Ok(table)
    }

    pub fn add(&mut self, fields: impl IntoIterator<Item = String>) -> io::Result<()> {
        Ok(self.0.write_record(fields.into_iter().map(defused))?)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// A spreadsheet would run text that starts like a formula. An apostrophe keeps it text.
fn defused(field: String) -> String {
    let is_number = || field.parse::<f64>().is_ok_and(f64::is_finite);
    let risky = field.starts_with(['\t', '\r', '\n'])
        || field.trim_start().starts_with(['=', '+', '-', '@']);
    if risky && !is_number() { format!("'{field}") } else { field }
}

/// An empty field for what is not known.
pub fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A table with one row for each sampled generation.
pub struct Series<W: Write> {
    table: Table<W>,
    /// The fields that every row starts with.
    labels: Vec<String>,
    columns: Vec<Observable>,
}

impl<W: Write> Series<W> {
    /// The generation comes first, and then the `columns`.
    pub fn begin(columns: &[Observable], out: W) -> io::Result<Self> {
        let mut series = Self::without_head(Vec::new(), columns, out);
        series.table.add(series.columns.iter().map(Observable::name))?;
        Ok(series)
    }

    /// Rows that are to be part of a longer table, in which the `labels` set them apart.
    pub fn without_head(labels: Vec<String>, columns: &[Observable], out: W) -> Self {
        let columns = [&[Observable::Generation], columns].concat();
        Self { table: Table(csv::Writer::from_writer(out)), labels, columns }
    }

    pub fn add(&mut self, sample: &Sample) -> io::Result<()> {
        let values = self.columns.iter().map(|column| column.text(sample));
        self.table.add(self.labels.iter().cloned().chain(values))
    }

    pub fn finish(self) -> io::Result<W> {
        self.table.finish()
    }
}

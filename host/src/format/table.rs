//! CSV files, written a row at a time.

use std::io::{self, Write};

use crate::world::Sample;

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
    states: usize,
}

impl<W: Write> Series<W> {
    pub fn begin(states: usize, out: W) -> io::Result<Self> {
        let columns = ["generation", "population", "activity"].map(String::from);
        let counts = (0..states).map(|state| format!("state_{state}"));
        Ok(Self { table: Table::begin(columns.into_iter().chain(counts), out)?, states })
    }

    pub fn add(&mut self, sample: &Sample) -> io::Result<()> {
        let Sample { generation, activity, .. } = *sample;
        let fields = [generation.to_string(), sample.population().to_string(), optional(activity)];
        let counts = (0..self.states).map(|state| optional(sample.count(state)));
        self.table.add(fields.into_iter().chain(counts))
    }

    pub fn finish(self) -> io::Result<W> {
        self.table.finish()
    }
}

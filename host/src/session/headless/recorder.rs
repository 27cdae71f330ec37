//! What a sweep keeps of a run's generations: their averages, and their rows.

use std::fs::File;
use std::path::PathBuf;

use tempfile::TempPath;

use crate::format::cannot_write;
use crate::format::table::Series;
use crate::worker::{Judging, Rows, Sampling, Until, Watch};
use crate::world::{Average, Observable, Result, Sample};

/// The worker gathers no more rows than this before the host takes them.
pub const ROWS_AT_ONCE: u64 = 1024;

/// What is measured in every run of a sweep.
pub struct Measuring {
    pub columns: Vec<Observable>,
    pub until: Option<Until>,
    pub average_from: Option<u64>,
    pub series: Option<SeriesPlan>,
}

pub struct SeriesPlan {
    /// Runs end out of turn, so the rows of each wait in a file in this folder.
    pub folder: PathBuf,
    pub every: u64,
}

impl Measuring {
    /// Whether more than the last generation is wanted, so that a verdict must not end a run.
    pub fn wants_rows(&self) -> bool {
        self.average_from.is_some() || self.series.is_some()
    }

    pub fn watch(&self) -> Watch {
        let until = self.until.clone();
        if !self.wants_rows() {
            return Watch { sampling: Sampling::Never, judging: Judging::VerdictEndsRun, until };
        }
        let every = self.series.as_ref().map(|series| series.every);
        let rows = Rows { every, all_from: self.average_from };
        Watch { sampling: Sampling::Rows(rows), judging: Judging::RunGoesOn, until }
    }

    /// The most generations that may pass before the host takes the rows.
    pub fn longest_piece(&self) -> u64 {
        match (&self.series, self.average_from) {
            (_, Some(_)) => ROWS_AT_ONCE,
            (Some(series), None) => series.every.saturating_mul(ROWS_AT_ONCE),
            (None, None) => u64::MAX,
        }
    }
}

/// Takes in the samples of one run.
pub struct Recorder<'a> {
    measuring: &'a Measuring,
    first_generation: u64,
    averages: Vec<Average>,
    series: Option<(Series<File>, TempPath)>,
}

pub struct Recorded {
    /// One for each column.
    pub averages: Vec<Average>,
    /// The file with the run's part of the long table.
    pub series: Option<TempPath>,
}

impl<'a> Recorder<'a> {
    /// Each row of the series starts with the `labels`.
    pub fn new(
        measuring: &'a Measuring,
        labels: Vec<String>,
        first_generation: u64,
    ) -> Result<Self> {
        let mut series = None;
        if let Some(plan) = &measuring.series {
            let file = tempfile::NamedTempFile::new_in(&plan.folder);
            let (file, path) =
                file.map_err(|error| cannot_write(&plan.folder, &error))?.into_parts();
            series = Some((Series::without_head(labels, &measuring.columns, file), path));
        }
        let averages = vec![Average::default(); measuring.columns.len()];
        Ok(Self { measuring, first_generation, averages, series })
    }

    pub fn add(&mut self, sample: &Sample) -> Result<()> {
        if self.measuring.average_from.is_some_and(|first| sample.generation >= first) {
            for (average, column) in self.averages.iter_mut().zip(&self.measuring.columns) {
                if let Some(value) = column.read(sample) {
                    average.add(value);
                }
            }
        }
        if let (Some((series, _)), Some(plan)) = (&mut self.series, &self.measuring.series)
            && (sample.generation - self.first_generation).is_multiple_of(plan.every)
        {
            series.add(sample).map_err(|error| cannot_write(&plan.folder, &error))?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Recorded> {
        let mut recorded = Recorded { averages: self.averages, series: None };
        if let Some((series, path)) = self.series {
            series.finish().map_err(|error| cannot_write(&path, &error))?;
            recorded.series = Some(path);
        }
        Ok(recorded)
    }
}

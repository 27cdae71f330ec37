//! The outputs that grow while a run goes on.

use std::io;
use std::path::Path;

use crate::cli::progress::Progress;
use crate::format::picture::{Animation, Crop};
use crate::format::table::Series;
use crate::format::{AtomicFile, Output, cannot_write};
use crate::session::HeadlessRun;
use crate::worker::{Advanced, Watch};
use crate::world::{Result, Sample};

/// The worker gathers no more rows than this before they are written.
const ROWS_AT_ONCE: u64 = 1024;

pub struct Streams<'a> {
    tables: Vec<(&'a Path, Series<AtomicFile>)>,
    animations: Vec<(&'a Path, Animation<AtomicFile>)>,
    crop: Crop,
    every: u64,
    /// Whether the run has a use without the streams.
    has_others: bool,
    /// Of the streams that have been given up.
    failures: Vec<Result<()>>,
}

impl<'a> Streams<'a> {
    pub fn begin(
        batch: &HeadlessRun,
        outputs: &[(&'a Path, Output)],
        crop: Crop,
        every: u64,
    ) -> Result<Self> {
        let (mut tables, mut animations) = (Vec::new(), Vec::new());
        for &(path, output) in outputs {
            let failed = |error| cannot_write(path, &error);
            if output == Output::Csv {
                let series = Series::begin(batch.traits.states.len(), AtomicFile::begin(path)?);
                tables.push((path, series.map_err(failed)?));
                batch.watch(Watch::Rows(every));
            } else if output == Output::Gif {
                let animation =
                    Animation::begin(crop, batch.config.speed, AtomicFile::begin(path)?);
                animations.push((path, animation.map_err(failed)?));
            }
        }
        let has_others = outputs.len() > tables.len() + animations.len();
        Ok(Self { tables, animations, crop, every, has_others, failures: Vec::new() })
    }

    /// Advances by `steps`, unless the user, a limit or the loss of all outputs ends the run before.
    pub fn run(
        &mut self,
        batch: &mut HeadlessRun,
        steps: u64,
        progress: &Progress,
        mut note: impl FnMut(&Advanced),
    ) -> Result<()> {
        let piece = match (&self.animations[..], &self.tables[..]) {
            ([], []) => steps,
            ([], _) => self.every.saturating_mul(ROWS_AT_ONCE),
            _ => self.every,
        };
        let (first, mut generations) = (batch.generation, 0);
        loop {
            let advanced =
                match batch.advance(generations, |now| progress.reach(now.saturating_sub(first))) {
                    Ok(advanced) => advanced,
                    Err(limit) if limit.location.is_none() => {
                        self.add_rows(&batch.advance(0, |_| true)?.samples);
                        return Err(limit);
                    }
                    Err(fault) => return Err(fault),
                };
            note(&advanced);
            self.add_rows(&advanced.samples);
            let done = batch.generation - first;
            if !self.animations.is_empty()
                && done.is_multiple_of(self.every)
                && (done > 0 || generations == 0)
            {
                let frame = batch.render(self.crop.view)?;
                feed(&mut self.animations, &mut self.failures, |gif| {
                    gif.add(&frame, &batch.colors)
                });
            }
            generations = piece.min(steps - done);
            if generations == 0 || !progress.reach(done) || self.is_useless() {
                return Ok(());
            }
        }
    }

    fn is_useless(&self) -> bool {
        !self.failures.is_empty()
            && !self.has_others
            && self.tables.is_empty()
            && self.animations.is_empty()
    }

    fn add_rows(&mut self, samples: &[Sample]) {
        feed(&mut self.tables, &mut self.failures, |table| {
            samples.iter().try_for_each(|row| table.add(row))
        });
    }

    pub fn finish(self) -> Vec<Result<()>> {
        let tables = self.tables.into_iter().map(|(path, table)| (path, table.finish()));
        let animations = self.animations.into_iter().map(|(path, gif)| (path, gif.finish()));
        let finish = |(path, draft): (&Path, io::Result<AtomicFile>)| {
            draft.and_then(AtomicFile::finish).map_err(|error| cannot_write(path, &error))
        };
        self.failures.into_iter().chain(tables.chain(animations).map(finish)).collect()
    }
}

fn feed<T>(
    streams: &mut Vec<(&Path, T)>,
    failures: &mut Vec<Result<()>>,
    add: impl Fn(&mut T) -> io::Result<()>,
) {
    streams.retain_mut(|(path, stream)| {
        add(stream).map_err(|error| failures.push(Err(cannot_write(path, &error)))).is_ok()
    });
}

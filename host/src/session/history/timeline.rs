//! Where in its run a world is. While it is in the past, the rest of the run is kept here.

use std::mem;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::marks::marks_of;
use super::series::{PlotSeries, SharedSeries};
use super::{Checkpoint, Journal, SettingsMark};
use crate::session::rules::Rule;
use crate::world::{Edit, Sample, Traits, World};

pub struct Timeline {
    /// The run up to `generation`.
    journal: Journal,
    /// The last generation that the worker has told of.
    generation: u64,
    /// The end of the run, while the world is at an earlier generation.
    present: Option<Present>,
    series: SharedSeries,
    /// Of the whole run, even while the world is in the past.
    marks: Arc<[SettingsMark]>,
    revision: u64,
}

/// Differs whenever the world at the end of a run does, among all timelines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorldVersion {
    /// Changes when the world does other than by running.
    pub revision: u64,
    pub generation: u64,
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

struct Present {
    journal: Journal,
    /// Autosave writes this world, since a look at the past must not cost the present.
    world: World,
    traits: Traits,
}

/// A place in some run to which Undo can return.
#[derive(Clone)]
pub struct TimelinePoint {
    pub journal: Journal,
    pub generation: u64,
    /// `None` if the series that follows this point begins with this point's.
    pub(super) series: Option<Arc<PlotSeries>>,
}

impl Timeline {
    pub fn new(start: Checkpoint) -> Self {
        Self {
            generation: start.world.generation,
            journal: Journal::new(start),
            present: None,
            series: SharedSeries::default(),
            marks: Arc::default(),
            revision: next_revision(),
        }
    }

    pub fn version(&self) -> WorldVersion {
        WorldVersion { revision: self.revision, generation: *self.span().end() }
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn series(&self) -> &SharedSeries {
        &self.series
    }

    pub fn marks(&self) -> &Arc<[SettingsMark]> {
        &self.marks
    }

    fn update_marks(&mut self) {
        self.marks =
            marks_of(self.present.as_ref().map_or(&self.journal, |present| &present.journal));
    }

    /// The generations that a seek can reach.
    pub fn span(&self) -> RangeInclusive<u64> {
        match &self.present {
            Some(present) => present.journal.first_generation()..=present.world.generation,
            None => self.journal.first_generation()..=self.generation,
        }
    }

    /// The world at the end of the run, if the worker holds an earlier one.
    pub fn present_world(&self) -> Option<(&World, &Traits)> {
        self.present.as_ref().map(|present| (&present.world, &present.traits))
    }

    /// Notes that the worker has come to this generation, and what it measured on the way.
    pub fn reach(&mut self, generation: u64, samples: Vec<Sample>) {
        self.generation = generation;
        let mut series = self.series.write();
        // The series has the past already, and more.
        let known_until = self.present.as_ref().map(|present| present.world.generation);
        for sample in samples {
            if known_until.is_none_or(|known| sample.generation >= known) {
                series.add(sample);
            }
        }
        if known_until.is_some_and(|known| generation >= known) {
            self.present = None;
        }
    }

    pub fn add_checkpoint(&mut self, checkpoint: Checkpoint) {
        self.reach(checkpoint.world.generation, Vec::new());
        let is_new_version = !Arc::ptr_eq(&checkpoint.rule, &self.journal.newest_checkpoint().rule);
        self.journal.add_checkpoint(checkpoint);
        if is_new_version {
            self.revision = next_revision();
            self.update_marks();
        }
    }

    /// Whether the end of the run can be brought back without computing anything.
    pub fn ends_with_checkpoint(&self) -> bool {
        let nothing_since = self.journal.newest_checkpoint().world.generation == self.generation
            && self.journal.edits_since_checkpoint().is_empty();
        nothing_since || self.present.is_some()
    }

    pub fn add_edit(&mut self, edit: Edit) {
        self.revision = next_revision();
        let changes_settings = edit.settings().is_some();
        self.journal.add_edit(self.generation, edit);
        if changes_settings {
            self.update_marks();
        }
    }

    /// Begins a new run, and returns the end of the old one.
    pub fn begin_run(&mut self, start: Checkpoint) -> TimelinePoint {
        self.revision = next_revision();
        let series = Some(Arc::new(mem::take(&mut *self.series.write())));
        let generation = mem::replace(&mut self.generation, start.world.generation);
        let journal = mem::replace(&mut self.journal, Journal::new(start));
        self.update_marks();
        TimelinePoint { journal, generation, series }
    }

    /// The point where the world is, for an edit that continues this run.
    pub fn point_before_edit(&self) -> TimelinePoint {
        TimelinePoint { journal: self.journal.clone(), generation: self.generation, series: None }
    }

    /// The end of the run, wherever the world is.
    pub fn end_point(&self) -> TimelinePoint {
        let journal = self.present.as_ref().map_or(&self.journal, |present| &present.journal);
        let series = Some(Arc::new(self.series.read().clone()));
        TimelinePoint { journal: journal.clone(), generation: *self.span().end(), series }
    }

    /// Whether running on from the past would lead somewhere else than the run once went.
    pub fn would_diverge(&self, rule: &Arc<Rule>) -> bool {
        let is_disturbed =
            |present: &Present| present.journal.is_disturbed_after(self.generation, rule);
        self.present.as_ref().is_some_and(is_disturbed)
    }

    /// Makes the world's generation the end of the run. Returns the old end, if that was later.
    pub fn drop_future(&mut self) -> Option<TimelinePoint> {
        self.present.as_ref()?;
        let old_end = self.end_point();
        self.present = None;
        self.revision = next_revision();
        self.series.write().cut(self.generation);
        self.update_marks();
        Some(old_end)
    }

    /// Remembers the world at the end of the run: before a seek leaves it, or as a new version of
    /// the rule has taken it over.
    pub fn keep_present(&mut self, world: World, traits: Traits) {
        let journal = match self.present.take() {
            Some(present) => present.journal,
            None => self.journal.clone(),
        };
        self.present = Some(Present { journal, world, traits });
    }

    /// The journal that leads to this generation of the run.
    pub fn journal_until(&self, generation: u64) -> Journal {
        let mut journal =
            self.present.as_ref().map_or(&self.journal, |present| &present.journal).clone();
        journal.truncate(generation);
        journal
    }

    /// Notes that a replay has taken the world to another generation of this run.
    pub fn move_within_run(&mut self, journal: Journal, generation: u64) {
        self.journal = journal;
        self.reach(generation, Vec::new());
    }

    /// Notes that a replay has taken the world to `point`, which is then the end of the run.
    pub fn move_to_point(&mut self, point: &TimelinePoint, journal: Journal) {
        self.journal = journal;
        self.revision = next_revision();
        self.generation = point.generation;
        self.present = None;
        self.update_marks();
        match &point.series {
            Some(series) => self.series.write().clone_from(series),
            None => self.series.write().cut(point.generation),
        }
    }
}

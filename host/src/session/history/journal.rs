//! The past of one run: checkpoints, and the edits between them.

use std::sync::Arc;

use super::memory::MemoryTally;
use crate::session::rules::Rule;
use crate::world::{Edit, Fill, World, WorldSettings};

/// Beyond these limits the checkpoints are thinned out, which only makes going back slower. If
/// that is not enough, the oldest past is forgotten. The newest checkpoint is not counted.
const MOST_BYTES: usize = 256 << 20;
const MOST_CHECKPOINTS: usize = 1000;
/// Beyond these limits the oldest past is forgotten, so that a day's work leaves memory flat.
const MOST_EDITS: usize = 50_000;
const MOST_RULE_VERSIONS: usize = 32;

/// Cloning it copies no cells.
#[derive(Clone)]
pub struct Journal {
    /// By rising generation, and never empty.
    entries: Vec<Entry>,
    edits: Vec<Arc<TimedEdit>>,
}

pub struct Checkpoint {
    pub world: World,
    /// Draws a random start, and the cells whose state the rule lacks.
    pub fill: Fill,
    /// The version of the rule that went on from here. No other can replay what followed.
    pub rule: Arc<Rule>,
}

/// An edit within a run. One that begins a run begins a new journal instead.
pub struct TimedEdit {
    pub generation: u64,
    pub edit: Edit,
}

#[derive(Clone)]
struct Entry {
    checkpoint: Arc<Checkpoint>,
    /// How many of the journal's edits the checkpoint includes.
    edits_before: usize,
    /// An anchor cannot be computed from the checkpoint before it, so thinning keeps it.
    is_anchor: bool,
}

impl Entry {
    fn generation(&self) -> u64 {
        self.checkpoint.world.generation
    }
}

impl Journal {
    pub fn new(start: Checkpoint) -> Self {
        let first = Entry { checkpoint: Arc::new(start), edits_before: 0, is_anchor: true };
        Self { entries: vec![first], edits: Vec::new() }
    }

    fn newest(&self) -> &Entry {
        &self.entries[self.entries.len() - 1]
    }

    pub fn newest_checkpoint(&self) -> &Checkpoint {
        &self.newest().checkpoint
    }

    pub fn edits_since_checkpoint(&self) -> &[Arc<TimedEdit>] {
        &self.edits[self.newest().edits_before..]
    }

    /// The settings at the end.
    pub fn settings(&self) -> &WorldSettings {
        let mut newest_first = self.edits_since_checkpoint().iter().rev();
        let edited = newest_first.find_map(|timed| timed.edit.settings());
        edited.unwrap_or(&self.newest_checkpoint().world.settings)
    }

    /// The settings at the start and after each change, with the generation from which they held.
    pub(super) fn settings_history(&self) -> impl Iterator<Item = (u64, &WorldSettings)> {
        let first = &self.entries[0].checkpoint.world;
        let changes =
            self.edits.iter().filter_map(|timed| Some((timed.generation, timed.edit.settings()?)));
        [(first.generation, &first.settings)].into_iter().chain(changes)
    }

    /// The generations at which a new version of the rule took over.
    pub(super) fn reloads(&self) -> impl Iterator<Item = u64> {
        let versions =
            self.entries.chunk_by(|a, b| Arc::ptr_eq(&a.checkpoint.rule, &b.checkpoint.rule));
        versions.skip(1).map(|entries| entries[0].generation())
    }

    /// The first generation that can be brought back.
    pub fn first_generation(&self) -> u64 {
        self.entries[0].generation()
    }

    pub fn add_edit(&mut self, generation: u64, edit: Edit) {
        self.edits.push(Arc::new(TimedEdit { generation, edit }));
    }

    pub fn add_checkpoint(&mut self, checkpoint: Checkpoint) {
        let generation = checkpoint.world.generation;
        // A recovery that could not compute as far as some edits has applied them early.
        let edits_were_moved = self.edits.last().is_some_and(|last| last.generation > generation);
        self.truncate(generation);
        let rule_is_new = !Arc::ptr_eq(&self.newest_checkpoint().rule, &checkpoint.rule);
        if self.newest().generation() == generation && !self.newest().is_anchor {
            self.entries.pop();
        }
        self.entries.push(Entry {
            checkpoint: Arc::new(checkpoint),
            edits_before: self.edits.len(),
            is_anchor: edits_were_moved || rule_is_new,
        });
        self.trim();
    }

    /// Drops what came after the end of this generation, but never the first checkpoint.
    pub fn truncate(&mut self, generation: u64) {
        let generation = generation.max(self.first_generation());
        self.entries.retain(|entry| entry.generation() <= generation);
        self.edits.truncate(self.edits.partition_point(|timed| timed.generation <= generation));
    }

    /// Whether anything after this generation differs from what `rule` alone would make of it.
    pub fn is_disturbed_after(&self, generation: u64, rule: &Arc<Rule>) -> bool {
        !Arc::ptr_eq(&self.newest_checkpoint().rule, rule)
            || self.edits.last().is_some_and(|last| last.generation > generation)
            || self.entries.iter().any(|entry| entry.is_anchor && entry.generation() > generation)
    }

    /// Keeps only the checkpoints that cannot be computed again, and the newest.
    pub(super) fn drop_spare_checkpoints(&mut self) {
        let newest = self.entries.pop();
        self.entries.retain(|entry| entry.is_anchor);
        self.entries.extend(newest);
    }

    pub(super) fn tally(&self, tally: &mut MemoryTally) {
        self.tally_checkpoints(tally);
        self.tally_edits(tally);
    }

    pub(super) fn tally_checkpoints(&self, tally: &mut MemoryTally) {
        for Entry { checkpoint, .. } in &self.entries {
            if tally.add_shared(checkpoint, size_of::<Checkpoint>()) {
                tally.add_world(&checkpoint.world);
                tally.add_shared(&checkpoint.rule, checkpoint.rule.bytes());
            }
        }
    }

    fn tally_edits(&self, tally: &mut MemoryTally) {
        tally.add_edits(&self.edits, |timed| &timed.edit);
    }

    /// The memory that it takes beyond the newest checkpoint.
    pub fn bytes(&self) -> usize {
        let mut tally = MemoryTally::default();
        tally.add_world(&self.newest_checkpoint().world);
        tally.bytes = 0;
        self.tally(&mut tally);
        tally.bytes
    }

    /// Whether it is past a limit that thinning out the checkpoints cannot help with.
    fn has_too_long_a_past(&self) -> bool {
        let mut edits = MemoryTally::default();
        self.tally_edits(&mut edits);
        self.edits.len() > MOST_EDITS
            || edits.bytes > MOST_BYTES
            || self.rule_versions() > MOST_RULE_VERSIONS
    }

    fn rule_versions(&self) -> usize {
        1 + self.reloads().count()
    }

    fn trim(&mut self) {
        while self.entries.len() > 1 {
            if self.has_too_long_a_past() {
                self.forget_oldest();
            } else if self.entries.len() <= MOST_CHECKPOINTS && self.bytes() <= MOST_BYTES {
                break;
            } else if let Some(index) = self.least_missed() {
                self.entries.remove(index);
            } else {
                self.forget_oldest();
            }
        }
    }

    fn forget_oldest(&mut self) {
        self.entries.remove(0);
        self.entries[0].is_anchor = true;
        let forgotten = self.entries[0].edits_before;
        self.edits.drain(..forgotten);
        for entry in &mut self.entries {
            entry.edits_before -= forgotten;
        }
    }

    /// The checkpoint that would leave the smallest gap, with recent gaps counting for more.
    fn least_missed(&self) -> Option<usize> {
        let generation_of = |index: usize| self.entries[index].generation() as f64;
        let now = self.newest().generation() as f64;
        let span = now - generation_of(0);
        let loss = |&index: &usize| {
            let gap = generation_of(index + 1) - generation_of(index - 1);
            let age = now - generation_of(index);
            gap / (age + span / 8.0 + 1.0)
        };
        (1..self.entries.len() - 1)
            .filter(|&index| !self.entries[index].is_anchor)
            .min_by(|a, b| loss(a).total_cmp(&loss(b)))
    }
}

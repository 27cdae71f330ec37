//! The past of one run: checkpoints, and the edits between them. Recovery, undo and the timeline
//! all rebuild a world from it.

use std::sync::Arc;

use crate::session::rules::loaded::Rule;
use crate::world::{Cells, Edit, Fill, World};

/// Beyond these limits the checkpoints are thinned out, which only makes going back slower. If
/// that is not enough, the oldest past is forgotten. The newest checkpoint is not counted.
const MOST_BYTES: usize = 256 << 20;
const MOST_CHECKPOINTS: usize = 1000;
const MOST_EDITS: usize = 50_000;
/// So that a day of reloads leaves memory flat.
const MOST_VERSIONS: usize = 32;

#[derive(Clone)]
pub struct Journal {
    /// Never empty.
    checkpoints: Vec<Checkpoint>,
    /// Each with the generation at which it was applied.
    edits: Vec<Arc<(u64, Edit)>>,
    /// Whether an edit has begun a new run, which as yet has no checkpoint.
    restarted: bool,
}

#[derive(Clone)]
pub struct Checkpoint {
    /// An `Edit::Start`.
    pub start: Arc<Edit>,
    /// The version that went on from here, which alone can replay that.
    pub rule: Arc<Rule>,
    generation: u64,
    edits_before: usize,
    /// Whether it cannot be computed from the one before.
    anchor: bool,
}

impl Journal {
    pub fn new(world: World, fill: Fill, rule: &Arc<Rule>) -> Self {
        let mut record = Self { checkpoints: Vec::new(), edits: Vec::new(), restarted: false };
        record.append(world, fill, rule, true);
        record
    }

    fn append(&mut self, world: World, fill: Fill, rule: &Arc<Rule>, anchor: bool) {
        let (generation, edits_before) = (world.generation, self.edits.len());
        let (start, rule) = (Arc::new(Edit::Start { world, fill }), rule.clone());
        self.checkpoints.push(Checkpoint { start, rule, generation, edits_before, anchor });
    }

    /// The newest checkpoint, and the edits since.
    pub fn tail(&self) -> (&Checkpoint, &[Arc<(u64, Edit)>]) {
        let last = &self.checkpoints[self.checkpoints.len() - 1];
        (last, &self.edits[last.edits_before..])
    }

    pub fn push(&mut self, generation: u64, edit: Edit, rule: &Arc<Rule>) {
        if let Edit::Start { world, fill } = edit {
            return *self = Self::new(world, fill, rule);
        }
        self.restarted |= edit.begins_run();
        self.edits.push(Arc::new((generation, edit)));
    }

    pub fn add_checkpoint(&mut self, world: World, fill: Fill, rule: &Arc<Rule>) {
        if self.restarted {
            return *self = Self::new(world, fill, rule);
        }
        // Recovery may have stopped short of some edits, and applied them early.
        let (edits, generation) = (self.edits.len(), world.generation);
        *self = self.until(generation);
        let anchor = self.edits.len() < edits || !Arc::ptr_eq(&self.tail().0.rule, rule);
        self.checkpoints.pop_if(|last| last.generation == generation && !last.anchor);
        self.append(world, fill, rule, anchor);
        self.trim();
    }

    /// The first generation that can be brought back.
    pub fn earliest(&self) -> u64 {
        if self.restarted { 0 } else { self.checkpoints[0].generation }
    }

    /// The record as it was at the end of this generation, or else at the earliest.
    pub fn until(&self, generation: u64) -> Self {
        let mut record = self.clone();
        if !self.restarted {
            let generation = generation.max(self.earliest());
            record.checkpoints.retain(|checkpoint| checkpoint.generation <= generation);
            record.edits.retain(|edit| edit.0 <= generation);
        }
        record
    }

    /// Whether anything after this generation differs from what `rule` alone would make of it.
    pub fn is_disturbed_after(&self, generation: u64, rule: &Arc<Rule>) -> bool {
        !Arc::ptr_eq(&self.tail().0.rule, rule)
            || self.edits.last().is_some_and(|edit| edit.0 > generation)
            || self.checkpoints.iter().any(|own| own.anchor && own.generation > generation)
    }

    /// Keeps only the checkpoints that the past needs, and the newest.
    pub fn make_lean(&mut self) {
        let newest = self.checkpoints.pop();
        self.checkpoints.retain(|checkpoint| checkpoint.anchor);
        self.checkpoints.extend(newest);
    }

    /// The cells of the checkpoints, which several records may share.
    pub fn cells(&self) -> impl Iterator<Item = &Arc<Cells>> {
        self.checkpoints.iter().filter_map(Checkpoint::cells)
    }

    /// The versions of the rule that ran, oldest first. Several records may share them.
    pub fn versions(&self) -> impl Iterator<Item = &Arc<Rule>> {
        self.checkpoints.chunk_by(|a, b| Arc::ptr_eq(&a.rule, &b.rule)).map(|same| &same[0].rule)
    }

    /// About how much memory it takes beyond what other records may share with it.
    pub fn own_bytes(&self) -> usize {
        size_of_val(&self.edits[..]) + edit_bytes(self.tail().1)
    }

    fn trim(&mut self) {
        let bytes = |checkpoint: &Checkpoint| checkpoint.cells().map_or(0, |cells| cells.bytes());
        let mut total = edit_bytes(&self.edits)
            + self.checkpoints.iter().rev().skip(1).map(bytes).sum::<usize>();
        while self.checkpoints.len() > 1 {
            let crowded = self.edits.len() > MOST_EDITS || self.versions().count() > MOST_VERSIONS;
            let fits =
                total + self.versions().map(|rule| rule.bytes()).sum::<usize>() <= MOST_BYTES;
            if !crowded && fits && self.checkpoints.len() <= MOST_CHECKPOINTS {
                break;
            }
            let index = self.least_missed().filter(|_| !crowded).unwrap_or(0);
            total -= bytes(&self.checkpoints.remove(index));
            if index == 0 {
                let forgotten = self.checkpoints[0].edits_before;
                total -= edit_bytes(self.edits.drain(..forgotten).as_slice());
                self.checkpoints.iter_mut().for_each(|own| own.edits_before -= forgotten);
                self.checkpoints[0].anchor = true;
            }
        }
    }

    /// The checkpoint that would leave the smallest gap, with recent gaps counting for more.
    fn least_missed(&self) -> Option<usize> {
        let now = self.tail().0.generation as f64;
        let span = now - self.earliest() as f64;
        let loss = |index: &usize| {
            let [before, own, after] = [index - 1, *index, index + 1]
                .map(|index| self.checkpoints[index].generation as f64);
            (after - before) / (now - own + span / 8.0 + 1.0)
        };
        (1..self.checkpoints.len() - 1)
            .filter(|&index| !self.checkpoints[index].anchor)
            .min_by(|a, b| loss(a).total_cmp(&loss(b)))
    }
}

impl Checkpoint {
    fn cells(&self) -> Option<&Arc<Cells>> {
        if let Edit::Start { world, .. } = &*self.start { world.cells() } else { None }
    }
}

fn edit_bytes(edits: &[Arc<(u64, Edit)>]) -> usize {
    let pasted = |edit: &Arc<(u64, Edit)>| match &edit.1 {
        Edit::Paste(clip) => size_of_val(&clip.runs[..]),
        _ => 0,
    };
    edits.len() * size_of::<Edit>() + edits.iter().map(pasted).sum::<usize>()
}

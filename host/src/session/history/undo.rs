//! Undo and redo: one stack for all rules, in the order in which things were done.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use super::memory::MemoryTally;
use super::{InitialEdits, TimelinePoint};
use crate::catalog::Label;
use crate::session::config::{LoadedPreset, RunConfig};

/// The steps farthest from the present are forgotten beyond either limit. The newest is always
/// kept, and its checkpoints, which the timeline mostly shares, are not counted.
const MOST_STEPS: usize = 200;
const MOST_BYTES: usize = 256 << 20;

/// Where a run came from: all that Restart and a save need besides the world.
#[derive(Clone)]
pub struct RunOrigin {
    pub config: RunConfig,
    /// The preset that the configuration came from, in the version that was last applied.
    pub preset: Option<Arc<LoadedPreset>>,
    /// The file that the user opened by its path, which stays live.
    pub opened: Option<PathBuf>,
    /// Whether the run is still that file's, and not that of a preset which was chosen since.
    pub is_from_opened: bool,
    /// The file whose world this run goes on from, until another start replaces that world.
    pub resumes: Option<PathBuf>,
    pub initial_edits: InitialEdits,
}

impl RunOrigin {
    /// The labels, unless what they name has been cleared away.
    pub fn labels(&self) -> &[Label] {
        if self.initial_edits.begins_with_clear() { &[] } else { &self.config.labels }
    }
}

/// One rule's world as it was.
#[derive(Clone)]
pub struct UndoPoint {
    pub timeline: TimelinePoint,
    pub origin: RunOrigin,
    pub scope: UndoScope,
}

/// How much of the origin an action changed, and so how much undoing it brings back.
#[derive(Clone, Copy, PartialEq)]
pub enum UndoScope {
    /// The cells, the settings and the start. The speed and the palette stay as they are now.
    World,
    /// Everything, since a preset or a file replaced everything.
    Everything,
}

pub struct UndoStep {
    /// The rule whose world the action changed.
    pub rule: String,
    /// `None` if the action gave that rule its first world.
    pub point: Option<UndoPoint>,
    /// The rule that the window showed before the action, which differs if that opened a file.
    pub shown_before: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub struct UndoStack {
    /// In both, the step nearest to the present is last.
    undo: VecDeque<UndoStep>,
    redo: VecDeque<UndoStep>,
    /// The direction in which the next step has just been tried in vain.
    failed: Option<Direction>,
}

impl UndoStack {
    /// Notes a new action, after which nothing can be redone.
    pub fn push(&mut self, step: UndoStep) {
        self.failed = None;
        self.redo.clear();
        self.undo.push_back(step);
        self.trim();
    }

    pub fn next(&self, direction: Direction) -> Option<&UndoStep> {
        match direction {
            Direction::Undo => self.undo.back(),
            Direction::Redo => self.redo.back(),
        }
    }

    /// Notes that the next step has been taken, and that `way_back` leads to where it started.
    pub fn took_step(&mut self, direction: Direction, way_back: Option<UndoPoint>) {
        self.failed = None;
        let (from, to) = match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        };
        if let Some(step) = from.pop_back() {
            to.push_back(UndoStep { point: way_back, ..step });
        }
        self.trim();
    }

    /// Notes that the next step could not be taken. The second time in a row it is dropped, so that
    /// it does not bar the way to those beyond it. Returns whether it was.
    pub fn step_failed(&mut self, direction: Direction) -> bool {
        if self.failed != Some(direction) {
            self.failed = Some(direction);
            return false;
        }
        self.failed = None;
        match direction {
            Direction::Undo => self.undo.pop_back(),
            Direction::Redo => self.redo.pop_back(),
        };
        true
    }

    fn trim(&mut self) {
        if self.undo.len() > MOST_STEPS {
            self.undo.pop_front();
        }
        if self.bytes() <= MOST_BYTES {
            return;
        }
        // Losing checkpoints only slows the timeline, so they go first.
        for steps in [&mut self.undo, &mut self.redo] {
            for point in steps.iter_mut().rev().skip(1).filter_map(|step| step.point.as_mut()) {
                point.timeline.journal.drop_spare_checkpoints();
            }
        }
        while self.bytes() > MOST_BYTES {
            // Each step to redo has a checkpoint of its own, while those to undo mostly share theirs.
            if self.redo.len() > 1 {
                self.redo.pop_front();
            } else if self.undo.len() > 1 {
                self.undo.pop_front();
            } else {
                break;
            }
        }
    }

    pub fn bytes(&self) -> usize {
        let mut tally = MemoryTally::default();
        if let Some(newest) = self.undo.back().and_then(|step| step.point.as_ref()) {
            newest.timeline.journal.tally_checkpoints(&mut tally);
            tally.bytes = 0;
        }
        let oldest_first = self.undo.iter().chain(self.redo.iter().rev());
        for UndoPoint { timeline, origin, .. } in
            oldest_first.filter_map(|step| step.point.as_ref())
        {
            timeline.journal.tally(&mut tally);
            if let Some(series) = &timeline.series {
                tally.add_shared(series, series.bytes());
            }
            if let Some(cells) = &origin.config.start.cells {
                tally.add_cells(cells);
            }
            tally.add_params(&origin.config.settings.params);
            origin.initial_edits.tally(&mut tally);
        }
        tally.bytes
    }
}

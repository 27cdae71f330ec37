//! What the user has drawn before a run began, which Restart draws again.

use std::sync::Arc;

use super::memory::MemoryTally;
use crate::world::{Edit, World};

#[derive(Clone, Default)]
pub struct InitialEdits {
    accepts: Accepts,
    edits: Arc<Vec<Arc<Edit>>>,
}

/// Which further edits still count as made before the run.
#[derive(Clone, Copy, Default, PartialEq)]
enum Accepts {
    /// A random world keeps no drawing. Restart is then the way to get rid of drawn walls and other
    /// states that Randomize leaves alone.
    #[default]
    None,
    /// The next edit sets the generation, since a cleared world may have run on for a while.
    AnyGeneration,
    Generation(u64),
}

impl InitialEdits {
    /// No edits yet, on this starting world.
    pub fn on(world: &World) -> Self {
        let accepts = match world.cells() {
            Some(_) => Accepts::Generation(world.generation),
            None => Accepts::None,
        };
        Self { accepts, edits: Arc::default() }
    }

    /// Takes note of an edit that has been applied at this generation.
    pub fn note(&mut self, edit: &Edit, generation: u64, is_running: bool) {
        match edit {
            Edit::Start { world, .. } => *self = Self::on(world),
            Edit::Randomize { .. } => *self = Self::default(),
            Edit::Clear { .. } => {
                self.accepts = Accepts::AnyGeneration;
                self.edits = Arc::new(vec![Arc::new(edit.clone())]);
            }
            Edit::Configure { .. } => {}
            Edit::Paint(_) | Edit::Paste(_) | Edit::FillArea { .. } | Edit::Move { .. } => {
                if self.accepts == Accepts::AnyGeneration {
                    self.accepts = Accepts::Generation(generation);
                }
                if self.accepts == Accepts::Generation(generation) && !is_running {
                    Arc::make_mut(&mut self.edits).push(Arc::new(edit.clone()));
                }
            }
        }
    }

    /// Clear alone is no drawing, since nobody wants to repeat an empty world.
    pub fn has_drawing(&self) -> bool {
        self.edits.iter().any(|edit| !edit.begins_run())
    }

    pub fn begins_with_clear(&self) -> bool {
        self.edits.first().is_some_and(|edit| edit.begins_run())
    }

    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().map(|edit| &**edit)
    }

    /// These edits, once they have been made again on a world that is now at `generation`.
    pub fn redrawn_at(self, generation: u64) -> Self {
        Self { accepts: Accepts::Generation(generation), ..self }
    }

    pub(super) fn tally(&self, tally: &mut MemoryTally) {
        if tally.add_shared(&self.edits, 0) {
            tally.add_edits(&self.edits, |edit| edit);
        }
    }
}

//! What the user has drawn before a run began, which Restart draws again.

use std::sync::Arc;

use crate::world::{Edit, World};

#[derive(Clone, Default)]
pub struct InitialEdits {
    open: Open,
    edits: Arc<Vec<Arc<Edit>>>,
}

/// At which generation an edit still counts as made before the run.
#[derive(Clone, Copy, Default, PartialEq)]
enum Open {
    /// A random start is its seed alone, so that Restart is rid of what Randomize spares.
    #[default]
    Never,
    /// That of the first edit, since a cleared world may have run on for a while.
    Any,
    At(u64),
}

impl InitialEdits {
    pub fn on(world: &World) -> Self {
        let open = if world.cells().is_some() { Open::At(world.generation) } else { Open::Never };
        Self { open, edits: Arc::default() }
    }

    /// Takes note of an edit, which is made at generation `now`.
    pub fn note(&mut self, edit: &Edit, now: u64, running: bool) {
        match edit {
            Edit::Start { world, .. } => *self = Self::on(world),
            Edit::Randomize { .. } => *self = Self::default(),
            Edit::Clear { .. } => {
                *self = Self { open: Open::Any, edits: vec![Arc::new(edit.clone())].into() }
            }
            Edit::Configure { .. } => {}
            Edit::Paint(_) | Edit::Paste(_) | Edit::FillArea { .. } | Edit::Move { .. } => {
                if self.open == Open::Any {
                    self.open = Open::At(now);
                }
                if self.open == Open::At(now) && !running {
                    Arc::make_mut(&mut self.edits).push(Arc::new(edit.clone()));
                }
            }
        }
    }

    /// Leaves out an edit that was refused.
    pub fn forget(&mut self, edit: &Edit) {
        if let Some(index) = self.edits.iter().rposition(|own| **own == *edit) {
            Arc::make_mut(&mut self.edits).remove(index);
        }
    }

    /// Clear alone is no drawing: nobody wants to repeat an empty world.
    pub fn is_drawn(&self) -> bool {
        self.edits.iter().any(|edit| !edit.begins_run())
    }

    /// The edits that draw it again.
    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().map(|edit| &**edit)
    }

    /// This sketch, once it has been drawn again on a world that starts at `generation`.
    pub fn redrawn(self, generation: u64) -> Self {
        let cleared = self.edits().any(Edit::begins_run);
        Self { open: Open::At(if cleared { 0 } else { generation }), ..self }
    }
}

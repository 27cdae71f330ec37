//! Where and when the cells of a call are.

use std::ptr;

use rulelab_sdk::abi;

use crate::world::{Edges, Rect};

#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    /// Of the first cell.
    pub x: i64,
    pub y: i64,
    pub generation: u64,
    pub seed: u64,
    /// `None` on the plane.
    pub world: Option<FiniteWorld>,
}

#[derive(Clone, Copy, Debug)]
pub struct FiniteWorld {
    pub rect: Rect,
    pub edges: Edges,
}

impl Moment {
    /// At the top left cell of a finite world.
    pub fn of_world(rect: Rect, edges: Edges, generation: u64, seed: u64) -> Self {
        Self {
            x: rect.left,
            y: rect.top,
            generation,
            seed,
            world: Some(FiniteWorld { rect, edges }),
        }
    }

    /// Calls `body` with the world as the ABI has it.
    pub(super) fn with_world<T>(self, body: impl FnOnce(*const abi::World) -> T) -> T {
        let Some(FiniteWorld { rect, edges }) = self.world else { return body(ptr::null()) };
        let mut world = abi::World::default();
        world.edges = edges_in_abi(edges);
        world.width = rect.width() as u32;
        world.height = rect.height() as u32;
        world.left = rect.left;
        world.top = rect.top;
        world.locate = Some(abi::locate);
        body(&raw const world)
    }
}

/// The part of the plane that gets a random fill counts as having dead edges.
pub(super) fn edges_in_abi(edges: Edges) -> u32 {
    match edges {
        Edges::Wrap => abi::EDGES_WRAP,
        Edges::Dead | Edges::Infinite => abi::EDGES_DEAD,
    }
}

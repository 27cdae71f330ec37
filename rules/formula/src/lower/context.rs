//! What is known about the cell for which a term is lowered.

use crate::neighborhood::Offset;

/// What is known about where and when the cells are.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Anywhere,
    /// The position and the generation are below [`Setting::NEAR`], so 32-bit lanes hold them.
    NearOrigin,
    /// The same, and there is no dead edge.
    NearOriginWithoutEdges,
    /// A world is being made.
    Start,
}

impl Setting {
    pub const NEAR: i64 = 1 << 28;
}

/// What `other` means.
#[derive(Clone, Copy)]
pub enum Context {
    /// It does not occur.
    Cell,
    /// The neighbor at this offset.
    Neighbor(Offset),
    /// The same for the second cell of an event. Draws do not depend on which one that is.
    Partner(Offset),
    /// The cell itself. A term that reads nothing but `other` is computed once in each cell, and
    /// read from there by all that have it as a neighbor.
    InNeighbor,
}

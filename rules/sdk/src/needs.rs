//! The worlds that suit a rule, and what it conserves in them.

use std::ffi::CStr;
use std::ptr;

use crate::abi;

/// The order in which cells are updated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// All cells at once.
    Sync = abi::IN_SYNC as isize,
    /// One cell after another.
    Async = abi::IN_ASYNC as isize,
}

/// What lies beyond a world's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// Opposite edges meet.
    Wrap = abi::ON_WRAP as isize,
    /// Every cell beyond the edge is in state 0.
    Dead = abi::ON_DEAD as isize,
    /// There is no edge.
    Infinite = abi::ON_PLANE as isize,
}

/// What a rule asks of its worlds. The host offers no others. The default asks for nothing.
///
/// ```
/// use rulelab_sdk::{Edges, Needs, Order};
///
/// // A rule that turns blocks of 2×2 cells.
/// Needs::default().order(Order::Sync).edges(&[Edges::Wrap]).size_multiple(2, 2).conserves([0, 1]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    orders: u32,
    edges: u32,
    width_multiple: u32,
    height_multiple: u32,
    conserved: [u64; 4],
    abilities: Option<&'static CStr>,
}

impl Needs {
    /// It runs only in this order.
    pub fn order(self, order: Order) -> Self {
        Self { orders: order as u32, ..self }
    }

    /// It runs only with one of these.
    pub fn edges(self, edges: &[Edges]) -> Self {
        Self { edges: edges.iter().fold(0, |bits, &kind| bits | kind as u32), ..self }
    }

    /// The sides of a finite world must be multiples of these.
    pub fn size_multiple(self, width: u32, height: u32) -> Self {
        Self { width_multiple: width, height_multiple: height, ..self }
    }

    /// Claims that the number of cells in each of these states never changes, which `rulelab check`
    /// tests.
    pub fn conserves(mut self, states: impl IntoIterator<Item = u8>) -> Self {
        for state in states {
            self.conserved[usize::from(state / 64)] |= 1 << (state % 64);
        }
        self
    }

    /// The ABI's extensions that it cannot do without, with spaces between them, as in
    /// `c"events measures"`. A host that lacks one refuses the rule, and names it.
    pub fn abilities(self, names: &'static CStr) -> Self {
        Self { abilities: Some(names), ..self }
    }

    pub(crate) fn in_abi(self) -> abi::NeedList {
        let Self { orders, edges, width_multiple, height_multiple, conserved, abilities } = self;
        abi::NeedList {
            orders,
            edges,
            width_multiple,
            height_multiple,
            conserved,
            abilities: abilities.map_or(ptr::null(), CStr::as_ptr),
            ..Default::default()
        }
    }
}

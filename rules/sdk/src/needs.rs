//! The worlds that suit a rule, and what it conserves in them.

use std::ffi::CStr;
use std::ptr;

use crate::abi;

/// The order in which cells are updated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// All cells at once.
    #[default]
    Sync,
    /// One cell after another.
    Async,
}

/// What lies beyond a world's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// Opposite edges meet.
    Wrap,
    /// Every cell beyond the edge is in state 0.
    Dead,
    /// There is no edge.
    Infinite,
}

/// What a rule asks of its worlds. The host offers no others. The default asks for nothing.
///
/// ```
/// use rulelab_sdk::{Edges, Needs, Order};
///
/// // A rule that turns blocks of 2×2 cells.
/// Needs::default().order(Order::Sync).edges(&[Edges::Wrap]).size_multiple(2, 2).conserves([0, 1]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
        let orders = match order {
            Order::Sync => abi::IN_SYNC,
            Order::Async => abi::IN_ASYNC,
        };
        Self { orders, ..self }
    }

    /// It runs only with one of these.
    pub fn edges(self, edges: &[Edges]) -> Self {
        let mut mask = 0;
        for kind in edges {
            mask |= match kind {
                Edges::Wrap => abi::ON_WRAP,
                Edges::Dead => abi::ON_DEAD,
                Edges::Infinite => abi::ON_PLANE,
            };
        }
        Self { edges: mask, ..self }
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

    pub(crate) fn in_abi(&self) -> abi::NeedList {
        let Self { orders, edges, width_multiple, height_multiple, conserved, abilities } = *self;
        abi::NeedList {
            order_mask: orders,
            edge_mask: edges,
            width_multiple,
            height_multiple,
            conserved,
            abilities: abilities.map_or(ptr::null(), CStr::as_ptr),
            ..Default::default()
        }
    }
}

//! Nodes that are functions of one small whole number.
//!
//! Listing all values of such a node gives its exact bounds, and lets one look-up stand for a
//! division or an exponential.

use std::rc::Rc;

use super::{Bounds, NodeId, Value};

#[derive(Clone, Debug)]
pub struct Table {
    /// The small whole number.
    pub basis: NodeId,
    /// The node's value for each value of the basis, from the least up.
    pub values: Rc<[Value]>,
}

impl Table {
    /// The table of a node over itself, if a byte can index it.
    pub fn identity(node: NodeId, bounds: Bounds) -> Option<Self> {
        let Bounds::Whole(low, high) = bounds else { return None };
        if high.abs_diff(low) > u8::MAX.into() {
            return None;
        }
        Some(Self { basis: node, values: (low..=high).map(Value::Whole).collect() })
    }

    pub fn bounds(&self) -> Bounds {
        let first = Bounds::of(self.values[0]);
        self.values.iter().fold(first, |bounds, &value| bounds.union(Bounds::of(value)))
    }

    /// The one value that it has, if it has only one.
    pub fn constant(&self) -> Option<Value> {
        let first = self.values[0];
        if self.values.iter().all(|&value| value == first) { Some(first) } else { None }
    }
}

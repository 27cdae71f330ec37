//! What a node computes, and which other nodes it reads.

use std::rc::Rc;

use super::{Binary, Input, Unary, Value, Weights};
use crate::check::Aggregate;
use crate::neighborhood::Offset;

/// Later nodes have higher numbers, and read only earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(Value),
    Input(Input),
    Unary(Unary, NodeId),
    Binary(Binary, NodeId, NodeId),
    /// A truth, the value if it holds, and the value otherwise.
    Select(NodeId, NodeId, NodeId),
    /// A node's value in another cell.
    Shift(NodeId, Offset),
    /// A node's values in several other cells, combined in order.
    Fold(Aggregate, NodeId, Rc<[Offset]>),
    /// How many of at most 255 other cells have, as their value of `counted`, this cell's value of
    /// `target`. Both are from 0 to 255.
    CountEqual {
        counted: NodeId,
        target: NodeId,
        offsets: Rc<[Offset]>,
    },
    /// A kernel's mean of a real node's values in the cells around.
    WeightedMean(NodeId, Weights),
}

impl Op {
    /// The nodes that it reads in the same cell.
    pub fn operands(&self) -> Vec<NodeId> {
        match *self {
            Self::Constant(_)
            | Self::Input(_)
            | Self::Shift(..)
            | Self::Fold(..)
            | Self::WeightedMean(..) => Vec::new(),
            Self::Unary(_, operand) | Self::CountEqual { target: operand, .. } => vec![operand],
            Self::Binary(_, left, right) => vec![left, right],
            Self::Select(condition, first, second) => vec![condition, first, second],
        }
    }

    /// The node that it reads in other cells.
    pub fn remote_operand(&self) -> Option<NodeId> {
        match *self {
            Self::Shift(node, _)
            | Self::Fold(_, node, _)
            | Self::CountEqual { counted: node, .. }
            | Self::WeightedMean(node, _) => Some(node),
            _ => None,
        }
    }

    /// Where those cells are, or for a kernel the corners of their square.
    pub fn remote_offsets(&self) -> Vec<Offset> {
        match self {
            Self::Shift(_, offset) => vec![*offset],
            Self::Fold(_, _, offsets) | Self::CountEqual { offsets, .. } => offsets.to_vec(),
            Self::WeightedMean(_, weights) => weights.corners().into(),
            _ => Vec::new(),
        }
    }

    /// Whether it goes over a whole neighborhood.
    pub fn is_pass_over_neighbors(&self) -> bool {
        matches!(self, Self::Fold(..) | Self::CountEqual { .. } | Self::WeightedMean(..))
    }
}

//! What one cell computes, as a graph of operations with every parameter filled in.
//!
//! Each node is simplified as it is added, and equal nodes are stored once. So whatever is left
//! beneath a result is really needed for it, which is how range and purity are inferred.

mod bounds;
mod calculation;
mod narrow;
mod node;
mod operation;
mod substitute;
mod table;
mod weights;

use std::collections::HashMap;
use std::rc::Rc;

pub use bounds::Bounds;
pub use calculation::Calculation;
pub use node::{NodeId, Op};
pub use operation::{Binary, Input, Unary, Value};
pub use table::Table;
pub use weights::Weights;

use crate::check::Aggregate;
use crate::neighborhood::Offset;

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub bounds: Bounds,
    pub table: Option<Table>,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    ids: HashMap<Op, NodeId>,
    /// How many values have been computed for tables.
    table_work: usize,
}

/// After this many values, no more tables are made. That costs speed, but changes no result.
const MOST_TABLE_WORK: usize = 1 << 20;

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl Graph {
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn value_of(&self, id: NodeId) -> Option<Value> {
        match self[id].op {
            Op::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The index of the field, if that is what the node is.
    pub fn field_of(&self, id: NodeId) -> Option<usize> {
        match self[id].op {
            Op::Input(Input::Field(field)) => Some(field),
            _ => None,
        }
    }

    pub fn is_zero(&self, id: NodeId) -> bool {
        self.value_of(id) == Some(Value::Whole(0))
    }

    pub fn constant(&mut self, value: Value) -> NodeId {
        self.store(Op::Constant(value), Bounds::of(value), None)
    }

    pub fn whole(&mut self, number: i64) -> NodeId {
        self.constant(Value::Whole(number))
    }

    pub fn real(&mut self, number: f32) -> NodeId {
        self.constant(Value::Real(number))
    }

    pub fn input(&mut self, input: Input, bounds: Bounds) -> NodeId {
        self.store(Op::Input(input), bounds, None)
    }

    pub fn unary(&mut self, operation: Unary, operand: NodeId) -> NodeId {
        let bounds = Bounds::unary(operation, self[operand].bounds);
        self.compute(Op::Unary(operation, operand), bounds, |values| operation.apply(values[0]))
    }

    pub fn binary(&mut self, operation: Binary, left: NodeId, right: NodeId) -> NodeId {
        if let Some(operand) = self.unchanged_operand(operation, left, right) {
            return operand;
        }
        if let Some((left, right)) = self.as_whole_comparison(operation, left, right) {
            return self.binary(operation, left, right);
        }
        let bounds = Bounds::binary(operation, self[left].bounds, self[right].bounds);
        let apply = |values: &[Value]| operation.apply(values[0], values[1]);
        self.compute(Op::Binary(operation, left, right), bounds, apply)
    }

    pub fn select(&mut self, condition: NodeId, first: NodeId, second: NodeId) -> NodeId {
        if let Some(decided) = self.value_of(condition) {
            return if decided.whole() != 0 { first } else { second };
        }
        if first == second {
            return first;
        }
        if self.value_of(first) == Some(Value::Whole(1)) && self.is_zero(second) {
            return condition;
        }
        let bounds = self[first].bounds.union(self[second].bounds);
        let apply = |values: &[Value]| if values[0].whole() != 0 { values[1] } else { values[2] };
        self.compute(Op::Select(condition, first, second), bounds, apply)
    }

    pub fn not(&mut self, truth: NodeId) -> NodeId {
        let zero = self.whole(0);
        self.binary(Binary::Equal, truth, zero)
    }

    pub fn and(&mut self, left: NodeId, right: NodeId) -> NodeId {
        self.binary(Binary::Min, left, right)
    }

    pub fn or(&mut self, left: NodeId, right: NodeId) -> NodeId {
        self.binary(Binary::Max, left, right)
    }

    pub fn clamp(&mut self, node: NodeId, low: i64, high: i64) -> NodeId {
        let [low, high] = [low, high].map(|end| self.whole(end));
        let raised = self.binary(Binary::Max, node, low);
        self.binary(Binary::Min, raised, high)
    }

    /// Whether a whole number lies outside these two, which are included.
    pub fn is_outside(&mut self, node: NodeId, low: i64, high: i64) -> NodeId {
        let [low, high] = [low, high].map(|end| self.whole(end));
        let is_below = self.binary(Binary::Less, node, low);
        let is_above = self.binary(Binary::Less, high, node);
        self.or(is_below, is_above)
    }

    pub fn shift(&mut self, node: NodeId, offset: Offset) -> NodeId {
        if offset == Offset::default() || self.value_of(node).is_some() {
            return node;
        }
        self.store(Op::Shift(node, offset), self[node].bounds, None)
    }

    /// A sum starts from zero. If it is whole, [`Bounds::of_sum`] must show that it fits.
    pub fn fold(&mut self, aggregate: Aggregate, node: NodeId, offsets: &Rc<[Offset]>) -> NodeId {
        let bounds = match (aggregate, self.value_of(node)) {
            (Aggregate::Sum, Some(Value::Real(number))) => {
                return self.real(offsets.iter().fold(0.0, |sum, _| sum + number));
            }
            (Aggregate::Sum, _) => {
                self[node].bounds.of_sum(offsets.len()).unwrap_or(Bounds::ANY_WHOLE)
            }
            (_, Some(_)) => return node,
            (_, None) => self[node].bounds,
        };
        self.store(Op::Fold(aggregate, node, offsets.clone()), bounds, None)
    }

    pub fn weighted_mean(&mut self, node: NodeId, weights: &Weights) -> NodeId {
        if let Some(value) = self.value_of(node) {
            return self.real(weights.kernel.mean(|_, _| value.real()));
        }
        self.store(Op::WeightedMean(node, weights.clone()), Bounds::AnyReal, None)
    }

    pub fn count_equal(
        &mut self,
        counted: NodeId,
        target: NodeId,
        offsets: Rc<[Offset]>,
    ) -> NodeId {
        let count = offsets.len() as i64;
        if self.value_of(counted).is_some() {
            let is_equal = self.binary(Binary::Equal, counted, target);
            let [all, none] = [count, 0].map(|number| self.whole(number));
            return self.select(is_equal, all, none);
        }
        let is_equal = Bounds::binary(Binary::Equal, self[counted].bounds, self[target].bounds);
        let most = if is_equal == Bounds::Whole(0, 0) { 0 } else { count };
        self.store(Op::CountEqual { counted, target, offsets }, Bounds::Whole(0, most), None)
    }

    /// The operand that an operation on whole numbers would only pass on, as in `n + 0`.
    fn unchanged_operand(&self, operation: Binary, left: NodeId, right: NodeId) -> Option<NodeId> {
        let [a, b] = [self[left].bounds, self[right].bounds];
        if a.is_real() {
            return None;
        }
        let [zero, one] = [0, 1].map(|number| Bounds::Whole(number, number));
        let (keeps_left, keeps_right) = match operation {
            Binary::Add => (b == zero, a == zero),
            Binary::Subtract => (b == zero, false),
            Binary::Multiply => (b == one, a == one),
            Binary::Min => (a.is_at_most(b) || left == right, b.is_at_most(a)),
            Binary::Max => (b.is_at_most(a) || left == right, a.is_at_most(b)),
            _ => (false, false),
        };
        if keeps_left {
            Some(left)
        } else if keeps_right {
            Some(right)
        } else {
            None
        }
    }

    /// Adds an operation on values of the same cell, which `apply` carries out.
    fn compute(&mut self, op: Op, bounds: Bounds, apply: impl Fn(&[Value]) -> Value) -> NodeId {
        if let Some(&known) = self.ids.get(&op) {
            return known;
        }
        let operands = op.operands();
        let constants: Option<Vec<Value>> = operands.iter().map(|&id| self.value_of(id)).collect();
        if let Some(constants) = constants {
            return self.constant(apply(&constants));
        }
        let Some(table) = self.tabulate(&operands, apply) else {
            return self.store(op, bounds, None);
        };
        match table.constant() {
            Some(value) => self.constant(value),
            None => self.store(op, table.bounds(), Some(table)),
        }
    }

    /// The table of an operation, if all operands that vary are functions of the same small number.
    fn tabulate(
        &mut self,
        operands: &[NodeId],
        apply: impl Fn(&[Value]) -> Value,
    ) -> Option<Table> {
        let varying = operands.iter().filter(|&&id| self.value_of(id).is_none());
        let mut bases = varying.map(|&id| self[id].table.as_ref().map_or(id, |table| table.basis));
        let basis = bases.next()?;
        if bases.any(|other| other != basis) || self.table_work > MOST_TABLE_WORK {
            return None;
        }
        let identity = Table::identity(basis, self[basis].bounds)?;
        self.table_work += identity.values.len();
        let mut values = Vec::new();
        let mut arguments = Vec::new();
        for index in 0..identity.values.len() {
            arguments.clear();
            for &operand in operands {
                let table = self[operand].table.as_ref().unwrap_or(&identity);
                arguments.push(self.value_of(operand).unwrap_or(table.values[index]));
            }
            values.push(apply(&arguments));
        }
        Some(Table { basis, values: values.into() })
    }

    fn store(&mut self, op: Op, bounds: Bounds, table: Option<Table>) -> NodeId {
        let op = match bounds {
            Bounds::Whole(low, high) if low == high => Op::Constant(Value::Whole(low)),
            _ => op,
        };
        *self.ids.entry(op.clone()).or_insert_with(|| {
            self.nodes.push(Node { op, bounds, table });
            NodeId(self.nodes.len() - 1)
        })
    }
}

//! One operation on strips of cells, and where its values are.

use std::sync::Arc;

use rulelab_sdk::Kernel;

use super::Link;
use crate::check::Aggregate;
use crate::graph::{Binary, Input, Unary, Value};
use crate::neighborhood::Offset;

#[derive(Debug)]
pub struct Instruction {
    pub action: Action,
    pub operands: Vec<Slot>,
    pub output: Slot,
}

/// Where a strip of values is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    Register(usize),
    /// A layer, seen from this far away.
    Layer(usize, Offset),
    /// A field's present values, seen from this far away.
    Field(usize, Offset),
    /// A field's next values, which no instruction reads.
    NextField(usize),
}

#[derive(Debug)]
pub enum Action {
    Fill(Value),
    Input(Input),
    /// Copies its operand into the output's lane.
    Convert,
    Unary(Unary),
    Binary(Binary),
    /// Arithmetic on reals, from its first operand on. Only this can write a field.
    Chain(Vec<Link>),
    Select,
    /// Its operand is a byte that indexes these values.
    Lookup(Vec<Value>),
    /// Its operand is a layer or a field.
    Fold(Aggregate, Vec<Offset>),
    /// Its operand is a layer or a field.
    WeightedMean(Arc<Kernel>),
    /// Its operands are the counted layer and the target.
    CountEqual(Vec<Offset>),
}

//! Writes one stage's instructions, each with a register of its own.

use std::collections::{BTreeSet, HashMap};

use super::chain::Chain;
use super::plan::Plan;
use super::{Action, Instruction, Lane, Link, Slot};
use crate::graph::{Binary, Bounds, Graph, Input, NodeId, Op, Table, Unary, Value};
use crate::neighborhood::Offset;

/// A node that a stage computes, and where it goes.
pub struct Output {
    pub node: NodeId,
    pub slot: Slot,
    pub lane: Lane,
}

pub struct Emitter<'a> {
    graph: &'a Graph,
    plan: &'a Plan,
    /// The layer that is being computed, or `None` for the results.
    stage: Option<usize>,
    instructions: Vec<Instruction>,
    register_lanes: Vec<Lane>,
    /// Where each node was computed, and in which lane.
    computed: HashMap<NodeId, (Slot, Lane)>,
    /// Copies in other lanes.
    converted: HashMap<(NodeId, Lane), Slot>,
    /// The nodes that have no instruction yet, since what reads them may extend their chain.
    open_chains: HashMap<NodeId, Chain>,
}

impl<'a> Emitter<'a> {
    pub fn new(graph: &'a Graph, plan: &'a Plan, stage: Option<usize>) -> Self {
        Self {
            graph,
            plan,
            stage,
            instructions: Vec::new(),
            register_lanes: Vec::new(),
            computed: HashMap::new(),
            converted: HashMap::new(),
            open_chains: HashMap::new(),
        }
    }

    /// Returns the instructions that compute the outputs, and the lane of each register.
    pub fn emit(mut self, outputs: &[Output]) -> (Vec<Instruction>, Vec<Lane>) {
        let nodes: Vec<NodeId> = outputs.iter().map(|output| output.node).collect();
        let needed = self.plan.nodes_of_stage(self.graph, &nodes, self.stage);
        let mut reader_counts: HashMap<NodeId, usize> = HashMap::new();
        for operands in needed.iter().map(|&node| self.graph[node].op.operands()) {
            for operand in BTreeSet::from_iter(operands) {
                *reader_counts.entry(operand).or_default() += 1;
            }
        }
        for &node in &nodes {
            *reader_counts.entry(node).or_default() += 1;
        }
        for node in needed {
            if let Some(chain) = self.chain_for(node) {
                let stays_open = chain.has_room() && reader_counts.get(&node) == Some(&1);
                self.open_chains.insert(node, chain);
                if !stays_open {
                    self.close_chain(node);
                }
            } else if self.graph.value_of(node).is_none() {
                let computed = self.compute(node);
                self.computed.insert(node, computed);
            }
        }
        for &Output { node, slot: output, lane } in outputs {
            if self.open_chains.contains_key(&node) || matches!(output, Slot::NextField(_)) {
                let chain = self.take_chain(node);
                self.instructions.push(chain.into_instruction(output));
                continue;
            }
            let value = self.operand(node, lane);
            match self.instructions.last_mut() {
                Some(last) if last.output == value && outputs.len() == 1 => last.output = output,
                _ => self.instructions.push(Instruction {
                    action: Action::Convert,
                    operands: vec![value],
                    output,
                }),
            }
        }
        (self.instructions, self.register_lanes)
    }

    /// A chain that ends with `node`, if that is arithmetic on reals.
    fn chain_for(&mut self, node: NodeId) -> Option<Chain> {
        let Op::Binary(operation, left, right) = self.graph[node].op else { return None };
        let [forward, reversed] = Link::of(operation)?;
        if self.lane_of(node) != Lane::F32
            || self.plan.is_looked_up(node)
            || self.plan.layer_holding(node, self.stage).is_some()
        {
            return None;
        }
        if left == right && operation == Binary::Multiply {
            let mut chain = self.take_chain(left);
            chain.push(Link::Square, &[]);
            return Some(chain);
        }
        if left == right {
            self.close_chain(left);
        }
        let is_open = |node| self.open_chains.contains_key(&node);
        let extends_right = self.graph.value_of(left).is_some()
            || (is_open(right) && self.chain_within(right, forward).is_none())
            || (is_open(right) && !is_open(left));
        let (first, link, second) =
            if extends_right { (right, reversed, left) } else { (left, forward, right) };
        let mut chain = self.take_chain(first);
        let constant = self.graph.value_of(second);
        if let Some(link) = constant.and_then(|constant| link.with_constant(constant.real())) {
            chain.push(link, &[]);
        } else if let Some((link, operands)) = self.chain_within(second, link) {
            self.open_chains.remove(&second);
            chain.push(link, &operands);
        } else {
            chain.push(link, &[self.operand(second, Lane::F32)]);
        }
        Some(chain)
    }

    fn chain_within(&self, node: NodeId, link: Link) -> Option<(Link, Vec<Slot>)> {
        self.open_chains.get(&node)?.within(link)
    }

    /// The node's open chain, or else a new one that starts from its value.
    fn take_chain(&mut self, node: NodeId) -> Chain {
        match self.open_chains.remove(&node) {
            Some(chain) => chain,
            None => Chain::starting_at(self.operand(node, Lane::F32)),
        }
    }

    /// If the node has an open chain, computes that into a register.
    fn close_chain(&mut self, node: NodeId) {
        let Some(chain) = self.open_chains.remove(&node) else { return };
        let output = self.new_register(Lane::F32);
        self.instructions.push(chain.into_instruction(output));
        self.computed.insert(node, (output, Lane::F32));
    }

    fn compute(&mut self, node: NodeId) -> (Slot, Lane) {
        if let Some(layer) = self.plan.layer_holding(node, self.stage) {
            return (Slot::Layer(layer, Offset::default()), self.plan.layers[layer].lane);
        }
        let lane = self.lane_of(node);
        if let Some(table) = &self.graph[node].table
            && self.plan.is_looked_up(node)
        {
            return self.lookup(table, lane);
        }
        match self.graph[node].op {
            Op::Constant(value) => self.push(Action::Fill(value), Vec::new(), lane),
            Op::Input(Input::Field(field)) => (Slot::Field(field, Offset::default()), lane),
            Op::Input(input @ Input::Draw(_)) => {
                self.push(Action::Input(input), Vec::new(), Lane::I32)
            }
            Op::Input(input) => self.push(Action::Input(input), Vec::new(), lane),
            Op::Unary(operation, operand) => self.unary(operation, operand, lane),
            Op::Binary(operation, left, right) => self.binary(operation, left, right, lane),
            Op::Select(condition, first, second) => {
                let operands = vec![
                    self.operand(condition, Lane::U8),
                    self.operand(first, lane),
                    self.operand(second, lane),
                ];
                self.push(Action::Select, operands, lane)
            }
            Op::Shift(_, offset) => self.read_by(node, offset),
            Op::Fold(aggregate, _, ref offsets) => {
                let (layer, lane) = self.read_by(node, Offset::default());
                self.push(Action::Fold(aggregate, offsets.to_vec()), vec![layer], lane)
            }
            Op::CountEqual { target, ref offsets, .. } => {
                let (layer, _) = self.read_by(node, Offset::default());
                let operands = vec![layer, self.operand(target, Lane::U8)];
                self.push(Action::CountEqual(offsets.to_vec()), operands, Lane::U8)
            }
            Op::WeightedMean(_, ref weights) => {
                let (layer, lane) = self.read_by(node, Offset::default());
                self.push(Action::WeightedMean(weights.kernel.clone()), vec![layer], lane)
            }
        }
    }

    /// The layer or the field that `reader` reads in other cells, seen from `offset`.
    fn read_by(&self, reader: NodeId, offset: Offset) -> (Slot, Lane) {
        let remote = self.graph[reader].op.remote_operand();
        if let Some(field) = remote.and_then(|node| self.graph.field_of(node)) {
            return (Slot::Field(field, offset), Lane::F32);
        }
        let layer = self.plan.layer_read_by(self.graph, reader).unwrap_or_default();
        (Slot::Layer(layer, offset), self.plan.layers[layer].lane)
    }

    fn unary(&mut self, operation: Unary, operand: NodeId, lane: Lane) -> (Slot, Lane) {
        let (from, to) = match operation {
            Unary::ToReal => return (self.operand(operand, Lane::F32), Lane::F32),
            Unary::Floor => (Lane::F32, lane.max(Lane::I32)),
            Unary::Threshold => (Lane::F32, Lane::I32),
            Unary::Fraction => (Lane::I32, Lane::F32),
            _ => (Lane::F32, Lane::F32),
        };
        let operands = vec![self.operand(operand, from)];
        self.push(Action::Unary(operation), operands, to)
    }

    fn binary(
        &mut self,
        operation: Binary,
        left: NodeId,
        right: NodeId,
        lane: Lane,
    ) -> (Slot, Lane) {
        let widest = self.lane_of(left).max(self.lane_of(right));
        let (from, to) = match operation {
            Binary::Equal | Binary::Less | Binary::LessOrEqual => (widest, Lane::U8),
            _ if widest == Lane::F32 => (widest, widest),
            // The low bits of these depend only on the low bits of their operands.
            Binary::Add | Binary::Subtract | Binary::Multiply | Binary::BitAnd => (lane, lane),
            Binary::Min | Binary::Max => (widest, widest),
            Binary::Scale => (Lane::I32, Lane::I32),
            _ => (Lane::I64, Lane::I64),
        };
        let operands = vec![self.operand(left, from), self.operand(right, from)];
        self.push(Action::Binary(operation), operands, to)
    }

    fn lookup(&mut self, table: &Table, lane: Lane) -> (Slot, Lane) {
        let mut index = self.operand(table.basis, Lane::U8);
        if let Bounds::Whole(first, _) = self.graph[table.basis].bounds
            && first != 0
        {
            let (first, _) = self.push(Action::Fill(Value::Whole(first)), Vec::new(), Lane::U8);
            (index, _) = self.push(Action::Binary(Binary::Subtract), vec![index, first], Lane::U8);
        }
        self.push(Action::Lookup(table.values.to_vec()), vec![index], lane)
    }

    /// A node's value in this lane. A narrower lane than its own gets its low bits.
    fn operand(&mut self, node: NodeId, lane: Lane) -> Slot {
        self.close_chain(node);
        if let Some(&slot) = self.converted.get(&(node, lane)) {
            return slot;
        }
        let (slot, _) = match self.graph.value_of(node) {
            Some(value) => self.push(Action::Fill(value), Vec::new(), lane),
            None => match self.computed[&node] {
                (slot, own_lane) if own_lane == lane => return slot,
                (slot, _) => self.push(Action::Convert, vec![slot], lane),
            },
        };
        self.converted.insert((node, lane), slot);
        slot
    }

    fn lane_of(&self, node: NodeId) -> Lane {
        Lane::of(self.graph[node].bounds)
    }

    fn push(&mut self, action: Action, operands: Vec<Slot>, lane: Lane) -> (Slot, Lane) {
        let output = self.new_register(lane);
        self.instructions.push(Instruction { action, operands, output });
        (output, lane)
    }

    fn new_register(&mut self, lane: Lane) -> Slot {
        self.register_lanes.push(lane);
        Slot::Register(self.register_lanes.len() - 1)
    }
}

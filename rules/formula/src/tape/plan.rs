//! Decides which values are layers, how far beyond a tile each is needed, and which are looked up.

use std::collections::BTreeSet;

use super::{Area, Lane};
use crate::check::Aggregate;
use crate::graph::{Binary, Graph, Input, NodeId, Op, Unary};
use crate::limits;
use crate::neighborhood::Offset;

pub struct Plan {
    /// The states come first. Each other layer reads only those before it.
    pub layers: Vec<Layer>,
    /// Where the fields are read. They are no layers, since they stay in the host's memory.
    field_area: Area,
    /// For each node, whether its table is cheaper than its operations.
    is_looked_up: Vec<bool>,
}

pub struct Layer {
    /// `None` for the states of a graph that reads none.
    pub node: Option<NodeId>,
    pub lane: Lane,
    pub area: Area,
}

impl Plan {
    /// Returns `None` if there would be too many layers.
    pub fn new(graph: &Graph, results: &[NodeId]) -> Option<Self> {
        let mut plan = Self {
            layers: Vec::new(),
            field_area: Area::default(),
            is_looked_up: choose_lookups(graph),
        };
        plan.find_layers(graph, results);
        if plan.layers.len() > limits::LAYERS {
            return None;
        }
        plan.keep_shared_folds(graph, results);
        plan.extend_areas(graph, results, None, Area::default());
        for index in (1..plan.layers.len()).rev() {
            let Layer { node, area, .. } = plan.layers[index];
            plan.extend_areas(graph, node.as_slice(), Some(index), area);
        }
        Some(plan)
    }

    pub fn range(&self) -> usize {
        let areas = self.layers.iter().map(|layer| layer.area).chain([self.field_area]);
        let corners = areas.flat_map(|area| [area.top_left, area.bottom_right]);
        corners.map(|Offset { dx, dy }| dx.abs().max(dy.abs()) as usize).max().unwrap_or(0).max(1)
    }

    pub fn is_looked_up(&self, node: NodeId) -> bool {
        self.is_looked_up[node.0]
    }

    /// The layer from which `reader` reads its operand in other cells, unless that is a field.
    pub fn layer_read_by(&self, graph: &Graph, reader: NodeId) -> Option<usize> {
        let (node, lane) = remote_operand(graph, reader)?;
        self.layers.iter().position(|layer| layer.node == Some(node) && layer.lane == lane)
    }

    /// A layer that already holds `node` when the layer `stage`, or else the results, are computed.
    pub fn layer_holding(&self, node: NodeId, stage: Option<usize>) -> Option<usize> {
        let earlier = &self.layers[..stage.unwrap_or(self.layers.len())];
        earlier.iter().position(|layer| layer.node == Some(node))
    }

    /// The nodes that a stage computes or reads in its own cells, in order.
    pub fn nodes_of_stage(
        &self,
        graph: &Graph,
        outputs: &[NodeId],
        stage: Option<usize>,
    ) -> BTreeSet<NodeId> {
        let mut nodes = BTreeSet::new();
        let mut waiting = outputs.to_vec();
        while let Some(node) = waiting.pop() {
            if nodes.insert(node) && self.layer_holding(node, stage).is_none() {
                waiting.extend(self.operands(graph, node));
            }
        }
        nodes
    }

    fn operands(&self, graph: &Graph, node: NodeId) -> Vec<NodeId> {
        match &graph[node].table {
            Some(table) if self.is_looked_up(node) => vec![table.basis],
            _ => graph[node].op.operands(),
        }
    }

    fn find_layers(&mut self, graph: &Graph, results: &[NodeId]) {
        let mut states = None;
        let mut others = BTreeSet::new();
        let mut seen = vec![false; graph.node_count()];
        let mut waiting = results.to_vec();
        while let Some(node) = waiting.pop() {
            if std::mem::replace(&mut seen[node.0], true) {
                continue;
            }
            if graph[node].op == Op::Input(Input::State) {
                states = Some(node);
            }
            waiting.extend(self.operands(graph, node));
            if let Some((remote, lane)) = remote_operand(graph, node)
                && graph.field_of(remote).is_none()
            {
                others.insert((remote, lane));
                waiting.push(remote);
            }
        }
        others.retain(|&(node, lane)| (Some(node), lane) != (states, Lane::U8));
        let others = others.into_iter().map(|(node, lane)| (Some(node), lane));
        for (node, lane) in [(states, Lane::U8)].into_iter().chain(others) {
            self.layers.push(Layer { node, lane, area: Area::default() });
        }
    }

    /// Makes a layer of each pass over neighbors that several stages would otherwise repeat.
    fn keep_shared_folds(&mut self, graph: &Graph, results: &[NodeId]) {
        let mut stages = vec![self.nodes_of_stage(graph, results, None)];
        for (index, layer) in self.layers.iter().enumerate().skip(1) {
            stages.push(self.nodes_of_stage(graph, layer.node.as_slice(), Some(index)));
        }
        let mut seen = BTreeSet::new();
        for node in stages.into_iter().flatten() {
            let is_shared = !seen.insert(node);
            if graph[node].op.is_pass_over_neighbors()
                && is_shared
                && self.layer_holding(node, None).is_none()
                && self.layers.len() < limits::LAYERS
            {
                let lane = Lane::of(graph[node].bounds);
                self.layers.push(Layer { node: Some(node), lane, area: Area::default() });
            }
        }
        self.layers[1..].sort_by_key(|layer| (layer.node, layer.lane));
    }

    /// Makes the layers that a stage reads cover all that it needs of them.
    fn extend_areas(
        &mut self,
        graph: &Graph,
        outputs: &[NodeId],
        stage: Option<usize>,
        area: Area,
    ) {
        for node in self.nodes_of_stage(graph, outputs, stage) {
            if let Some(layer) = self.layer_holding(node, stage) {
                self.layers[layer].area.include(area, Offset::default());
            } else if graph.field_of(node).is_some() {
                self.field_area.include(area, Offset::default());
            } else if graph[node].op.remote_operand().is_some() {
                let read = match self.layer_read_by(graph, node) {
                    Some(layer) => &mut self.layers[layer].area,
                    None => &mut self.field_area,
                };
                for offset in graph[node].op.remote_offsets() {
                    read.include(area, offset);
                }
            }
        }
    }
}

/// The node that `reader` reads in other cells, and the lane that it needs it in.
fn remote_operand(graph: &Graph, reader: NodeId) -> Option<(NodeId, Lane)> {
    let node = graph[reader].op.remote_operand()?;
    let mut lane = Lane::of(graph[node].bounds);
    if let Op::Fold(Aggregate::Sum, ..) = graph[reader].op {
        lane = lane.max(Lane::of(graph[reader].bounds));
    }
    Some((node, lane))
}

/// Costs are in vector instructions on bytes, and need only be roughly right.
fn choose_lookups(graph: &Graph) -> Vec<bool> {
    const ONE_BY_ONE: usize = 24;
    let mut costs: Vec<usize> = Vec::new();
    let mut is_looked_up = Vec::new();
    for node in (0..graph.node_count()).map(|index| &graph[NodeId(index)]) {
        let Some(table) = &node.table else {
            costs.push(usize::from(matches!(node.op, Op::Constant(_))));
            is_looked_up.push(false);
            continue;
        };
        let lane = Lane::of(node.bounds);
        let own_cost = match node.op {
            Op::Binary(Binary::FloorDivide | Binary::Modulo | Binary::Power, ..) => 8 * ONE_BY_ONE,
            Op::Unary(Unary::Exp | Unary::Log | Unary::Sin | Unary::Cos, _) => 8 * ONE_BY_ONE,
            Op::Unary(Unary::Floor | Unary::Threshold, _) => 2 * ONE_BY_ONE,
            _ => lane.bytes(),
        };
        let operands_cost: usize = node.op.operands().iter().map(|operand| costs[operand.0]).sum();
        // One shuffle looks up 16 bytes.
        let lookup_cost = match lane {
            Lane::U8 => (2 * table.values.len().div_ceil(16)).min(ONE_BY_ONE),
            _ => ONE_BY_ONE,
        };
        is_looked_up.push(lookup_cost < own_cost + operands_cost);
        costs.push(lookup_cost.min(own_cost + operands_cost));
    }
    is_looked_up
}

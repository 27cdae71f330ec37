//! Orders a graph's operations into lists of instructions on strips of cells.
//!
//! A value that cells read from their neighbors is a *layer*: it is kept for a whole tile, as the
//! states are. Each layer has a *stage* that computes it before anything reads it, a little beyond
//! the tile's edges. A last stage computes the results. All other values live in *registers*, which
//! hold one strip, and stay in the processor's first cache. Fields are read and written where the
//! host keeps them.

mod area;
mod chain;
mod emit;
mod instruction;
mod lane;
mod link;
mod plan;
mod registers;

pub use area::Area;
pub use chain::MOST_OPERANDS;
pub use instruction::{Action, Instruction, Slot};
pub use lane::Lane;
pub use link::Link;
pub use registers::Register;

use self::emit::{Emitter, Output};
use self::plan::Plan;
use crate::error::{Position, Result};
use crate::graph::{Binary, Graph, Input, NodeId, Unary};
use crate::limits;
use crate::neighborhood::Offset;

/// What all registers together may take, so that they leave half of the first cache to the layers.
const REGISTER_BYTES: usize = 16 << 10;
/// Shorter strips spend too much time between instructions, and longer ones gain nothing.
const SHORTEST_STRIP: usize = 512;
const LONGEST_STRIP: usize = 4096;

#[derive(Debug)]
pub struct Tape {
    /// The first layer holds the states, which the caller fills in.
    pub layers: Vec<Lane>,
    pub registers: Vec<Register>,
    pub stages: Vec<Stage>,
    /// The layer of each result.
    pub results: Vec<usize>,
    /// How far from a cell anything is read or computed.
    pub range: usize,
    /// The inputs that it reads, apart from the state and the fields.
    pub inputs: Vec<Input>,
    pub reads_states: bool,
    /// Whether it reads or writes a field.
    pub has_fields: bool,
}

#[derive(Debug)]
pub struct Stage {
    /// Where, relative to each cell of the tile, its values are needed.
    pub area: Area,
    pub instructions: Vec<Instruction>,
}

impl Tape {
    pub const STATES: usize = 0;

    /// `next_fields` has a real for each field, unless the tape changes none. `position` is where to
    /// report a formula that is past a limit.
    pub fn new(
        graph: &Graph,
        results: &[(NodeId, Lane)],
        next_fields: &[NodeId],
        position: Position,
    ) -> Result<Self> {
        let mut nodes: Vec<NodeId> = results.iter().map(|&(node, _)| node).collect();
        nodes.extend(next_fields);
        let plan = Plan::new(graph, &nodes).ok_or_else(|| limits::too_large(position))?;
        let mut tape = Self {
            layers: plan.layers.iter().map(|layer| layer.lane).collect(),
            registers: Vec::new(),
            stages: Vec::new(),
            results: Vec::new(),
            range: plan.range(),
            inputs: Vec::new(),
            reads_states: plan.layers[Self::STATES].node.is_some(),
            has_fields: !next_fields.is_empty(),
        };
        if tape.range > limits::RANGE as usize {
            return Err(position.error(format!(
                "through its neighbors' lets, a cell sees {} cells far; the limit is {}",
                tape.range,
                limits::RANGE
            )));
        }
        for (index, layer) in plan.layers.iter().enumerate() {
            if let Some(node) = layer.node.filter(|_| index != Self::STATES) {
                let emitter = Emitter::new(graph, &plan, Some(index));
                let output =
                    Output { node, slot: Slot::Layer(index, Offset::default()), lane: layer.lane };
                tape.add_stage(emitter, &[output], layer.area);
            }
        }
        let mut outputs = Vec::new();
        for &(node, lane) in results {
            let slot = Slot::Layer(tape.layers.len(), Offset::default());
            outputs.push(Output { node, slot, lane });
            tape.results.push(tape.layers.len());
            tape.layers.push(lane);
        }
        for (field, &node) in next_fields.iter().enumerate() {
            outputs.push(Output { node, slot: Slot::NextField(field), lane: Lane::F32 });
        }
        tape.add_stage(Emitter::new(graph, &plan, None), &outputs, Area::default());
        if tape.reads() > limits::READS || tape.least_scratch_bytes() > limits::SCRATCH_BYTES {
            return Err(limits::too_large(position));
        }
        Ok(tape)
    }

    fn add_stage(&mut self, emitter: Emitter, outputs: &[Output], area: Area) {
        let (instructions, lanes) = emitter.emit(outputs);
        let instructions = registers::allocate(instructions, &lanes, &mut self.registers);
        for instruction in &instructions {
            if let Action::Input(input) = instruction.action {
                self.inputs.push(input);
            }
            self.has_fields |=
                instruction.operands.iter().any(|slot| matches!(slot, Slot::Field(..)));
        }
        self.stages.push(Stage { area, instructions });
    }

    fn reads(&self) -> usize {
        let instructions = self.stages.iter().flat_map(|stage| &stage.instructions);
        instructions
            .map(|instruction| match &instruction.action {
                Action::Fold(_, offsets) | Action::CountEqual(offsets) => offsets.len(),
                Action::WeightedMean(kernel) => kernel.work() as usize,
                _ => 0,
            })
            .sum()
    }

    /// About how many simple operations a cell takes.
    pub fn work(&self) -> usize {
        const WITHOUT_VECTORS: usize = 100;
        let is_slow = |instruction: &&Instruction| {
            matches!(
                instruction.action,
                Action::Unary(Unary::Exp | Unary::Log | Unary::Sin | Unary::Cos)
                    | Action::Binary(
                        Binary::Modulo
                            | Binary::Power
                            | Binary::PowerOverflows
                            | Binary::FloorDivide
                    )
                    | Action::Input(_)
            )
        };
        let all = self.stages.iter().flat_map(|stage| &stage.instructions);
        let steps = all.clone().map(|instruction| match &instruction.action {
            Action::Chain(links) => links.len().max(instruction.operands.len()),
            _ => 1,
        });
        self.reads() + steps.sum::<usize>() + WITHOUT_VECTORS * all.filter(is_slow).count()
    }

    /// What all layers together take for each cell of a tile.
    pub fn bytes_per_cell(&self) -> usize {
        self.layers.iter().map(|lane| lane.bytes()).sum()
    }

    fn register_bytes_per_cell(&self) -> usize {
        self.registers.iter().map(|register| register.lane.bytes()).sum()
    }

    /// How many cells each instruction computes at a time: a power of two.
    pub fn strip_length(&self) -> usize {
        let fitting = REGISTER_BYTES / self.register_bytes_per_cell().max(1);
        fitting.clamp(SHORTEST_STRIP, LONGEST_STRIP).next_power_of_two()
    }

    /// A tile is at least as large as its halo, or most of the work would be spent on halos.
    fn least_scratch_bytes(&self) -> usize {
        self.register_bytes_per_cell() * self.strip_length()
            + self.bytes_per_cell() * (4 * self.range).pow(2)
    }
}

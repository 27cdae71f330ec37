//! Carries out a tape's instructions, a strip at a time.

use std::ops::Range;

use super::buffer::{Buffer, Element, with_values};
use super::fields::TileFields;
use super::layout::Layout;
use super::strip::{Scratch, Strip};
use super::vector::{Baseline, InstructionSet, wide_within};
use crate::neighborhood::Offset;
use crate::tape::{Slot, Stage, Tape};

/// The working memory of one thread, for one tape.
pub struct Machine {
    /// The layers, then the registers.
    buffers: Vec<Buffer>,
    layer_count: usize,
    strip_length: usize,
    scratch: Scratch,
}

impl Machine {
    pub fn new(tape: &Tape) -> Self {
        let strip_length = tape.strip_length();
        let mut buffers: Vec<Buffer> = tape.layers.iter().copied().map(Buffer::new).collect();
        for register in &tape.registers {
            let mut buffer = Buffer::new(register.lane);
            buffer.grow_to(strip_length);
            if let Some(value) = register.constant {
                with_values!(&mut buffer, values => values.fill(Element::of(value)));
            }
            buffers.push(buffer);
        }
        let scratch = Scratch::new(strip_length);
        Self { buffers, layer_count: tape.layers.len(), strip_length, scratch }
    }

    pub fn layer(&self, index: usize) -> &Buffer {
        &self.buffers[index]
    }

    /// Makes room for this layout, and returns the states from its corner on, for the caller to fill.
    pub fn prepare(&mut self, layout: &Layout) -> &mut [u8] {
        for layer in &mut self.buffers[..self.layer_count] {
            layer.grow_to(layout.length());
        }
        match &mut self.buffers[Tape::STATES] {
            Buffer::U8(states) => &mut states[layout.corner()..],
            _ => unreachable!("states are bytes"),
        }
    }

    /// Runs a tape with the widest instructions that both `isa` and the processor allow.
    pub fn run(&mut self, tape: &Tape, layout: &Layout, fields: &mut TileFields, isa: u32) {
        match wide_within(isa) {
            Some(wide) => self.run_with(tape, layout, fields, wide),
            None => self.run_with(tape, layout, fields, Baseline),
        }
    }

    fn run_with(
        &mut self,
        tape: &Tape,
        layout: &Layout,
        fields: &mut TileFields,
        isa: impl InstructionSet,
    ) {
        for stage in &tape.stages {
            if tape.has_fields {
                for (first, length) in layout.row_strips(stage.area, self.strip_length) {
                    let start = layout.first().wrapping_add_signed(layout.distance(first));
                    self.run_strip(stage, layout, start..start + length, fields, first, isa);
                }
                continue;
            }
            let indices = layout.indices(stage.area);
            for start in indices.clone().step_by(self.strip_length) {
                let end = indices.end.min(start + self.strip_length);
                self.run_strip(stage, layout, start..end, fields, Offset::default(), isa);
            }
        }
    }

    /// `first` leads from the tile's first cell to the strip's. It matters only for fields.
    fn run_strip(
        &mut self,
        stage: &Stage,
        layout: &Layout,
        indices: Range<usize>,
        fields: &mut TileFields,
        first: Offset,
        isa: impl InstructionSet,
    ) {
        let whole = Strip {
            layout,
            start: indices.start,
            length: indices.len(),
            before: &[],
            after: &[],
            layer_count: self.layer_count,
            fields: fields.sources.moved(first),
        };
        for instruction in &stage.instructions {
            if let Slot::NextField(field) = instruction.output {
                let output = &mut fields.next_values(field, first)[..whole.length];
                Strip { before: &self.buffers, ..whole }.chain(instruction, output, isa);
                continue;
            }
            let (before, rest) = self.buffers.split_at_mut(whole.buffer_index(instruction.output));
            let Some((output, after)) = rest.split_first_mut() else { continue };
            Strip { before, after, ..whole }.execute(instruction, output, &mut self.scratch, isa);
        }
    }
}

//! Carries out a tape's instructions, a strip at a time.

use std::ops::Range;

use super::buffer::{Buffer, Element, with_values};
use super::layout::Layout;
use super::vector::InstructionSet;
use super::{inputs, loops};
use crate::graph::{Input, Unary};
use crate::neighborhood::Offset;
use crate::tape::{Action, Instruction, Slot, Tape};

/// The working memory of one thread, for one tape.
pub struct Machine {
    /// The layers, then the registers.
    buffers: Vec<Buffer>,
    layer_count: usize,
    strip_length: usize,
    scratch: Scratch,
}

struct Scratch {
    bits: Vec<u32>,
    /// Where the strip of each neighbor starts.
    starts: Vec<usize>,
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
        let scratch = Scratch { bits: vec![0; strip_length], starts: Vec::new() };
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

    pub fn run(&mut self, tape: &Tape, layout: &Layout, isa: impl InstructionSet) {
        let layer_count = self.layer_count;
        for stage in &tape.stages {
            let indices = layout.indices(stage.area);
            for start in indices.clone().step_by(self.strip_length) {
                let length = self.strip_length.min(indices.end - start);
                for instruction in &stage.instructions {
                    let index = buffer_index(instruction.output, layer_count);
                    let (before, rest) = self.buffers.split_at_mut(index);
                    let Some((output, after)) = rest.split_first_mut() else { continue };
                    let strip = Strip { layout, start, length, before, after, layer_count };
                    strip.execute(instruction, output, &mut self.scratch, isa);
                }
            }
        }
    }
}

#[inline(always)]
fn buffer_index(slot: Slot, layer_count: usize) -> usize {
    match slot {
        Slot::Layer(index, _) => index,
        Slot::Register(index) => layer_count + index,
    }
}

/// The cells that one instruction computes, and all buffers but its output.
struct Strip<'a> {
    layout: &'a Layout<'a>,
    start: usize,
    length: usize,
    before: &'a [Buffer],
    after: &'a [Buffer],
    layer_count: usize,
}

/// Evaluates `$body` with `$out` bound to the buffer's values, compiled for the instruction set.
macro_rules! in_any_lane {
    ($isa:expr, $buffer:expr, $out:ident => $body:expr) => {
        with_values!($buffer, $out => $isa.compile(#[inline(always)] || $body))
    };
}

impl Strip<'_> {
    fn execute(
        &self,
        instruction: &Instruction,
        output: &mut Buffer,
        scratch: &mut Scratch,
        isa: impl InstructionSet,
    ) {
        let Instruction { action, operands, .. } = instruction;
        let to = self.indices_in(instruction.output);
        let cells = self.start..self.start + self.length;
        if let Action::Fold(_, offsets) | Action::CountEqual(offsets) = action {
            scratch.starts.clear();
            scratch.starts.extend(offsets.iter().map(|&offset| self.start_at(offset)));
        }
        match (action, output) {
            (&Action::Fill(value), output) => {
                in_any_lane!(isa, output, out => out[to].fill(Element::of(value)))
            }
            (&Action::Input(Input::Draw(stream)), Buffer::I32(out)) => isa.compile(
                #[inline(always)]
                || inputs::draw(stream, self.layout, cells, &mut scratch.bits, &mut out[to]),
            ),
            (&Action::Input(input), output) => {
                in_any_lane!(isa, output, out => inputs::read(input, self.layout, cells, &mut out[to]))
            }
            (Action::Convert, output) => in_any_lane!(isa, output, out => {
                with_values!(self.buffer(operands[0]), values => {
                    let values = &values[self.indices_in(operands[0])];
                    loops::map(&mut out[to], values, |value| Element::of(value.value()));
                })
            }),
            (&Action::Unary(operation), output) => isa.compile(
                #[inline(always)]
                || self.unary(operation, operands[0], output, to),
            ),
            (&Action::Binary(operation), Buffer::U8(out)) if operation.is_comparison() => {
                in_any_lane!(isa, self.buffer(operands[0]), left => {
                    let left = &left[self.indices_in(operands[0])];
                    loops::compare(operation, &mut out[to], left, self.read(operands[1]));
                })
            }
            (&Action::Binary(operation), output) => in_any_lane!(isa, output, out => {
                let (left, right) = (self.read(operands[0]), self.read(operands[1]));
                loops::binary(operation, &mut out[to], left, right);
            }),
            (Action::Select, output) => in_any_lane!(isa, output, out => {
                let (first, second) = (self.read(operands[1]), self.read(operands[2]));
                loops::select(&mut out[to], self.read(operands[0]), first, second);
            }),
            (Action::Lookup(values), Buffer::U8(out)) => {
                isa.lookup_bytes(&mut out[to], self.read(operands[0]), values);
            }
            (Action::Lookup(values), output) => with_values!(output, out => {
                loops::lookup(&mut out[to], self.read(operands[0]), values);
            }),
            (&Action::Fold(aggregate, _), output) => in_any_lane!(isa, output, out => {
                let layer = Element::slice(self.buffer(operands[0]));
                loops::fold(aggregate, &mut out[to], layer, &scratch.starts);
            }),
            (Action::CountEqual(_), Buffer::U8(out)) => isa.compile(
                #[inline(always)]
                || {
                    let layer = u8::slice(self.buffer(operands[0]));
                    loops::count_equal(
                        &mut out[to],
                        layer,
                        &scratch.starts,
                        self.read(operands[1]),
                    );
                },
            ),
            (Action::CountEqual(_), _) => unreachable!("counts are bytes"),
        }
    }

    #[inline(always)]
    fn unary(&self, operation: Unary, operand: Slot, output: &mut Buffer, to: Range<usize>) {
        match (operation, output) {
            (Unary::Fraction, Buffer::F32(out)) => {
                let fraction = |draw: i32| Unary::Fraction.apply(draw.value()).real();
                loops::map(&mut out[to], self.read(operand), fraction);
            }
            (Unary::Threshold, Buffer::I32(out)) => {
                let threshold = |real: f32| i32::of(Unary::Threshold.apply(real.value()));
                loops::map(&mut out[to], self.read(operand), threshold);
            }
            (Unary::Floor, Buffer::I32(out)) => {
                loops::map(&mut out[to], self.read(operand), |real: f32| real.floor() as i32);
            }
            (Unary::Floor, Buffer::I64(out)) => {
                loops::map(&mut out[to], self.read(operand), |real: f32| real.floor() as i64);
            }
            (_, Buffer::F32(out)) => loops::unary(operation, &mut out[to], self.read(operand)),
            _ => unreachable!("the tape gives {operation:?} another lane"),
        }
    }

    #[inline(always)]
    fn read<T: Element>(&self, slot: Slot) -> &[T] {
        &T::slice(self.buffer(slot))[self.indices_in(slot)]
    }

    #[inline(always)]
    fn buffer(&self, slot: Slot) -> &Buffer {
        let index = buffer_index(slot, self.layer_count);
        match self.before.get(index) {
            Some(buffer) => buffer,
            None => &self.after[index - self.before.len() - 1],
        }
    }

    #[inline(always)]
    fn start_at(&self, offset: Offset) -> usize {
        self.start.wrapping_add_signed(self.layout.distance(offset))
    }

    #[inline(always)]
    fn indices_in(&self, slot: Slot) -> Range<usize> {
        let start = match slot {
            Slot::Register(_) => 0,
            Slot::Layer(_, offset) => self.start_at(offset),
        };
        start..start + self.length
    }
}

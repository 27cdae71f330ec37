//! Carries out a tape's instructions, a strip at a time.

use std::mem;
use std::ops::Range;

use super::buffer::{Buffer, Element, with_values};
use super::layout::{Layout, Run};
use super::loops;
use super::vector::InstructionSet;
use crate::graph::{Input, Unary, Value};
use crate::neighborhood::Offset;
use crate::tape::{Action, Instruction, Lane, STRIP, Slot, Tape};

/// The working memory of one thread, for one tape.
pub struct Machine {
    pub layers: Vec<Buffer>,
    registers: Vec<Buffer>,
    /// Where the cells of the present strip are, if its stage asks.
    runs: Vec<Run>,
    bits: Vec<u32>,
    starts: Vec<usize>,
}

impl Machine {
    pub fn new(tape: &Tape) -> Self {
        let mut registers: Vec<Buffer> = tape.registers.iter().copied().map(Buffer::new).collect();
        for register in &mut registers {
            register.grow_to(STRIP);
        }
        let layers = tape.layers.iter().copied().map(Buffer::new).collect();
        Self { layers, registers, runs: Vec::new(), bits: vec![0; STRIP], starts: Vec::new() }
    }

    /// Makes room for this layout, and returns the layer of states for the caller to fill.
    pub fn prepare(&mut self, layout: &Layout) -> &mut [u8] {
        for layer in &mut self.layers {
            layer.grow_to(layout.length());
        }
        match &mut self.layers[Tape::STATES] {
            Buffer::U8(states) => states,
            _ => unreachable!("states are bytes"),
        }
    }

    #[inline(always)]
    pub fn run(&mut self, tape: &Tape, layout: &Layout, isa: impl InstructionSet) {
        for stage in &tape.stages {
            let is_input =
                |instruction: &Instruction| matches!(instruction.action, Action::Input(_));
            let needs_runs = !tape.inputs.is_empty() && stage.instructions.iter().any(is_input);
            let indices = layout.indices(stage.area);
            for start in indices.clone().step_by(STRIP) {
                let strip = Strip { layout, indices: start..indices.end.min(start + STRIP) };
                if needs_runs {
                    layout.find_runs(strip.indices.clone(), &mut self.runs);
                }
                for instruction in &stage.instructions {
                    // The output is taken out, so that the operands can be borrowed beside it.
                    let empty = Buffer::new(Lane::U8);
                    let mut output = mem::replace(self.buffer_mut(instruction.output), empty);
                    self.execute(instruction, &strip, &mut output, isa);
                    *self.buffer_mut(instruction.output) = output;
                }
            }
        }
    }

    #[inline(always)]
    fn execute(
        &mut self,
        instruction: &Instruction,
        strip: &Strip,
        output: &mut Buffer,
        isa: impl InstructionSet,
    ) {
        let Instruction { action, operands, .. } = instruction;
        let to = strip.indices_in(instruction.output);
        if let Action::Fold(_, offsets) | Action::CountEqual(offsets) = action {
            self.starts.clear();
            self.starts.extend(offsets.iter().map(|&offset| strip.start_at(offset)));
        }
        match (action, output) {
            (&Action::Fill(value), output) => {
                with_values!(output, out => out[to].fill(Element::of(value)))
            }
            (&Action::Input(Input::Draw(stream)), Buffer::I32(out)) => {
                self.draw(stream, strip, &mut out[to])
            }
            (&Action::Input(input), output) => {
                with_values!(output, out => self.input(input, strip, &mut out[to]))
            }
            (Action::Convert, output) => with_values!(output, out => {
                with_values!(self.buffer(operands[0]), values => {
                    let values = &values[strip.indices_in(operands[0])];
                    loops::map(&mut out[to], values, |value| Element::of(value.value()));
                })
            }),
            (&Action::Unary(operation), output) => {
                self.unary(operation, operands[0], strip, output, to)
            }
            (&Action::Binary(operation), Buffer::U8(out)) if operation.is_comparison() => {
                with_values!(self.buffer(operands[0]), left => {
                    let left = &left[strip.indices_in(operands[0])];
                    loops::compare(operation, &mut out[to], left, self.read(operands[1], strip));
                })
            }
            (&Action::Binary(operation), output) => with_values!(output, out => {
                let (left, right) = (self.read(operands[0], strip), self.read(operands[1], strip));
                loops::binary(operation, &mut out[to], left, right);
            }),
            (Action::Select, output) => with_values!(output, out => {
                let (first, second) = (self.read(operands[1], strip), self.read(operands[2], strip));
                loops::select(&mut out[to], self.read(operands[0], strip), first, second);
            }),
            (Action::Lookup(values), Buffer::U8(out)) => {
                isa.lookup_bytes(&mut out[to], self.read(operands[0], strip), values);
            }
            (Action::Lookup(values), output) => with_values!(output, out => {
                loops::lookup(&mut out[to], self.read(operands[0], strip), values);
            }),
            (&Action::Fold(aggregate, _), output) => with_values!(output, out => {
                let layer = Element::slice(self.buffer(operands[0]));
                loops::fold(aggregate, &mut out[to], layer, &self.starts);
            }),
            (Action::CountEqual(_), Buffer::U8(out)) => {
                let layer = u8::slice(self.buffer(operands[0]));
                loops::count_equal(
                    &mut out[to],
                    layer,
                    &self.starts,
                    self.read(operands[1], strip),
                );
            }
            (Action::CountEqual(_), _) => unreachable!("counts are bytes"),
        }
    }

    #[inline(always)]
    fn unary(
        &self,
        operation: Unary,
        operand: Slot,
        strip: &Strip,
        output: &mut Buffer,
        to: Range<usize>,
    ) {
        match (operation, output) {
            (Unary::Fraction, Buffer::F32(out)) => {
                let fraction = |draw: i32| Unary::Fraction.apply(draw.value()).real();
                loops::map(&mut out[to], self.read(operand, strip), fraction);
            }
            (Unary::Threshold, Buffer::I32(out)) => {
                let threshold = |real: f32| i32::of(Unary::Threshold.apply(real.value()));
                loops::map(&mut out[to], self.read(operand, strip), threshold);
            }
            (Unary::Floor, Buffer::I32(out)) => {
                loops::map(&mut out[to], self.read(operand, strip), |real: f32| {
                    real.floor() as i32
                });
            }
            (Unary::Floor, Buffer::I64(out)) => {
                loops::map(&mut out[to], self.read(operand, strip), |real: f32| {
                    real.floor() as i64
                });
            }
            (_, Buffer::F32(out)) => {
                loops::unary(operation, &mut out[to], self.read(operand, strip))
            }
            _ => unreachable!("the tape gives {operation:?} another lane"),
        }
    }

    #[inline(always)]
    fn draw(&mut self, stream: u32, strip: &Strip, output: &mut [i32]) {
        for Run { lanes, position } in &self.runs {
            // Nothing reads what a cell beyond a dead edge has drawn.
            if let Some((x, y)) = *position {
                strip.layout.place.at(x, y).chance_along_row(stream, &mut self.bits[lanes.clone()]);
            }
        }
        loops::map(output, &self.bits, |bits| (bits ^ (1 << 31)).cast_signed());
    }

    #[inline(always)]
    fn input<T: Element>(&self, input: Input, strip: &Strip, output: &mut [T]) {
        let Layout { place, world, .. } = strip.layout;
        let (width, height) = world.size().unwrap_or_default();
        for Run { lanes, position } in &self.runs {
            let (x, y) = position.unwrap_or_default();
            let (first, step) = match input {
                Input::X => (x, 1),
                Input::Y => (y, 0),
                Input::Generation => (place.generation() as i64, 0),
                Input::Width => (width.into(), 0),
                Input::Height => (height.into(), 0),
                Input::IsInWorld => (position.is_some().into(), 0),
                Input::State | Input::Draw(_) => unreachable!("{input:?} is read in another way"),
            };
            let mut value = first;
            for out in &mut output[lanes.clone()] {
                *out = T::of(Value::Whole(value));
                value = value.wrapping_add(step);
            }
        }
    }

    #[inline(always)]
    fn read<T: Element>(&self, slot: Slot, strip: &Strip) -> &[T] {
        &T::slice(self.buffer(slot))[strip.indices_in(slot)]
    }

    #[inline(always)]
    fn buffer(&self, slot: Slot) -> &Buffer {
        match slot {
            Slot::Register(index) => &self.registers[index],
            Slot::Layer(index, _) => &self.layers[index],
        }
    }

    #[inline(always)]
    fn buffer_mut(&mut self, slot: Slot) -> &mut Buffer {
        match slot {
            Slot::Register(index) => &mut self.registers[index],
            Slot::Layer(index, _) => &mut self.layers[index],
        }
    }
}

/// The cells that are being computed.
struct Strip<'a> {
    layout: &'a Layout<'a>,
    indices: Range<usize>,
}

impl Strip<'_> {
    #[inline(always)]
    fn start_at(&self, offset: Offset) -> usize {
        self.indices.start.wrapping_add_signed(self.layout.distance(offset))
    }

    #[inline(always)]
    fn indices_in(&self, slot: Slot) -> Range<usize> {
        let start = match slot {
            Slot::Register(_) => 0,
            Slot::Layer(_, offset) => self.start_at(offset),
        };
        start..start + self.indices.len()
    }
}

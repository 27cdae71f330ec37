//! Carries out one instruction on one strip.

use std::ops::Range;
use std::ptr;

use rulelab_sdk::Kernel;

use super::buffer::{Buffer, Element, with_values};
use super::fields::Sources;
use super::layout::Layout;
use super::vector::{Block, InstructionSet};
use super::{chain, inputs, loops};
use crate::graph::{Input, Unary};
use crate::neighborhood::Offset;
use crate::tape::{Action, Instruction, MOST_OPERANDS, Slot};

pub struct Scratch {
    bits: Vec<u32>,
    /// Where the strip of each neighbor starts.
    starts: Vec<usize>,
}

impl Scratch {
    pub fn new(strip_length: usize) -> Self {
        Self { bits: vec![0; strip_length], starts: Vec::new() }
    }
}

/// The cells that one instruction computes, and all buffers but its output.
pub struct Strip<'a> {
    pub layout: &'a Layout<'a>,
    pub start: usize,
    pub length: usize,
    pub before: &'a [Buffer],
    pub after: &'a [Buffer],
    pub layer_count: usize,
    /// As seen from the strip's first cell.
    pub fields: Sources<'a>,
}

/// Evaluates `$body` with `$out` bound to the buffer's values, compiled for the instruction set.
macro_rules! in_any_lane {
    ($isa:expr, $buffer:expr, $out:ident => $body:expr) => {
        with_values!($buffer, $out => $isa.compile(#[inline(always)] || $body))
    };
}

impl Strip<'_> {
    pub fn execute(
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
            scratch.starts.extend(offsets.iter().map(|&offset| self.start_at(operands[0], offset)));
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
            (Action::Convert, Buffer::F32(out)) if matches!(operands[0], Slot::Field(..)) => {
                out[to].copy_from_slice(self.read(operands[0]));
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
            (&Action::Binary(operation), Buffer::U8(out))
                if matches!(operands[0], Slot::Field(..)) =>
            {
                let (left, right) = (self.read::<f32>(operands[0]), self.read(operands[1]));
                isa.compile(
                    #[inline(always)]
                    || loops::compare(operation, &mut out[to], left, right),
                );
            }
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
            (Action::Chain(_), Buffer::F32(out)) => self.chain(instruction, &mut out[to], isa),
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
                loops::fold(aggregate, &mut out[to], self.all_values(operands[0]), &scratch.starts);
            }),
            (Action::WeightedMean(kernel), Buffer::F32(out)) => {
                self.weighted_mean(kernel, operands[0], &mut out[to], isa);
            }
            (Action::Chain(_) | Action::WeightedMean(_), _) => unreachable!("these give reals"),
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

    /// Carries out a chain, whose output may be a field's next values.
    pub fn chain(&self, instruction: &Instruction, output: &mut [f32], isa: impl InstructionSet) {
        let Action::Chain(links) = &instruction.action else {
            unreachable!("only a chain writes a field")
        };
        let mut operands: [&[Block]; MOST_OPERANDS] = Default::default();
        for (blocks, &slot) in operands.iter_mut().zip(&instruction.operands) {
            // Rows are short, so finding the operands must be fast. A `match` would be a jump table.
            let values =
                if let Slot::Field(..) = slot { self.read(slot) } else { self.read_reals(slot) };
            *blocks = values.as_chunks().0.as_chunks().0;
        }
        let mut upcoming = [ptr::null(); MOST_OPERANDS + 1];
        let mut count = 0;
        let mut add_row_after = |row: &[f32]| {
            upcoming[count] = row.as_ptr().wrapping_add(self.fields.stride).cast();
            count += 1;
        };
        for &slot in &instruction.operands {
            if let Slot::Field(_, Offset { dx: 0, dy: 1.. }) = slot {
                add_row_after(self.read(slot));
            }
        }
        if let Slot::NextField(_) = instruction.output {
            add_row_after(output);
        }
        let output = output.as_chunks_mut().0.as_chunks_mut().0;
        isa.compile(
            #[inline(always)]
            || chain::run(isa, links, &operands, &upcoming[..count], output),
        );
    }

    #[inline(never)]
    fn read_reals(&self, slot: Slot) -> &[f32] {
        self.read(slot)
    }

    fn weighted_mean<I: InstructionSet>(
        &self,
        kernel: &Kernel,
        slot: Slot,
        means: &mut [f32],
        _: I,
    ) {
        let values = self.all_values(slot);
        let index_at = |dx, dy| self.start_at(slot, Offset { dx, dy });
        let first = index_at(0, 0);
        if index_at(1, 0) == first + 1 {
            kernel.mean_along_row(values, first, index_at(0, 1) - first, means, I::ISA);
            return;
        }
        // In random order, neighboring lanes are not neighboring cells.
        for (lane, mean) in means.iter_mut().enumerate() {
            *mean = kernel.mean(|dx, dy| values[index_at(dx, dy) + lane]);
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
        if let Slot::Field(field, offset) = slot {
            let first = self.fields.moved(offset).index;
            return T::field(&self.fields.planes[field][first..][..self.length]);
        }
        &T::slice(self.buffer(slot))[self.indices_in(slot)]
    }

    /// The whole of a register, a layer or a field.
    #[inline(always)]
    fn all_values<T: Element>(&self, slot: Slot) -> &[T] {
        match slot {
            Slot::Field(field, _) => T::field(self.fields.planes[field]),
            _ => T::slice(self.buffer(slot)),
        }
    }

    #[inline(always)]
    pub fn buffer_index(&self, slot: Slot) -> usize {
        match slot {
            Slot::Layer(index, _) => index,
            Slot::Register(index) => self.layer_count + index,
            Slot::Field(..) | Slot::NextField(_) => unreachable!("the host keeps the fields"),
        }
    }

    #[inline(always)]
    fn buffer(&self, slot: Slot) -> &Buffer {
        let index = self.buffer_index(slot);
        match self.before.get(index) {
            Some(buffer) => buffer,
            None => &self.after[index - self.before.len() - 1],
        }
    }

    /// Where the strip that lies `offset` away starts, in a layer or a field.
    #[inline(always)]
    fn start_at(&self, slot: Slot, offset: Offset) -> usize {
        match slot {
            Slot::Field(..) => self.fields.moved(offset).index,
            _ => self.start.wrapping_add_signed(self.layout.distance(offset)),
        }
    }

    #[inline(always)]
    fn indices_in(&self, slot: Slot) -> Range<usize> {
        let start = match slot {
            Slot::Layer(_, offset) => self.start_at(slot, offset),
            _ => 0,
        };
        start..start + self.length
    }
}

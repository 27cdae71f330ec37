//! Lowers fields, Laplacians and kernels.

use std::ops::RangeInclusive;
use std::rc::Rc;

use rulelab_sdk::{Field, Kernel, KernelError};

use super::context::Context;
use super::{Lowering, Outcome};
use crate::check::{self, Aggregate, Member, Stencil, Term, Type};
use crate::error::{Position, Result};
use crate::graph::{Binary, Bounds, Calculation, Input, NodeId, Value, Weights};
use crate::limits;
use crate::neighborhood::Offset;

/// This many steps in computing a kernel's weights take about as long as visiting a term.
const STEPS_IN_A_VISIT: usize = 16;

impl Lowering<'_> {
    pub(super) fn own_field(&mut self, field: usize) -> NodeId {
        // The host passes only finite values.
        self.graph.input(Input::Field(field), Bounds::Real(f32::MIN, f32::MAX))
    }

    /// What each field becomes.
    pub fn next_fields(&mut self) -> Result<Vec<Outcome>> {
        let mut all = Vec::new();
        for (index, field) in self.model.fields.iter().enumerate() {
            all.push(match &field.next {
                Some(next) => self.real_from(next)?,
                None => self.member(Member::Field(index)),
            });
        }
        Ok(all)
    }

    pub fn real_from(&mut self, term: &Term) -> Result<Outcome> {
        self.term_as(Type::Real, term, Context::Cell)
    }

    pub(super) fn rest_of(&mut self, field: &check::Field) -> Result<f32> {
        Ok(Field::stored(self.fixed_finite(&field.rest, "the value at rest")?))
    }

    /// The values that a field's colors span.
    pub fn range_of(&mut self, field: &check::Field) -> Result<RangeInclusive<f32>> {
        let low = self.fixed_finite(&field.low, "this end of the range")?;
        let high = self.fixed_finite(&field.high, "this end of the range")?;
        if low < high {
            return Ok(low..=high);
        }
        Err(field.low.position.error(format!(
            "the range of `{}` is {low}..{high}, but it must go from a smaller number to a greater one",
            field.name
        )))
    }

    fn fixed_finite(&mut self, term: &Term, what: &str) -> Result<f32> {
        let value = self.fixed_value(term)?.real();
        if value.is_finite() {
            return Ok(value);
        }
        Err(term.position.error(format!("{what} is {value}, but it must be finite")))
    }

    pub(super) fn stencil(
        &mut self,
        stencil: Stencil,
        member: Member,
        position: Position,
    ) -> Result<Outcome> {
        let mut seen = self.seen_from_outside(member);
        seen.value = self.to_real(seen.value);
        let Stencil::Kernel(index) = stencil else { return Ok(self.laplacian(seen)) };
        let weights = self.weights(index)?;
        let value = self.graph.weighted_mean(seen.value, &weights);
        if self.graph.is_zero(seen.fault) {
            return Ok(self.faultless(value));
        }
        let offsets = weighed_offsets(&weights.kernel);
        self.terms_visited += offsets.len();
        self.visit(position)?;
        Ok(Outcome { value, fault: self.graph.fold(Aggregate::Highest, seen.fault, &offsets) })
    }

    /// Saved worlds depend on the order of these sums, so it must never change. It gives exactly 0
    /// where all five are equal, and the same bits in a world that is turned or mirrored.
    fn laplacian(&mut self, own: Outcome) -> Outcome {
        let sides = [(-1, 0), (1, 0), (0, -1), (0, 1)];
        let [left, right, above, below] = sides.map(|(dx, dy)| self.shift(own, Offset { dx, dy }));
        let across = self.graph.binary(Binary::Add, left.value, right.value);
        let down = self.graph.binary(Binary::Add, above.value, below.value);
        let around = self.graph.binary(Binary::Add, across, down);
        let four = self.graph.real(4.0);
        let four_times = self.graph.binary(Binary::Multiply, four, own.value);
        let value = self.graph.binary(Binary::Subtract, around, four_times);
        self.derived(value, &[own, left, right, above, below])
    }

    /// A kernel is weighed when it is first used, so one that the parameters rule out costs nothing.
    fn weights(&mut self, index: usize) -> Result<Weights> {
        if let Some(known) = &self.kernels[index] {
            return Ok(known.clone());
        }
        let weights = Weights { index, kernel: self.weigh(&self.model.kernels[index])?.into() };
        self.kernels[index] = Some(weights.clone());
        Ok(weights)
    }

    fn weigh(&mut self, kernel: &check::Kernel) -> Result<Kernel> {
        let radius = self.fixed_value(&kernel.radius)?.real();
        if !(1.0..=limits::RADIUS).contains(&radius) {
            let most = limits::RADIUS;
            let message = format!("the radius is {radius}, but it must be from 1 to {most}");
            return Err(kernel.radius.position.error(message));
        }
        let position = kernel.weight.position;
        let Outcome { value, fault } = self.real_from(&kernel.weight)?;
        let too_large =
            || position.error("the kernels take too long to weigh; use a smaller radius");
        let calculation = Calculation::new(&self.graph, [value, fault]).ok_or_else(too_large)?;
        self.terms_visited +=
            (radius * radius) as usize * calculation.step_count() / STEPS_IN_A_VISIT;
        if self.terms_visited > limits::TERMS_VISITED {
            return Err(too_large());
        }
        let mut first_fault = None;
        let weighed = Kernel::new(radius, |r| match calculation.run(|_, _| Some(Value::Real(r))) {
            Some([weight, Value::Whole(0)]) => weight.real(),
            failed => {
                first_fault = failed.map(|[_, code]| (code.whole(), r));
                f32::NAN
            }
        });
        if let Some((code, r)) = first_fault {
            return Err(self.faults[code as usize - 1].error(0.0, &format!(" at r = {r}")));
        }
        weighed.map_err(|problem| {
            let advice = if problem == KernelError::ZeroSum {
                "try other weights or a larger radius, or for a difference, subtract one kernel's mean from another's"
            } else {
                "treat that case apart, as in `if r > 0 then 1 / r else 0`"
            };
            position.error(format!("in the kernel `{}`, {problem}; {advice}", kernel.name))
        })
    }
}

/// The cells within its radius.
fn weighed_offsets(kernel: &Kernel) -> Rc<[Offset]> {
    let mut offsets = Vec::new();
    kernel.mean(|dx, dy| {
        offsets.push(Offset { dx, dy });
        0.0
    });
    offsets.into()
}

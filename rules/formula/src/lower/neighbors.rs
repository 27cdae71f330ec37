//! Lowers what reads other cells.

use super::context::Context;
use super::{Lowering, Outcome, Setting};
use crate::check::{Aggregate, Cell, Member, Reads, Term};
use crate::error::{Position, Result};
use crate::graph::{Binary, Bounds, Input, NodeId, Value};
use crate::limits;
use crate::neighborhood::Offset;
use crate::syntax::Operator;

impl Lowering<'_> {
    /// Another cell's state, or its value of `member`.
    pub(super) fn read(
        &mut self,
        cell: &Cell,
        member: Option<Member>,
        context: Context,
        position: Position,
    ) -> Result<Outcome> {
        let seen = match member {
            Some(member) => self.seen_from_outside(member),
            None => {
                let state = self.own_state();
                self.faultless(state)
            }
        };
        match (cell, context) {
            (Cell::Other, Context::Neighbor(offset) | Context::Partner(offset)) => {
                Ok(self.shift(seen, offset))
            }
            (Cell::Other, _) => Ok(seen),
            (Cell::At(terms), _) => {
                let dx = self.term(&terms[0], context)?;
                let dy = self.term(&terms[1], context)?;
                let offset = Offset {
                    dx: self.distance(dx, terms[0].position)?,
                    dy: self.distance(dy, terms[1].position)?,
                };
                let there = self.shift(seen, offset);
                Ok(self.derived(there.value, &[dx, dy, there]))
            }
            (&Cell::Pick(draw), _) => {
                let draw = self.draw(draw, context);
                self.pick(seen, draw, position)
            }
        }
    }

    fn distance(&self, outcome: Outcome, position: Position) -> Result<i32> {
        let distance = self.constant(outcome.value).whole();
        if distance.unsigned_abs() <= limits::RANGE as u64 {
            return Ok(distance as i32);
        }
        let limit = limits::RANGE;
        Err(position
            .error(format!("this offset is {distance}, but a cell sees at most {limit} far")))
    }

    pub(super) fn shift(&mut self, outcome: Outcome, offset: Offset) -> Outcome {
        let value = self.graph.shift(outcome.value, offset);
        Outcome { value, fault: self.graph.shift(outcome.fault, offset) }
    }

    /// Beyond a dead edge, every let is 0. The host has put the fields at rest there.
    pub(super) fn seen_from_outside(&mut self, member: Member) -> Outcome {
        let outcome = self.member(member);
        if let Member::Field(_) = member {
            return outcome;
        }
        let value = self.zero_beyond_edge(outcome.value);
        Outcome { value, fault: self.zero_beyond_edge(outcome.fault) }
    }

    fn zero_beyond_edge(&mut self, node: NodeId) -> NodeId {
        if self.setting == Setting::NearOriginWithoutEdges {
            return node;
        }
        let zero = if self.is_real(node) { Value::Real(0.0) } else { Value::Whole(0) };
        let state = self.own_state();
        // The state is 0 there, so a function of it may be 0 already, and stay blind to edges.
        let table = self.graph[node].table.as_ref();
        if node == state
            || table.is_some_and(|table| table.basis == state && table.values[0] == zero)
        {
            return node;
        }
        let zero = self.graph.constant(zero);
        let is_in_world = self.graph.input(Input::IsInWorld, Bounds::TRUTH);
        self.graph.select(is_in_world, node, zero)
    }

    fn pick(&mut self, seen: Outcome, draw: NodeId, position: Position) -> Result<Outcome> {
        let offsets = self.offsets.clone();
        let count = self.graph.whole(offsets.len() as i64);
        let chosen = self.graph.binary(Binary::Scale, draw, count);
        let mut picked = self.shift(seen, offsets[0]);
        for (index, &offset) in offsets.iter().enumerate().skip(1) {
            self.visit(position)?;
            let index = self.graph.whole(index as i64);
            let is_chosen = self.graph.binary(Binary::Equal, chosen, index);
            let is_chosen = self.faultless(is_chosen);
            let there = self.shift(seen, offset);
            picked = self.choose(is_chosen, there, picked);
        }
        Ok(picked)
    }

    pub(super) fn count_state(&mut self, state: &Term) -> Result<Outcome> {
        self.visit_neighbors(state.position)?;
        let target = self.lower(state)?;
        let byte = self.graph.clamp(target.value, 0, u8::MAX.into());
        let counted = self.own_state();
        let zero = self.graph.whole(0);
        let mut count = zero;
        // A byte counts fastest, but only up to 255.
        for offsets in self.offsets.clone().chunks(u8::MAX.into()) {
            let part = self.graph.count_equal(counted, byte, offsets.into());
            count = self.graph.binary(Binary::Add, count, part);
        }
        let is_no_state = self.graph.is_outside(target.value, 0, u8::MAX.into());
        Ok(Outcome { value: self.graph.select(is_no_state, zero, count), ..target })
    }

    pub(super) fn aggregate(&mut self, aggregate: Aggregate, body: &Term) -> Result<Outcome> {
        self.visit_neighbors(body.position)?;
        let offsets = self.offsets.clone();
        if body.reads.only(Reads::OTHER | Reads::PARAMS) {
            let own = self.term(body, Context::InNeighbor)?;
            let may_overflow = aggregate == Aggregate::Sum
                && self.graph[own.value].bounds.of_sum(offsets.len()).is_none();
            if !may_overflow {
                return Ok(Outcome {
                    value: self.graph.fold(aggregate, own.value, &offsets),
                    fault: self.graph.fold(Aggregate::Highest, own.fault, &offsets),
                });
            }
        }
        let mut total = self.term(body, Context::Neighbor(offsets[0]))?;
        if aggregate == Aggregate::Sum {
            let zero = self.graph.whole(0);
            let zero = self.faultless(zero);
            total = self.combine(aggregate, zero, total, body.position);
        }
        for &offset in &offsets[1..] {
            let next = self.term(body, Context::Neighbor(offset))?;
            total = self.combine(aggregate, total, next, body.position);
        }
        Ok(total)
    }

    fn combine(
        &mut self,
        aggregate: Aggregate,
        total: Outcome,
        next: Outcome,
        position: Position,
    ) -> Outcome {
        let operation = match aggregate {
            Aggregate::Sum => return self.operate(Operator::Add, total, next, position),
            Aggregate::Highest => Binary::Max,
            Aggregate::Lowest => Binary::Min,
        };
        let value = self.graph.binary(operation, total.value, next.value);
        self.derived(value, &[total, next])
    }

    /// Going over a neighborhood takes time even where it adds only one node.
    fn visit_neighbors(&mut self, position: Position) -> Result<()> {
        if self.offsets.len() > limits::READS {
            return Err(limits::too_large(position));
        }
        self.terms_visited += self.offsets.len();
        self.visit(position)
    }
}

//! Lowers one term.

use super::context::Context;
use super::fault::{Fault, FaultKind};
use super::{Lowering, Outcome, Setting};
use crate::check::{Member, Term, TermKind, Type, Variable};
use crate::error::{Position, Result};
use crate::graph::{Binary, Bounds, Input, NodeId, Unary, Value};
use crate::limits;
use crate::neighborhood::Offset;
use crate::syntax::{Operator, Span};

impl Lowering<'_> {
    /// The host adds with 64-bit reals, which hold every whole number up to this.
    pub const LARGEST_TOTAL: i64 = 1 << 53;

    pub(super) fn term(&mut self, term: &Term, context: Context) -> Result<Outcome> {
        self.visit(term.position)?;
        let position = term.position;
        let value = match &term.kind {
            &TermKind::Whole(number) => self.graph.whole(number),
            &TermKind::Real(number) => self.graph.real(number),
            &TermKind::Param(index) => self.graph.constant(self.params[index]),
            &TermKind::Variable(variable) => self.variable(variable, context),
            &TermKind::RandomReal(draw) => {
                let draw = self.draw(draw, context);
                self.graph.unary(Unary::Fraction, draw)
            }
            TermKind::Total(body) => {
                let input = Input::Total(self.total_of(body)?);
                let exact = Bounds::Whole(-Self::LARGEST_TOTAL, Self::LARGEST_TOTAL);
                self.graph
                    .input(input, if term.of_type == Type::Real { Bounds::AnyReal } else { exact })
            }
            TermKind::Mean(body) => {
                let input = Input::Mean(self.total_of(body)?);
                self.graph.input(input, Bounds::AnyReal)
            }
            TermKind::Distance => self.graph.input(Input::Distance, Bounds::Real(0.0, 1.0)),
            &TermKind::Member(member) => return Ok(self.member(member)),
            &TermKind::Stencil(stencil, member) => return self.stencil(stencil, member, position),
            TermKind::Read(cell, member) => return self.read(cell, *member, context, position),
            TermKind::CountState(state) => return self.count_state(state),
            TermKind::Aggregate(aggregate, body) => return self.aggregate(*aggregate, body),
            TermKind::Negate(operand) => {
                let operand = self.term(operand, context)?;
                return Ok(self.negate(operand, position));
            }
            TermKind::Not(operand) => {
                let operand = self.term(operand, context)?;
                return Ok(Outcome { value: self.graph.not(operand.value), ..operand });
            }
            TermKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                return self.logic(*operator, left, right, context);
            }
            TermKind::Binary(operator, left, right) => {
                let left = self.term_as(term.of_type, left, context)?;
                let right = self.term_as(term.of_type, right, context)?;
                return Ok(self.operate(*operator, left, right, position));
            }
            TermKind::InSpans(value, spans) => return self.in_spans(value, spans, context),
            TermKind::InSet(value, set) => return self.in_set(value, *set, context),
            TermKind::If(parts) => return self.conditional(term.of_type, parts, context),
            TermKind::Function(function, terms) => {
                let mut arguments = Vec::new();
                for argument in terms {
                    arguments.push(self.term_as(term.of_type, argument, context)?);
                }
                return Ok(self.call(*function, &arguments, position));
            }
            TermKind::Chance(draw, probability) => {
                let probability = self.term_as(Type::Real, probability, context)?;
                let draw = self.draw(*draw, context);
                return Ok(Outcome { value: self.happens(draw, probability.value), ..probability });
            }
            TermKind::RandomBelow(draw, bound) => {
                let bound = self.term(bound, context)?;
                let draw = self.draw(*draw, context);
                return Ok(self.random_below(draw, bound, position));
            }
        };
        Ok(self.faultless(value))
    }

    /// The index of a value that is to be added up over all cells.
    fn total_of(&mut self, body: &Term) -> Result<usize> {
        let outcome = self.lower(body)?;
        if let Some(index) = self.totals.iter().position(|known| *known == outcome) {
            return Ok(index);
        }
        if self.totals.len() == limits::TOTALS {
            let limit = limits::TOTALS;
            return Err(body.position.error(format!("a formula may have at most {limit} totals")));
        }
        self.totals.push(outcome);
        Ok(self.totals.len() - 1)
    }

    /// Counts a piece of work, and refuses a formula that has taken too many.
    pub(super) fn visit(&mut self, position: Position) -> Result<()> {
        self.terms_visited += 1;
        let is_too_large = self.terms_visited > limits::TERMS_VISITED
            || self.graph.node_count() > limits::OPERATIONS;
        if is_too_large { Err(limits::too_large(position)) } else { Ok(()) }
    }

    /// Makes the term's value real if `of_type` is.
    pub(super) fn term_as(
        &mut self,
        of_type: Type,
        term: &Term,
        context: Context,
    ) -> Result<Outcome> {
        let mut outcome = self.term(term, context)?;
        if of_type == Type::Real {
            outcome.value = self.to_real(outcome.value);
        }
        Ok(outcome)
    }

    pub(super) fn member(&mut self, member: Member) -> Outcome {
        match member {
            Member::Let(index) => {
                self.lets[index].expect("a let is lowered before whatever reads it")
            }
            Member::Field(index) => {
                let value = self.own_field(index);
                self.faultless(value)
            }
        }
    }

    fn variable(&mut self, variable: Variable, context: Context) -> NodeId {
        let offset = match context {
            Context::Neighbor(offset) | Context::Partner(offset) => offset,
            Context::Cell | Context::InNeighbor => Offset::default(),
        };
        let (farthest, latest) = match self.setting {
            Setting::Anywhere => (Bounds::ANY_WHOLE, i64::MAX),
            Setting::NearOrigin | Setting::NearOriginWithoutEdges => {
                (Bounds::Whole(-Setting::NEAR, Setting::NEAR), Setting::NEAR)
            }
            Setting::Start => (Bounds::ANY_WHOLE, 0),
        };
        let size = Bounds::Whole(0, u32::MAX.into());
        match variable {
            Variable::OwnState => self.own_state(),
            Variable::X => self.graph.input(Input::X, farthest),
            Variable::Y => self.graph.input(Input::Y, farthest),
            Variable::Generation => self.graph.input(Input::Generation, Bounds::Whole(0, latest)),
            Variable::Width => self.graph.input(Input::Width, size),
            Variable::Height => self.graph.input(Input::Height, size),
            Variable::Dx => self.graph.whole(offset.dx.into()),
            Variable::Dy => self.graph.whole(offset.dy.into()),
        }
    }

    /// The right side counts only if the left has not decided.
    fn logic(
        &mut self,
        operator: Operator,
        left: &Term,
        right: &Term,
        context: Context,
    ) -> Result<Outcome> {
        let left = self.term(left, context)?;
        let decisive = i64::from(operator == Operator::Or);
        if self.graph.value_of(left.value) == Some(Value::Whole(decisive)) {
            return Ok(left);
        }
        let right = self.term(right, context)?;
        let none = self.graph.whole(0);
        let (value, right_fault) = if operator == Operator::Or {
            (
                self.graph.or(left.value, right.value),
                self.graph.select(left.value, none, right.fault),
            )
        } else {
            (
                self.graph.and(left.value, right.value),
                self.graph.select(left.value, right.fault, none),
            )
        };
        Ok(Outcome { value, fault: self.first_fault(left.fault, right_fault) })
    }

    fn conditional(
        &mut self,
        of_type: Type,
        [condition, first, second]: &[Term; 3],
        context: Context,
    ) -> Result<Outcome> {
        let condition = self.term(condition, context)?;
        // A branch that the parameters rule out may be one that could not even be lowered.
        if let Some(decided) = self.graph.value_of(condition.value) {
            let branch = if decided.whole() != 0 { first } else { second };
            let branch = self.term_as(of_type, branch, context)?;
            return Ok(self.derived(branch.value, &[condition, branch]));
        }
        let first = self.term_as(of_type, first, context)?;
        let second = self.term_as(of_type, second, context)?;
        Ok(self.choose(condition, first, second))
    }

    fn in_spans(
        &mut self,
        value: &Term,
        spans: &[Span<Term>],
        context: Context,
    ) -> Result<Outcome> {
        let position = value.position;
        let value = self.term(value, context)?;
        let mut found = Outcome { value: self.graph.whole(0), ..value };
        for span in spans {
            let low = self.term(&span.low, context)?;
            let high = span.high.as_ref().map_or(Ok(low), |high| self.term(high, context))?;
            let from_low = self.operate(Operator::LessOrEqual, low, value, position).value;
            let up_to_high = self.operate(Operator::LessOrEqual, value, high, position).value;
            let is_within = self.graph.and(from_low, up_to_high);
            let is_found = self.graph.or(found.value, is_within);
            found = self.derived(is_found, &[found, low, high]);
        }
        Ok(found)
    }

    fn in_set(&mut self, value: &Term, set: usize, context: Context) -> Result<Outcome> {
        let position = value.position;
        let value = self.term(value, context)?;
        let mut found = self.graph.whole(0);
        for member in 0..64 {
            if (self.params[set].whole() >> member) & 1 == 1 {
                self.visit(position)?;
                let member = self.graph.whole(member);
                let is_member = self.graph.binary(Binary::Equal, value.value, member);
                found = self.graph.or(found, is_member);
            }
        }
        Ok(Outcome { value: found, ..value })
    }

    /// Each place in the text has a stream of its own, and within `count` and its like one for each
    /// neighbor. Saved worlds depend on this numbering, so it must never change.
    pub(super) fn draw(&mut self, number: u32, context: Context) -> NodeId {
        let mut stream = number;
        if let Context::Neighbor(Offset { dx, dy }) = context {
            let neighbor = (dy + limits::RANGE) * (2 * limits::RANGE + 1) + dx + limits::RANGE;
            stream += limits::DRAWS * (1 + neighbor as u32);
        }
        self.graph.input(Input::Draw(stream), Bounds::Whole(i32::MIN.into(), i32::MAX.into()))
    }

    fn happens(&mut self, draw: NodeId, probability: NodeId) -> NodeId {
        let one = self.graph.real(1.0);
        let is_certain = self.graph.binary(Binary::LessOrEqual, one, probability);
        let threshold = self.graph.unary(Unary::Threshold, probability);
        let is_below = self.graph.binary(Binary::Less, draw, threshold);
        self.graph.or(is_certain, is_below)
    }

    fn random_below(&mut self, draw: NodeId, bound: Outcome, position: Position) -> Outcome {
        let largest = i32::MAX.into();
        let safe_bound = self.graph.clamp(bound.value, 1, largest);
        let value = self.graph.binary(Binary::Scale, draw, safe_bound);
        let is_wrong = self.graph.is_outside(bound.value, 1, largest);
        let fault = Fault { position, kind: FaultKind::RandomBound };
        self.failing_if(Outcome { value, ..bound }, is_wrong, fault)
    }
}

//! Looks for one kind of term anywhere in a model.

use super::model::{Model, Term, TermKind};
use crate::syntax::Span;

impl Model {
    /// Whether any part of what the cells compute passes `test`.
    pub fn has_term(&self, test: impl Fn(&TermKind) -> bool) -> bool {
        let mut waiting: Vec<&Term> = self.lets.iter().collect();
        waiting.extend(self.fields.iter().flat_map(|field| &field.next));
        waiting.extend(self.measures.iter().map(|(_, value)| value));
        for transition in &self.transitions {
            waiting.push(&transition.to);
            waiting.extend(&transition.condition);
        }
        for event in &self.events {
            waiting.push(&event.own.to);
            waiting.extend(event.other.iter().map(|change| &change.to));
            waiting.extend(&event.condition);
        }
        while let Some(term) = waiting.pop() {
            if test(&term.kind) {
                return true;
            }
            waiting.extend(term.kind.operands());
        }
        false
    }
}

impl TermKind {
    /// The offsets of `at` are left out, since they read only parameters.
    fn operands(&self) -> Vec<&Term> {
        match self {
            Self::Whole(_)
            | Self::Real(_)
            | Self::Param(_)
            | Self::Member(_)
            | Self::Variable(_)
            | Self::Distance
            | Self::Read(..)
            | Self::Stencil(..)
            | Self::RandomReal(_) => Vec::new(),
            Self::Negate(operand)
            | Self::Not(operand)
            | Self::InSet(operand, _)
            | Self::CountState(operand)
            | Self::Aggregate(_, operand)
            | Self::Chance(_, operand)
            | Self::RandomBelow(_, operand)
            | Self::Total(operand)
            | Self::Mean(operand) => vec![operand],
            Self::Binary(_, left, right) => vec![left, right],
            Self::InSpans(value, spans) => {
                let mut operands = vec![&**value];
                operands.extend(spans.iter().flat_map(Span::ends));
                operands
            }
            Self::If(parts) => parts.iter().collect(),
            Self::Function(_, arguments) => arguments.iter().collect(),
        }
    }
}

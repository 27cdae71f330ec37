//! Lowers operators and functions, with the faults that they can raise.

use super::fault::{Fault, FaultKind};
use super::{Lowering, Outcome};
use crate::check::Function;
use crate::error::Position;
use crate::graph::{Binary, NodeId, Unary};
use crate::math;
use crate::syntax::Operator;

impl Lowering<'_> {
    pub(super) fn is_real(&self, node: NodeId) -> bool {
        self.graph[node].bounds.is_real()
    }

    #[expect(clippy::wrong_self_convention, reason = "it converts the node, not the lowering")]
    pub(super) fn to_real(&mut self, node: NodeId) -> NodeId {
        if self.is_real(node) { node } else { self.graph.unary(Unary::ToReal, node) }
    }

    /// If one operand is real, the other is made so.
    pub(super) fn operate(
        &mut self,
        operator: Operator,
        left: Outcome,
        right: Outcome,
        position: Position,
    ) -> Outcome {
        let is_real = self.is_real(left.value) || self.is_real(right.value);
        let [a, b] =
            [left.value, right.value].map(|node| if is_real { self.to_real(node) } else { node });
        let value = match operator {
            Operator::Add => self.graph.binary(Binary::Add, a, b),
            Operator::Subtract => self.graph.binary(Binary::Subtract, a, b),
            Operator::Multiply => self.graph.binary(Binary::Multiply, a, b),
            Operator::Divide => self.graph.binary(Binary::Divide, a, b),
            Operator::Modulo => self.modulo(a, b),
            Operator::Power => self.power(a, b),
            Operator::Equal => self.graph.binary(Binary::Equal, a, b),
            Operator::NotEqual => {
                let is_equal = self.graph.binary(Binary::Equal, a, b);
                self.graph.not(is_equal)
            }
            Operator::Less => self.graph.binary(Binary::Less, a, b),
            Operator::LessOrEqual => self.graph.binary(Binary::LessOrEqual, a, b),
            Operator::Greater => self.graph.binary(Binary::Less, b, a),
            Operator::GreaterOrEqual => self.graph.binary(Binary::LessOrEqual, b, a),
            Operator::And => self.graph.and(a, b),
            Operator::Or => self.graph.or(a, b),
        };
        let mut outcome = self.derived(value, &[left, right]);
        if !is_real {
            for (condition, kind) in self.faults_of_wholes(operator, a, b) {
                outcome = self.failing_if(outcome, condition, Fault { position, kind });
            }
        }
        outcome
    }

    /// Each fault that an operator can raise on whole numbers, with its condition.
    fn faults_of_wholes(
        &mut self,
        operator: Operator,
        a: NodeId,
        b: NodeId,
    ) -> Vec<(NodeId, FaultKind)> {
        let zero = self.graph.whole(0);
        let tests = match operator {
            Operator::Add => vec![(Binary::AddOverflows, a, b, FaultKind::Overflow)],
            Operator::Subtract => vec![(Binary::SubtractOverflows, a, b, FaultKind::Overflow)],
            Operator::Multiply => vec![(Binary::MultiplyOverflows, a, b, FaultKind::Overflow)],
            Operator::Modulo => vec![(Binary::Equal, b, zero, FaultKind::DivisionByZero)],
            Operator::Power => vec![
                (Binary::Less, b, zero, FaultKind::NegativeExponent),
                (Binary::PowerOverflows, a, b, FaultKind::Overflow),
            ],
            _ => Vec::new(),
        };
        tests.into_iter().map(|(test, a, b, kind)| (self.graph.binary(test, a, b), kind)).collect()
    }

    /// Processors have no vector division of whole numbers, but `% 2` needs none.
    fn modulo(&mut self, dividend: NodeId, divisor: NodeId) -> NodeId {
        let constant = self.graph.value_of(divisor).map_or(0, |divisor| divisor.whole());
        if !self.is_real(divisor) && constant > 0 && constant.count_ones() == 1 {
            let mask = self.graph.whole(constant - 1);
            return self.graph.binary(Binary::BitAnd, dividend, mask);
        }
        self.graph.binary(Binary::Modulo, dividend, divisor)
    }

    /// A fixed whole exponent becomes the same multiplications that `math::power` would make.
    fn power(&mut self, base: NodeId, exponent: NodeId) -> NodeId {
        let constant = self.graph.value_of(exponent).map(|exponent| exponent.real());
        let Some(times) = constant.filter(|&times| times >= 0.0).and_then(math::whole_exponent)
        else {
            return self.graph.binary(Binary::Power, base, exponent);
        };
        if times > 64 {
            return self.graph.binary(Binary::Power, base, exponent);
        }
        let one = if self.is_real(base) { self.graph.real(1.0) } else { self.graph.whole(1) };
        math::repeat_product(base, times, one, |a, b| self.graph.binary(Binary::Multiply, a, b))
    }

    pub(super) fn negate(&mut self, operand: Outcome, position: Position) -> Outcome {
        // Subtracting from 0 would lose the sign of a real zero.
        let (first, operator) = if self.is_real(operand.value) {
            (self.graph.real(-1.0), Operator::Multiply)
        } else {
            (self.graph.whole(0), Operator::Subtract)
        };
        let first = self.faultless(first);
        self.operate(operator, first, operand, position)
    }

    /// The arguments are all real if the result is.
    pub(super) fn call(
        &mut self,
        function: Function,
        arguments: &[Outcome],
        position: Position,
    ) -> Outcome {
        let first = arguments[0];
        let value = match function {
            Function::Floor => return self.floor(first, position),
            Function::Div => return self.divide(first, arguments[1], position),
            Function::Abs if !self.is_real(first.value) => {
                let negated = self.negate(first, position);
                let larger = self.graph.binary(Binary::Max, first.value, negated.value);
                // Bounds cannot see that one of the two is never negative.
                let value = self.graph.clamp(larger, 0, i64::MAX);
                return Outcome { value, ..negated };
            }
            Function::Min | Function::Max => {
                let operation = if function == Function::Min { Binary::Min } else { Binary::Max };
                let combine = |a, b: &Outcome| self.graph.binary(operation, a, b.value);
                arguments[1..].iter().fold(first.value, combine)
            }
            Function::Clamp => {
                let raised = self.graph.binary(Binary::Max, first.value, arguments[1].value);
                self.graph.binary(Binary::Min, raised, arguments[2].value)
            }
            Function::Abs => self.graph.unary(Unary::Abs, first.value),
            Function::Sqrt => self.graph.unary(Unary::Sqrt, first.value),
            Function::Exp => self.graph.unary(Unary::Exp, first.value),
            Function::Log => self.graph.unary(Unary::Log, first.value),
            Function::Sin => self.graph.unary(Unary::Sin, first.value),
            Function::Cos => self.graph.unary(Unary::Cos, first.value),
        };
        self.derived(value, arguments)
    }

    fn divide(&mut self, dividend: Outcome, divisor: Outcome, position: Position) -> Outcome {
        let value = self.graph.binary(Binary::FloorDivide, dividend.value, divisor.value);
        let outcome = self.derived(value, &[dividend, divisor]);
        let [zero, minus_one, least] = [0, -1, i64::MIN].map(|number| self.graph.whole(number));
        let by_zero = self.graph.binary(Binary::Equal, divisor.value, zero);
        let outcome =
            self.failing_if(outcome, by_zero, Fault { position, kind: FaultKind::DivisionByZero });
        let negates = self.graph.binary(Binary::Equal, divisor.value, minus_one);
        let is_least = self.graph.binary(Binary::Equal, dividend.value, least);
        let overflows = self.graph.and(negates, is_least);
        self.failing_if(outcome, overflows, Fault { position, kind: FaultKind::Overflow })
    }

    fn floor(&mut self, operand: Outcome, position: Position) -> Outcome {
        if !self.is_real(operand.value) {
            return operand;
        }
        let value = self.graph.unary(Unary::Floor, operand.value);
        let size = self.graph.unary(Unary::Abs, operand.value);
        let limit = self.graph.real(2f32.powi(63));
        let fits = self.graph.binary(Binary::Less, size, limit);
        let is_wrong = self.graph.not(fits);
        let fault = Fault { position, kind: FaultKind::FloorOutOfRange };
        self.failing_if(Outcome { value, ..operand }, is_wrong, fault)
    }
}

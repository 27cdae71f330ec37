//! Compares a small whole number with a real without making it real.
//!
//! `n < 2.5` is `n < 3`. If the real is constant or has a table, it is rounded beforehand, and the
//! comparison then needs a quarter of the lanes' width.

use super::{Binary, Bounds, Graph, NodeId, Op, Unary};

impl Graph {
    /// Two whole numbers that compare as these reals do.
    pub(super) fn as_whole_comparison(
        &mut self,
        operation: Binary,
        left: NodeId,
        right: NodeId,
    ) -> Option<(NodeId, NodeId)> {
        let is_strict = match operation {
            Binary::Less => true,
            Binary::LessOrEqual => false,
            _ => return None,
        };
        if let Some(whole) = self.small_whole_behind(left)
            && self.rounds_for_free(right)
        {
            return Some((whole, self.round(right, is_strict)));
        }
        if let Some(whole) = self.small_whole_behind(right)
            && self.rounds_for_free(left)
        {
            return Some((self.round(left, !is_strict), whole));
        }
        None
    }

    /// The whole number that a real was made from, if that lost nothing.
    fn small_whole_behind(&self, real: NodeId) -> Option<NodeId> {
        match self[real].op {
            Op::Unary(Unary::ToReal, whole) if self.is_small(real) => Some(whole),
            _ => None,
        }
    }

    fn rounds_for_free(&self, real: NodeId) -> bool {
        self.is_small(real) && (self[real].table.is_some() || self.value_of(real).is_some())
    }

    fn is_small(&self, real: NodeId) -> bool {
        matches!(self[real].bounds, Bounds::Real(low, high) if low > -1e6 && high < 1e6)
    }

    fn round(&mut self, real: NodeId, is_upward: bool) -> NodeId {
        if !is_upward {
            return self.unary(Unary::Floor, real);
        }
        let minus_one = self.real(-1.0);
        let negated = self.binary(Binary::Multiply, minus_one, real);
        let floor = self.unary(Unary::Floor, negated);
        let zero = self.whole(0);
        self.binary(Binary::Subtract, zero, floor)
    }
}

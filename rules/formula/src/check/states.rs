//! Checks the places where one state must be named.

use super::expression::Checker;
use super::model::{Reads, Term, Type};
use super::scope::Meaning;
use crate::error::{Result, nearest};
use crate::syntax::{Expr, ExprKind, Operator};

/// `None` for `any`.
pub fn from_state(checker: Checker, from: &Expr) -> Result<Option<Term>> {
    if let Some(name) = from.as_name()
        && checker.scope.meaning(name).is_none()
    {
        if name == "any" {
            return Ok(None);
        }
        if nearest(name, ["any"]).is_some() || matches!(name, "_" | "all" | "else") {
            return Err(from.position.error(format!("unknown name `{name}`; did you mean `any`?")));
        }
    }
    if let Some(name) = from.as_name()
        && let Some(Meaning::Field(_)) = checker.scope.meaning(name)
    {
        let message =
            format!("`{name}` is a field, and `->` changes states; write `next {name} = …`");
        return Err(from.position.error(message));
    }
    if adds_states(checker, from) {
        return Err(from.position.error(
            "this would add the numbers of two states; for two cells that react, \
             write it like `a, b -> c, empty rate 1`",
        ));
    }
    let state = checker.term(from)?;
    if state.of_type != Type::Whole || !state.reads.only(Reads::PARAMS) {
        return Err(from.position.error(
            "before `->` stands one state, or `any`; put a test after it, as in `any -> 0 if self > 3`",
        ));
    }
    Ok(Some(state))
}

/// Whether it is like `a + b` with the names of two states, which a chemist would mean as a pair.
pub fn adds_states(checker: Checker, sum: &Expr) -> bool {
    let ExprKind::Binary(Operator::Add, left, right) = &sum.kind else { return false };
    let is_state = |part: &Expr| {
        let meaning = part.as_name().and_then(|name| checker.scope.meaning(name));
        matches!(meaning, Some(Meaning::State(_)))
    };
    is_state(right) && (is_state(left) || adds_states(checker, left))
}

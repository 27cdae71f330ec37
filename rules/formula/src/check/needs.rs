//! Checks `needs` and `conserves`, and that all lines agree on the order of updates.

use rulelab_sdk::Edges;

use super::expression::Checker;
use super::model::Term;
use super::states::adds_states;
use crate::error::Result;
use crate::syntax::{Expr, Need, Statement, StatementKind};

pub fn check(checker: Checker, need: &Need<Expr>) -> Result<Need<Term>> {
    Ok(match *need {
        Need::Order { is_asynchronous } => Need::Order { is_asynchronous },
        Need::Edges(ref kinds) => Need::Edges(kinds.clone()),
        Need::Multiple { of_width, of_height, ref number } => {
            let number = checker.fixed_whole(number, "the multiple")?;
            Need::Multiple { of_width, of_height, number }
        }
    })
}

/// `None` for `all`.
pub fn conserved(checker: Checker, state: &Expr) -> Result<Option<Term>> {
    if state.as_name() == Some("all") && checker.scope.meaning("all").is_none() {
        return Ok(None);
    }
    if adds_states(checker, state) {
        return Err(state.position.error(
            "only the count of each single state can be conserved; write commas between them",
        ));
    }
    Ok(Some(checker.fixed_whole(state, "a conserved state")?))
}

/// Whether worlds start in asynchronous order.
pub fn starting_order(statements: &[Statement]) -> Result<bool> {
    let mut first = None;
    for statement in statements {
        let is_asynchronous = match statement.kind {
            StatementKind::Update { is_asynchronous }
            | StatementKind::Needs(Need::Order { is_asynchronous }) => is_asynchronous,
            StatementKind::Event { .. } => true,
            _ => continue,
        };
        let &mut (order, line) = first.get_or_insert((is_asynchronous, statement.position.line));
        if order != is_asynchronous {
            return Err(statement.position.error(format!(
                "this line and line {line} disagree on the order, which for events is always \
                 random; remove the line that says `sync`, or the other"
            )));
        }
    }
    Ok(first.is_some_and(|(is_asynchronous, _)| is_asynchronous))
}

/// Events and random order need a finite world, so a formula that has to have them must allow one.
pub fn refuse_plane_alone(statements: &[Statement]) -> Result<()> {
    let needs_random_order = statements.iter().any(|statement| {
        matches!(
            statement.kind,
            StatementKind::Event { .. }
                | StatementKind::Needs(Need::Order { is_asynchronous: true })
        )
    });
    for statement in statements {
        if let StatementKind::Needs(Need::Edges(kinds)) = &statement.kind
            && needs_random_order
            && kinds.iter().all(|&kind| kind == Edges::Infinite)
        {
            let message = "events and random order need a finite world; allow `wrap` or `dead`";
            return Err(statement.position.error(message));
        }
    }
    Ok(())
}

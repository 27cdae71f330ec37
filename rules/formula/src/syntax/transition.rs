//! Reads a line with an arrow: a transition, or with `rate` an event.

use super::cursor::Cursor;
use super::expression;
use super::tree::{Change, Expr, StatementKind};
use crate::error::Result;

const TRANSITION: &str = "dead -> alive if count(alive) == 3";
const EVENT: &str = "sand, empty -> empty, sand rate 1 if dy == 1";

pub fn parse(cursor: &mut Cursor) -> Result<StatementKind> {
    if cursor.is_at("if") {
        let advice = format!("a transition's condition comes last, as in `{TRANSITION}`");
        return Err(cursor.error(advice));
    }
    let from = expression::parse(cursor)?;
    if cursor.is_at(",") {
        return pair(cursor, from);
    }
    cursor.expect("->", TRANSITION)?;
    let to = expression::parse(cursor)?;
    if cursor.is_at("rate") {
        return event(cursor, vec![Change { from, to }]);
    }
    let condition = condition(cursor)?;
    Ok(StatementKind::Transition { from, to, condition })
}

/// Goes on at the comma after the first state.
fn pair(cursor: &mut Cursor, from: Expr) -> Result<StatementKind> {
    let comma = cursor.advance().position;
    let not_a_pair = || {
        comma.error(format!(
            "a transition starts from one state; write a line for each, \
             or for a cell and its neighbor an event such as `{EVENT}`"
        ))
    };
    let other_from = expression::parse(cursor)?;
    if cursor.is_at(",") {
        return Err(not_a_pair());
    }
    cursor.expect("->", EVENT)?;
    let to = expression::parse(cursor)?;
    if cursor.is_at("rate") {
        let advice = format!("an event of two cells needs a result for each, as in `{EVENT}`");
        return Err(cursor.error(advice));
    }
    if !cursor.accept(",") {
        return Err(not_a_pair());
    }
    let other = Change { from: other_from, to: expression::parse(cursor)? };
    event(cursor, vec![Change { from, to }, other])
}

fn event(cursor: &mut Cursor, changes: Vec<Change>) -> Result<StatementKind> {
    if cursor.is_at("if") {
        return Err(cursor.error(format!("an event needs a rate before its `if`, as in `{EVENT}`")));
    }
    cursor.expect("rate", EVENT)?;
    let rate = expression::parse(cursor)?;
    Ok(StatementKind::Event { changes, rate, condition: condition(cursor)? })
}

fn condition(cursor: &mut Cursor) -> Result<Option<Expr>> {
    if !cursor.accept("if") {
        return Ok(None);
    }
    let condition = expression::parse(cursor)?;
    if cursor.is_at("rate") {
        return Err(cursor.error(format!("an event's rate comes before `if`, as in `{EVENT}`")));
    }
    Ok(Some(condition))
}

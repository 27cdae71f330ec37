//! Checks events.

use super::expression::Checker;
use super::model::{Change, Event, Model, Reads};
use super::states::from_state;
use crate::error::{Position, Result};
use crate::syntax::{self, Expr};

pub fn check(
    checker: Checker,
    changes: &[syntax::Change],
    rate: &Expr,
    condition: Option<&Expr>,
    position: Position,
) -> Result<Event> {
    let in_event = Checker { has_neighbor: changes.len() > 1, ..checker };
    let change = |written: &syntax::Change| {
        Ok(Change { from: from_state(checker, &written.from)?, to: in_event.term(&written.to)? })
    };
    let event = Event {
        own: change(&changes[0])?,
        other: changes.get(1).map(change).transpose()?,
        rate: in_event.term(rate)?,
        condition: condition.map(|test| in_event.truth(test)).transpose()?,
        position,
    };
    if !event.rate.reads.only(Reads::PARAMS) {
        return Err(rate.position.error(
            "a rate may depend only on numbers and parameters; give the highest rate here, \
             and thin it out with `if chance(…)`",
        ));
    }
    Ok(event)
}

pub fn refuse_mixture(model: &Model) -> Result<()> {
    let (Some(transition), Some(event)) = (model.transitions.first(), model.events.first()) else {
        return Ok(());
    };
    Err(transition.position.error(format!(
        "this line has no `rate`, but line {} is an event; a formula has events or transitions, \
         not both, so give each a rate, as in `… -> … rate 1`",
        event.position.line
    )))
}

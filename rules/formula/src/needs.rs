//! What a formula's `needs` and `conserves` lines come to, with its parameters fixed.

use rulelab_sdk::{Needs, Order};

use crate::check::Model;
use crate::error::Result;
use crate::limits;
use crate::lower::Lowering;
use crate::syntax::Need;

pub fn of(model: &Model, lowering: &mut Lowering) -> Result<Needs> {
    let mut needs = Needs::default();
    let mut multiples = [None; 2];
    for need in &model.needs {
        match *need {
            Need::Order { is_asynchronous: true } => needs = needs.order(Order::Async),
            Need::Order { is_asynchronous: false } => needs = needs.order(Order::Sync),
            Need::Edges(ref kinds) => needs = needs.edges(kinds),
            Need::Multiple { of_width, of_height, ref number } => {
                let value = lowering.fixed_within(number, 1, limits::SIDE, "the multiple")? as u32;
                for (multiple, applies) in multiples.iter_mut().zip([of_width, of_height]) {
                    if applies && multiple.replace(value).is_some() {
                        let message =
                            "an earlier line gives this side a multiple; keep one of the two";
                        return Err(number.position.error(message));
                    }
                }
            }
        }
    }
    let last = i64::from(lowering.state_count) - 1;
    for state in &model.conserved {
        needs = match state {
            Some(state) => {
                needs.conserves([
                    lowering.fixed_within(state, 0, last, "the conserved state")? as u8
                ])
            }
            None => needs.conserves(0..=last as u8),
        };
    }
    Ok(needs.size_multiple(multiples[0].unwrap_or(1), multiples[1].unwrap_or(1)))
}

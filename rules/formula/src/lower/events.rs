//! Lowers events, once for each neighbor that they may involve.

use rulelab_sdk::abi;

use super::Lowering;
use super::context::Context;
use crate::check::{Change, Event};
use crate::error::Result;
use crate::graph::{Binary, Bounds, Input, NodeId};

pub struct LoweredEvent {
    /// The state that the cell must be in. `None` for any.
    pub from: Option<i64>,
    /// The same for the neighbor, if the event has one.
    pub other_from: Option<Option<i64>>,
    pub rate: f32,
    /// One for each neighbor, or only one for an event of one cell.
    pub rewrites: Vec<Rewrite>,
}

/// What an event does once its states have matched.
#[derive(Clone, Copy)]
pub struct Rewrite {
    /// Whether its condition holds. Otherwise the next two mean nothing.
    pub applies: NodeId,
    pub own: NodeId,
    pub other: NodeId,
    pub fault: NodeId,
    /// The value behind a state that is at fault.
    pub result: NodeId,
}

impl Lowering<'_> {
    pub fn event(&mut self, event: &Event) -> Result<LoweredEvent> {
        let rate = self.fixed_value(&event.rate)?.real();
        if !(0.0..=abi::MAX_RATE).contains(&rate.into()) {
            let message = format!("the rate is {rate}, but it must be from 0 to {}", abi::MAX_RATE);
            return Err(event.rate.position.error(message));
        }
        let mut rewrites = Vec::new();
        if event.other.is_some() {
            for &offset in self.offsets.clone().iter() {
                rewrites.push(self.rewrite(event, Context::Partner(offset))?);
            }
        } else {
            rewrites.push(self.rewrite(event, Context::Cell)?);
        }
        let mut from =
            |change: &Change| change.from.as_ref().map(|state| self.fixed(state)).transpose();
        Ok(LoweredEvent {
            from: from(&event.own)?,
            other_from: event.other.as_ref().map(from).transpose()?,
            rate,
            rewrites,
        })
    }

    fn rewrite(&mut self, event: &Event, context: Context) -> Result<Rewrite> {
        let [none, always] = [0, 1].map(|number| self.graph.whole(number));
        let condition = match &event.condition {
            Some(condition) => self.term(condition, context)?,
            None => self.faultless(always),
        };
        let own = self.state_in(&event.own.to, context)?;
        let other = match &event.other {
            Some(change) => self.state_in(&change.to, context)?,
            None => own,
        };
        let own_is_fine = self.graph.not(own.fault);
        let fault = self.first_fault(own.fault, other.fault);
        let fault = self.graph.select(condition.value, fault, none);
        Ok(Rewrite {
            applies: condition.value,
            own: own.state,
            other: other.state,
            fault: self.first_fault(condition.fault, fault),
            result: self.graph.select(own_is_fine, other.result, own.result),
        })
    }

    /// All of the events as one rewrite, which goes by an event's line and its neighbor.
    pub fn merge(&mut self, events: &[LoweredEvent]) -> Rewrite {
        let by_line: Vec<Rewrite> = events
            .iter()
            .map(|event| self.select_by(Input::EventNeighbor, &event.rewrites))
            .collect();
        self.select_by(Input::EventLine, &by_line)
    }

    /// The one of `rewrites` whose index `input` holds.
    fn select_by(&mut self, input: Input, rewrites: &[Rewrite]) -> Rewrite {
        let mut merged = rewrites[0];
        for (index, case) in rewrites.iter().enumerate().skip(1) {
            let chosen = self.graph.input(input, Bounds::Whole(0, rewrites.len() as i64 - 1));
            let index = self.graph.whole(index as i64);
            let is_chosen = self.graph.binary(Binary::Equal, chosen, index);
            let mut select = |first, second| self.graph.select(is_chosen, first, second);
            merged = Rewrite {
                applies: select(case.applies, merged.applies),
                own: select(case.own, merged.own),
                other: select(case.other, merged.other),
                fault: select(case.fault, merged.fault),
                result: select(case.result, merged.result),
            };
        }
        merged
    }

    /// Whether no event changes a world in which all cells are in state 0.
    pub fn leaves_empty_space(&mut self, events: &[LoweredEvent]) -> bool {
        let may_be_empty = |state: Option<i64>| state.is_none_or(|state| state == 0);
        let mut effect = self.graph.whole(0);
        for event in events {
            if event.rate > 0.0
                && may_be_empty(event.from)
                && may_be_empty(event.other_from.flatten())
            {
                for rewrite in &event.rewrites {
                    let highest = self.graph.or(rewrite.own, rewrite.other);
                    let written = self.graph.and(rewrite.applies, highest);
                    let written_or_failed = self.graph.or(written, rewrite.fault);
                    effect = self.graph.or(effect, written_or_failed);
                }
            }
        }
        let [effect] = self.in_empty_space([effect]);
        self.graph.is_zero(effect)
    }
}

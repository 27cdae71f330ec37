//! A formula's events, with its parameters fixed.

use rulelab_sdk::language::EventList;
use rulelab_sdk::{Events, Shape, abi};

use crate::check::Model;
use crate::error::Result;
use crate::graph::{Input, Value};
use crate::limits;
use crate::lower::{Lowering, Setting};
use crate::pair_table::PairTable;
use crate::run::{Outputs, Program};
use crate::schedule::Schedule;

pub struct EventRule {
    pub shape: Shape,
    pub plan: Events,
    method: Method,
}

enum Method {
    Table(PairTable),
    Tape(Schedule, Program),
}

impl EventRule {
    pub fn new(model: &Model, params: &[Value]) -> Result<Self> {
        let position = model.events[0].position;
        let mut lowering = Lowering::new(model, params, Setting::Anywhere)?;
        let mut events = Vec::new();
        for event in &model.events {
            events.push(lowering.event(event)?);
        }
        let schedule = Schedule::new(&events, lowering.state_count);
        if schedule.rate > abi::MAX_RATE {
            return Err(position.error(format!(
                "the rates for one pair of states add up to {}, but the limit is {}",
                schedule.rate,
                abi::MAX_RATE
            )));
        }
        let offsets = lowering.offsets.clone();
        let plan = Events::new(schedule.rate, offsets.iter().map(|offset| (offset.dx, offset.dy)));
        let reach = offsets.iter().map(|offset| offset.dx).max().unwrap_or(1) as u16;
        let mut shape = Shape::new(lowering.state_count).range(reach);
        let method = match PairTable::new(&lowering, &events, &schedule) {
            Some(table) => Method::Table(table),
            None => {
                let outputs = Outputs::of_event(lowering.merge(&events));
                if lowering.graph.node_count() > limits::OPERATIONS {
                    return Err(limits::too_large(position));
                }
                let program =
                    Program::new(&lowering.graph, outputs, lowering.faults.clone(), position)?;
                let tape = &program.tape;
                shape = shape
                    .range(reach.max(tape.range as u16))
                    .sees_edges(tape.inputs.contains(&Input::IsInWorld))
                    .work(tape.work() as u64);
                Method::Tape(schedule, program)
            }
        };
        Ok(Self { shape: shape.quiescent(lowering.leaves_empty_space(&events)), plan, method })
    }

    pub fn apply(&self, list: &mut EventList) -> Result<()> {
        match &self.method {
            Method::Table(table) => table.apply(list),
            Method::Tape(schedule, program) => program.apply(schedule, list)?,
        }
        Ok(())
    }
}

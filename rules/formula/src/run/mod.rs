//! Runs a tape on the cells that the host hands over.

mod buffer;
mod inputs;
mod layout;
mod loops;
mod machine;
mod sites;
mod tiles;
mod vector;

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use self::buffer::{Buffer, Element, with_values};
use self::layout::Layout;
use self::machine::Machine;
use crate::error::{Position, Result};
use crate::graph::Graph;
use crate::lower::{Fault, NextState};
use crate::tape::{Lane, Tape};

/// A tape that computes states, with all that it needs to run on any thread.
pub struct Program {
    /// Its results are the state and, if it can fail, the fault and the value behind the state.
    pub tape: Tape,
    faults: Vec<Fault>,
    /// The machines that no thread is using.
    idle: Mutex<Vec<Machine>>,
}

impl Program {
    /// `position` is where to report a formula that is past a limit.
    pub fn new(
        graph: &Graph,
        next: NextState,
        faults: Vec<Fault>,
        position: Position,
    ) -> Result<Self> {
        let mut results = vec![(next.state, Lane::U8)];
        if !graph.is_zero(next.fault) {
            results.push((next.fault, Lane::of(graph[next.fault].bounds)));
            results.push((next.result, Lane::F32));
        }
        Ok(Self { tape: Tape::new(graph, &results, position)?, faults, idle: Mutex::default() })
    }

    pub fn may_fail(&self) -> bool {
        self.tape.results.len() > 1
    }

    fn with_machine(&self, work: impl FnOnce(&mut Machine) -> Result<()>) -> Result<()> {
        let idle = self.idle().pop();
        let mut machine = idle.unwrap_or_else(|| Machine::new(&self.tape));
        let result = work(&mut machine);
        self.idle().push(machine);
        result
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Machine>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The states at these indices after a run, unless one of the cells has a fault.
    fn states<'a>(
        &self,
        machine: &'a Machine,
        layout: &Layout,
        indices: Range<usize>,
    ) -> Result<&'a [u8]> {
        if let [_, faults, results] = self.tape.results[..]
            && let Some(index) = first_nonzero(machine.layer(faults), indices.clone())
        {
            let code = machine.layer(faults).get(index).whole();
            let (x, y) = layout.position_of(index);
            let result = machine.layer(results).get(index).real();
            return Err(self.faults[code as usize - 1].error(result, &format!(" at ({x}, {y})")));
        }
        Ok(&u8::slice(machine.layer(self.tape.results[0]))[indices])
    }
}

fn first_nonzero(buffer: &Buffer, indices: Range<usize>) -> Option<usize> {
    with_values!(buffer, values => {
        let is_nonzero = |value: &_| Element::value(*value).whole() != 0;
        // With no early exit, the usual case compiles to vector code.
        if !values[indices.clone()].iter().fold(false, |any, value| any | is_nonzero(value)) {
            return None;
        }
        indices.into_iter().find(|&index| is_nonzero(&values[index]))
    })
}

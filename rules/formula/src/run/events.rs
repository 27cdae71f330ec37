//! Carries out events that read more than their two cells, in batches as `sites` does.

use rulelab_sdk::language::EventList;

use super::Program;
use super::fields::TileFields;
use super::layout::{Cells, EventInputs, Layout};
use super::sites::{PENDING, copy_to_lane};
use crate::error::Result;
use crate::schedule::Schedule;

/// Events that have found their line, and cannot see each other's cells.
#[derive(Default)]
struct Batch {
    sites: Vec<[u32; 2]>,
    inputs: Vec<EventInputs>,
    /// For each event, the index and the old state of its cell, and of its neighbor if it has one.
    cells: Vec<[Option<(usize, u8)>; 2]>,
}

impl Program {
    pub fn apply(&self, schedule: &Schedule, list: &mut EventList) -> Result<()> {
        let range = self.tape.range;
        let capacity = self.batch_capacity(list.board().size());
        let (place, world) = (list.board().place(), list.board().world());
        self.with_machine(|machine| {
            let mut batch = Batch::default();
            let mut next = 0;
            while next < list.own().len() {
                let cells = Cells::Sites { list: &[], capacity, events: &[] };
                let squares = machine.prepare(&Layout { cells, range, place, world });
                next = batch.gather(schedule, list, next, squares, capacity, range);
                if batch.sites.is_empty() {
                    break;
                }
                let cells = Cells::Sites { list: &batch.sites, capacity, events: &batch.inputs };
                let layout = Layout { cells, range, place, world };
                machine.run(&self.tape, &layout, &mut TileFields::default(), list.isa());
                let lanes = layout.first()..layout.first() + batch.sites.len();
                self.check_faults(machine, &layout, lanes.clone())?;
                let [applies, own, other] = [0, 1, 2].map(|value| self.bytes(machine, value));
                for (lane, cells) in lanes.zip(&batch.cells) {
                    for (cell, new) in cells.iter().zip([own[lane], other[lane]]) {
                        if let &Some((index, old)) = cell {
                            list.board().cells()[index] =
                                if applies[lane] != 0 { new } else { old };
                        }
                    }
                }
            }
            Ok(())
        })
    }
}

impl Batch {
    /// Starts anew with the events from `first` on. Returns the first that has to wait.
    fn gather(
        &mut self,
        schedule: &Schedule,
        list: &mut EventList,
        first: usize,
        squares: &mut [u8],
        capacity: usize,
        range: usize,
    ) -> usize {
        self.sites.clear();
        self.inputs.clear();
        self.cells.clear();
        let stride = list.board().stride();
        let mut near_edge = Vec::new();
        for event in first..list.own().len() {
            let lane = self.sites.len();
            let indices = [list.own()[event], list.other()[event]].map(|index| index as usize);
            let [own, other] = indices.map(|index| (index, list.board().cells()[index]));
            if lane == capacity || (lane > 0 && (own.1 == PENDING || other.1 == PENDING)) {
                return event;
            }
            let other = Some(other).filter(|&(index, _)| index != own.0);
            let other_state = other.map(|(_, state)| state);
            let Some(line) = schedule.line_for(own.1, other_state, list.bits()[event]) else {
                continue;
            };
            let site = [own.0 % stride, own.0 / stride].map(|number| number as u32);
            let square = &mut squares[lane..];
            if copy_to_lane(list.board(), site, range, square, capacity, &mut near_edge) && lane > 0
            {
                return event;
            }
            let cells = [Some(own), other.filter(|_| schedule.has_neighbor(line))];
            for (index, _) in cells.into_iter().flatten() {
                list.board().cells()[index] = PENDING;
            }
            self.cells.push(cells);
            self.sites.push(site);
            let neighbor = list.neighbor()[event];
            self.inputs.push(EventInputs { line, neighbor, place: list.place_of(event) });
        }
        list.own().len()
    }
}

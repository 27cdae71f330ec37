//! Events that read only their two cells' states, as one table.
//!
//! The schedule's thresholds cut the random bits into *bands*, within which each pair follows one
//! line. So the neighbor, the band and the two states decide all that an event does, and carrying it
//! out takes no branch that the processor could mispredict.

use rulelab_sdk::language::EventList;

use crate::graph::{Calculation, Input, Value};
use crate::lower::{LoweredEvent, Lowering};
use crate::neighborhood::Offset;
use crate::run::compiled_for;
use crate::schedule::Schedule;

/// Beyond these limits, a tape is faster or the table takes too long to make.
const MOST_THRESHOLDS: usize = 64;
const MOST_ENTRIES: usize = 1 << 19;
const MOST_WORK: usize = 1 << 25;
/// The events whose places in the table are found at a time.
const CHUNK: usize = 512;

pub struct PairTable {
    /// The new states, by neighbor, band, the cell's state and the neighbor's. After the neighbors
    /// comes a part for events that have none.
    entries: Vec<[u8; 2]>,
    thresholds: Vec<u32>,
    state_count: u32,
    neighbor_count: u32,
}

impl PairTable {
    /// `None` if some event reads more, or may fail.
    pub fn new(lowering: &Lowering, events: &[LoweredEvent], schedule: &Schedule) -> Option<Self> {
        let thresholds = schedule.thresholds(MOST_THRESHOLDS)?;
        let states: Vec<u8> = (0..=u8::MAX).take(lowering.state_count.into()).collect();
        let offsets = &lowering.offsets;
        let length = (offsets.len() + 1) * (thresholds.len() + 1) * states.len().pow(2);
        if length > MOST_ENTRIES {
            return None;
        }
        let calculations = calculations(lowering, events, MOST_WORK / length)?;
        let mut entries = Vec::with_capacity(length);
        for neighbor in 0..=offsets.len() {
            let offset = offsets.get(neighbor).copied();
            for &bits in [0].iter().chain(&thresholds) {
                for pair in
                    states.iter().flat_map(|&own| states.iter().map(move |&other| [own, other]))
                {
                    entries.push(match schedule.line_for(pair[0], offset.map(|_| pair[1]), bits) {
                        Some(line) if schedule.has_neighbor(line) => {
                            rewritten(&calculations[line][neighbor], pair, offset)?
                        }
                        Some(line) => [rewritten(&calculations[line][0], pair, None)?[0], pair[1]],
                        None => pair,
                    });
                }
            }
        }
        let state_count = lowering.state_count.into();
        Some(Self { entries, thresholds, state_count, neighbor_count: offsets.len() as u32 })
    }

    pub fn apply(&self, list: &mut EventList) {
        let (own, other, neighbor, bits) = (list.own(), list.other(), list.neighbor(), list.bits());
        let isa = list.isa();
        let cells = list.board().cells();
        let state_count = self.state_count as usize;
        let mut starts = [0; CHUNK];
        for first in (0..own.len()).step_by(CHUNK) {
            let chunk = first..own.len().min(first + CHUNK);
            let [own, other, neighbor, bits] =
                [own, other, neighbor, bits].map(|all| &all[chunk.clone()]);
            let starts = &mut starts[..own.len()];
            compiled_for(
                isa,
                #[inline(always)]
                || self.find_bands(starts, [own, other, neighbor, bits]),
            );
            for ((&own, &other), &start) in own.iter().zip(other).zip(&*starts) {
                let [own, other] = [own as usize, other as usize];
                let pair = usize::from(cells[own]) * state_count + usize::from(cells[other]);
                let new = self.entries[start as usize + pair];
                // In this order, what is meant for a missing neighbor is overwritten.
                cells[other] = new[1];
                cells[own] = new[0];
            }
        }
    }

    /// Finds where each event's band starts. That needs no cells, so it is vector code.
    #[inline(always)]
    fn find_bands(&self, starts: &mut [u32], [own, other, neighbor, bits]: [&[u32]; 4]) {
        let band_length = self.state_count.pow(2);
        let part_length = band_length * (self.thresholds.len() as u32 + 1);
        let no_neighbor = self.neighbor_count;
        for (start, ((own, other), &neighbor)) in
            starts.iter_mut().zip(own.iter().zip(other).zip(neighbor))
        {
            *start = part_length.wrapping_mul(if own == other { no_neighbor } else { neighbor });
        }
        for &threshold in &self.thresholds {
            for (start, &bits) in starts.iter_mut().zip(bits) {
                *start = start.wrapping_add(if bits >= threshold { band_length } else { 0 });
            }
        }
    }
}

/// For each line and neighbor. `None` if one entry could take more than `most_steps`.
fn calculations(
    lowering: &Lowering,
    events: &[LoweredEvent],
    most_steps: usize,
) -> Option<Vec<Vec<Calculation<4>>>> {
    let mut all = Vec::new();
    let mut total_steps = 0;
    for event in events {
        let mut of_line = Vec::new();
        for rewrite in &event.rewrites {
            let results = [rewrite.applies, rewrite.own, rewrite.other, rewrite.fault];
            let calculation = Calculation::new(&lowering.graph, results)?;
            total_steps += calculation.step_count();
            if calculation.step_count() + events.len() > most_steps || total_steps > MOST_ENTRIES {
                return None;
            }
            of_line.push(calculation);
        }
        all.push(of_line);
    }
    Some(all)
}

/// What a line makes of a `pair` whose neighbor is at `offset`.
fn rewritten(line: &Calculation<4>, pair: [u8; 2], offset: Option<Offset>) -> Option<[u8; 2]> {
    let [applies, own, other, fault] = line.run(|input, at| {
        let index =
            [Some(Offset::default()), offset].iter().position(|&known| known == Some(at))?;
        match input {
            Input::State => Some(Value::Whole(pair[index].into())),
            Input::IsInWorld => Some(Value::Whole(1)),
            _ => None,
        }
    })?;
    if fault.whole() != 0 {
        return None;
    }
    Some(if applies.whole() != 0 { [own.whole() as u8, other.whole() as u8] } else { pair })
}

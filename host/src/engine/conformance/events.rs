//! Tests a rule's events.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::sample::{finite_edges, suitable_size};
use super::support::require;
use crate::engine::bytes::check_states;
use crate::engine::bytes::finite::draws::EventDrawer;
use crate::engine::finite::Layout;
use crate::engine::random::{Purpose, Random};
use crate::plugin::{EventPlan, Instance, Isa, Moment};
use crate::world::{Edges, Grid};

/// Stands for what the rule makes of some random cells.
pub fn digest(rule: &Instance, plan: &EventPlan) -> Result<u64, String> {
    let mut trial = Trial::new(rule, plan, (13, 9), rule.traits.needs.edges[0], 0);
    let cells = trial.random_cells(rule);
    Ok(xxh3_64(&trial.after(rule, &cells, 0..event_count(rule), Isa::best())?))
}

/// `twin` is another instance with the same parameters.
pub fn check(rule: &Instance, twin: &Instance, plan: &EventPlan, round: u64) -> Result<(), String> {
    let size = [(13, 9), (1, 1), (13, 9), (2, 3)][round as usize % 4];
    let all = 0..event_count(rule);
    for edges in finite_edges(rule) {
        let mut trial = Trial::new(rule, plan, size, edges, round);
        let start = trial.random_cells(rule);
        let one_by_one = check_each_event(rule, &mut trial, &start)?;
        let expected = trial.after(rule, &start, all.clone(), Isa::best())?;
        for instance in [rule, twin] {
            require(
                trial.after(instance, &start, all.clone(), Isa::best())? == expected,
                "its events vary between runs on the same cells; take chance from the event, and keep no state",
            )?;
        }
        require(
            one_by_one == expected,
            "its events vary with how they are cut into lists; carry them out in order, and take further chance from the event's seed",
        )?;
        for isa in Isa::available() {
            let fault = format!("its events vary between instruction sets ({isa})");
            require(trial.after(rule, &start, all.clone(), isa)? == expected, &fault)?;
        }
        if rule.traits.quiescent {
            let empty = vec![0; start.len()];
            require(
                trial.after(rule, &empty, all.clone(), Isa::best())? == empty,
                "it claims to be quiescent, but empty space does not stay empty",
            )?;
        }
    }
    Ok(())
}

/// An event may cost the square of the range.
fn event_count(rule: &Instance) -> u64 {
    (20_000 / rule.traits.range.pow(2)).clamp(4, 200) as u64
}

/// Tests that each event writes only its own two cells. Returns the cells after the last.
fn check_each_event(rule: &Instance, trial: &mut Trial, start: &[u8]) -> Result<Vec<u8>, String> {
    let mut cells = start.to_vec();
    for number in 0..event_count(rule) {
        let next = trial.after(rule, &cells, number..number + 1, Isa::best())?;
        let first = trial.first_cell();
        let event = trial.drawer.draw(number, 1, trial.moment, Isa::best());
        for index in [event.own[0], event.other[0]] {
            cells[first + index as usize] = next[first + index as usize];
        }
        require(cells == next, "an event writes to more than its own two cells")?;
    }
    Ok(cells)
}

/// A small world. Its cells lie in a buffer with a spare row above and below.
struct Trial {
    layout: Layout,
    drawer: EventDrawer,
    moment: Moment,
}

impl Trial {
    fn new(
        rule: &Instance,
        plan: &EventPlan,
        (width, height): (usize, usize),
        edges: Edges,
        round: u64,
    ) -> Self {
        let size = suitable_size(rule, width, height);
        let layout = Layout { size, edges, range: 1 };
        let moment = Moment::of_world(Grid { size, edges }, round * 37, round);
        Self { layout, drawer: EventDrawer::new(plan, layout), moment }
    }

    fn first_cell(&self) -> usize {
        self.layout.stride() + self.layout.margin()
    }

    fn random_cells(&self, rule: &Instance) -> Vec<u8> {
        let mut random = Random::new(Purpose::Test, self.moment.seed, 3, 0);
        let mut cells = vec![0; self.layout.length()];
        let rows = cells[self.first_cell()..].chunks_mut(self.layout.stride());
        for row in rows.take(self.layout.size.height()) {
            row[..self.layout.size.width()].fill_with(|| random.below(rule.states()) as u8);
        }
        cells
    }

    /// What the events with these numbers, as one list, make of `cells`.
    fn after(
        &mut self,
        rule: &Instance,
        cells: &[u8],
        numbers: Range<u64>,
        isa: Isa,
    ) -> Result<Vec<u8>, String> {
        let mut cells = cells.to_vec();
        let world = &mut cells[self.first_cell()..];
        let count = (numbers.end - numbers.start) as usize;
        let batch = self.drawer.draw(numbers.start, count, self.moment, Isa::best());
        rule.apply_events(world, self.layout.stride(), batch, self.moment, isa)
            .map_err(|cause| format!("an event failed: {cause}"))?;
        check_states(rule, Isa::Baseline, &cells)?;
        Ok(cells)
    }
}

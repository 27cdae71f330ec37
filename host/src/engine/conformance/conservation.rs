//! Tests that a rule conserves what it says, in every kind of world that it accepts.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use super::sample::suitable_size;
use super::support::BUDGET;
use crate::engine::{EngineChoice, Machine, Resources, Simulation, StepError, StepGoal};
use crate::plugin::{Instance, Isa, Plugin};
use crate::world::{Content, Edges, Fill, MemoryLimit, Params, StateStyle, World, WorldSettings};

const GENERATIONS: u64 = 24;

pub fn check(plugin: &Arc<Plugin>, rule: &Instance, params: &Params) -> Result<(), String> {
    let needs = &rule.traits.needs;
    let conserved = needs.conserved.below(rule.states());
    if conserved.is_empty() {
        return Ok(());
    }
    let machine = Rc::new(Machine::new(Resources {
        engine: EngineChoice::Bytes,
        threads: 1,
        isa: Isa::best(),
        memory: MemoryLimit { mib: 256 },
    }));
    let fill = Fill { density: 0.7, yields_to_rule: false, ..Fill::default() };
    for &update in &needs.orders {
        for &edges in &needs.edges {
            // Odd sides are where a rule of blocks loses its particles.
            for size in [suitable_size(rule, 31, 23), suitable_size(rule, 8, 12)] {
                let settings = WorldSettings { params: params.clone(), size, edges, update };
                let world = World { settings, seed: 1, generation: 0, content: Content::Random };
                // The host does not offer a world that it cannot run, such as a plane that fills.
                if let Ok(simulation) = Simulation::new(plugin, &machine, &world, &fill) {
                    check_run(simulation, &conserved, &rule.traits.states)?;
                }
            }
        }
    }
    plugin.beacon.set_generation(0);
    Ok(())
}

fn check_run(
    mut simulation: Simulation,
    conserved: &[u8],
    styles: &[StateStyle],
) -> Result<(), String> {
    let deadline = Instant::now() + BUDGET / 4;
    let before = simulation.census();
    while simulation.generation() < GENERATIONS && Instant::now() < deadline {
        match simulation.advance(StepGoal { generations: 1, repeats: false, deadline }) {
            Ok(_) => {}
            Err(StepError::Fault(cause)) => return Err(cause),
            Err(StepError::Limit(_)) => break,
        }
        let now = simulation.census();
        for &state in conserved {
            let has_changed = match usize::from(state) {
                0 => now.population() != before.population(),
                state => now.counts[state] != before.counts[state],
            };
            if has_changed {
                let WorldSettings { size, edges, update, .. } = simulation.settings();
                let size = if *edges == Edges::Infinite {
                    String::new()
                } else {
                    format!("--size {size} ")
                };
                let flags = format!("{size}--edges {edges} --update {update:?}").to_lowercase();
                let name = styles[usize::from(state)].name.as_ref();
                let name = name.map(|name| format!(" ({name})")).unwrap_or_default();
                return Err(format!(
                    "it claims to conserve state {state}{name}, but does not under {flags}; mend the rule, or rule out such worlds with `needs`"
                ));
            }
        }
    }
    Ok(())
}

//! Tests whether a rule keeps the promises of the ABI, and those that it makes itself.

mod conservation;
mod events;
mod measures;
mod sample;
mod steps;
mod support;

use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use self::support::{BUDGET, require};
use super::bytes::{NotFinite, check_states};
use crate::plugin::{Instance, Isa, Moment, Plugin};
use crate::world::{Edges, Grid, Params, Parsed, Size, Value};

const ROUNDS: u64 = 12;

#[derive(Debug, Serialize, Deserialize)]
pub enum Conformance {
    /// With a digest of some results, which another process must reproduce.
    Passed(u64),
    Failed(String),
}

/// An error means that the rule refuses these parameters, as it may.
pub fn check(plugin: &Arc<Plugin>, params: &Params) -> Result<Conformance, String> {
    let rule = Instance::new(plugin, params)?;
    let twin = Instance::new(plugin, params)?;
    let started = Instant::now();
    let all = || {
        let digest = digest(&rule)?;
        for round in 0..ROUNDS {
            if round >= 2 && started.elapsed() >= BUDGET {
                break;
            }
            match &rule.events {
                Some(plan) => events::check(&rule, &twin, plan, round)?,
                None => steps::check(&rule, &twin, round)?,
            }
            check_start(&rule, round)?;
            measures::check(&rule, &twin, round)?;
        }
        check_notation(plugin, &rule, params)?;
        if rule.traits.has_random_rules {
            check_random_rules(plugin)?;
        }
        if rule.events.is_none() {
            steps::check_long_run(plugin, &rule)?;
        }
        conservation::check(plugin, &rule, params)?;
        Ok(digest)
    };
    Ok(match all() {
        Ok(digest) => Conformance::Passed(digest),
        Err(fault) => Conformance::Failed(fault),
    })
}

fn digest(rule: &Instance) -> Result<u64, String> {
    match &rule.events {
        Some(plan) => events::digest(rule, plan),
        None => steps::digest(rule),
    }
}

/// Tests that a rule's own start writes valid states, however its rows are cut.
fn check_start(rule: &Instance, round: u64) -> Result<(), String> {
    if !rule.traits.has_start {
        return Ok(());
    }
    let grid = Grid { size: Size::new(131, 23)?, edges: Edges::Wrap };
    let rect = grid.extent();
    let corner = Moment::of_world(grid, 0, round);
    for y in rect.top..rect.bottom {
        let here = Moment { y, ..corner };
        let whole = start_row(rule, 131, 0xa5, here)?;
        let (mut states, mut fields) = start_row(rule, 50, 0x5a, here)?;
        let rest = start_row(rule, 81, 0x5a, Moment { x: here.x + 50, ..here })?;
        states.extend(rest.0);
        for (values, rest) in fields.iter_mut().zip(rest.1) {
            values.extend(rest);
        }
        require(
            whole == (states, fields),
            "`start` leaves cells unwritten, or ignores the row's x",
        )?;
    }
    Ok(())
}

/// The states and the fields of a row that a rule's own start draws. A state that it should have
/// written, but has not, is `background`.
fn start_row(
    rule: &Instance,
    width: usize,
    background: u8,
    moment: Moment,
) -> Result<(Vec<u8>, Vec<Vec<f32>>), String> {
    let mut fields: Vec<Vec<f32>> =
        rule.traits.fields.iter().map(|field| vec![field.rest; width]).collect();
    let mut states = vec![if fields.is_empty() { background } else { 0 }; width];
    let mut rows: Vec<&mut [f32]> = fields.iter_mut().map(Vec::as_mut_slice).collect();
    let failed = |cause: String| format!("`start` failed: {cause}");
    rule.start(&mut states, &mut rows, moment).map_err(failed)?;
    check_states(rule, Isa::Baseline, &states).map_err(failed)?;
    match NotFinite::find(rule, Isa::Baseline, rows.into_iter(), (moment.x, moment.y)) {
        Some(found) => Err(failed(found.to_string())),
        None => Ok((states, fields)),
    }
}

fn check_notation(plugin: &Arc<Plugin>, rule: &Instance, params: &Params) -> Result<(), String> {
    let Some(text) = &rule.traits.notation else { return Ok(()) };
    let fault = |why: &str| format!("its notation `{text}` does not round-trip: {why}");
    let read = match plugin.parse(text) {
        Parsed::Mine(params) => Instance::new(plugin, &params).map_err(|cause| fault(&cause))?,
        // The host itself reads a file's name back, by finding the file.
        Parsed::NotMine if params.values().any(|value| is_file_named(value, text)) => return Ok(()),
        Parsed::NotMine => return Err(fault("it does not recognize it")),
        Parsed::Wrong(cause) => return Err(fault(&cause)),
    };
    require(
        read.traits == rule.traits && digest(&read)? == digest(rule)?,
        &fault("it reads back as another rule"),
    )
}

fn check_random_rules(plugin: &Plugin) -> Result<(), String> {
    for seed in 0..ROUNDS {
        let text = plugin.random_notation(seed).ok_or("only some seeds give a random rule")?;
        let is_repeated = plugin.random_notation(seed).as_ref() == Some(&text);
        require(is_repeated, "its random rule does not depend on the seed alone")?;
        let is_own = matches!(plugin.parse(&text), Parsed::Mine(_));
        require(is_own, &format!("it does not take its own random rule `{text}`"))?;
    }
    Ok(())
}

/// With or without its extension.
fn is_file_named(value: &Value, text: &str) -> bool {
    let Value::File { name, .. } = value else { return false };
    name == text || name.rsplit_once('.').is_some_and(|(stem, _)| stem == text)
}

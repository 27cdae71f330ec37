//! Tests a rule's `step` and its `sites`.

use std::hash::Hash;
use std::thread;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::Xxh3;

use super::sample::{NextCell, Sample, finite_edges, suitable_size};
use super::support::{BUDGET, require};

use crate::engine::bytes::finite::asynchronous::step_sites;
use crate::engine::random::{Purpose, Random};
use crate::plugin::{Instance, Isa, Moment, Plugin, Rows};
use crate::world::{Edges, Grid, Size, Update};

const GENERATIONS: u64 = 1100;

/// Stands for what the rule makes of some random cells.
pub fn digest(rule: &Instance) -> Result<u64, String> {
    let mut hasher = Xxh3::new();
    Sample::new(rule, 0).next(rule)?.hash(&mut hasher);
    Ok(hasher.digest())
}

/// `twin` is another instance with the same parameters.
pub fn check(rule: &Instance, twin: &Instance, round: u64) -> Result<(), String> {
    let sample = Sample::new(rule, round);
    let expected = sample.next(rule)?;
    check_consistency(rule, twin, &sample, &expected)?;
    check_claims(rule, &sample, &expected)?;
    if rule.traits.needs.orders.contains(&Update::Async) {
        check_sites(rule, round)?;
    }
    check_worlds(rule, round)
}

/// Tests that the results depend on no instance, tiling, instruction set or thread.
fn check_consistency(
    rule: &Instance,
    twin: &Instance,
    sample: &Sample,
    expected: &[NextCell],
) -> Result<(), String> {
    let same = sample.next(rule)? == expected && sample.next(twin)? == expected;
    require(
        same,
        "its results vary between runs on the same cells; take chance from the SDK, and keep no state",
    )?;

    let mut random = Random::new(Purpose::Test, sample.moment.seed, 1, 0);
    for _ in 0..12 {
        let (x, y) = (random.below(sample.width), random.below(sample.height));
        let part = sample.part(
            x,
            y,
            1 + random.below(sample.width - x),
            1 + random.below(sample.height - y),
        );
        let rows = expected.chunks(sample.width).skip(y).take(part.height);
        let wanted: Vec<NextCell> = rows.flat_map(|row| &row[x..][..part.width]).copied().collect();
        require(
            part.next(rule)? == wanted,
            "its results vary between tilings; it may read beyond its range, or ignore the rectangle's x and y",
        )?;
    }
    for isa in Isa::available() {
        let fault = format!(
            "its results vary between instruction sets ({isa}); in Rust, `step` must equal `next`"
        );
        require(sample.next_with(rule, isa, 0xa5)? == expected, &fault)?;
    }
    check_threads(rule, sample)
}

fn check_threads(rule: &Instance, sample: &Sample) -> Result<(), String> {
    let samples = [1, 2, 3, 4].map(|number| Sample::new(rule, sample.moment.seed + 100 * number));
    let alone = samples.iter().map(|sample| sample.next(rule)).collect::<Result<Vec<_>, _>>()?;
    // Long enough for the threads to overlap even on a busy machine.
    let until = Instant::now() + Duration::from_millis(10);
    let repeat = |sample: &Sample, expected: &Vec<NextCell>| loop {
        let same = sample.next_with(rule, Isa::best(), 0xa5).as_ref() == Ok(expected);
        if !same || Instant::now() > until {
            return same;
        }
    };
    let agree = thread::scope(|scope| {
        let running: Vec<_> = samples
            .iter()
            .zip(&alone)
            .map(|(sample, expected)| scope.spawn(move || repeat(sample, expected)))
            .collect();
        running.into_iter().all(|thread| thread.join().unwrap_or(false))
    });
    require(
        agree,
        "its results vary between threads; `step` must not write to the instance or to static data",
    )
}

/// Tests that the rule is as pure and as quiescent as it says.
fn check_claims(rule: &Instance, sample: &Sample, expected: &[NextCell]) -> Result<(), String> {
    let now = sample.moment;
    let shift = 1 + now.seed;
    for (moment, what) in [
        (Moment { x: now.x + shift as i64, ..now }, "position"),
        (Moment { y: now.y + shift as i64, ..now }, "position"),
        (Moment { generation: now.generation + shift, ..now }, "generation"),
        (Moment { seed: now.seed + 1, ..now }, "seed"),
    ] {
        let mut moved = sample.at(rule, moment);
        let fault =
            format!("it claims to be pure, but its results depend on the {what} or on chance");
        require(!rule.traits.pure || moved.next(rule)? == expected, &fault)?;
        moved.clear(rule);
        let fault = "it claims to be quiescent, but empty space does not stay empty";
        require(
            !rule.traits.quiescent || moved.next(rule)?.iter().all(|cell| cell.is_empty(rule)),
            fault,
        )?;
    }
    Ok(())
}

/// Tests that the `sites` extension, if there is one, agrees with `step`.
fn check_sites(rule: &Instance, round: u64) -> Result<(), String> {
    let sample = Sample::new(rule, round);
    let mut random = Random::new(Purpose::Test, round, 2, 0);
    // A site costs the square of the range.
    let count = (120_000 / rule.traits.range.pow(2)).clamp(8, 300);
    for (width, height) in [(1, 1), (2, 3), (101, 15)] {
        let size = suitable_size(rule, width, height);
        let (width, height) = (size.width(), size.height());
        if width > sample.width || height > sample.height {
            continue;
        }
        for edges in finite_edges(rule) {
            let list: Vec<[u32; 2]> =
                (0..count).map(|_| [width, height].map(|side| random.below(side) as u32)).collect();
            let mut fast = sample.cells.clone();
            let mut slow = sample.cells.clone();
            let first = sample.stride() + 1;
            let stride = sample.stride();
            let extent = (width, height);
            let moment = sample.moment_in_world(width, height, edges);
            let world = Rows { cells: &mut fast[..], first, stride };
            let Some(result) = rule.update_sites(world, extent, edges, &list, moment) else {
                return Ok(());
            };
            result.map_err(|cause| format!("`sites` failed: {cause}"))?;
            step_sites(
                rule,
                Isa::best(),
                Rows { cells: &mut slow, first, stride },
                Grid { size: Size::new(width as i64, height as i64)?, edges },
                &list,
                moment,
            )?;
            require(
                fast == slow,
                &format!(
                    "`sites` disagrees with `step` on a {width}x{height} world with {edges:?} edges"
                ),
            )?;
        }
    }
    Ok(())
}

/// Tests that what a rule learns about a finite world is the same in each part of it, and that a
/// pure rule makes no more use of it than it says.
fn check_worlds(rule: &Instance, round: u64) -> Result<(), String> {
    let on_plane = Sample::new(rule, round);
    let &Sample { width, height, .. } = &on_plane;
    for edges in finite_edges(rule) {
        let whole = on_plane.in_world(rule, edges);
        let expected = whole.next(rule)?;
        let last_row = whole.part(width / 2, height - 1, width - width / 2, 1).next(rule)?;
        require(
            expected.ends_with(&last_row),
            "its results vary between tilings; it may take the rectangle's size for the world's",
        )?;
        if rule.traits.pure && !(rule.traits.sees_edges && edges == Edges::Dead) {
            let fault = "it claims to be pure, but its results depend on the world's size or edges";
            require(expected == on_plane.next(rule)?, fault)?;
        }
    }
    Ok(())
}

/// Some faults wait for a late generation.
pub fn check_long_run(plugin: &Plugin, rule: &Instance) -> Result<(), String> {
    let mut sample = Sample::new(rule, 0).part(0, 0, 8, 4);
    let started = Instant::now();
    for generation in 0..GENERATIONS {
        if started.elapsed() >= 3 * BUDGET {
            break;
        }
        sample.moment.generation = generation;
        plugin.beacon.set_generation(generation);
        let next = sample.next_with(rule, Isa::best(), 0xa5);
        next.and_then(|next| NextCell::check_states(rule, &next))
            .map_err(|fault| format!("at generation {generation}, {fault}"))?;
    }
    plugin.beacon.set_generation(0);
    Ok(())
}

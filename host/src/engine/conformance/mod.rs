//! Tests whether a rule keeps the promises of the ABI, and those that it makes itself.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::bytes::check_states;
use super::bytes::finite::asynchronous::step_sites;
use super::random::{Purpose, Random};
use crate::plugin::{Instance, Isa, Moment, Plugin, Rows};
use crate::world::{Edges, Params, Parsed, Rect, Value};

const ROUNDS: u64 = 12;
const GENERATIONS: u64 = 1100;
/// A slow rule gets fewer rounds.
const BUDGET: Duration = Duration::from_millis(300);
/// Watched cells around every buffer.
const GUARD: usize = 8;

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
        let first = Sample::new(&rule, 0);
        let digest = xxh3_64(&first.next(&rule)?);
        for round in 0..ROUNDS {
            if round >= 2 && started.elapsed() >= BUDGET {
                break;
            }
            let sample = Sample::new(&rule, round);
            let expected = sample.next(&rule)?;
            check_consistency(&rule, &twin, &sample, &expected)?;
            check_claims(&rule, &sample, &expected)?;
            check_sites(&rule, round)?;
            check_worlds(&rule, round)?;
            check_start(&rule, round)?;
        }
        check_notation(plugin, &rule, params, &first)?;
        check_long_run(plugin, &rule, first.part(0, 0, 8, 4))?;
        Ok(digest)
    };
    Ok(match all() {
        Ok(digest) => Conformance::Passed(digest),
        Err(fault) => Conformance::Failed(fault),
    })
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

/// Tests that the results depend on no instance, tiling, instruction set or thread.
fn check_consistency(
    rule: &Instance,
    twin: &Instance,
    sample: &Sample,
    expected: &[u8],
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
        let wanted: Vec<u8> = rows.flat_map(|row| &row[x..][..part.width]).copied().collect();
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
    let repeat = |sample: &Sample, expected: &Vec<u8>| loop {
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
fn check_claims(rule: &Instance, sample: &Sample, expected: &[u8]) -> Result<(), String> {
    let now = sample.moment;
    let shift = 1 + now.seed;
    for (moment, what) in [
        (Moment { x: now.x + shift as i64, ..now }, "position"),
        (Moment { y: now.y + shift as i64, ..now }, "position"),
        (Moment { generation: now.generation + shift, ..now }, "generation"),
        (Moment { seed: now.seed + 1, ..now }, "seed"),
    ] {
        let mut moved = Sample { moment, ..sample.clone() };
        let fault =
            format!("it claims to be pure, but its results depend on the {what} or on chance");
        require(!rule.traits.pure || moved.next(rule)? == expected, &fault)?;
        moved.cells.fill(0);
        let fault = "it claims to be quiescent, but empty space does not stay empty";
        require(
            !rule.traits.quiescent || moved.next(rule)?.iter().all(|&state| state == 0),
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
    for (width, height) in [(1, 1), (2, 3), (sample.width, sample.height)] {
        for edges in [Edges::Wrap, Edges::Dead] {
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
                extent,
                edges,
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
    for edges in [Edges::Wrap, Edges::Dead] {
        let whole =
            Sample { moment: on_plane.moment_in_world(width, height, edges), ..on_plane.clone() };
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

/// Tests that a rule's own start writes valid states, however its rows are cut.
fn check_start(rule: &Instance, round: u64) -> Result<(), String> {
    if !rule.traits.has_start {
        return Ok(());
    }
    let rect = Rect::centered(131, 23);
    let corner = Moment::of_world(rect, Edges::Wrap, 0, round);
    for y in rect.top..rect.bottom {
        let mut whole = [0xa5; 131];
        let mut pieces = [0x5a; 131];
        let (left, right) = pieces.split_at_mut(50);
        for (cells, x) in [(&mut whole[..], rect.left), (left, rect.left), (right, rect.left + 50)]
        {
            rule.start(cells, Moment { x, y, ..corner })
                .and_then(|()| check_states(rule, Isa::Baseline, cells))
                .map_err(|cause| format!("`start` failed: {cause}"))?;
        }
        require(whole == pieces, "`start` leaves cells unwritten, or ignores the row's x")?;
    }
    Ok(())
}

/// Some faults wait for a late generation.
fn check_long_run(plugin: &Plugin, rule: &Instance, mut sample: Sample) -> Result<(), String> {
    let started = Instant::now();
    for generation in 0..GENERATIONS {
        if started.elapsed() >= 3 * BUDGET {
            break;
        }
        sample.moment.generation = generation;
        plugin.beacon.set_generation(generation);
        let next = sample.next_with(rule, Isa::best(), 0xa5);
        next.and_then(|next| check_states(rule, Isa::Baseline, &next))
            .map_err(|fault| format!("at generation {generation}, {fault}"))?;
    }
    plugin.beacon.set_generation(0);
    Ok(())
}

fn check_notation(
    plugin: &Arc<Plugin>,
    rule: &Instance,
    params: &Params,
    sample: &Sample,
) -> Result<(), String> {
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
        read.traits == rule.traits && sample.next(&read)? == sample.next(rule)?,
        &fault("it reads back as another rule"),
    )
}

/// With or without its extension.
fn is_file_named(value: &Value, text: &str) -> bool {
    let Value::File { name, .. } = value else { return false };
    name == text || name.rsplit_once('.').is_some_and(|(stem, _)| stem == text)
}

/// Random cells with their halo.
#[derive(Clone)]
struct Sample {
    cells: Vec<u8>,
    width: usize,
    height: usize,
    range: usize,
    moment: Moment,
}

impl Sample {
    fn new(rule: &Instance, round: u64) -> Self {
        let mut random = Random::new(Purpose::Test, round, 0, 0);
        let width = 131;
        let height = 23;
        let range = rule.traits.range;
        // With many states, few neighborhoods would do anything unless some rounds use only a few.
        let states = if round.is_multiple_of(2) { rule.states() } else { rule.states().min(3) };
        let empty = [0, 0, 50, 85][round as usize % 4];
        let mut state = |_| if random.below(100) < empty { 0 } else { random.below(states) as u8 };
        let cells = (0..(width + 2 * range) * (height + 2 * range)).map(&mut state).collect();
        // Around the origin, and across the place where 32 bits of x overflow.
        let x = [-70, (1 << 31) - 70, -(1 << 40)][round as usize % 3];
        Self {
            cells,
            width,
            height,
            range,
            moment: Moment { x, y: -11, generation: round * 37, seed: round, world: None },
        }
    }

    /// Its moment, as the top left cell of a world of this size.
    fn moment_in_world(&self, width: usize, height: usize, edges: Edges) -> Moment {
        let Moment { x, y, generation, seed, .. } = self.moment;
        Moment::of_world(Rect::new(x, y, width as u64, height as u64), edges, generation, seed)
    }

    fn stride(&self) -> usize {
        self.width + 2 * self.range
    }

    fn part(&self, x: usize, y: usize, width: usize, height: usize) -> Self {
        let rows = self.cells.chunks(self.stride()).skip(y).take(height + 2 * self.range);
        let cells = rows.flat_map(|row| &row[x..][..width + 2 * self.range]).copied().collect();
        let moment =
            Moment { x: self.moment.x + x as i64, y: self.moment.y + y as i64, ..self.moment };
        Self { cells, width, height, range: self.range, moment }
    }

    /// The next states. Two backgrounds reveal any cell that is left unwritten, or wrongly written.
    fn next(&self, rule: &Instance) -> Result<Vec<u8>, String> {
        let [one, other] =
            [0xa5, 0x5a].map(|background| self.next_with(rule, Isa::best(), background));
        let one = one?;
        let other = other?;
        let unwritten = one.iter().zip(&other).any(|pair| pair == (&0xa5, &0x5a));
        require(!unwritten, "`step` leaves some cells of its rectangle unwritten")?;
        check_states(rule, Isa::Baseline, &one)?;
        Ok(one)
    }

    fn next_with(&self, rule: &Instance, isa: Isa, background: u8) -> Result<Vec<u8>, String> {
        let padded = self.width.next_multiple_of(64);
        let stride = padded + 2 * (self.range + GUARD);
        let corner = GUARD * (stride + 1);
        // Valid states beyond the halo, but not the same ones for every tiling.
        let length = stride * (self.height + 2 * (self.range + GUARD));
        let mut src = vec![(self.width % 2) as u8; length];
        for (line, row) in src[corner..].chunks_mut(stride).zip(self.cells.chunks(self.stride())) {
            line[..row.len()].copy_from_slice(row);
        }
        let before = src.clone();
        let mut dst = vec![background; length];
        let from = Rows { cells: &src[..], first: corner + self.range * (stride + 1), stride };
        let to = Rows { cells: &mut dst[..], first: corner, stride };
        rule.step(from, to, (self.width, self.height), self.moment, isa)
            .map_err(|cause| format!("`step` failed: {cause}"))?;
        require(std::hint::black_box(&mut src) == &before, "`step` writes to its source")?;

        let mut next = Vec::new();
        for line in dst[corner..].chunks_mut(stride).take(self.height) {
            next.extend_from_slice(&line[..self.width]);
            line[..padded].fill(background);
        }
        require(dst.iter().all(|&byte| byte == background), "`step` writes outside its rectangle")?;
        Ok(next)
    }
}

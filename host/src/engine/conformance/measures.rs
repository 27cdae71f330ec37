//! Tests a rule's measures.

use super::sample::{Sample, random_values};
use super::support::require;
use crate::engine::random::{Purpose, Random};
use crate::plugin::{Instance, Isa, Moment, Rows, Totals};

const WIDTH: usize = 131;
/// Where a row is cut in two.
const CUT: usize = 50;
/// What a buffer holds before a call. A value that is either of them both times was not written.
const BACKGROUNDS: [f64; 2] = [-1.5e300, 2.5e300];

/// `twin` is another instance with the same parameters.
pub fn check(rule: &Instance, twin: &Instance, round: u64) -> Result<(), String> {
    if rule.traits.measures.is_empty() {
        return Ok(());
    }
    let mut random = Random::new(Purpose::Test, round, 4, 0);
    let range = rule.quantities.range;
    let stride = WIDTH + 64 + 2 * range;
    let cells: Vec<u8> =
        (0..stride * (2 * range + 1)).map(|_| random.below(rule.states()) as u8).collect();
    let row = Rows { cells: &cells[..], first: range * (stride + 1), stride };
    let fields: Vec<Vec<f32>> = rule
        .traits
        .fields
        .iter()
        .map(|field| random_values(field, cells.len(), &mut random))
        .collect();
    let fields: Vec<&[f32]> = fields.iter().map(Vec::as_slice).collect();
    let moment = Sample::new(rule, round).moment;
    let mut sums = Vec::new();
    for quantity in 0..rule.quantities.count {
        let whole = written(WIDTH, "quantify", |values| {
            rule.quantify(row, &fields, quantity, values, moment, Isa::best())
        })?;
        let pieces = written(WIDTH, "quantify", |values| {
            let (left, right) = values.split_at_mut(CUT);
            twin.quantify(row, &fields, quantity, left, moment, Isa::Baseline)?;
            let rest = Rows { first: row.first + CUT, ..row };
            twin.quantify(
                rest,
                &fields,
                quantity,
                right,
                Moment { x: moment.x + CUT as i64, ..moment },
                Isa::Baseline,
            )
        })?;
        require(
            are_same(&whole, &pieces),
            "its quantities vary between tilings or instruction sets; one may ignore the rectangle's x",
        )?;
        sums.push(whole.iter().sum());
    }
    let counts: Vec<f64> = (0..rule.states()).map(|_| random.below(100) as f64).collect();
    let totals = Totals { cells: counts.iter().sum(), counts: &counts, sums: &sums };
    let count = rule.traits.measures.len();
    let first = written(count, "finish", |values| rule.finish_measures(&totals, values))?;
    let second = written(count, "finish", |values| twin.finish_measures(&totals, values))?;
    require(
        are_same(&first, &second),
        "its measures vary between calls on the same totals; keep no state",
    )
}

/// The `count` values that `call` writes.
fn written(
    count: usize,
    name: &str,
    call: impl Fn(&mut [f64]) -> Result<(), String>,
) -> Result<Vec<f64>, String> {
    // The values are followed by a guard.
    let mut buffers = BACKGROUNDS.map(|background| vec![background; count + 64]);
    for (buffer, background) in buffers.iter_mut().zip(BACKGROUNDS) {
        call(&mut buffer[..count]).map_err(|cause| format!("`{name}` failed: {cause}"))?;
        let guard = std::hint::black_box(&mut *buffer).split_off(count);
        let fault = format!("`{name}` writes more values than there is room for");
        require(guard.iter().all(|&value| value == background), &fault)?;
    }
    let [one, other] = buffers;
    let is_unwritten = |(&one, &other): (&f64, &f64)| [one, other] == BACKGROUNDS;
    require(
        !one.iter().zip(&other).any(is_unwritten),
        &format!("`{name}` leaves some values unwritten"),
    )?;
    Ok(one)
}

fn are_same(one: &[f64], other: &[f64]) -> bool {
    one.iter().zip(other).all(|(a, b)| a == b || (a.is_nan() && b.is_nan()))
}

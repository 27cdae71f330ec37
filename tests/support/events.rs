//! Events as `docs/compatibility.md` defines them, one at a time.

use rulelab_sdk::chance;

use super::naive::Grid;

pub const FOUR_NEIGHBORS: [(i64, i64); 4] = [(0, -1), (-1, 0), (1, 0), (0, 1)];

pub struct Event {
    pub own: usize,
    /// `None` beyond a dead edge, and if it is the same cell.
    pub other: Option<usize>,
    pub bits: u32,
    /// For any further chance.
    pub seed: u64,
}

fn mix(z: u64) -> u64 {
    let z = z.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// The events of one generation, among four neighbors.
pub fn draw(grid: &Grid, rate: f64, seed: u64, generation: u64) -> Vec<Event> {
    let bits = |number: i64, stream| chance(seed, generation, number, i64::MIN, stream);
    let below = |bound: i64, bits: u32| (bound * i64::from(bits)) >> 32;
    let expected = rate * grid.cells.len() as f64;
    let has_one_more = f64::from(bits(-1, 0)) / 2f64.powi(32) < expected.fract();
    let event = |number: i64| {
        let row = below(grid.height, bits(number, 1));
        let own = (row * grid.width + below(grid.width, bits(number, 0))) as usize;
        let offset = FOUR_NEIGHBORS[below(4, bits(number, 2)) as usize];
        Event {
            own,
            other: grid.neighbor(own, offset).filter(|&other| other != own),
            bits: bits(number, 3),
            seed: mix(mix(seed).wrapping_add(number as u64)),
        }
    };
    (0..expected as i64 + i64::from(has_one_more)).map(event).collect()
}

/// One generation of `tests/plugins/gas.ca`.
pub fn step_gas(grid: &mut Grid, seed: u64, generation: u64) {
    for event in draw(grid, 1.5, seed, generation) {
        let (x, y) = grid.position(event.own);
        let is_free =
            grid.at(event.own, 1, 0) != 2 || chance(event.seed, generation, x, y, 0) < 1 << 31;
        if let Some(other) = event.other.filter(|_| is_free) {
            grid.cells.swap(event.own, other);
        }
    }
}

/// One generation of `may-leonard` with selection 1, reproduction 1 and exchange 3.
pub fn step_may_leonard(grid: &mut Grid, seed: u64, generation: u64) {
    for event in draw(grid, 4.0, seed, generation) {
        let Some(other) = event.other else { continue };
        let (actor, target) = (grid.cells[event.own], grid.cells[other]);
        let is_prey = actor != 0 && target != 0 && actor == target % 3 + 1;
        let quarter = event.bits >> 30;
        if (is_prey || target == 0) && quarter == 0 {
            grid.cells[other] = if is_prey { 0 } else { actor };
        } else if is_prey || target == 0 || quarter < 3 {
            grid.cells.swap(event.own, other);
        }
    }
}

//! One synchronous generation of the `bytes` engine: `step` on bands of rows.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::board::Board;
use super::{Machine, vector};
use crate::plugin::{Instance, Isa, Moment, Rows};

/// A band's output is still in the cache when it is checked.
const BAND_BYTES: usize = 64 << 10;
/// Below this much work, waking other threads costs more than it saves.
const WORTH_SHARING: Duration = Duration::from_micros(100);

/// Fills and seals `next` from the sealed `current`. `work` is the processor time that the last
/// generation took, if known, and becomes this one's.
pub fn step(
    rule: &Instance,
    machine: &Machine,
    current: &Board,
    next: &mut Board,
    moment: Moment,
    work: &mut Option<Duration>,
) -> Result<(), String> {
    let (layout, isa) = (current.layout, machine.resources.isa);
    let (size, stride) = (layout.size, layout.stride());
    let pool = work.is_none_or(|work| work > WORTH_SHARING).then(|| machine.pool()).flatten();
    let threads = pool.map_or(1, rayon::ThreadPool::current_num_threads);
    // A rule with a wide range reads its halo again for each band.
    let band_rows =
        (BAND_BYTES / stride).max(8 * layout.range).min(size.height().div_ceil(threads));

    let band = |(number, lines): (usize, &mut [u8])| -> Result<Duration, String> {
        let (started, row) = (Instant::now(), number * band_rows);
        let extent = (size.width(), lines.len() / stride);
        let dst = Rows { cells: &mut *lines, first: layout.margin(), stride };
        rule.step(
            current.rows_from(row),
            dst,
            extent,
            Moment { y: moment.y + row as i64, ..moment },
            isa,
        )?;
        lines.chunks_exact_mut(stride).for_each(|line| layout.seal_line(line));
        check_states(rule, isa, lines)?;
        Ok(started.elapsed())
    };
    let lines = next.lines_mut();
    let spent: Result<Duration, String> = match pool {
        Some(pool) => {
            pool.install(|| lines.par_chunks_mut(band_rows * stride).enumerate().map(band).sum())
        }
        None => lines.chunks_mut(band_rows * stride).enumerate().map(band).sum(),
    };
    *work = Some(spent?);
    next.seal_top_and_bottom();
    Ok(())
}

pub fn check_states(rule: &Instance, isa: Isa, cells: &[u8]) -> Result<(), String> {
    let (highest, last) = (vector::highest(isa, cells), rule.states() - 1);
    if usize::from(highest) <= last {
        return Ok(());
    }
    Err(format!("it wrote the invalid state {highest}; its states end at {last}"))
}

//! One asynchronous generation: every cell once, in place, in a fresh seeded order.
//!
//! On a large world that takes seconds. So it works on a copy and can stop at any point, which lets
//! the window show and edit the generation before meanwhile.

use std::time::Instant;

use crate::engine::bytes::calls::{check_states, sites_per_call};
use crate::engine::finite::Board;
use crate::engine::random::{Purpose, Random};
use crate::engine::vector::{prefer_huge_pages, prefetch};
use crate::plugin::{Instance, Isa, Moment, Rows};
use crate::world::{Grid, Rect};

#[derive(Default)]
pub struct RandomOrder {
    /// The `[column, row]` of each cell. It is kept between generations to save allocating it.
    order: Vec<[u16; 2]>,
    progress: Option<Progress>,
}

/// How far a generation has come. Its order is complete before its first cell is updated.
struct Progress {
    random: Random,
    updated: usize,
}

impl RandomOrder {
    pub fn is_under_way(&self) -> bool {
        self.progress.is_some()
    }

    /// Forgets the generation under way, since its cells or its rule have changed.
    pub fn abandon(&mut self) {
        self.progress = None;
    }

    /// Works on the generation after `current`, in `next`. Returns false if it has stopped at the
    /// deadline, and is to go on at the next call.
    pub fn step(
        &mut self,
        rule: &Instance,
        isa: Isa,
        [current, next]: [&mut Board; 2],
        moment: Moment,
        deadline: Instant,
    ) -> Result<bool, String> {
        let layout = current.layout();
        let order = &mut self.order;
        // It is put back only at the deadline, so a generation that fails is not gone on with.
        let mut progress = self.progress.take().unwrap_or_else(|| {
            next.copy_from(current);
            // Its halo may hold states that the rule has lost since this board was last used.
            next.seal();
            order.clear();
            order.reserve_exact(layout.size.cells());
            prefer_huge_pages(order.spare_capacity_mut());
            Progress {
                random: Random::new(Purpose::Order, moment.seed, moment.generation, 0),
                updated: 0,
            }
        });
        while order.len() < layout.size.cells() {
            shuffle_in_rows(order, layout.size.width(), layout.size.height(), &mut progress.random);
            if order.len() < layout.size.cells() && Instant::now() >= deadline {
                self.progress = Some(progress);
                return Ok(false);
            }
        }
        let mut sites = Vec::new();
        for batch in order[progress.updated..].chunks(sites_per_call(&rule.traits)) {
            sites.clear();
            sites.extend(batch.iter().map(|site| site.map(u32::from)));
            update(rule, isa, next, &sites, moment)?;
            progress.updated += batch.len();
            if progress.updated < order.len() && Instant::now() >= deadline {
                self.progress = Some(progress);
                return Ok(false);
            }
        }
        check_states(rule, isa, next.states.lines_mut())?;
        Ok(true)
    }
}

/// Adds some more rows to Fisher and Yates's shuffle, which puts each cell among those before it.
fn shuffle_in_rows(order: &mut Vec<[u16; 2]>, width: usize, height: usize, random: &mut Random) {
    const CELLS_AT_ONCE: usize = 1 << 16;
    const CACHED_CELLS: usize = 1 << 19;
    const AHEAD: usize = 64;
    let shuffled = order.len();
    let first_row = shuffled / width;
    for row in first_row..height.min(first_row + CELLS_AT_ONCE.div_ceil(width)) {
        order.extend((0..width).map(|column| [column as u16, row as u16]));
    }
    let order = order.as_mut_slice();
    // A copy stays in registers.
    let mut draws = random.clone();
    if order.len() <= CACHED_CELLS {
        for last in shuffled.max(1)..order.len() {
            order.swap(last, draws.below(last + 1));
        }
    } else {
        // The draws do not depend on the order, so each place is fetched well before its swap.
        let mut places = [0; AHEAD];
        for last in shuffled..order.len() + AHEAD {
            let place = &mut places[last % AHEAD];
            if last >= shuffled + AHEAD {
                order.swap(last - AHEAD, *place);
            }
            if last < order.len() {
                *place = draws.below(last + 1);
                prefetch(&order[*place]);
            }
        }
    }
    *random = draws;
}

fn update(
    rule: &Instance,
    isa: Isa,
    board: &mut Board,
    sites: &[[u32; 2]],
    moment: Moment,
) -> Result<(), String> {
    let layout = board.layout();
    let extent = (layout.size.width(), layout.size.height());
    let cells = board.states.lines_mut();
    let first = layout.margin();
    let stride = layout.stride();
    let world = Rows { cells: &mut *cells, first, stride };
    match rule.update_sites(world, extent, layout.edges, sites, moment) {
        Some(result) => result,
        None => step_sites(rule, isa, Rows { cells, first, stride }, layout.grid(), sites, moment),
    }
}

/// What the `sites` extension does, through `step` alone: one cell at a time.
pub fn step_sites(
    rule: &Instance,
    isa: Isa,
    world: Rows<&mut [u8]>,
    grid: Grid,
    sites: &[[u32; 2]],
    moment: Moment,
) -> Result<(), String> {
    let range = rule.traits.range;
    let side = 2 * range + 1;
    let stride = 64 + 2 * range;
    let mut patch = vec![0; side * stride];
    let mut next = [0; 64];
    let all = grid.size.rect();
    let index =
        |(x, y)| world.first + (y - all.top) as usize * world.stride + (x - all.left) as usize;
    for &[column, row] in sites {
        let column = column as usize;
        let row = row as usize;
        let seen =
            Rect::new(all.left + column as i64, all.top + row as i64, 1, 1).grown(range as i64);
        let is_inside = all.contains(seen);
        for (y, line) in (seen.top..).zip(patch.chunks_mut(stride)) {
            if is_inside {
                line[..side].copy_from_slice(&world.cells[index((seen.left, y))..][..side]);
                continue;
            }
            for (x, cell) in (seen.left..).zip(&mut line[..side]) {
                *cell = grid.locate(x, y).map_or(0, |found| world.cells[index(found)]);
            }
        }
        let src = Rows { cells: &patch[..], first: range * (stride + 1), stride };
        let dst = Rows { cells: &mut next[..], first: 0, stride: 64 };
        let here = Moment { x: moment.x + column as i64, y: moment.y + row as i64, ..moment };
        rule.step(src, dst, (1, 1), here, isa)?;
        check_states(rule, Isa::Baseline, &next[..1])?;
        world.cells[world.first + row * world.stride + column] = next[0];
    }
    Ok(())
}

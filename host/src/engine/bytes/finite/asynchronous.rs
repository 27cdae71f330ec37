//! One asynchronous generation: every cell once, in place, in a fresh seeded order.

use crate::engine::bytes::calls::{check_states, sites_per_call};
use crate::engine::finite::Board;
use crate::engine::random::{Purpose, Random};
use crate::plugin::{Instance, Isa, Moment, Rows};
use crate::world::Edges;

/// `order` is scratch, kept between generations to save allocating it.
pub fn step(
    rule: &Instance,
    isa: Isa,
    board: &mut Board,
    moment: Moment,
    order: &mut Vec<[u16; 2]>,
) -> Result<(), String> {
    let layout = board.layout;
    let extent = (layout.size.width(), layout.size.height());
    order.clear();
    for row in 0..extent.1 {
        order.extend((0..extent.0).map(|column| [column as u16, row as u16]));
    }
    Random::new(Purpose::Order, moment.seed, moment.generation, 0).shuffle(order);

    let cells = board.lines_mut();
    let first = layout.margin();
    let stride = layout.stride();
    let batch_size = sites_per_call(layout.range);
    let mut sites = Vec::with_capacity(batch_size);
    for batch in order.chunks(batch_size) {
        sites.clear();
        sites.extend(batch.iter().map(|site| site.map(u32::from)));
        let world = Rows { cells: &mut *cells, first, stride };
        match rule.update_sites(world, extent, layout.edges, &sites, moment) {
            Some(result) => result?,
            None => step_sites(
                rule,
                isa,
                Rows { cells, first, stride },
                extent,
                layout.edges,
                &sites,
                moment,
            )?,
        }
    }
    check_states(rule, isa, cells)
}

/// What the `sites` extension does, through `step` alone: one cell at a time.
pub fn step_sites(
    rule: &Instance,
    isa: Isa,
    world: Rows<&mut [u8]>,
    (width, height): (usize, usize),
    edges: Edges,
    sites: &[[u32; 2]],
    moment: Moment,
) -> Result<(), String> {
    let range = rule.traits.range;
    let side = 2 * range + 1;
    let stride = 64 + 2 * range;
    let mut patch = vec![0; side * stride];
    let mut next = [0; 64];
    let resolve = |shifted: usize, length: usize| {
        let index = shifted as isize - range as isize;
        let inside = (0..length as isize).contains(&index);
        if inside {
            Some(index as usize)
        } else if edges == Edges::Wrap {
            Some(index.rem_euclid(length as isize) as usize)
        } else {
            None
        }
    };
    for &[column, row] in sites {
        let column = column as usize;
        let row = row as usize;
        for (dy, line) in patch.chunks_mut(stride).enumerate() {
            let y = resolve(row + dy, height);
            for (dx, cell) in line[..side].iter_mut().enumerate() {
                let at = resolve(column + dx, width).zip(y);
                *cell = at.map_or(0, |(x, y)| world.cells[world.first + y * world.stride + x]);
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

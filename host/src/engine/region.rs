//! Edits to a part of the world, for any engine, a block at a time.

use rulelab_sdk::{Probability, chance};

use super::random::pick;
use crate::world::block::{Block, Key, for_each_block};
use crate::world::{Clip, Fill, Rect, Run};

/// Cells that can be read and written a block at a time.
pub trait Blocks {
    /// The blocks that overlap `area` and may hold cells; `None` if there are more than `limit`.
    fn occupied(&self, area: Rect, limit: usize) -> Option<Vec<Key>>;
    fn read(&self, key: Key) -> Block;
    fn write(&mut self, key: Key, block: &Block);
}

/// The most blocks that one edit may touch.
pub const MOST_BLOCKS: usize = 1 << 19;

fn too_large() -> String {
    "that area is too large to edit at once; select less".into()
}

/// Calls `change` with the position and the cells of each row of `area` within these blocks.
pub fn change_rows(
    world: &mut dyn Blocks,
    keys: impl IntoIterator<Item = Key>,
    area: Rect,
    mut change: impl FnMut(i64, i64, &mut [u8]),
) {
    for key in keys {
        let mut block = world.read(key);
        for (x, y, row) in key.rows_in(&mut block, area) {
            change(x, y, row);
        }
        world.write(key, &block);
    }
}

pub fn copy(world: &dyn Blocks, area: Rect) -> Result<Clip, String> {
    let mut runs = Vec::new();
    let mut cells = 0;
    for key in world.occupied(area, MOST_BLOCKS).ok_or_else(too_large)? {
        for (x, y, row) in key.rows_in(&mut world.read(key), area) {
            runs.extend(Run::of_row(x, y, row).inspect(|run| cells += u128::from(run.length)));
        }
        if cells > Clip::MAX_CELLS {
            return Err(Clip::too_many());
        }
    }
    runs.sort_unstable_by_key(|run| (run.y, run.x));
    // Runs were cut where blocks meet.
    runs.dedup_by(|next, run| {
        let continues = run.rect().right == next.x && run.y == next.y && run.state == next.state;
        if continues {
            run.length += next.length;
        }
        continues
    });
    Ok(Clip { runs, frame: area })
}

pub fn paste(world: &mut dyn Blocks, clip: &Clip) {
    for_each_block(clip.runs.iter().copied(), |key, pasted| {
        let mut block = world.read(key);
        let cells = block.as_flattened_mut().iter_mut().zip(pasted.as_flattened());
        for (cell, &state) in cells {
            *cell = if state == 0 { *cell } else { state };
        }
        world.write(key, &block);
    });
}

/// The blocks that filling `area` must visit. Where it only erases, empty ones do not count.
pub fn blocks_to_fill(
    world: &dyn Blocks,
    area: Rect,
    fill: &Fill,
    states: usize,
) -> Result<Vec<Key>, String> {
    if fill.density == 0.0 && fill.background.below(states).iter().all(|&state| state == 0) {
        return world.occupied(area, MOST_BLOCKS).ok_or_else(too_large);
    }
    let keys: Vec<Key> = Key::covering(area).take(MOST_BLOCKS + 1).collect();
    if keys.len() > MOST_BLOCKS { Err(too_large()) } else { Ok(keys) }
}

pub fn fill(
    world: &mut dyn Blocks,
    keys: Vec<Key>,
    area: Rect,
    fill: &Fill,
    states: usize,
    seed: u64,
) {
    let drawn = fill.states.below(states);
    let background = fill.background.below(states);
    let density = Probability::new(fill.density);
    change_rows(world, keys, area, |left, y, row| {
        for (x, cell) in (left..).zip(row).filter(|(_, cell)| !fill.spares.contains(**cell)) {
            let among =
                if density.happens(chance(seed, 0, x, y, 0)) { &drawn } else { &background };
            *cell = pick(among, chance(seed, 0, x, y, 1));
        }
    });
}

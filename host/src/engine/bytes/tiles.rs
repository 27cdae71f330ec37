//! The infinite plane as a map of blocks, of which only those near a change are stepped.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::synchronous::check_states;
use crate::engine::sheet::{Blocks, Goal, Halt, Setting, Sheet, bounds_of_bits, keys_in};
use crate::engine::vector;
use crate::plugin::{Instance, Isa, Moment, Rows};
use crate::world::Rect;
use crate::world::block::{Block, EMPTY_BLOCK, Key};

/// Fewer blocks than this are not worth waking other threads for.
const WORTH_SHARING: usize = 128;

#[derive(Default)]
pub struct ByteTiles {
    /// None is empty.
    blocks: HashMap<Key, Box<Block>>,
    /// Where cells have changed since the last step began. A pure rule can act only near there.
    changes: Vec<Rect>,
}

impl ByteTiles {
    /// A block, its next generation, and its share of the maps.
    pub const BLOCK_BYTES: usize = 2 * size_of::<Block>() + 128;

    /// The next generation of one block, with where it differs, if it does.
    fn next(
        &self,
        rule: &Instance,
        isa: Isa,
        key: Key,
        moment: Moment,
        patch: &mut Vec<u8>,
    ) -> Result<Option<Change>, String> {
        let (own, range) = (key.rect(), rule.traits.range);
        let (around, stride) = (own.grown(range as i64), 64 + 2 * range);
        patch.clear();
        patch.resize(stride * stride, 0);
        for (near, block) in
            Key::covering(around).filter_map(|near| Some((near.rect(), self.blocks.get(&near)?)))
        {
            let Some(part) = near.intersection(around) else { continue };
            let lines = patch
                [(part.top - around.top) as usize * stride + (part.left - around.left) as usize..]
                .chunks_mut(stride);
            let rows =
                lines.zip(&block[(part.top - near.top) as usize..][..part.height() as usize]);
            let first = (part.left - near.left) as usize;
            // The usual widths, as constants, copy without a call.
            match part.width() as usize {
                1 => rows.for_each(|(line, row)| line[0] = row[first]),
                64 => rows.for_each(|(line, row)| line[..64].copy_from_slice(row)),
                width => rows
                    .for_each(|(line, row)| line[..width].copy_from_slice(&row[first..][..width])),
            }
        }
        let mut next = EMPTY_BLOCK;
        let (src, dst) = (
            Rows { cells: &patch[..], first: range * (stride + 1), stride },
            Rows { cells: next.as_flattened_mut(), first: 0, stride: 64 },
        );
        rule.step(src, dst, (64, 64), Moment { x: own.left, y: own.top, ..moment }, isa)?;
        check_states(rule, isa, next.as_flattened())?;
        let changed =
            differing(isa, key, &next, self.blocks.get(&key).map_or(&EMPTY_BLOCK, |block| block));
        Ok(changed.map(|area| Change { key, area, block: Box::new(next) }))
    }

    fn put(&mut self, Change { key, area, block }: Change) {
        self.changes.push(area);
        if *block == EMPTY_BLOCK {
            self.blocks.remove(&key)
        } else {
            self.blocks.insert(key, block)
        };
    }

    fn live_areas(&self) -> impl Iterator<Item = Rect> {
        self.blocks
            .iter()
            .filter_map(|(&key, block)| differing(Isa::best(), key, block, &EMPTY_BLOCK))
    }
}

struct Change {
    key: Key,
    area: Rect,
    block: Box<Block>,
}

/// The bounds of the cells in which two versions of a block differ.
fn differing(isa: Isa, key: Key, a: &Block, b: &Block) -> Option<Rect> {
    let (mut columns, mut rows) = ([0u8; 64], [0u64; 64]);
    vector::with(
        isa,
        #[inline(always)]
        || {
            for ((a, b), row) in a.iter().zip(b).zip(&mut rows) {
                let mut any = 0;
                for x in 0..64 {
                    columns[x] |= a[x] ^ b[x];
                    any |= a[x] ^ b[x];
                }
                *row = u64::from(any != 0);
            }
        },
    );
    let columns = vector::pack(&columns.map(|any| u8::from(any != 0)));
    bounds_of_bits(&rows.map(|any| any * columns))
        .map(|area| area.moved(key.rect().left, key.rect().top))
}

impl Blocks for ByteTiles {
    fn occupied(&self, area: Rect, limit: usize) -> Option<Vec<Key>> {
        keys_in(&self.blocks, area, limit)
    }

    fn read(&self, key: Key) -> Block {
        self.blocks.get(&key).map_or(EMPTY_BLOCK, |block| **block)
    }

    fn write(&mut self, key: Key, block: &Block) {
        if let Some(area) = differing(Isa::best(), key, block, &self.read(key)) {
            self.put(Change { key, area, block: Box::new(*block) });
        }
    }
}

impl Sheet for ByteTiles {
    fn name(&self) -> &'static str {
        "bytes"
    }

    fn advance(
        &mut self,
        Setting { rule, machine, generation, seed }: Setting,
        goal: Goal,
    ) -> Result<u64, Halt> {
        let sources =
            if rule.traits.pure { self.changes.clone() } else { self.live_areas().collect() };
        if sources.is_empty() {
            self.changes.clear();
            return Ok(goal.generations);
        }
        let awake: HashSet<Key> = sources
            .iter()
            .flat_map(|area| Key::covering(area.grown(rule.traits.range as i64)))
            .collect();
        if (self.blocks.len() + awake.len()) * Self::BLOCK_BYTES / 2
            > machine.resources.memory_bytes()
        {
            return Err(Halt::out_of_memory(machine));
        }
        let (isa, moment) =
            (machine.resources.isa, Moment { generation, seed, ..Moment::default() });
        let next =
            |patch: &mut Vec<u8>, key: &Key| self.next(rule, isa, *key, moment, patch).transpose();
        let changes: Result<Vec<Change>, String> =
            match (awake.len() >= WORTH_SHARING).then(|| machine.pool()).flatten() {
                Some(pool) => pool.install(|| {
                    Vec::from_iter(awake).par_iter().map_init(Vec::new, next).flatten().collect()
                }),
                None => awake
                    .iter()
                    .scan(Vec::new(), |patch, key| Some(next(patch, key)))
                    .flatten()
                    .collect(),
            };
        let changes = changes.map_err(Halt::Fault)?;
        if !changes.iter().all(|change| Rect::PLANE.contains(change.area)) {
            return Err(Halt::out_of_plane());
        }
        self.changes.clear();
        changes.into_iter().for_each(|change| self.put(change));
        Ok(1)
    }

    fn population(&mut self) -> u128 {
        let count = |block: &Block| {
            vector::differences(Isa::best(), block.as_flattened(), EMPTY_BLOCK.as_flattened())
        };
        self.blocks.values().map(|block| u128::from(count(block))).sum()
    }

    fn bounds(&self) -> Option<Rect> {
        self.live_areas().reduce(Rect::union)
    }

    fn is_still(&self) -> bool {
        self.changes.is_empty()
    }
}

//! The infinite plane as linked tiles of 64×64 bits. A tile sleeps while everything that it can
//! see has period 1 or 2, since its next generation is then already in its other half.

use std::sync::Mutex;

use foldhash::HashMap;

use super::BitRule;
use super::circuit::Conway;
use super::part::{Findings, Part};
use super::sparse::{Groups, Woken};
use super::tile::{EMPTY, Links, Words, seen_by};
use crate::engine::infinite::{PlaneEngine, bounds_of_bits, keys_in};
use crate::engine::region::Blocks;
use crate::engine::step::{StepContext, StepError, StepGoal};
use crate::engine::{Machine, vector};
use crate::world::block::{Block, EMPTY_BLOCK, Key};
use crate::world::{Frame, Rect};

/// Fewer awake tiles than this are not worth another thread.
const TILES_FOR_A_THREAD: usize = 300;
/// Threads take this many tiles at a time, so that one that starts late holds up no other.
const TILES_IN_A_PART: usize = 64;

/// Tiles are numbered. Number 0 stays empty, and stands for every tile that does not exist.
pub struct BitTiles {
    rule: BitRule,
    numbers: HashMap<Key, u32>,
    links: Vec<Links>,
    now: Vec<Words>,
    before: Vec<Words>,
    /// Under `Logic`, which groups of each tile's rows are awake.
    groups: Vec<Groups>,
    free: Vec<u32>,
    /// A bit for each tile to compute in the next step.
    awake: Vec<u64>,
    /// Whether a tile has ever been made beyond the plane.
    beyond_plane: bool,
    /// How many more steps must compute every tile. An edit calls for two, since a tile may sleep
    /// only when both of its generations follow from the rule.
    forced_steps: u8,
    /// One for each thread that has taken part.
    findings: Vec<Findings>,
}

impl BitTiles {
    /// The memory of both generations and the links, for a tile and for the empty ones that it may keep awake.
    pub const BLOCK_BYTES: usize = 2 * Self::TILE_BYTES;
    const TILE_BYTES: usize = 2 * size_of::<Words>() + 128;

    pub fn new(rule: BitRule) -> Self {
        let links = vec![Links::default()];
        let now = vec![EMPTY];
        let before = vec![EMPTY];
        Self {
            rule,
            numbers: HashMap::default(),
            links,
            now,
            before,
            free: Vec::new(),
            awake: vec![0],
            beyond_plane: false,
            forced_steps: 2,
            findings: Vec::new(),
            groups: vec![0],
        }
    }

    fn create(&mut self, key: Key) -> u32 {
        let number = match self.free.pop() {
            Some(number) => number,
            None => {
                self.links.push(Links::default());
                self.now.push(EMPTY);
                self.before.push(EMPTY);
                self.groups.push(0);
                self.links.len() as u32 - 1
            }
        };
        self.numbers.insert(key, number);
        self.awake.resize(self.links.len().div_ceil(64), 0);
        self.beyond_plane |= !Rect::PLANE.contains(key.rect());
        let around = std::array::from_fn(|side| {
            self.numbers
                .get(&key.moved(side as i64 % 3 - 1, side as i64 / 3 - 1))
                .copied()
                .unwrap_or(0)
        });
        self.links[number as usize] = Links { key, around };
        self.link_neighbors(number, number);
        number
    }

    /// Frees a tile that is asleep, and empty in both generations.
    #[inline]
    fn remove(&mut self, tile: u32) {
        self.link_neighbors(tile, 0);
        self.numbers.remove(&self.links[tile as usize].key);
        self.free.push(tile);
    }

    /// Makes the neighbors of `tile` know it as `number`.
    fn link_neighbors(&mut self, tile: u32, number: u32) {
        for (side, neighbor) in self.links[tile as usize].around.into_iter().enumerate() {
            if neighbor != 0 {
                self.links[neighbor as usize].around[8 - side] = number;
            }
        }
    }

    /// Wakes the tiles around `tile` that `sides` has bits for.
    #[inline]
    fn wake(&mut self, tile: u32, mut sides: u16) {
        while sides != 0 {
            self.wake_side(tile, sides.trailing_zeros() as usize);
            sides &= sides - 1;
        }
    }

    /// Wakes one of the 3×3 tiles around `tile`, creating it if it is missing, and returns its number.
    #[inline(always)]
    fn wake_side(&mut self, tile: u32, side: usize) -> usize {
        let links = &self.links[tile as usize];
        let neighbor = match links.around[side] {
            0 => self.create(links.key.moved(side as i64 % 3 - 1, side as i64 / 3 - 1)),
            neighbor => neighbor,
        };
        self.awake[neighbor as usize / 64] |= 1 << (neighbor % 64);
        neighbor as usize
    }

    /// The tiles to compute next. They come in the order of memory, so the processor fetches ahead.
    fn awake_tiles(&self) -> Vec<u32> {
        let mut tiles =
            Vec::with_capacity(self.awake.iter().map(|bits| bits.count_ones() as usize).sum());
        for (first, mut bits) in (0..).step_by(64).zip(self.awake.iter().copied()) {
            while bits != 0 {
                tiles.push(first + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
        tiles
    }

    /// Computes each tile of `awake` into `before`, and leaves what is to follow in `findings`.
    fn step_tiles(&mut self, machine: &Machine, awake: &[u32]) {
        let most_threads = awake.len() / TILES_FOR_A_THREAD;
        let pool = if most_threads > 1 { machine.pool() } else { None };
        let threads = pool.map_or(1, |pool| pool.current_num_threads().min(most_threads));
        if self.findings.len() < threads {
            self.findings.resize_with(threads, Findings::default);
        }
        let (rule, isa) = (&self.rule, machine.resources.isa);
        let step = move |part: Part, findings: &mut Findings| match rule {
            BitRule::Conway => vector::with(
                isa,
                #[inline(always)]
                || part.step_whole_tiles(Conway, findings),
            ),
            BitRule::Counts(counts) => vector::with(
                isa,
                #[inline(always)]
                || part.step_whole_tiles(*counts, findings),
            ),
            BitRule::Logic(logic) => vector::with(
                isa,
                #[inline(always)]
                || part.step_groups(logic, findings),
            ),
        };
        let all = Part {
            links: &self.links,
            now: &self.now,
            groups: &self.groups,
            awake,
            first: 0,
            out: &mut self.before,
        };
        let (own_findings, others) = self.findings[..threads].split_at_mut(1);
        let Some(pool) = pool else { return step(all, &mut own_findings[0]) };
        let parts = Mutex::new(all.split(TILES_IN_A_PART));
        let work = |findings: &mut Findings, takes_first: bool| loop {
            let mut parts = parts.lock().expect("no thread panics while it holds this");
            // With two threads, most tiles so stay in the same core's cache from step to step.
            let part = if takes_first { parts.pop_front() } else { parts.pop_back() };
            drop(parts);
            match part {
                Some(part) => step(part, findings),
                None => return,
            }
        };
        pool.in_place_scope(|scope| {
            for findings in others {
                scope.spawn(|_| work(findings, false));
            }
            work(&mut own_findings[0], true);
        });
    }

    /// Wakes the groups of rows around `tile` that see a difference in it.
    #[inline(always)]
    fn wake_groups(&mut self, tile: u32, woken: Woken) {
        self.groups[tile as usize] |= woken.own();
        self.awake[tile as usize / 64] |= u64::from(woken.own() != 0) << (tile % 64);
        for (side, groups) in woken.of_neighbors() {
            let neighbor = self.wake_side(tile, side);
            self.groups[neighbor] |= groups;
        }
    }

    /// Wakes the tiles that see a difference, and frees the empty ones among the others.
    fn follow_findings(&mut self) {
        let mut all = std::mem::take(&mut self.findings);
        self.awake.fill(0);
        for &(tile, _) in all.iter().flat_map(|findings| &findings.changed) {
            self.groups[tile as usize] = 0;
        }
        for findings in &mut all {
            for (awake, woken) in self.awake.iter_mut().zip(findings.woken.drain(..)) {
                *awake |= woken;
            }
            for (tile, sides) in findings.at_frontier.drain(..) {
                self.wake(tile, sides);
            }
            for (tile, woken) in findings.changed.drain(..) {
                self.wake_groups(tile, woken);
            }
        }
        // The tile that stands for the missing ones is never computed.
        self.awake[0] &= !1;
        for tile in all.iter_mut().flat_map(|findings| findings.emptied.drain(..)) {
            if self.awake[tile as usize / 64] >> (tile % 64) & 1 == 0 {
                self.remove(tile);
            }
        }
        self.findings = all;
    }

    fn live_tiles(&self) -> impl Iterator<Item = (Key, &[u64; 64])> {
        self.links
            .iter()
            .zip(&self.now)
            .filter(|(_, words)| **words != EMPTY)
            .map(|(links, words)| (links.key, &words.0))
    }
}

impl Blocks for BitTiles {
    fn occupied(&self, area: Rect, limit: usize) -> Option<Vec<Key>> {
        keys_in(&self.numbers, area, limit)
    }

    fn read(&self, key: Key) -> Block {
        let mut block = EMPTY_BLOCK;
        let words = &self.now[self.numbers.get(&key).map_or(0, |&tile| tile as usize)];
        for (row, word) in block.iter_mut().zip(words.0) {
            if word != 0 {
                vector::unpack(word, row);
            }
        }
        block
    }

    fn write(&mut self, key: Key, block: &Block) {
        let words = Words(block.each_ref().map(|row| vector::pack(row)));
        let tile = match self.numbers.get(&key) {
            Some(&tile) => tile,
            None if words == EMPTY => return,
            None => self.create(key),
        };
        let index = tile as usize;
        self.now[index] = words;
        self.forced_steps = 2;
        // Erasing makes room at once. The next step makes the tile again if a neighbor needs it.
        if words == EMPTY {
            self.before[index] = EMPTY;
            self.awake[index / 64] &= !(1 << (index % 64));
            self.remove(tile);
        }
    }
}

impl PlaneEngine for BitTiles {
    fn name(&self) -> &'static str {
        "bits"
    }

    fn advance(&mut self, context: StepContext, goal: StepGoal) -> Result<u64, StepError> {
        let machine = context.machine;
        if self.forced_steps > 0 {
            for tile in Vec::from_iter(self.numbers.values().copied()) {
                let rows = &self.now[tile as usize].0;
                self.wake(
                    tile,
                    1 << 4 | seen_by(rows[0], rows.iter().fold(0, |all, row| all | row), rows[63]),
                );
            }
        }
        let stepped = self.awake_tiles();
        if self.forced_steps == 0 && stepped.is_empty() && goal.generations >= 2 {
            return Ok(goal.generations & !1);
        }
        if self.bytes() > context.memory() {
            return Err(StepError::out_of_memory(machine));
        }
        let inside = |&tile: &u32| Rect::PLANE.contains(self.links[tile as usize].key.rect());
        if self.beyond_plane && !stepped.iter().all(inside) {
            return Err(StepError::out_of_plane());
        }
        if self.forced_steps > 0 {
            for &tile in &stepped {
                self.groups[tile as usize] = Groups::MAX;
            }
        }
        self.step_tiles(machine, &stepped);
        std::mem::swap(&mut self.now, &mut self.before);
        self.forced_steps = self.forced_steps.saturating_sub(1);
        self.follow_findings();
        Ok(1)
    }

    fn try_set_rule(&mut self, _: StepContext, bits: Option<BitRule>) -> bool {
        let Some(rule) = bits else { return false };
        // Tiles beyond the plane would stop the new rule too, though it may never go there.
        if self.beyond_plane {
            return false;
        }
        self.rule = rule;
        self.forced_steps = 2;
        true
    }

    fn state_ceiling(&self) -> u8 {
        1
    }

    /// Free tiles do not count, since they are used again before any other is made.
    fn bytes(&self) -> usize {
        (self.links.len() - self.free.len()) * Self::TILE_BYTES
    }

    fn bytes_to_write(&self, keys: &[Key]) -> usize {
        keys.iter().filter(|key| !self.numbers.contains_key(key)).count() * Self::BLOCK_BYTES
    }

    fn population(&mut self) -> u128 {
        self.now
            .iter()
            .map(|words| u128::from(words.0.iter().map(|word| word.count_ones()).sum::<u32>()))
            .sum()
    }

    fn bounds(&self) -> Option<Rect> {
        let of_tile = |(key, rows): (Key, _)| {
            Some(bounds_of_bits(rows)?.moved(key.rect().left, key.rect().top))
        };
        self.live_tiles().filter_map(of_tile).reduce(Rect::union)
    }

    fn is_still(&self) -> bool {
        self.forced_steps < 2 && self.now == self.before
    }

    fn render_block(&self, key: Key, frame: &mut Frame) {
        let square = key.rect();
        let level = frame.view.level.min(6);
        let (Some(part), Some(&tile)) =
            (square.intersection(frame.view.cells()), self.numbers.get(&key))
        else {
            return;
        };
        let side = 1usize << level;
        let rows = &self.now[tile as usize].0;
        let rows = &rows[(part.top - square.top) as usize..][..part.height() as usize];
        for (y, rows) in (part.top..).step_by(side).zip(rows.chunks(side)) {
            let mut columns = rows.iter().fold(0, |all, row| all | row)
                >> (part.left - square.left)
                & u64::MAX >> (64 - part.width());
            while columns != 0 {
                let first = columns.trailing_zeros() >> level << level;
                *frame.sample(part.left + i64::from(first), y) = 1;
                columns &= !(u64::MAX >> (64 - side) << first);
            }
        }
    }
}

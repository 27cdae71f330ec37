//! The infinite plane as linked tiles of 64×64 bits. A tile sleeps while everything that it can
//! see has period 1 or 2, since its next generation is then already in its other half.

use std::borrow::Cow;

use foldhash::HashMap;

use super::diagram::Diagram;
use super::kernel::{Around, Kernel, Missing, PAD, Sums};
use super::sparse::{self, SquareBatch, Squares};
use super::{BitRule, with_circuit};
use crate::engine::infinite::{PlaneEngine, bounds_of_bits, keys_in};
use crate::engine::region::Blocks;
use crate::engine::step::{StepContext, StepError, StepGoal};
use crate::engine::vector;
use crate::plugin::Isa;
use crate::world::block::{Block, EMPTY_BLOCK, Key};
use crate::world::{Frame, Rect};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub struct Words(pub [u64; 64]);

const EMPTY: Words = Words([0; 64]);

/// Tiles are numbered. Number 0 stays empty, and stands for every tile that does not exist.
pub struct BitTiles {
    rule: BitRule,
    numbers: HashMap<Key, u32>,
    links: Vec<Links>,
    now: Vec<Words>,
    before: Vec<Words>,
    free: Vec<u32>,
    /// A bit for each tile to compute in the next step.
    awake: Vec<u64>,
    /// Whether a tile has ever been made beyond the plane.
    beyond_plane: bool,
    /// How many more steps must compute every tile. An edit calls for two, since a tile may sleep
    /// only when both of its generations follow from the rule.
    forced_steps: u8,
    scratch: Box<sparse::Scratch>,
}

#[derive(Clone, Copy, Default)]
struct Links {
    key: Key,
    /// The 3×3 tiles around this one, row by row.
    around: [u32; 9],
    /// Under a diagram, which of its squares are awake.
    squares: Squares,
}

impl Links {
    #[inline(always)]
    fn words_around<'a>(&self, tiles: &'a [Words]) -> Around<'a> {
        let at = |side: usize| &tiles[self.around[side] as usize].0;
        Around {
            rows: [at(3), at(4), at(5)],
            above: [at(0)[63], at(1)[63], at(2)[63]],
            below: [at(6)[0], at(7)[0], at(8)[0]],
        }
    }
}

/// Which of the 3×3 tiles can see any of these cells, as bits. `all` is the union of all rows.
#[inline(always)]
fn seen_by(first: u64, all: u64, last: u64) -> u16 {
    let sides = |row: u64| (row & 1) as u16 | u16::from(row != 0) << 1 | ((row >> 63) as u16) << 2;
    sides(first) | sides(all) << 3 | sides(last) << 6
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
            scratch: Box::default(),
        }
    }

    fn create(&mut self, key: Key) -> u32 {
        let number = match self.free.pop() {
            Some(number) => number,
            None => {
                self.links.push(Links::default());
                self.now.push(EMPTY);
                self.before.push(EMPTY);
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
        self.links[number as usize] = Links { key, around, ..Links::default() };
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
        let mut tiles = Vec::with_capacity(self.links.len().min(1024));
        for (first, mut bits) in (0..).step_by(64).zip(self.awake.iter().copied()) {
            while bits != 0 {
                tiles.push(first + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
        tiles
    }

    /// Computes each tile of `stepped` into `before`, and wakes the tiles that see a difference.
    fn step_tiles(&mut self, isa: Isa, stepped: &[u32]) {
        let mut sums = Sums::<{ 64 + 2 * PAD }>::new();
        let mut to_wake = vec![0; stepped.len()];
        with_circuit!(isa, self.rule, |circuit| for (&tile, to_wake) in
            stepped.iter().zip(&mut to_wake)
        {
            let around = self.links[tile as usize].words_around(&self.now);
            let out = &mut self.before[tile as usize].0;
            let first = out[0];
            let last = out[63];
            let differing = circuit.step(around, Missing::default(), &mut sums, out);
            *to_wake = seen_by(first ^ out[0], differing, last ^ out[63]);
        });
        for (&tile, to_wake) in stepped.iter().zip(to_wake) {
            self.wake(tile, to_wake);
        }
    }

    /// Like [`step_tiles`](Self::step_tiles), but computes only the 8×8 squares that are awake.
    #[inline(always)]
    fn step_squares(&mut self, diagram: &Diagram, stepped: &[u32]) {
        let mut batch = SquareBatch::new(
            diagram,
            &self.now,
            &mut self.before,
            &mut self.scratch,
            stepped.len(),
        );
        for &tile in stepped {
            let links = &mut self.links[tile as usize];
            batch.add(
                &links.around,
                if self.forced_steps > 0 { sparse::WHOLE_TILE } else { links.squares },
            );
            links.squares = 0;
        }
        for (tile, changed) in batch.finish() {
            for (side, share) in sparse::shares(changed) {
                let neighbor = self.wake_side(tile, side);
                self.links[neighbor].squares |= share;
            }
        }
    }

    /// Turns a tile's words into its rows, and back.
    fn rows<'a>(&self, words: &'a [u64; 64]) -> Cow<'a, [u64; 64]> {
        match self.rule {
            BitRule::Diagram(_) => Cow::Owned(sparse::transposed(words)),
            _ => Cow::Borrowed(words),
        }
    }

    fn live_tiles(&self) -> impl Iterator<Item = (Key, Cow<'_, [u64; 64]>)> {
        self.links
            .iter()
            .zip(&self.now)
            .filter(|(_, words)| **words != EMPTY)
            .map(|(links, words)| (links.key, self.rows(&words.0)))
    }
}

impl Blocks for BitTiles {
    fn occupied(&self, area: Rect, limit: usize) -> Option<Vec<Key>> {
        keys_in(&self.numbers, area, limit)
    }

    fn read(&self, key: Key) -> Block {
        let mut block = EMPTY_BLOCK;
        let words = &self.now[self.numbers.get(&key).map_or(0, |&tile| tile as usize)];
        for (row, word) in block.iter_mut().zip(*self.rows(&words.0)) {
            if word != 0 {
                vector::unpack(word, row);
            }
        }
        block
    }

    fn write(&mut self, key: Key, block: &Block) {
        let rows = block.each_ref().map(|row| vector::pack(row));
        let words = Words(*self.rows(&rows));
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
                let rows = self.rows(&self.now[tile as usize].0);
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
        self.awake.fill(0);
        match self.rule {
            BitRule::Diagram(diagram) => vector::with(
                machine.resources.isa,
                #[inline(always)]
                || self.step_squares(&diagram, &stepped),
            ),
            _ => self.step_tiles(machine.resources.isa, &stepped),
        }
        std::mem::swap(&mut self.now, &mut self.before);
        self.forced_steps = self.forced_steps.saturating_sub(1);
        for tile in stepped {
            let index = tile as usize;
            let asleep = self.awake[index / 64] >> (index % 64) & 1 == 0;
            if asleep && self.now[index] == EMPTY && self.before[index] == EMPTY {
                self.remove(tile);
            }
        }
        Ok(1)
    }

    fn try_set_rule(&mut self, _: StepContext, bits: Option<BitRule>) -> bool {
        let Some(rule) = bits else { return false };
        // Tiles beyond the plane would stop the new rule too, though it may never go there.
        if self.beyond_plane {
            return false;
        }
        // A diagram keeps a tile as squares, and the other rules keep it as rows.
        if matches!(rule, BitRule::Diagram(_)) != matches!(self.rule, BitRule::Diagram(_)) {
            for words in &mut self.now {
                words.0 = sparse::transposed(&words.0);
            }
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
        let of_tile = |(key, rows): (Key, Cow<_>)| {
            Some(bounds_of_bits(&rows)?.moved(key.rect().left, key.rect().top))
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
        let rows = self.rows(&self.now[tile as usize].0);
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

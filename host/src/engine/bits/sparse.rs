//! A diagram on the tiles of the plane. It costs several times as much as a counting circuit, so it
//! pays to let small parts of a tile sleep, and to fill each strip with waking ones from many tiles.
//!
//! So here a tile's words are its squares of 8×8 cells, in reading order. A square's bytes are its rows.

use std::array::from_fn;

use super::circuit::pick;
use super::diagram::{Diagram, STRIP, Values};
use super::infinite::Words;

/// A bit for each square of a tile and for each that touches it: ten rows of ten.
pub type Squares = u128;

/// For each bit of [`Squares`], which of the 3×3 tiles has the square, and as which word.
const HOMES: [(u8, u8); 256] = {
    let mut homes = [(0, 0); 256];
    let mut bit = 0;
    while bit < 100 {
        let (x, y) = (bit % 10 + 7, bit / 10 + 7);
        homes[bit as usize] = (y / 8 * 3 + x / 8, y % 8 * 8 + x % 8);
        bit += 1;
    }
    homes
};

/// For each of the 3×3 tiles, its squares.
const OF_SIDE: [Squares; 9] = {
    let mut sides = [0; 9];
    let mut bit = 0;
    while bit < 100 {
        sides[HOMES[bit].0 as usize] |= 1 << bit;
        bit += 1;
    }
    sides
};
pub const WHOLE_TILE: Squares = OF_SIDE[4];

/// Each of the 3×3 tiles that has some of `squares`, and those as that tile numbers them.
#[inline(always)]
pub fn shares(mut squares: Squares) -> impl Iterator<Item = (usize, Squares)> {
    const TURNS: [u32; 9] = [88, 80, 72, 8, 0, 128 - 8, 128 - 72, 128 - 80, 128 - 88];
    std::iter::from_fn(move || {
        let side = usize::from(HOMES[squares.checked_ilog2()? as usize].0);
        let share = squares & OF_SIDE[side];
        squares ^= share;
        Some((side, share.rotate_left(TURNS[side])))
    })
}

/// Turns a tile's rows into its squares, and back.
pub fn transposed(words: &[u64; 64]) -> [u64; 64] {
    let byte = |word: usize, n: usize| words[word & !7 | n].to_le_bytes()[word & 7];
    from_fn(|word| u64::from_le_bytes(from_fn(|n| byte(word, n))))
}

/// With this many squares awake in half a tile, it is cheaper to take them all.
const CROWDED: u32 = 14;

/// One step's work on the tiles that are awake.
pub struct SquareBatch<'a> {
    diagram: &'a Diagram,
    now: &'a [Words],
    /// The generation before last, which is overwritten with the next.
    out: &'a mut [Words],
    scratch: &'a mut Scratch,
    /// For each square that waits for a full strip: its tile's place in `changed`,
    /// and its first neighbor's bit.
    waiting: [(u32, u8); STRIP],
    length: usize,
    /// Each tile, and the squares that see a difference in it.
    changed: Vec<(u32, Squares)>,
}

/// Working space, which is too large to clear for each step.
#[derive(Default)]
#[repr(C, align(64))]
pub struct Scratch {
    /// For each place in the 3×3 squares around those that wait, those squares.
    around: [[u64; STRIP]; 9],
    /// The waiting squares as they were in the generation before last.
    old: [u64; STRIP],
    strip: Strip,
}

impl<'a> SquareBatch<'a> {
    pub fn new(
        diagram: &'a Diagram,
        now: &'a [Words],
        out: &'a mut [Words],
        scratch: &'a mut Scratch,
        tiles: usize,
    ) -> Self {
        let waiting = [(0, 0); STRIP];
        let changed = Vec::with_capacity(tiles);
        Self { diagram, now, out, scratch, waiting, length: 0, changed }
    }

    /// Takes in the `awake` squares of the middle one of 3×3 `tiles`.
    #[inline(always)]
    pub fn add(&mut self, tiles: &[u32; 9], awake: Squares) {
        let tile = tiles[4];
        let index = self.changed.len() as u32;
        self.changed.push((tile, 0));
        // With 16 entries, a masked index needs no check of the bounds.
        let mut words = [&self.now[0].0; 16];
        for (words, &tile) in words.iter_mut().zip(tiles) {
            *words = &self.now[tile as usize].0;
        }
        for half in 0..2 {
            let mut bits = (awake >> (11 + 40 * half)) as u64 & ((1 << 40) - 1);
            if bits.count_ones() >= CROWDED {
                self.compute_half(&words, half);
                continue;
            }
            while bits != 0 {
                let corner = 40 * half + bits.trailing_zeros() as usize;
                let lane = self.length % STRIP;
                bits &= bits - 1;
                let scratch = &mut *self.scratch;
                for (place, around) in scratch.around.iter_mut().enumerate() {
                    let (side, word) = HOMES[corner + place / 3 * 10 + place % 3];
                    around[lane] = words[usize::from(side % 16)][usize::from(word % 64)];
                }
                self.waiting[lane] = (index, corner as u8);
                self.length = lane + 1;
                scratch.old[lane] =
                    self.out[tile as usize].0[usize::from(HOMES[corner + 11].1 % 64)];
                if self.length == STRIP {
                    self.compute_singles();
                }
            }
        }
    }

    #[inline(always)]
    pub fn finish(mut self) -> Vec<(u32, Squares)> {
        if self.length > 0 {
            self.compute_singles();
        }
        self.changed
    }

    #[inline(always)]
    fn compute_singles(&mut self) {
        let Scratch { around, old, strip } = self.scratch;
        let (next, seen) = strip.next(self.diagram, |place, lane| around[place][lane], old);
        for (lane, &(index, corner)) in self.waiting[..self.length].iter().enumerate() {
            let (tile, changed) = &mut self.changed[index as usize];
            let word = HOMES[usize::from(corner + 11)].1;
            self.out[*tile as usize].0[usize::from(word % 64)] = next[lane];
            *changed |= Squares::from(seen[lane]) << corner;
        }
        self.length = 0;
    }

    /// Computes the whole upper or lower half of the tile that was added last.
    #[inline(always)]
    fn compute_half(&mut self, words: &[&[u64; 64]; 16], half: usize) {
        let Some((tile, changed)) = self.changed.last_mut() else { return };
        // Its four rows of squares, and those above and below them.
        let mut lines = [[0; 6 * 8]; 3];
        for row in 0..6 {
            let (side, first) = HOMES[10 * (4 * half + row) + 1];
            let line = |side: u8| {
                &words[usize::from(side % 16)].as_chunks::<8>().0[usize::from(first / 8 % 8)]
            };
            let west = line(side - 1)[7];
            let center = *line(side);
            let east = line(side + 1)[0];
            for x in 0..8 {
                lines[0][8 * row + x] = if x == 0 { west } else { center[x - 1] };
                lines[1][8 * row + x] = center[x];
                lines[2][8 * row + x] = if x == 7 { east } else { center[x + 1] };
            }
        }
        let around = |place: usize, lane: usize| lines[place % 3][place / 3 * 8 + lane];
        let out = &mut self.out[*tile as usize].0.as_chunks_mut().0[half];
        let (next, seen) = self.scratch.strip.next(self.diagram, around, out);
        *out = *next;
        let seen = (0..STRIP).fold(0, |all, lane| all | seen[lane] << (lane / 8 * 10 + lane % 8));
        *changed |= Squares::from(seen) << (40 * half);
    }
}

/// Computes a strip of squares.
#[derive(Default)]
#[repr(C, align(64))]
struct Strip {
    /// For each place in a cell's 3×3 block, those cells.
    places: [[u64; STRIP]; 9],
    seen: [u64; STRIP],
    values: Values<u64>,
}

impl Strip {
    /// The next generation, and which of the 3×3 squares see it differ from `old`, ten bits a row.
    /// `around` gives a square by its place among those, and its lane.
    #[inline(always)]
    fn next(
        &mut self,
        diagram: &Diagram,
        around: impl Fn(usize, usize) -> u64,
        old: &[u64; STRIP],
    ) -> (&[u64; STRIP], &[u64; STRIP]) {
        const WEST: u64 = 0x0101_0101_0101_0101;
        const EAST: u64 = WEST << 7;
        for n in 0..STRIP {
            let line = |first: usize| {
                let [west, center, east] = [0, 1, 2].map(|dx| around(first + dx, n));
                [pick(WEST, center << 1, west >> 7), center, pick(EAST, center >> 1, east << 7)]
            };
            let above = line(0);
            let level = line(3);
            let below = line(6);
            for dx in 0..3 {
                self.places[dx][n] = level[dx] << 8 | above[dx] >> 56;
                self.places[dx + 3][n] = level[dx];
                self.places[dx + 6][n] = level[dx] >> 8 | below[dx] << 56;
            }
        }
        let next = diagram.next(|place| &self.places[place], &mut self.values);
        for ((seen, old), new) in self.seen.iter_mut().zip(old).zip(next) {
            let sides = |rows: u64| {
                let any = |columns: u64| u64::from((old ^ new) & rows & columns != 0);
                any(WEST) | any(u64::MAX) << 1 | any(EAST) << 2
            };
            *seen = sides(0xff) | sides(u64::MAX) << 10 | sides(0xff << 56) << 20;
        }
        (next, &self.seen)
    }
}

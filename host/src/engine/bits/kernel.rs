//! One generation of a tile that is 64 cells wide, computed for all of a row's cells at once.
//!
//! A row is one word, and bit n is column n. Shifting the word by one bit, and filling the gap from
//! the next tile, lines every cell up with its western or its eastern neighbor. Three rows in three
//! such positions make nine words, in which bit n spells out the 3×3 block around column n. Any
//! formula of AND, OR and XOR over those words then updates 64 cells with no branch.
//!
//! There are two kinds of formula. A rule that only counts its neighbors is a [`Circuit`]: a first
//! loop adds each row's words into two-bit sums, with and without the middle one, each held as a word
//! of low bits and a word of high bits. A second loop adds the sums of three rows and applies the rule.
//! Any other rule is [`Logic`], which reads all nine words.
//!
//! A tile's words lie one after another in memory, so the compiler turns these loops into vector
//! code with one row in each lane, and no bit ever has to cross between lanes. That depends on the
//! loops' plain shape and on their being inlined into `vector::with`: measure before changing either.
//!
//! The new generation overwrites the one before last, and the kernel reports whether they differ.
//! Where nothing differs, the region has period 1 or 2, and its next generation is already in the
//! other buffer. `finite.rs` and `infinite.rs` let such tiles sleep.

use super::circuit::{Circuit, STRIP, sums_beside_and_with};
use super::logic::{Logic, Strips};

/// How far the tile and its western neighbor fall short of 64 columns, at a finite world's edge.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Missing {
    pub west: u32,
    pub center: u32,
}

/// Working space for a tile of up to `LENGTH` − 2 × `PAD` rows: the row sums, from the row above to the one
/// below. The tile's own rows start at [`PAD`], which keeps them aligned.
#[repr(align(64))]
pub struct Sums<const LENGTH: usize> {
    /// The low and the high bits of the sums of three cells.
    whole: [[u64; LENGTH]; 2],
    /// The same without the middle cell.
    beside: [[u64; LENGTH]; 2],
}

pub const PAD: usize = 8;

impl<const LENGTH: usize> Sums<LENGTH> {
    pub fn new() -> Self {
        Self { whole: [[0; LENGTH]; 2], beside: [[0; LENGTH]; 2] }
    }
}

/// The western, the middle and the eastern words of a tile's rows, and of the rows next to them.
pub struct Around<'a> {
    pub rows: [&'a [u64]; 3],
    pub above: [u64; 3],
    pub below: [u64; 3],
}

pub trait Kernel: Copy {
    /// Overwrites `out`, which holds the generation before last, and returns the columns that differ.
    fn step<const LENGTH: usize>(
        self,
        around: Around,
        missing: Missing,
        sums: &mut Sums<LENGTH>,
        out: &mut [u64],
    ) -> u64;

    /// Advances a square that has nothing around it.
    fn step_square(self, rows: &mut [u32; 32], generations: usize);
}

/// For each cell of a word: its western neighbor, itself, and its eastern neighbor.
#[inline(always)]
pub fn abreast([west, center, east]: [u64; 3], missing: Missing) -> [u64; 3] {
    [center << 1 | west << missing.west >> 63, center, center >> 1 | east << 63 >> missing.center]
}

impl<C: Circuit> Kernel for C {
    #[inline(always)]
    fn step<const LENGTH: usize>(
        self,
        around: Around,
        missing: Missing,
        sums: &mut Sums<LENGTH>,
        out: &mut [u64],
    ) -> u64 {
        let height = out.len();
        let [west, center, east] = around.rows;
        let west = &west[..height];
        let center = &center[..height];
        let east = &east[..height];
        let sum = |words| sums_beside_and_with(abreast(words, missing));
        let Sums { whole: [low, high], beside: [low_beside, high_beside] } = sums;
        let low = &mut low[PAD - 1..][..height + 2];
        let high = &mut high[PAD - 1..][..height + 2];
        let low_beside = &mut low_beside[..height];
        let high_beside = &mut high_beside[..height];
        [_, (low[0], high[0])] = sum(around.above);
        [_, (low[height + 1], high[height + 1])] = sum(around.below);
        for y in 0..height {
            [(low_beside[y], high_beside[y]), (low[y + 1], high[y + 1])] =
                sum([west[y], center[y], east[y]]);
        }
        let mut differing = 0;
        for y in 0..height {
            let rows =
                [(low[y], high[y]), (low_beside[y], high_beside[y]), (low[y + 2], high[y + 2])];
            let next = self.next(center[y], rows) & u64::MAX >> missing.center;
            differing |= next ^ out[y];
            out[y] = next;
        }
        differing
    }

    #[inline(always)]
    fn step_square(self, rows: &mut [u32; 32], generations: usize) {
        for _ in 0..generations {
            let mut low = [0; 34];
            let mut high = [0; 34];
            for y in 0..32 {
                [_, (low[y + 1], high[y + 1])] =
                    sums_beside_and_with([rows[y] << 1, rows[y], rows[y] >> 1]);
            }
            for y in 0..32 {
                let [beside, _] = sums_beside_and_with([rows[y] << 1, rows[y], rows[y] >> 1]);
                rows[y] =
                    self.next(rows[y], [(low[y], high[y]), beside, (low[y + 2], high[y + 2])]);
            }
        }
    }
}

/// A tile's rows shifted to the east, as they are, and shifted to the west, laid out like [`Sums`].
#[repr(align(64))]
struct Spread<const LENGTH: usize>([[u64; LENGTH]; 3]);

impl<const LENGTH: usize> Spread<LENGTH> {
    fn new() -> Self {
        Self([[0; LENGTH]; 3])
    }

    #[inline(always)]
    fn fill(&mut self, around: Around, missing: Missing, height: usize) {
        let [west, center, east] = around.rows;
        let west = &west[..height];
        let center = &center[..height];
        let east = &east[..height];
        let [a, b, c] = &mut self.0;
        let a = &mut a[PAD - 1..][..height + 2];
        let b = &mut b[PAD - 1..][..height + 2];
        let c = &mut c[PAD - 1..][..height + 2];
        // A truth table may read a cell's eastern neighbor from any of the three words. So in a tile
        // that falls short, the next tile's first column is put right behind the last.
        let spread = |[west, center, east]: [u64; 3]| {
            abreast([west, center | east << 63 >> missing.center << 1, east], missing)
        };
        [a[0], b[0], c[0]] = spread(around.above);
        [a[height + 1], b[height + 1], c[height + 1]] = spread(around.below);
        for y in 0..height {
            [a[y + 1], b[y + 1], c[y + 1]] = spread([west[y], center[y], east[y]]);
        }
    }

    /// For the rows from `top` on, the cells at one `place` of their 3×3 blocks.
    #[inline(always)]
    fn cells(&self, place: usize, top: usize) -> &[u64] {
        &self.0[place % 3][PAD - 1 + top + place / 3..]
    }
}

impl Kernel for &Logic {
    #[inline(always)]
    fn step<const LENGTH: usize>(
        self,
        around: Around,
        missing: Missing,
        _: &mut Sums<LENGTH>,
        out: &mut [u64],
    ) -> u64 {
        let mut spread = Spread::<LENGTH>::new();
        let mut strips = Strips::default();
        spread.fill(around, missing, out.len());
        let mut differing = 0;
        for (top, out) in (0..).step_by(STRIP).zip(out.chunks_mut(STRIP)) {
            let next = self.next(|place| spread.cells(place, top), &mut strips);
            for (out, next) in out.iter_mut().zip(next) {
                let next = next & u64::MAX >> missing.center;
                differing |= next ^ *out;
                *out = next;
            }
        }
        differing
    }

    #[inline(always)]
    fn step_square(self, rows: &mut [u32; 32], generations: usize) {
        let mut spread = [[0; 34]; 3];
        let mut strips = Strips::default();
        for _ in 0..generations {
            for (y, &row) in rows.iter().enumerate() {
                [spread[0][y + 1], spread[1][y + 1], spread[2][y + 1]] = [row << 1, row, row >> 1];
            }
            *rows = *self.next(|place| &spread[place % 3][place / 3..], &mut strips);
        }
    }
}

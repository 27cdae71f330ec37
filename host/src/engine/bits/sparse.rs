//! `Logic` on the tiles of the plane. It costs several times as much as a counting circuit, so it
//! pays to let parts of a tile sleep, and to fill each strip with waking ones from many tiles.
//!
//! Those parts are groups of four rows, which is one vector under AVX2. Squares would fit the
//! activity more closely, but gathering their neighbors costs more than that saves.

use super::circuit::STRIP;
use super::kernel::{Missing, abreast};
use super::logic::{Logic, Strips};
use super::tile::Words;

const GROUP: usize = 4;
const GROUPS_IN_A_STRIP: usize = STRIP / GROUP;

/// A bit for each group of a tile's rows.
pub type Groups = u16;

/// Which groups of 3×3 tiles see a difference in the middle one. Each column of tiles has 18 bits:
/// for the last group of the upper tile, the 16 of the middle one, and the first of the lower one.
#[derive(Clone, Copy, PartialEq)]
pub struct Woken(u64);

const COLUMN_BITS: usize = 18;

impl Woken {
    pub const NONE: Self = Self(0);

    /// The groups of the middle tile.
    #[inline(always)]
    pub fn own(self) -> Groups {
        (self.0 >> (COLUMN_BITS + 1)) as Groups
    }

    /// Each other of the 3×3 tiles that has some of the groups, and those.
    #[inline(always)]
    pub fn of_neighbors(self) -> impl Iterator<Item = (usize, Groups)> {
        let mut rest = self.0 & !(0xffff << (COLUMN_BITS + 1));
        std::iter::from_fn(move || {
            let (side, bits, turn) = SHARES[rest.checked_ilog2()? as usize];
            let share = rest & bits;
            rest ^= share;
            Some((usize::from(side), share.rotate_right(turn) as Groups))
        })
    }
}

/// For each bit of [`Woken`]: which tile it is of, all bits of that tile, and the rotation that
/// brings them to their places in [`Groups`].
const SHARES: [(u8, u64, u32); 64] = {
    let mut shares = [(0, 0, 0); 64];
    let mut bit = 0;
    while bit < 3 * COLUMN_BITS {
        let column = (bit / COLUMN_BITS) as u8;
        let first = COLUMN_BITS as u32 * column as u32;
        shares[bit] = match bit % COLUMN_BITS {
            0 => (column, 1 << first, first + 64 - 15),
            17 => (6 + column, 1 << bit, bit as u32),
            _ => (3 + column, 0xffff << (first + 1), first + 1),
        };
        bit += 1;
    }
    shares
};

/// For each row of a strip, who sees that it differs, as the bits of [`Woken`] for a tile's first group.
#[inline(always)]
fn find_differences(old: &[u64; STRIP], next: &[u64; STRIP], seen: &mut [u64; STRIP]) {
    // The first row is also seen from the group above, and the last from the group below.
    const SEEN_FROM: [[u64; GROUP]; GROUPS_IN_A_STRIP] =
        [[0b011, 0b010, 0b010, 0b110]; GROUPS_IN_A_STRIP];
    for (row, groups) in SEEN_FROM.as_flattened().iter().enumerate() {
        let differing = old[row] ^ next[row];
        let has_any = (differing | differing.wrapping_neg()) >> 63;
        let columns = differing & 1 | has_any << COLUMN_BITS | differing >> 63 << (2 * COLUMN_BITS);
        let in_all_columns = groups | groups << COLUMN_BITS | groups << (2 * COLUMN_BITS);
        seen[row] = ((columns << 3) - columns) & in_all_columns;
    }
}

/// One step's work on the tiles that are awake.
pub struct GroupBatch<'a> {
    logic: &'a Logic,
    now: &'a [Words],
    /// The generation before last, which is overwritten with the next.
    out: &'a mut [Words],
    /// The number of the first tile in `out`.
    first: usize,
    scratch: &'a mut Scratch,
    /// For each group that waits for a full strip: its tile's place in `changed`, and its own in that tile.
    waiting: [(usize, usize); GROUPS_IN_A_STRIP],
    length: usize,
    changed: &'a mut Vec<(u32, Woken)>,
}

/// Working space, which is too large to clear for each step.
#[derive(Default)]
#[repr(C, align(64))]
pub struct Scratch {
    /// For each place in a cell's 3×3 block, those cells of the groups that wait.
    places: [[u64; STRIP]; 9],
    /// Their rows in the generation before last.
    old: [u64; STRIP],
    seen: [u64; STRIP],
    strips: Strips<u64>,
}

impl<'a> GroupBatch<'a> {
    /// Each tile that is added gets an entry in `changed`.
    pub fn new(
        logic: &'a Logic,
        now: &'a [Words],
        out: &'a mut [Words],
        first: usize,
        scratch: &'a mut Scratch,
        changed: &'a mut Vec<(u32, Woken)>,
    ) -> Self {
        let waiting = [(0, 0); GROUPS_IN_A_STRIP];
        Self { logic, now, out, first, scratch, waiting, length: 0, changed }
    }

    /// Takes in the `awake` groups of the middle one of 3×3 `tiles`.
    #[inline(always)]
    pub fn add(&mut self, tiles: &[u32; 9], mut awake: Groups) {
        let index = self.changed.len();
        self.changed.push((tiles[4], Woken::NONE));
        let now = self.now;
        let words = |side: usize| &now[tiles[side] as usize].0;
        let columns = [words(3), words(4), words(5)];
        while awake != 0 {
            let group = awake.trailing_zeros() as usize;
            awake &= awake - 1;
            let top = GROUP * group;
            if (1..15).contains(&group) {
                self.gather(|column, row| columns[column][top + row - 1]);
            } else if group == 0 {
                self.gather(|column, row| match row {
                    0 => words(column)[63],
                    _ => columns[column][row - 1],
                });
            } else {
                self.gather(|column, row| match row {
                    5 => words(6 + column)[0],
                    _ => columns[column][59 + row],
                });
            }
            let place = self.length % GROUPS_IN_A_STRIP;
            let old = &self.out[tiles[4] as usize - self.first].0[top..][..GROUP];
            self.scratch.old[GROUP * place..][..GROUP].copy_from_slice(old);
            self.waiting[place] = (index, group);
            self.length += 1;
            if self.length == GROUPS_IN_A_STRIP {
                self.compute();
            }
        }
    }

    #[inline(always)]
    pub fn finish(mut self) {
        if self.length > 0 {
            self.compute();
        }
    }

    /// `word` gives a word by its column of tiles and its row, from the one above the group on.
    #[inline(always)]
    fn gather(&mut self, word: impl Fn(usize, usize) -> u64) {
        let first = GROUP * (self.length % GROUPS_IN_A_STRIP);
        for dy in 0..3 {
            let [mut west, mut center, mut east] = [[0; GROUP]; 3];
            for y in 0..GROUP {
                let words = [word(0, y + dy), word(1, y + dy), word(2, y + dy)];
                [west[y], center[y], east[y]] = abreast(words, Missing::default());
            }
            for (dx, cells) in [west, center, east].iter().enumerate() {
                self.scratch.places[3 * dy + dx][first..][..GROUP].copy_from_slice(cells);
            }
        }
    }

    #[inline(always)]
    fn compute(&mut self) {
        let Scratch { places, old, seen, strips } = self.scratch;
        let next = self.logic.next(|place| &places[place], strips);
        find_differences(old, next, seen);
        for (place, &(index, group)) in self.waiting[..self.length].iter().enumerate() {
            let (tile, woken) = &mut self.changed[index];
            let out = self.out[*tile as usize - self.first].0.as_chunks_mut::<GROUP>().0;
            out[group % 16] = next.as_chunks().0[place];
            let [a, b, c, d] = seen.as_chunks().0[place];
            woken.0 |= (a | b | c | d) << group;
        }
        self.length = 0;
    }
}

//! One generation of a tile that is a word wide. Bit n of a word is column n.
//!
//! The words of a column lie one after another, so a vector holds several rows, and no bit ever
//! has to cross from one lane to another.

use super::{Circuit, row_sums};

/// How far the tile and its western neighbor fall short of 64 columns, at a finite world's edge.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Missing {
    pub west: u32,
    pub own: u32,
}

/// Working space for a tile of up to `LENGTH` − 2 × `PAD` rows: the row sums, from the row above to the one
/// below. The tile's own rows start at [`PAD`], which keeps them aligned.
#[repr(align(64))]
pub struct Sums<const LENGTH: usize>([u64; LENGTH], [u64; LENGTH]);

pub const PAD: usize = 8;

impl<const LENGTH: usize> Sums<LENGTH> {
    pub fn new() -> Self {
        Self([0; LENGTH], [0; LENGTH])
    }
}

/// The western, the own and the eastern words of a tile's rows, and of the rows next to them.
pub struct Around<'a> {
    pub rows: [&'a [u64]; 3],
    pub above: [u64; 3],
    pub below: [u64; 3],
}

/// Overwrites `out`, which holds the generation before last, and returns the columns that differ.
#[inline(always)]
pub fn step<const LENGTH: usize>(
    circuit: impl Circuit,
    around: Around,
    missing: Missing,
    sums: &mut Sums<LENGTH>,
    out: &mut [u64],
) -> u64 {
    let height = out.len();
    let [west, own, east] = around.rows;
    let (west, own, east) = (&west[..height], &own[..height], &east[..height]);
    let sum = |[west, own, east]: [u64; 3]| {
        row_sums([own << 1 | west << missing.west >> 63, own, own >> 1 | east << 63 >> missing.own])
    };
    let (low, high) = (&mut sums.0[PAD - 1..][..height + 2], &mut sums.1[PAD - 1..][..height + 2]);
    (low[0], high[0]) = sum(around.above);
    (low[height + 1], high[height + 1]) = sum(around.below);
    for y in 0..height {
        (low[y + 1], high[y + 1]) = sum([west[y], own[y], east[y]]);
    }
    let mut differing = 0;
    for y in 0..height {
        let next = circuit.next(
            own[y],
            [low[y], low[y + 1], low[y + 2]],
            [high[y], high[y + 1], high[y + 2]],
        ) & u64::MAX >> missing.own;
        differing |= next ^ out[y];
        out[y] = next;
    }
    differing
}

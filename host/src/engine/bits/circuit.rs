//! A rule as logic that works on every bit of a word at once.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::diagram::Diagram;
use crate::engine::bytes::check_states;
use crate::plugin::{Instance, Isa, Moment, Rows};

pub trait Word:
    bytemuck::Pod
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    /// `mask` is all zeros or all ones.
    fn of_mask(mask: u64) -> Self;
}

impl Word for u64 {
    #[inline(always)]
    fn of_mask(mask: u64) -> Self {
        mask
    }
}

impl Word for u32 {
    #[inline(always)]
    fn of_mask(mask: u64) -> Self {
        mask as u32
    }
}

/// Each bit of `bit` chooses between those of `clear` and `set`.
#[inline(always)]
pub fn pick<W: Word>(bit: W, clear: W, set: W) -> W {
    clear ^ (bit & (clear ^ set))
}

/// Adds three bits in each position: the low bits of the sums, and the high bits.
#[inline(always)]
pub fn row_sums<W: Word>([a, b, c]: [W; 3]) -> (W, W) {
    let differ = a ^ b;
    (differ ^ c, (differ & c) | (!differ & a))
}

/// A rule that only counts its eight neighbors.
pub trait Circuit: Copy {
    /// The next states, from the cells and the [`row_sums`] of the rows above, at and below them.
    fn next<W: Word>(&self, alive: W, low: [W; 3], high: [W; 3]) -> W;
}

/// The truth table of B3/S23, which takes a third of the logic of a general one.
#[derive(Clone, Copy)]
pub struct ThreeOrFour;

impl Circuit for ThreeOrFour {
    #[inline(always)]
    fn next<W: Word>(&self, alive: W, low: [W; 3], high: [W; 3]) -> W {
        // The 3×3 block holds ones + 2 × (carry + twos + 2 × fours) cells: 3, or 4 with this one.
        let (ones, carry) = row_sums(low);
        let (twos, fours) = row_sums(high);
        let one_pair = (carry ^ twos) & !fours;
        let two_pairs = (carry & twos & !fours) | (!carry & !twos & fours);
        (ones & one_pair) | (!ones & alive & two_pairs)
    }
}

/// For each total of the 3×3 block, what a dead and what a live cell become, as masks.
#[derive(Clone, Copy)]
pub struct Totals([[u64; 2]; 10]);

impl Circuit for Totals {
    #[inline(always)]
    fn next<W: Word>(&self, alive: W, low: [W; 3], high: [W; 3]) -> W {
        let (ones, carry) = row_sums(low);
        let (twos, fours) = row_sums(high);
        let more = carry & twos;
        let twos = carry ^ twos;
        let at =
            |total: usize| pick(alive, W::of_mask(self.0[total][0]), W::of_mask(self.0[total][1]));
        let pair = |total: usize| pick(ones, at(total), at(total + 1));
        let below_eight =
            pick(fours ^ more, pick(twos, pair(0), pair(2)), pick(twos, pair(4), pair(6)));
        pick(fours & more, below_eight, pair(8))
    }
}

/// A pure two-state rule of range 1, in the cheapest form that it fits.
#[derive(Clone, Copy)]
pub enum BitRule {
    ThreeOrFour,
    Totals(Totals),
    Diagram(Diagram),
}

impl BitRule {
    /// Asks the rule about all 512 neighborhoods. `None` if it is not of this kind.
    pub fn learn(rule: &Instance, isa: Isa) -> Result<Option<Self>, String> {
        if !rule.traits.pure || rule.traits.range != 1 || rule.states() != 2 {
            return Ok(None);
        }
        // The neighborhoods stand side by side, and the middle of each is read off.
        const WIDTH: usize = 3 * 512;
        let stride = WIDTH + 2;
        let mut cells = vec![0; 3 * stride];
        let mut next = [0; WIDTH];
        for (block, bit) in (0..512).flat_map(|block| (0..9).map(move |bit| (block, bit))) {
            cells[bit / 3 * stride + 3 * block + bit % 3] = (block >> bit & 1) as u8;
        }
        let src = Rows { cells: &cells[..], first: stride + 1, stride };
        let dst = Rows { cells: &mut next[..], first: 0, stride: WIDTH };
        rule.step(src, dst, (WIDTH, 1), Moment::default(), Isa::Baseline)?;
        check_states(rule, Isa::Baseline, &next)?;

        Ok(Some(Self::of_table(&std::array::from_fn(|block| next[3 * block] == 1), isa)))
    }

    fn of_table(table: &[bool; 512], isa: Isa) -> Self {
        let mask = |alive: bool| u64::from(alive).wrapping_neg();
        let answers = || {
            (0..512usize).map(|block| (block.count_ones() as usize, block >> 4 & 1, table[block]))
        };
        let mut totals = [[0; 2]; 10];
        for (total, alive, answer) in answers() {
            totals[total][alive] = mask(answer);
        }
        let three_or_four = |total| [total == 3, total == 3 || total == 4].map(mask);
        if answers().any(|(total, alive, answer)| totals[total][alive] != mask(answer)) {
            Self::Diagram(Diagram::new(table, isa))
        } else if totals == std::array::from_fn(three_or_four) {
            Self::ThreeOrFour
        } else {
            Self::Totals(Totals(totals))
        }
    }
}

/// Evaluates `$body` with the [`Kernel`](super::Kernel) of `$rule`, compiled for the instruction set.
macro_rules! with_circuit {
    ($isa:expr, $rule:expr, |$circuit:ident| $body:expr) => {
        match $rule {
            $crate::engine::bits::BitRule::ThreeOrFour => {
                let $circuit = $crate::engine::bits::ThreeOrFour;
                $crate::engine::vector::with(
                    $isa,
                    #[inline(always)]
                    || $body,
                )
            }
            $crate::engine::bits::BitRule::Totals($circuit) => $crate::engine::vector::with(
                $isa,
                #[inline(always)]
                || $body,
            ),
            $crate::engine::bits::BitRule::Diagram(ref $circuit) => $crate::engine::vector::with(
                $isa,
                #[inline(always)]
                || $body,
            ),
        }
    };
}
pub(crate) use with_circuit;

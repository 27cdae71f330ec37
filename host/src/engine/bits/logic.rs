//! Any two-state rule of range 1, for a strip of words at a time, in whichever form is cheapest.

use bytemuck::{cast_slice, cast_slice_mut};

use super::cases::Cases;
use super::circuit::{STRIP, Word};
use super::diagram::{Diagram, Values};
use super::truth_table::TruthTable;
use crate::plugin::Isa;

#[derive(Clone, Copy)]
pub enum Logic {
    Cases(Cases),
    Diagram(Diagram),
    Table(TruthTable),
}

/// Working space.
#[repr(C, align(64))]
pub struct Strips<W> {
    next: [W; STRIP],
    sums: [[W; STRIP]; 3],
    values: Values<W>,
}

impl<W: Word> Default for Strips<W> {
    fn default() -> Self {
        let blank = [W::of_mask(0); STRIP];
        Self { next: blank, sums: [blank; 3], values: Values::default() }
    }
}

impl Logic {
    /// Bit n of an index of `answers` is cell n of the block, in reading order.
    pub fn new(answers: &[bool; 512], isa: Isa) -> Self {
        Self::all_forms(answers, isa).min_by_key(Self::cost).expect("every rule has a diagram")
    }

    fn all_forms(answers: &[bool; 512], isa: Isa) -> impl Iterator<Item = Self> {
        let forms = [
            Cases::new(answers).map(Self::Cases),
            Some(Self::Diagram(Diagram::new(answers))),
            TruthTable::new(isa, answers).map(Self::Table),
        ];
        forms.into_iter().flatten()
    }

    /// The weights are measured, under AVX2.
    fn cost(&self) -> usize {
        match self {
            Self::Cases(cases) => 5 * cases.cost(),
            Self::Diagram(diagram) => 7 * diagram.cost(),
            Self::Table(_) => 280,
        }
    }

    /// The next states of a strip of words. `cells_at` gives the words for each place in the block.
    #[inline(always)]
    pub fn next<'a, 'b, W: Word + 'b>(
        &self,
        cells_at: impl Fn(usize) -> &'b [W],
        strips: &'a mut Strips<W>,
    ) -> &'a [W; STRIP] {
        let strip_at = |place: usize| &cells_at(place).as_chunks::<STRIP>().0[0];
        let mut cells = [strip_at(0); 9];
        for (place, cells) in cells.iter_mut().enumerate() {
            *cells = strip_at(place);
        }
        match self {
            Self::Cases(cases) => cases.compute(&cells, &mut strips.sums, &mut strips.next),
            Self::Diagram(diagram) => return diagram.next(&cells, &mut strips.values),
            Self::Table(table) => {
                let mut bytes = [&[][..]; 9];
                for (bytes, cells) in bytes.iter_mut().zip(cells) {
                    *bytes = cast_slice(cells);
                }
                table.look_up(&bytes, cast_slice_mut(&mut strips.next));
            }
        }
        &strips.next
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::array::from_fn;

    #[test]
    fn every_form_answers_as_its_table_does() {
        let noise = |word: usize, row: usize| xxhash_rust::xxh3::xxh3_128(&[word as u8, row as u8]);
        let strips: [[[u64; STRIP]; 9]; 4] = from_fn(|strip| {
            from_fn(|place| {
                from_fn(|word| (noise(strip * STRIP + word, place / 3) >> (place % 3)) as u64)
            })
        });
        let random = |seed: u64| {
            from_fn(|block| {
                xxhash_rust::xxh3::xxh3_64_with_seed(&block.to_le_bytes(), seed) < 1 << 63
            })
        };
        let one_cell = |place: usize| from_fn(|block| block >> place & 1 == 0);
        // Two counts, but for some of their arrangements.
        let few_cases = |seed: u64| {
            let coins: [[bool; 512]; 3] = from_fn(|coin| random(3 * seed + coin as u64));
            from_fn(|block| {
                let count = u64::from((block & !16).count_ones());
                let is_exception = coins.iter().all(|coins| coins[block]);
                let is_even = |number: u64| number.is_multiple_of(2);
                (count == 1 + seed % 7 && is_exception == is_even(seed))
                    || (count == 1 + seed % 5 && block & 16 == 0)
            })
        };
        assert!((0..14).all(|seed| Cases::new(&few_cases(seed)).is_some()));
        let tables = (0..20).map(random).chain((0..9).map(one_cell)).chain((0..14).map(few_cases));
        for table in tables.chain([[true; 512]]) {
            for logic in Isa::available().flat_map(|isa| Logic::all_forms(&table, isa)) {
                let mut is_tried = [false; 512];
                for cells in &strips {
                    let next = *logic.next(|place| &cells[place], &mut Strips::default());
                    for (word, bit) in (0..64 * STRIP).map(|index| (index / 64, index % 64)) {
                        let block: u64 =
                            (0..9).map(|place| (cells[place][word] >> bit & 1) << place).sum();
                        assert_eq!(next[word] >> bit & 1 == 1, table[block as usize]);
                        is_tried[block as usize] = true;
                    }
                }
                assert_eq!(is_tried, [true; 512]);
            }
        }
    }
}

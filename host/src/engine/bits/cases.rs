//! A two-state rule as cases, in the way that Hensel's notation writes it: a count of neighbors, and
//! then perhaps some arrangements of them. That is short for the many rules near a counting one.

use super::circuit::{STRIP, Word, count_neighbors};

const CENTER: usize = 4;
/// A rule with more cases or arrangements than these is cheaper in another form.
const MOST_CASES: usize = 8;
const MOST_ARRANGEMENTS: usize = 32;

/// A cell is alive next if any case holds for it.
#[derive(Clone, Copy, Default)]
pub struct Cases {
    cases: [Case; MOST_CASES],
    case_count: usize,
    /// The arrangements of all cases in turn. Each lists the places of its live neighbors, or of
    /// its dead ones if those are fewer.
    arrangements: [[u8; 4]; MOST_ARRANGEMENTS],
    arrangement_count: usize,
}

#[derive(Clone, Copy, Default)]
struct Case {
    /// The cell's own state, if that matters.
    state: Option<bool>,
    /// From 1 to 7.
    count: u8,
    arrangement_count: u8,
    /// Whether it holds for all but the arrangements, and not for them.
    is_negated: bool,
}

impl Cases {
    /// `None` if there would be too many, or if a cell with no or with eight live neighbors lives on.
    /// Bit n of an index of `table` is cell n of the block, in reading order.
    pub fn new(table: &[bool; 512]) -> Option<Self> {
        let mut cases = Self::default();
        for count in 0..=8 {
            let blocks = Vec::from_iter(
                (0..512usize)
                    .filter(|block| block >> CENTER & 1 == 0 && block.count_ones() == count),
            );
            let [births, survivals] = [0, 1 << CENTER]
                .map(|center| Vec::from_iter(blocks.iter().map(|block| table[block | center])));
            if births == survivals {
                cases.add(None, &blocks, &births)?;
            } else {
                cases.add(Some(false), &blocks, &births)?;
                cases.add(Some(true), &blocks, &survivals)?;
            }
        }
        Some(cases)
    }

    /// `blocks` are all arrangements of one count, and `answers` says for which the cell lives.
    fn add(&mut self, state: Option<bool>, blocks: &[usize], answers: &[bool]) -> Option<()> {
        let count = blocks[0].count_ones() as u8;
        let living = answers.iter().filter(|&&answer| answer).count();
        if living == 0 {
            return Some(());
        }
        if count == 0 || count == 8 {
            return None;
        }
        let mut case =
            Case { state, count, arrangement_count: 0, is_negated: 2 * living > blocks.len() };
        for (block, _) in
            blocks.iter().zip(answers).filter(|&(_, &answer)| answer != case.is_negated)
        {
            let is_listed =
                |place: &usize| *place != CENTER && (block >> place & 1 == 1) == (count <= 4);
            let arrangement = self.arrangements.get_mut(self.arrangement_count)?;
            for (slot, place) in arrangement.iter_mut().zip((0..9).filter(is_listed)) {
                *slot = place as u8;
            }
            self.arrangement_count += 1;
            case.arrangement_count += 1;
        }
        *self.cases.get_mut(self.case_count)? = case;
        self.case_count += 1;
        Some(())
    }

    /// How many values are read.
    pub fn cost(&self) -> usize {
        let of_case =
            |case: &Case| 5 + usize::from(case.arrangement_count * case.count.min(8 - case.count));
        9 + self.cases[..self.case_count].iter().map(of_case).sum::<usize>()
    }

    /// Fills `next`. `cells` has the words for each place in the block, and `sums` is working space.
    #[inline(always)]
    pub fn compute<W: Word>(
        &self,
        cells: &[&[W; STRIP]; 9],
        sums: &mut [[W; STRIP]; 3],
        next: &mut [W; STRIP],
    ) {
        let mask = |is_set: bool| W::of_mask(u64::from(is_set).wrapping_neg());
        for n in 0..STRIP {
            let row = |first: usize| [cells[first][n], cells[first + 1][n], cells[first + 2][n]];
            [sums[0][n], sums[1][n], sums[2][n]] = count_neighbors([row(0), row(3), row(6)]);
            next[n] = mask(false);
        }
        let mut rest = &self.arrangements[..];
        for case in &self.cases[..self.case_count] {
            let arrangements = rest.split_off(..case.arrangement_count.into()).unwrap_or_default();
            let matches = match case.count {
                1 => any_of::<W, 1, true>(arrangements, cells),
                2 => any_of::<W, 2, true>(arrangements, cells),
                3 => any_of::<W, 3, true>(arrangements, cells),
                4 => any_of::<W, 4, true>(arrangements, cells),
                5 => any_of::<W, 3, false>(arrangements, cells),
                6 => any_of::<W, 2, false>(arrangements, cells),
                _ => any_of::<W, 1, false>(arrangements, cells),
            };
            let count =
                [mask(case.count & 1 != 0), mask(case.count & 2 != 0), mask(case.count & 4 != 0)];
            let state = mask(case.state == Some(true));
            let state_matters = mask(case.state.is_some());
            let wanted = mask(!case.is_negated);
            for n in 0..STRIP {
                let fails = (sums[0][n] ^ count[0])
                    | (sums[1][n] ^ count[1])
                    | (sums[2][n] ^ count[2])
                    | ((cells[CENTER][n] ^ state) & state_matters)
                    | (matches[n] ^ wanted);
                next[n] = next[n] | !fails;
            }
        }
    }
}

/// Where the first `PLACES` cells of any arrangement are all alive, or all dead.
#[inline(always)]
fn any_of<W: Word, const PLACES: usize, const ALIVE: bool>(
    arrangements: &[[u8; 4]],
    cells: &[&[W; STRIP]; 9],
) -> [W; STRIP] {
    let mut any = [W::of_mask(0); STRIP];
    for arrangement in arrangements {
        let mut listed = [cells[0]; PLACES];
        for (listed, &place) in listed.iter_mut().zip(arrangement) {
            *listed = cells[usize::from(place)];
        }
        for n in 0..STRIP {
            let mut all = W::of_mask(u64::MAX);
            for cell in listed {
                all = all & if ALIVE { cell[n] } else { !cell[n] };
            }
            any[n] = any[n] | all;
        }
    }
    any
}

//! Learns a rule from its plugin, and chooses the kernel for it.

use super::circuit::Counts;
use super::logic::Logic;
use crate::engine::bytes::check_states;
use crate::plugin::{Instance, Isa, Moment, Rows};

/// A pure two-state rule of range 1, in the cheapest form that it fits.
#[derive(Clone, Copy)]
pub enum BitRule {
    Conway,
    Counts(Counts),
    Logic(Logic),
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
        const CENTER: usize = 1 << 4;
        let answers = || {
            (0..512).map(|block: usize| {
                (
                    (block & !CENTER).count_ones() as usize,
                    usize::from(block & CENTER != 0),
                    table[block],
                )
            })
        };
        let mut counts = [[0; 2]; 9];
        for (count, alive, answer) in answers() {
            counts[count][alive] = mask(answer);
        }
        let conway = |count| [count == 3, count == 2 || count == 3].map(mask);
        if answers().any(|(count, alive, answer)| counts[count][alive] != mask(answer)) {
            Self::Logic(Logic::new(table, isa))
        } else if counts == std::array::from_fn(conway) {
            Self::Conway
        } else {
            Self::Counts(Counts(counts))
        }
    }
}

/// Evaluates `$body` with the [`Kernel`](super::Kernel) of `$rule`, compiled for the instruction set.
macro_rules! with_circuit {
    ($isa:expr, $rule:expr, |$circuit:ident| $body:expr) => {
        match $rule {
            $crate::engine::bits::BitRule::Conway => {
                let $circuit = $crate::engine::bits::Conway;
                $crate::engine::vector::with(
                    $isa,
                    #[inline(always)]
                    || $body,
                )
            }
            $crate::engine::bits::BitRule::Counts($circuit) => $crate::engine::vector::with(
                $isa,
                #[inline(always)]
                || $body,
            ),
            $crate::engine::bits::BitRule::Logic(ref $circuit) => $crate::engine::vector::with(
                $isa,
                #[inline(always)]
                || $body,
            ),
        }
    };
}
pub(crate) use with_circuit;

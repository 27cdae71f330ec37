//! Any two-state rule of range 1 as logic on words: a reduced, ordered decision diagram.
//!
//! Each node looks at some cells of the 3×3 block, and picks one of the values below it. Equal
//! nodes are computed once. The upper nodes look at several cells, which keeps most results in
//! registers.

use super::circuit::{STRIP, Word, pick};

/// The two constants, and the most nodes that each level below the root can have.
const BELOW_ROOT: usize = 2 + 2 + 12 + 16;
const MOST_VALUES: usize = BELOW_ROOT + 1;

/// Values are numbered: 0 and 1 are the constants, and the nodes follow.
#[derive(Clone, Copy)]
pub struct Diagram {
    /// The cells by their place in reading order, from those of the lowest level to the root's.
    order: [usize; 9],
    levels: (Level<2, 2>, Level<2, 12>, Level<8, 16>, Level<16, 1>),
    root: u8,
}

/// Up to `MOST` nodes that look at the same cells. Each names a value for each state of those.
#[derive(Clone, Copy)]
struct Level<const CHOICES: usize, const MOST: usize> {
    nodes: [[u8; CHOICES]; MOST],
    /// The number of the first node, and the number after that of the last.
    first: u8,
    end: u8,
}

/// Working space: a strip of words for each of a diagram's values.
#[repr(align(64))]
pub struct Values<W>([[W; STRIP]; MOST_VALUES]);

impl<W: Word> Default for Values<W> {
    fn default() -> Self {
        let mut values = [[W::of_mask(0); STRIP]; MOST_VALUES];
        values[1] = [W::of_mask(u64::MAX); STRIP];
        Self(values)
    }
}

impl Diagram {
    /// Bit n of an index of `table` is cell n of the block, in reading order.
    pub fn new(table: &[bool; 512]) -> Self {
        // The third level costs the most, and its size depends only on which cells the root takes.
        let with_root = |cells: u16| {
            let mut order = std::array::from_fn(|place| place);
            order.sort_by_key(|place| cells >> place & 1);
            Self::in_order(table, order)
        };
        let all = (0..512u16).filter(|cells| cells.count_ones() == 4).map(with_root);
        all.min_by_key(Self::cost).expect("there are sets of four cells")
    }

    /// How many values are read.
    pub fn cost(&self) -> usize {
        let (first, second, third, fourth) = &self.levels;
        first.cost() + second.cost() + third.cost() + fourth.cost()
    }

    fn in_order(table: &[bool; 512], order: [usize; 9]) -> Self {
        let block = |index: usize| (0..9).map(|n| (index >> n & 1) << order[n]).sum::<usize>();
        // For each state of the cells that are yet to be looked at, the value that decides.
        let mut choices: Vec<u8> = (0..512).map(|index| u8::from(table[block(index)])).collect();
        let first = Level::new(&mut choices, 2);
        let second = Level::new(&mut choices, first.end);
        let third = Level::new(&mut choices, second.end);
        let fourth = Level::new(&mut choices, third.end);
        Self { order, levels: (first, second, third, fourth), root: choices[0] }
    }

    /// The next states of a strip of words. `cells` has the words for each place in the block.
    #[inline(always)]
    pub fn next<'a, W: Word>(
        &self,
        cells: &[&[W; STRIP]; 9],
        values: &'a mut Values<W>,
    ) -> &'a [W; STRIP] {
        let x = |n: usize| cells[self.order[n]];
        self.levels.0.compute(&[x(0)], values);
        self.levels.1.compute(&[x(1)], values);
        self.levels.2.compute(&[x(2), x(3), x(4)], values);
        self.levels.3.compute(&[x(5), x(6), x(7), x(8)], values);
        &values.0[usize::from(self.root)]
    }
}

impl<const CHOICES: usize, const MOST: usize> Level<CHOICES, MOST> {
    /// Replaces each group of `choices` by the number of the value that picks among them.
    fn new(choices: &mut Vec<u8>, first: u8) -> Self {
        let mut level = Self { nodes: [[0; CHOICES]; MOST], first, end: first };
        *choices = choices.as_chunks().0.iter().map(|group| level.value_of(group)).collect();
        level
    }

    fn cost(&self) -> usize {
        CHOICES * usize::from(self.end - self.first)
    }

    fn value_of(&mut self, group: &[u8; CHOICES]) -> u8 {
        if group.iter().all(|&choice| choice == group[0]) {
            return group[0];
        }
        let known = (self.first..self.end).zip(&self.nodes).find(|&(_, node)| node == group);
        if let Some((number, _)) = known {
            return number;
        }
        self.nodes[usize::from(self.end - self.first)] = *group;
        self.end += 1;
        self.end - 1
    }

    #[inline(always)]
    fn compute<W: Word>(&self, cells: &[&[W; STRIP]], Values(values): &mut Values<W>) {
        for (number, node) in (self.first..self.end).zip(&self.nodes) {
            let mut choices = [&values[0]; CHOICES];
            for (choice, &value) in choices.iter_mut().zip(node) {
                // The remainder changes nothing, and spares a check of the bounds.
                *choice = &values[usize::from(value) % BELOW_ROOT];
            }
            let mut result = [W::of_mask(0); STRIP];
            for n in 0..STRIP {
                let mut picked = [W::of_mask(0); CHOICES];
                for k in 0..CHOICES {
                    picked[k] = choices[k][n];
                }
                for (depth, cell) in cells.iter().enumerate() {
                    for k in 0..CHOICES >> (depth + 1) {
                        picked[k] = pick(cell[n], picked[2 * k], picked[2 * k + 1]);
                    }
                }
                result[n] = picked[0];
            }
            values[usize::from(number)] = result;
        }
    }
}

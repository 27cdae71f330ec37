//! Nowak and May's spatial prisoner's dilemma, written the plain way, with loops over neighbors.

use rulelab_sdk::{Cell, Param, Rule, Shape, Values};

const COOPERATOR: u8 = 0;

struct Dilemma {
    temptation: f32,
}

impl Dilemma {
    /// What the cell at (`x`, `y`) earns from playing with itself and its eight neighbors.
    #[inline(always)]
    fn payoff(&self, cell: &Cell, x: i32, y: i32) -> f32 {
        let mut partners = 0;
        for dy in -1..=1 {
            for dx in -1..=1 {
                partners += u8::from(cell.at(x + dx, y + dy) == COOPERATOR);
            }
        }
        let each = if cell.at(x, y) == COOPERATOR { 1.0 } else { self.temptation };
        f32::from(partners) * each
    }
}

impl Rule for Dilemma {
    const ID: &str = "dilemma";
    const TITLE: &str = "Dilemma";
    const PARAMS: &[Param] = &[Param::real("temptation", 1.0..=3.0, 1.85)];

    fn new(values: &Values) -> Result<Self, String> {
        Ok(Self { temptation: values.real("temptation")? as f32 })
    }

    fn shape(&self) -> Shape {
        Shape::new(2).range(2).pure(true).quiescent(true)
    }

    #[inline(always)]
    fn next(&self, cell: &Cell) -> u8 {
        let mut best = self.payoff(cell, 0, 0);
        let mut state = cell.state();
        for dy in -1..=1 {
            for dx in -1..=1 {
                let payoff = self.payoff(cell, dx, dy);
                if payoff > best {
                    best = payoff;
                    state = cell.at(dx, dy);
                }
            }
        }
        state
    }
}

rulelab_sdk::export!(Dilemma);

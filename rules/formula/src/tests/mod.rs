mod errors;
mod events;
mod inference;
mod meaning;
#[allow(dead_code, reason = "the host's tests use the rest")]
#[path = "../../../../tests/support/formula/mod.rs"]
mod naive;
mod random;

use rulelab_sdk::Values;
use rulelab_sdk::testing::{self, Grid};

use crate::Formula;
use crate::instance::FormulaInstance;

#[track_caller]
fn compile(text: &str) -> FormulaInstance {
    testing::compile::<Formula>(text, Values::new()).unwrap()
}

/// A torus with these rows, of digits.
fn grid(rows: &[&str]) -> Grid {
    let mut grid = Grid::new(rows[0].len(), rows.len());
    grid.cells = rows.concat().bytes().map(|digit| digit - b'0').collect();
    grid
}

//! Calls into the rule, and checks on what it wrote.

use crate::engine::vector;
use crate::plugin::{Instance, Isa};

pub fn check_states(rule: &Instance, isa: Isa, cells: &[u8]) -> Result<(), String> {
    let highest = vector::highest(isa, cells);
    let last = rule.states() - 1;
    if usize::from(highest) <= last {
        return Ok(());
    }
    Err(format!("it wrote the invalid state {highest}; its states end at {last}"))
}

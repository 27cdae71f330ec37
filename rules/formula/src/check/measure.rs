//! Checks measures.

use rulelab_sdk::abi;

use super::expression::Checker;
use super::model::{Model, Reads, Term};
use super::scope::Meaning;
use crate::error::Result;
use crate::syntax::{Expr, Name};

/// No expression can read a measure, so it may be named like a state or a `let`.
pub fn check_name(checker: Checker, Name { text, position }: &Name, model: &Model) -> Result<()> {
    let taken_by = if model.measures.iter().any(|(name, _)| name == text) {
        "another measure"
    } else if matches!(checker.scope.meaning(text), Some(Meaning::Param(_))) {
        "a parameter"
    } else if abi::is_column_name(text) {
        "a column that all tables have"
    } else {
        return Ok(());
    };
    Err(position.error(format!("`{text}` is the name of {taken_by}; choose another")))
}

pub fn check(checker: Checker, value: &Expr) -> Result<Term> {
    let term = Checker { has_totals: true, ..checker }.term(value)?;
    if term.reads.only(Reads::PARAMS | Reads::TOTALS) {
        return Ok(term);
    }
    Err(value.position.error(
        "a measure is about the whole world, so put what belongs to a cell inside `total(…)` or \
         `mean(…)`, as in `total(self == 1)`; the number of all cells is `total(1)`",
    ))
}

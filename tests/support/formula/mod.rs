//! Random formulas, and what they mean by the manual alone. Nothing here is shared with the plugin.

mod evaluate;
mod generate;

pub use evaluate::Universe;

/// A formula as a tree, beside its text.
pub struct RandomFormula {
    pub text: String,
    pub states: i64,
    neighbors: Vec<(i64, i64)>,
    lets: Vec<Expr>,
    /// The state that it starts from, the result and the condition.
    transitions: Vec<(Option<i64>, Expr, Expr)>,
}

/// What a random formula may use.
#[derive(Clone, Copy, PartialEq)]
pub enum Features {
    All,
    /// Range 1, no chance, no position, and empty space stays empty. Every engine can run it.
    LikeLife,
}

struct Expr {
    text: String,
    is_real: bool,
    kind: Kind,
}

enum Kind {
    Whole(i64),
    Real(f32),
    Let(usize),
    /// `self`, `x`, `dx` and their like.
    Variable(&'static str),
    /// A cell's state, or one of its lets.
    Read(Cell, Option<usize>),
    /// An operator or a function.
    Apply(&'static str, Vec<Expr>),
    /// `count`, `sum`, `highest` or `lowest`.
    OverNeighbors(&'static str, Box<Expr>),
    /// `chance` or `random`, with its number in the text.
    Draw(&'static str, u32, Option<Box<Expr>>),
}

enum Cell {
    Other,
    At(i64, i64),
    Pick(u32),
}

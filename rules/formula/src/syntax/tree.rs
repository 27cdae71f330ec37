//! A formula as it was written.

use std::ops::Range;

use rulelab_sdk::Edges;

use crate::error::Position;

/// Each call of one of these takes the next stream of chance. A later function that draws must take
/// none where a kernel has its name, or older formulas would get other cells.
pub const DRAWING_FUNCTIONS: [&str; 3] = ["chance", "random", "pick"];

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub position: Position,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub position: Position,
    /// Just after its last token.
    pub end: Position,
}

#[derive(Debug)]
pub enum StatementKind {
    /// With the place of its value in the text.
    Param(Name, ParamKind, Range<Position>),
    /// With no `count`, there are as many states as names.
    States {
        count: Option<Expr>,
        names: Vec<Name>,
    },
    Color {
        state: Expr,
        rgb: u32,
    },
    Neighbors {
        shape: Name,
        range: Option<Expr>,
    },
    Update {
        is_asynchronous: bool,
    },
    Let(Name, Expr),
    Field(Box<Field>),
    Next(Name, Expr),
    Kernel {
        name: Name,
        weight: Expr,
        radius: Expr,
    },
    Transition {
        from: Expr,
        to: Expr,
        condition: Option<Expr>,
    },
    Event {
        /// The cell, and then its neighbor if the event has one.
        changes: Vec<Change>,
        rate: Expr,
        condition: Option<Expr>,
    },
    Start(Expr),
    StartField(Name, Expr),
    Needs(Need<Expr>),
    Conserves(Vec<Expr>),
    Measure(Name, Expr),
}

#[derive(Debug)]
pub struct Field {
    pub name: Name,
    pub rest: Expr,
    /// The two ends of the range that its colors span.
    pub low: Expr,
    pub high: Expr,
}

/// What an event does to one of its cells.
#[derive(Debug)]
pub struct Change {
    pub from: Expr,
    pub to: Expr,
}

#[derive(Debug)]
pub enum Need<T> {
    Order { is_asynchronous: bool },
    Edges(Vec<Edges>),
    Multiple { of_width: bool, of_height: bool, number: T },
}

#[derive(Clone, Debug)]
pub enum ParamKind {
    Whole {
        default: i64,
        min: i64,
        max: i64,
    },
    Real {
        default: f64,
        min: f64,
        max: f64,
    },
    Toggle {
        default: bool,
    },
    Set {
        default: Vec<u8>,
        min: u8,
        max: u8,
    },
    /// `default` is an index into `options`.
    Choice {
        default: usize,
        options: Vec<String>,
    },
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Of the operator, if there is one.
    pub position: Position,
    /// The length of the longest chain of operations in it.
    pub depth: usize,
}

#[derive(Debug)]
pub enum ExprKind {
    Whole(i64),
    Real(f32),
    Name(String),
    /// `other.payoff`
    Member(Box<Expr>, Name),
    Call(Call),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// `n in 2..3` or `n in {1, 4..6}`
    InSpans(Box<Expr>, Vec<Span<Expr>>),
    /// `n in birth`
    InSet(Box<Expr>, Name),
    /// The condition and the two branches.
    If(Box<[Expr; 3]>),
}

#[derive(Debug)]
pub struct Call {
    pub function: String,
    pub arguments: Vec<Expr>,
    /// How many draws of chance stand before this call in the text.
    pub draw: u32,
    /// The first two arguments that look like one number with a decimal comma, with that number.
    pub decimal_comma: Option<(Position, String)>,
}

/// One value, or all from `low` to `high`.
#[derive(Debug)]
pub struct Span<T> {
    pub low: T,
    pub high: Option<T>,
}

impl<T> Span<T> {
    /// The low end, and the high one if there is one.
    pub fn ends(&self) -> impl Iterator<Item = &T> {
        std::iter::once(&self.low).chain(&self.high)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
}

impl ExprKind {
    pub fn operands(&self) -> Vec<&Expr> {
        match self {
            Self::Whole(_) | Self::Real(_) | Self::Name(_) => Vec::new(),
            Self::Member(operand, _)
            | Self::Negate(operand)
            | Self::Not(operand)
            | Self::InSet(operand, _) => vec![operand],
            Self::Call(call) => call.arguments.iter().collect(),
            Self::Binary(_, left, right) => vec![left, right],
            Self::InSpans(value, spans) => {
                let mut operands = vec![&**value];
                operands.extend(spans.iter().flat_map(Span::ends));
                operands
            }
            Self::If(parts) => parts.iter().collect(),
        }
    }
}

impl Expr {
    /// The name, if that is all that there is to it.
    pub fn as_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }
}

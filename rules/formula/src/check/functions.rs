//! The names of the built-in functions, and what each takes.

use std::ops::RangeInclusive;

pub const FUNCTIONS: [&str; 22] = [
    "count",
    "sum",
    "highest",
    "lowest",
    "at",
    "pick",
    "chance",
    "random",
    "min",
    "max",
    "abs",
    "floor",
    "div",
    "clamp",
    "sqrt",
    "exp",
    "log",
    "sin",
    "cos",
    "total",
    "mean",
    "laplacian",
];

/// How many arguments a function takes, and an example of its use.
pub fn signature(name: &str) -> Option<(RangeInclusive<usize>, String)> {
    let (counts, arguments) = match name {
        "count" => (1..=1, "alive"),
        "sum" | "highest" | "lowest" => (1..=1, "other"),
        "total" | "mean" => (1..=1, "self == alive"),
        "at" => (2..=2, "dx, dy"),
        "pick" => (0..=0, ""),
        "chance" => (1..=1, "0.01"),
        "random" => (0..=1, "6"),
        "min" | "max" => (2..=usize::MAX, "a, b"),
        "div" => (2..=2, "a, b"),
        "clamp" => (3..=3, "value, low, high"),
        _ if FUNCTIONS.contains(&name) => (1..=1, "value"),
        _ => return None,
    };
    Some((counts, format!("{name}({arguments})")))
}

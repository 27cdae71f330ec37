//! The loop that carries out a chain. It takes one block of lanes through all links, then the next.

use std::array;

use super::vector::{self, Block, InstructionSet, VECTORS};
use crate::graph::Binary::{Add, Divide, Max, Min, Multiply, Subtract};
use crate::tape::Link;

/// The `match` stands outside the loops over a block, so that each is a few instructions in a row.
///
/// `upcoming` are rows that the next strip will need. The processor does not fetch them by itself,
/// since the vectors of a block are not read in their order.
#[inline(always)]
pub fn run<I: InstructionSet>(
    isa: I,
    links: &[Link],
    operands: &[&[Block]],
    upcoming: &[*const Block],
    output: &mut [Block],
) {
    let all = |constant: f32| isa.load([constant; 8]);
    let add = |left, right| isa.operate(Add, left, right);
    let subtract = |left, right| isa.operate(Subtract, left, right);
    let multiply = |left, right| isa.operate(Multiply, left, right);
    let divide = |left, right| isa.operate(Divide, left, right);
    let min = |left, right| isa.operate(Min, left, right);
    let max = |left, right| isa.operate(Max, left, right);
    for (index, out) in output.iter_mut().enumerate() {
        for row in upcoming {
            vector::prefetch(row.wrapping_add(index));
        }
        let mut taken = 0;
        let mut strip = || {
            let block = &operands[taken][index];
            taken += 1;
            move |vector: usize| isa.load(block[vector])
        };
        let values: &mut [I::Reals; VECTORS] = &mut array::from_fn(strip());
        for link in links {
            match *link {
                Link::Add => combine(values, strip(), add),
                Link::Subtract => combine(values, strip(), subtract),
                Link::ReversedSubtract => combine(values, strip(), |v, a| subtract(a, v)),
                Link::Multiply => combine(values, strip(), multiply),
                Link::Divide => combine(values, strip(), divide),
                Link::ReversedDivide => combine(values, strip(), |v, a| divide(a, v)),
                Link::Min => combine(values, strip(), min),
                Link::ReversedMin => combine(values, strip(), |v, a| min(a, v)),
                Link::Max => combine(values, strip(), max),
                Link::ReversedMax => combine(values, strip(), |v, a| max(a, v)),
                Link::Square => update(values, |_, v| multiply(v, v)),
                Link::AddConstant(k) => update(values, |_, v| add(v, all(k))),
                Link::SubtractFromConstant(k) => update(values, |_, v| subtract(all(k), v)),
                Link::Scale(k) => update(values, |_, v| multiply(v, all(k))),
                Link::AddMultiple(k) => {
                    combine(values, strip(), |v, a| add(v, multiply(all(k), a)))
                }
                Link::AddSum => {
                    let (a, b) = (strip(), strip());
                    update(values, |n, v| add(v, add(a(n), b(n))));
                }
                Link::Relax { rate, goal } => {
                    let pull = |a| multiply(all(rate), subtract(all(goal), a));
                    combine(values, strip(), |v, a| add(v, pull(a)));
                }
                Link::FivePoints(k) => {
                    let (a, b, c, d) = (strip(), strip(), strip(), strip());
                    update(values, |n, v| {
                        add(add(add(v, a(n)), add(b(n), c(n))), multiply(all(k), d(n)))
                    });
                }
            }
        }
        for (reals, &value) in out.iter_mut().zip(&*values) {
            *reals = isa.store(value);
        }
    }
}

#[inline(always)]
fn combine<T: Copy>(
    values: &mut [T; VECTORS],
    strip: impl Fn(usize) -> T,
    compute: impl Fn(T, T) -> T,
) {
    update(values, |n, value| compute(value, strip(n)));
}

#[inline(always)]
fn update<T: Copy>(values: &mut [T; VECTORS], compute: impl Fn(usize, T) -> T) {
    for (n, value) in values.iter_mut().enumerate() {
        *value = compute(n, *value);
    }
}

//! Joins arithmetic on reals into *chains*, in which each operation works on the result of the last.
//!
//! An instruction of its own would store each result for the next to load, and that takes longer than
//! the arithmetic. Along a chain, the value stays in the processor's registers. Each operation is
//! still rounded by itself, so a chain gives the same bits.

use super::{Action, Instruction, Link, Slot};

/// The most strips that one chain reads.
pub const MOST_OPERANDS: usize = 12;

/// A chain that may still grow.
pub struct Chain {
    /// The first is the value that it starts from.
    operands: Vec<Slot>,
    links: Vec<Link>,
}

impl Chain {
    pub fn starting_at(first: Slot) -> Self {
        Self { operands: vec![first], links: Vec::new() }
    }

    /// Whether any link would fit.
    pub fn has_room(&self) -> bool {
        self.operands.len() + 2 <= MOST_OPERANDS
    }

    pub fn push(&mut self, mut link: Link, operands: &[Slot]) {
        if let Link::AddMultiple(factor) = link
            && self.links.ends_with(&[Link::Add, Link::AddSum])
        {
            self.links.truncate(self.links.len() - 2);
            link = Link::FivePoints(factor);
        }
        self.links.push(link);
        self.operands.extend(operands);
    }

    /// The same as `link` with this whole chain in the place of its strip, if there is such a link.
    /// It comes with its operands.
    pub fn within(&self, link: Link) -> Option<(Link, Vec<Slot>)> {
        let sign = match link {
            Link::Add => 1.0,
            Link::Subtract => -1.0,
            _ => return None,
        };
        let joined = match self.links[..] {
            [Link::Add] if link == Link::Add => Link::AddSum,
            [Link::Scale(factor)] => Link::AddMultiple(sign * factor),
            [Link::SubtractFromConstant(goal), Link::Scale(rate)] => {
                Link::Relax { rate: sign * rate, goal }
            }
            _ => return None,
        };
        Some((joined, self.operands.clone()))
    }

    pub fn into_instruction(self, output: Slot) -> Instruction {
        Instruction { action: Action::Chain(self.links), operands: self.operands, output }
    }
}

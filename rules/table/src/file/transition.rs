//! One line of a table, and the plain transitions that it stands for.

use super::text::{quoted, words};
use super::variables::{Set, Variables, state};
use crate::neighborhood::{Neighborhood, Symmetry};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Entry {
    /// Any member of the set.
    Any(Set),
    /// The value of this one of the bound variables.
    Bound(u8),
}

pub struct Transition {
    /// The cell, its neighbors, and what it becomes.
    entries: Vec<Entry>,
    /// The states of each variable that the line names more than once. Such a variable has the
    /// same value wherever it appears.
    bound: Vec<Vec<u8>>,
    symmetry: Symmetry,
}

impl Transition {
    pub fn read(
        line: &str,
        states: usize,
        neighborhood: &Neighborhood,
        symmetry: Symmetry,
        variables: &Variables,
    ) -> Result<Self, String> {
        let words = entry_words(line, states, neighborhood, variables)?;
        let repeats = |word: &&str| words.iter().filter(|other| *other == word).count() > 1;
        let mut bound: Vec<_> = (words.iter().copied().filter(repeats))
            .filter_map(|word| Some((word, &variables.get(word)?.states)))
            .collect();
        // Where several values fit, Golly's choice follows from the order of the names.
        bound.sort();
        bound.dedup();
        let entry = |word: &&str| match bound.iter().position(|(name, _)| name == word) {
            Some(index) => Ok(Entry::Bound(index as u8)),
            None => match variables.get(word) {
                Some(variable) => Ok(Entry::Any(variable.set)),
                None => state(word, states).map(|state| Entry::Any(state.into())),
            },
        };
        let entries: Vec<Entry> = words.iter().map(entry).collect::<Result<_, _>>()?;
        if matches!(entries[..], [.., Entry::Any(set)] if variables.members(set).len() > 1) {
            return Err(format!(
                "the new state {} has no one value; use a state, or a variable from earlier in the line",
                quoted(words[words.len() - 1])
            ));
        }
        let bound = bound.into_iter().map(|(_, states)| states.clone()).collect();
        Ok(Self { entries, bound, symmetry })
    }

    /// How many times `expand` calls back.
    pub fn count(&self) -> u64 {
        self.bindings() * self.rings().len() as u64
    }

    /// Gives `emit` the sets of the cell and its neighbors, and the new state, for each value of
    /// the bound variables and each arrangement of the neighbors.
    pub fn expand(&self, mut emit: impl FnMut(&[Set], u8)) {
        let (rings, mut inputs) = (self.rings(), Vec::new());
        for mut binding in 0..self.bindings() {
            let values = self.bound.iter().map(|states| {
                let value = states[(binding % states.len() as u64) as usize];
                binding /= states.len() as u64;
                Set::from(value)
            });
            let values: Vec<Set> = values.collect();
            let set = |entry: &Entry| match *entry {
                Entry::Any(set) => set,
                Entry::Bound(index) => values[usize::from(index)],
            };
            for ring in &rings {
                inputs.clear();
                inputs.extend(self.entries[..1].iter().chain(ring).map(set));
                emit(&inputs, set(&self.entries[self.entries.len() - 1]) as u8);
            }
        }
    }

    /// At most 256⁵, since ten entries bind at most five variables.
    fn bindings(&self) -> u64 {
        self.bound.iter().map(|states| states.len() as u64).product()
    }

    fn rings(&self) -> Vec<Vec<Entry>> {
        self.symmetry.arrangements(&self.entries[1..self.entries.len() - 1])
    }
}

/// Splits a line into as many words as its neighborhood needs.
pub fn entry_words<'a>(
    line: &'a str,
    states: usize,
    neighborhood: &Neighborhood,
    variables: &Variables,
) -> Result<Vec<&'a str>, String> {
    let needed = neighborhood.ring.len() + 2;
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let first = words(line).next().unwrap_or_default();
    let (mut entries, count): (Vec<&str>, _);
    // Where every state is one digit, the commas may be left out.
    if states <= 10 && first.len() > 2 && is_number(first) && variables.get(first).is_none() {
        entries = first.split_inclusive(|_| true).take(needed).collect();
        count = first.len();
    } else {
        let mut words = words(line);
        entries = Vec::with_capacity(needed);
        entries.extend(words.by_ref().take(needed));
        // Golly skips what follows. That suits a remark, but more entries are surely a mistake.
        let extra = words.take_while(|word| is_number(word) || variables.get(word).is_some());
        count = entries.len() + extra.count();
    }
    if entries.iter().any(|word| word.contains(['{', '}'])) {
        return Err("a transition cannot hold a list; give the list a name with `var`".into());
    }
    if count != needed {
        let Neighborhood { name, entries, .. } = neighborhood;
        return Err(format!(
            "a {name} transition has {needed} entries, but this has {count}; write it as {entries}"
        ));
    }
    Ok(entries)
}

//! Cells at rest: in a file, in a checkpoint, or on their way between processes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::tree::LEAF_LEVEL;
use super::{Array, Census, Field, Rect, Run, Runs, Tree, TreeBuilder};

/// Every cell that is not stored is empty: it is in state 0, and its fields are at rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cells {
    Array(Array),
    Runs(Runs),
    Tree(Tree),
}

impl Cells {
    pub fn census(&self) -> Census {
        match self {
            Self::Tree(tree) => tree.census(),
            Self::Array(array) => array.census(),
            Self::Runs(runs) => {
                let mut census = Census::default();
                for run in runs.iter() {
                    census.counts[usize::from(run.state)] += u128::from(run.length);
                    run.rect().add_to(&mut census.bounds);
                }
                census
            }
        }
    }

    /// The array, if it has any field.
    pub fn with_fields(&self) -> Option<&Array> {
        match self {
            Self::Array(array) if !array.fields.is_empty() => Some(array),
            _ => None,
        }
    }

    /// The bounds of the cells that are not empty, under a rule with these `fields`.
    pub fn bounds(&self, fields: &[Field]) -> Option<Rect> {
        match self {
            Self::Array(array) => array.bounds(fields),
            Self::Runs(_) | Self::Tree(_) => self.census().bounds,
        }
    }

    /// All cells not in state 0, in reading order.
    pub fn runs(&self) -> Box<dyn Iterator<Item = Run> + '_> {
        match self {
            Self::Runs(runs) => Box::new(runs.iter()),
            Self::Tree(tree) => Box::new(tree.runs()),
            Self::Array(array) => {
                Box::new(array.rows().flat_map(|(y, row)| Run::of_row(array.rect.left, y, row)))
            }
        }
    }

    pub fn tree(&self) -> Cow<'_, Tree> {
        match self {
            Self::Tree(tree) => Cow::Borrowed(tree),
            _ => Cow::Owned(TreeBuilder::of_runs(self.runs())),
        }
    }

    /// The same cells, with each state n replaced by `new_states[n]`. State 0 must stay.
    pub fn with_states(&self, new_states: &[u8]) -> Self {
        let new_state = |old: u8| new_states.get(usize::from(old)).copied().unwrap_or(old);
        let Self::Tree(tree) = self else {
            let runs = self.runs().map(|run| Run { state: new_state(run.state), ..run });
            return Self::Runs(runs.filter(|run| run.state != 0).collect());
        };
        let mut builder = TreeBuilder::default();
        let leaves =
            tree.leaves.iter().map(|leaf| builder.leaf(leaf.map(|row| row.map(new_state))));
        let leaves: Vec<u32> = leaves.collect();
        let mut branches = vec![0];
        for &(level, children) in &tree.branches[1..] {
            let below = if level == LEAF_LEVEL + 1 { &leaves } else { &branches };
            let children = children.map(|child| below[child as usize]);
            branches.push(builder.branch(level, children));
        }
        Self::Tree(builder.finish(branches[tree.root as usize], tree.level))
    }

    /// About how much memory they take.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Array(array) => array.bytes(),
            Self::Runs(runs) => runs.bytes(),
            Self::Tree(tree) => size_of_val(&tree.leaves[..]) + size_of_val(&tree.branches[..]),
        }
    }
}

impl Default for Cells {
    fn default() -> Self {
        Self::Runs(Runs::default())
    }
}

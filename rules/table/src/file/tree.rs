//! `@TREE`: a decision tree that asks for one cell's state at each level, with equal branches
//! shared.

use super::fault::Fault;
use super::text::{Section, number, quoted, setting, words};
use crate::neighborhood::{
    CENTER, Cells, E, MOORE, N, NE, NW, Neighborhood, S, SE, SW, VON_NEUMANN, W,
};

/// From the root down. A tree of four neighbors leaves out the corners.
const ORDER: [usize; 9] = [NW, NE, SW, SE, N, W, E, S, CENTER];

pub struct Tree {
    pub states: usize,
    pub neighborhood: &'static Neighborhood,
    /// For each node, a number for each state: a node's, or at depth 1 the next state.
    branches: Vec<u32>,
}

impl Tree {
    pub fn read(section: Section) -> Result<Self, Fault> {
        let mut reader = Reader::default();
        section.read(|line| reader.line(line))?;
        reader.finish().map_err(|cause| Fault { line: section.line, cause })
    }

    pub fn next(&self, cells: Cells) -> u8 {
        let root = self.branches.len() / self.states - 1;
        let follow = |node: usize, &place: &usize| {
            self.branches[node * self.states + usize::from(cells[place])] as usize
        };
        ORDER[8 - self.neighborhood.ring.len()..].iter().fold(root, follow) as u8
    }
}

#[derive(Default)]
struct Reader {
    states: Option<usize>,
    neighbors: Option<usize>,
    nodes: Option<usize>,
    depths: Vec<u8>,
    branches: Vec<u32>,
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<(), String> {
        let Some((key, value)) = setting(line) else { return self.node(line) };
        if !self.depths.is_empty() {
            return Err(format!("{} comes after a node; move it to the top", quoted(&key)));
        }
        match (key.as_str(), value) {
            ("num_states", _) => self.states = Some(number(value, "`num_states`", 2..=256)?),
            ("num_neighbors", "4" | "8") => self.neighbors = value.parse().ok(),
            ("num_neighbors", _) => {
                return Err(format!("`num_neighbors` is {}; use 4 or 8", quoted(value)));
            }
            ("num_nodes", _) => self.nodes = Some(number(value, "`num_nodes`", 1..=100_000_000)?),
            _ => {
                let known = "num_states, num_neighbors, num_nodes";
                return Err(format!("unknown setting {}; use one of: {known}", quoted(&key)));
            }
        }
        Ok(())
    }

    fn header(&self) -> Result<[usize; 3], String> {
        let missing = |key| format!("`{key}=` is missing; put it before the first node");
        Ok([
            self.states.ok_or_else(|| missing("num_states"))?,
            self.neighbors.ok_or_else(|| missing("num_neighbors"))?,
            self.nodes.ok_or_else(|| missing("num_nodes"))?,
        ])
    }

    fn node(&mut self, line: &str) -> Result<(), String> {
        let [states, neighbors, _] = self.header()?;
        let count = words(line).count();
        if count != states + 1 {
            return Err(format!(
                "this node has {count} numbers; it needs its depth and one for each of {states} states"
            ));
        }
        let mut words = words(line);
        let depth = number(words.next().unwrap_or_default(), "the depth", 1..=neighbors + 1)? as u8;
        for word in words {
            let branch = match depth {
                1 => number(word, "a next state", 0..=states - 1)?,
                _ => self.child(word, depth - 1)?,
            };
            self.branches.push(branch as u32);
        }
        self.depths.push(depth);
        Ok(())
    }

    fn child(&self, word: &str, depth: u8) -> Result<usize, String> {
        word.parse().ok().filter(|&node: &usize| self.depths.get(node) == Some(&depth)).ok_or_else(
            || {
                let wanted = format!("the number of an earlier node of depth {depth}");
                format!("a branch is {}; use {wanted}, counting from 0", quoted(word))
            },
        )
    }

    fn finish(self) -> Result<Tree, String> {
        let ([states, neighbors, nodes], found) = (self.header()?, self.depths.len());
        if found != nodes {
            return Err(format!("`num_nodes` is {nodes}, but {found} follow; make them agree"));
        }
        if self.depths.last() != Some(&(neighbors as u8 + 1)) {
            return Err(format!(
                "the tree has no root; end it with a node of depth {}",
                neighbors + 1
            ));
        }
        let neighborhood = if neighbors == 4 { &VON_NEUMANN } else { &MOORE };
        Ok(Tree { states, neighborhood, branches: self.branches })
    }
}

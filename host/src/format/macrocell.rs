//! Golly's macrocell format: a quadtree, one node to a line, children first.

use std::io::{self, Write};
use std::sync::Arc;

use super::Pattern;
use super::lines::{generation, numbered, write_comments};
use crate::world::tree::{LEAF_LEVEL, Leaf, root_rect};
use crate::world::{Cells, Location, Result, Run, Tree, TreeBuilder, quoted};

#[derive(Clone, Copy)]
enum Node {
    /// A level below 3, in a leaf's top left corner.
    Small(u8, [[u8; 4]; 4]),
    Built(u8, u32),
}

pub(super) fn parse(text: &str, start: &Location) -> Result<Pattern> {
    let mut pattern = Pattern::new(Arc::new(Cells::Tree(Tree::default())), start);
    let (mut builder, mut nodes, mut last) = (TreeBuilder::default(), Vec::new(), start.clone());
    // The last leaf, which might be the whole pattern.
    let mut raster = Leaf::default();
    for (location, line) in
        numbered(text, start).filter(|(_, line)| !line.is_empty() && !line.starts_with('['))
    {
        let result = match line.strip_prefix('#') {
            Some(comment) => read_comment(comment, &location, &mut pattern),
            None => read_node(line, &nodes, &mut raster, &mut builder).map(|node| {
                nodes.push(node);
                last = location.clone();
            }),
        };
        result.map_err(|cause| location.problem(cause))?;
    }
    // A file that is cut between lines still parses, but what should be its root holds only a part.
    let root_level = nodes.last().map_or(0, |root| root.level());
    if nodes.iter().rev().skip(1).any(|node| node.level() >= root_level) {
        return Err(
            last.problem("the file is cut short: its last node is not the root of all others")
        );
    }
    pattern.cells = Arc::new(match nodes.last() {
        Some(&Node::Built(level, root)) if level > LEAF_LEVEL => {
            Cells::Tree(builder.finish(root, level))
        }
        _ => {
            let corner = root_rect(root_level.max(1));
            let rows = (corner.top..).zip(&raster);
            Cells::Runs(rows.flat_map(|(y, row)| Run::of_row(corner.left, y, row)).collect())
        }
    });
    Ok(pattern)
}

impl Node {
    fn level(self) -> u8 {
        let (Self::Small(level, _) | Self::Built(level, _)) = self;
        level
    }
}

fn read_comment(comment: &str, location: &Location, pattern: &mut Pattern) -> Result<(), String> {
    let (tag, rest) = comment.split_once(char::is_whitespace).unwrap_or((comment, ""));
    match tag.to_ascii_uppercase().as_str() {
        "R" => (pattern.rule, pattern.rule_location) = (rest.parse()?, location.clone()),
        "G" => pattern.generation = generation(rest)?,
        "FRAMES" => {
            return Err(
                "this is a Golly timeline, which is not supported; save one frame of it".into()
            );
        }
        _ => pattern.add_comment(comment),
    }
    Ok(())
}

fn read_node(
    line: &str,
    nodes: &[Node],
    raster: &mut Leaf,
    builder: &mut TreeBuilder,
) -> Result<Node, String> {
    *raster = Leaf::default();
    if line.starts_with(['.', '*', '$']) {
        for (y, row) in line.trim_end_matches('$').split('$').enumerate() {
            if y >= 8 || row.len() > 8 || row.contains(|symbol| symbol != '.' && symbol != '*') {
                return Err(format!(
                    "{} is no leaf; expected up to 8 rows of up to 8 `.` and `*`",
                    quoted(line)
                ));
            }
            raster[y]
                .iter_mut()
                .zip(row.bytes())
                .for_each(|(cell, symbol)| *cell = u8::from(symbol == b'*'));
        }
        return Ok(Node::Built(LEAF_LEVEL, builder.leaf(*raster)));
    }
    let numbers: Option<Vec<usize>> =
        line.split_whitespace().take(6).map(|word| word.parse().ok()).collect();
    let Some(&[level @ 1..=usize::MAX, a, b, c, d]) = numbers.as_deref() else {
        return Err(format!("{} is no node; expected a level and four numbers", quoted(line)));
    };
    if level > Tree::MAX_LEVEL.into() {
        return Err(format!("the tree has level {level}; the limit is {}", Tree::MAX_LEVEL));
    }
    let (level, mut children) = (level as u8, [0; 4]);
    for (index, number) in [a, b, c, d].into_iter().enumerate().filter(|&(_, number)| number != 0) {
        match nodes.get(number - 1).filter(|child| child.level() == level - 1) {
            _ if level == 1 => {
                raster[index / 2][index % 2] = number
                    .try_into()
                    .map_err(|_| format!("{number} is no state; the last is 255"))?
            }
            Some(&Node::Built(_, child)) => children[index] = child,
            Some(&Node::Small(below, rows)) => {
                let side = 1 << below;
                let targets = raster[index / 2 * side..].iter_mut().zip(&rows[..side]);
                targets.for_each(|(target, row)| {
                    target[index % 2 * side..][..side].copy_from_slice(&row[..side])
                });
            }
            None => {
                return Err(format!("node {number} is not an earlier node of level {}", level - 1));
            }
        }
    }
    Ok(match level {
        ..LEAF_LEVEL => Node::Small(level, std::array::from_fn(|row| raster[row].as_chunks().0[0])),
        LEAF_LEVEL => Node::Built(level, builder.leaf(*raster)),
        _ => Node::Built(level, builder.branch(level, children)),
    })
}

/// Writes `pattern`, with the leaves for a rule that has this many `states`.
pub(super) fn write(pattern: &Pattern, states: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "[M2] (rulelab {})", env!("CARGO_PKG_VERSION"))?;
    if !pattern.rule.rule.is_empty() {
        writeln!(out, "#R {}", pattern.rule)?;
    }
    if pattern.generation > 0 {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    write_comments(pattern, "#N ", "#C ", out)?;
    let tree = pattern.cells.tree();
    let mut writer =
        Writer { tree: &tree, raster: states == 2, numbers: Default::default(), lines: 0, out };
    writer.node(tree.root, tree.level).map(drop)
}

struct Writer<'a> {
    tree: &'a Tree,
    raster: bool,
    /// The line number of each node so far, by its level and its number or its children.
    numbers: foldhash::HashMap<(u8, [u32; 4]), u32>,
    lines: u32,
    out: &'a mut dyn Write,
}

impl Writer<'_> {
    fn node(&mut self, node: u32, level: u8) -> io::Result<u32> {
        // Marked, so that it cannot be taken for a list of children.
        let key = (level | 0x80, [node; 4]);
        if let Some(&number) = self.numbers.get(&key).or((node == 0).then_some(&0)) {
            return Ok(number);
        }
        let number = if level > LEAF_LEVEL {
            let [a, b, c, d] =
                self.tree.branches[node as usize].1.map(|child| self.node(child, level - 1));
            self.line(level, [a?, b?, c?, d?])?
        } else if self.raster {
            let row = |row: &[u8; 8]| {
                row.iter().map(|&state| if state == 0 { '.' } else { '*' }).collect::<String>()
            };
            let rows: Vec<_> = self.tree.leaves[node as usize]
                .iter()
                .map(|cells| row(cells).trim_end_matches('.').to_owned())
                .collect();
            writeln!(self.out, "{}$", rows.join("$").trim_end_matches('$'))?;
            self.lines += 1;
            self.lines
        } else {
            self.part(&self.tree.leaves[node as usize], level, 0, 0)?
        };
        self.numbers.insert(key, number);
        Ok(number)
    }

    fn part(&mut self, leaf: &Leaf, level: u8, x: usize, y: usize) -> io::Result<u32> {
        if level == 0 {
            return Ok(leaf[y][x].into());
        }
        let half = 1 << (level - 1);
        let [a, b, c, d] = [0, 1, 2, 3]
            .map(|index| self.part(leaf, level - 1, x + index % 2 * half, y + index / 2 * half));
        self.line(level, [a?, b?, c?, d?])
    }

    fn line(&mut self, level: u8, children @ [a, b, c, d]: [u32; 4]) -> io::Result<u32> {
        if let Some(&number) =
            self.numbers.get(&(level, children)).or((children == [0; 4]).then_some(&0))
        {
            return Ok(number);
        }
        writeln!(self.out, "{level} {a} {b} {c} {d}")?;
        self.lines += 1;
        self.numbers.insert((level, children), self.lines);
        Ok(self.lines)
    }
}

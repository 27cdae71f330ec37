//! Golly's macrocell format: a quadtree, one node to a line, children first.

use std::io::{self, Write};

use super::header::{after_tag, generation, rule_after_tag, write_comments};
use super::notes::Notes;
use super::recognize::format_of_tag;
use super::{Pattern, Text};
use crate::world::tree::{LEAF_LEVEL, Leaf, root_rect};
use crate::world::{Cells, Result, Run, Tree, TreeBuilder, quoted};

/// The least memory that an engine spends on the cells of one line of the file.
const LINE_BYTES: usize = 3;

/// One line of the file.
#[derive(Clone, Copy)]
struct Node {
    level: u8,
    has_parent: bool,
    /// At level 1, its four states. At level 2, its index in [`Reader::squares`]. Above, its number
    /// in the tree. At each level, 0 is empty.
    contents: u32,
}

struct Reader {
    notes: Notes,
    builder: TreeBuilder,
    nodes: Vec<Node>,
    /// The cells of the nodes of level 2.
    squares: Vec<[[u8; 4]; 4]>,
    /// The cells of the last node, if it is no larger than a leaf. It might be the whole pattern.
    raster: Leaf,
    /// The number of the last node's line.
    last_line: usize,
}

pub(super) fn parse(text: &Text) -> Result<Pattern> {
    let mut reader = Reader {
        notes: Notes::new(text),
        builder: TreeBuilder::default(),
        nodes: Vec::new(),
        squares: vec![Default::default()],
        raster: Leaf::default(),
        last_line: 0,
    };
    let mut lines = text.lines();
    while let Some(line) = lines.next_line()? {
        let content = line.trimmed();
        // A second file's node numbers would point into the first.
        if content.starts_with('[') && !reader.nodes.is_empty() && format_of_tag(content).is_some()
        {
            reader.notes.skip_second_pattern(content, line.number);
            break;
        }
        let result = reader.read_line(content, line.number);
        result.map_err(|cause| text.location(line.number).problem(cause))?;
    }
    let last = text.location(reader.last_line);
    reader.finish().map_err(|cause| last.problem(cause))
}

impl Reader {
    fn read_line(&mut self, line: &str, number: usize) -> Result<(), String> {
        if let Some(comment) = line.strip_prefix('#') {
            return self.read_comment(comment, number);
        }
        if let Some(inside) = line.strip_prefix('[') {
            let rest = inside.split_once(']').map_or(inside, |(_, rest)| rest);
            for word in rest.split_whitespace() {
                self.notes.skip(word, number, "it is on a line that starts with `[`");
            }
        } else if !line.is_empty() {
            self.raster = Leaf::default();
            let (level, contents) = if line.starts_with(['.', '*', '$']) {
                (LEAF_LEVEL, self.read_raster(line)?)
            } else {
                self.read_numbers(line)?
            };
            self.nodes.push(Node { level, has_parent: false, contents });
            self.last_line = number;
            let memory = self.notes.pattern.memory;
            memory.check_so_far("the pattern", self.nodes.len() * LINE_BYTES)?;
            self.builder.check(memory)?;
        }
        Ok(())
    }

    fn read_comment(&mut self, comment: &str, number: usize) -> Result<(), String> {
        if let Some(rule) = after_tag(comment, "R").and_then(rule_after_tag) {
            return self.notes.set_rule(rule, number);
        }
        // The space may be missing, but `#Gun` is a comment.
        if let Some(rest) = after_tag(comment, "G")
            && (rest.starts_with(char::is_whitespace) || generation(rest).is_ok())
        {
            self.notes.pattern.generation = generation(rest)?;
            return Ok(());
        }
        let tag = comment.split(char::is_whitespace).next().unwrap_or_default();
        if tag.eq_ignore_ascii_case("FRAMES") {
            let cause = "this is a Golly timeline, which is not supported; save one frame of it";
            return Err(cause.into());
        }
        self.notes.add_tagged_comment(comment)
    }

    /// Reads a leaf that is drawn with `.` and `*`, and returns its number in the tree.
    fn read_raster(&mut self, line: &str) -> Result<u32, String> {
        for (y, row) in line.trim_end_matches('$').split('$').enumerate() {
            if y >= 8 || row.len() > 8 || row.contains(|symbol| symbol != '.' && symbol != '*') {
                return Err(format!(
                    "{} is no leaf; expected up to 8 rows of up to 8 `.` and `*`",
                    quoted(line)
                ));
            }
            for (cell, symbol) in self.raster[y].iter_mut().zip(row.bytes()) {
                *cell = u8::from(symbol == b'*');
            }
        }
        // A file holds each node once, so there is no equal one to look for.
        Ok(self.builder.new_leaf(self.raster))
    }

    /// Reads a node that is a level and four numbers. Returns its level and its contents.
    fn read_numbers(&mut self, line: &str) -> Result<(u8, u32), String> {
        let numbers: Option<Vec<usize>> =
            line.split_whitespace().take(6).map(|word| word.parse().ok()).collect();
        let Some(&[level @ 1..=usize::MAX, a, b, c, d]) = numbers.as_deref() else {
            return Err(format!("{} is no node; expected a level and four numbers", quoted(line)));
        };
        if level > Tree::MAX_LEVEL.into() {
            return Err(format!("the tree has level {level}; the limit is {}", Tree::MAX_LEVEL));
        }
        let level = level as u8;
        let mut children = [0; 4];
        for (child, number) in children.iter_mut().zip([a, b, c, d]) {
            *child = self.adopt(number, level - 1)?;
        }
        if level > LEAF_LEVEL {
            return Ok((level, self.builder.new_branch(level, children)));
        }
        self.draw(level, children);
        let contents = match level {
            _ if children == [0; 4] => 0,
            1 => u32::from_le_bytes(children.map(|state| state as u8)),
            2 => {
                self.squares.push(std::array::from_fn(|row| self.raster[row].as_chunks().0[0]));
                self.squares.len() as u32 - 1
            }
            _ => self.builder.new_leaf(self.raster),
        };
        Ok((level, contents))
    }

    /// The contents of the child with this number and level. At level 0 the number is a state.
    fn adopt(&mut self, number: usize, level: u8) -> Result<u32, String> {
        if level == 0 && number > 255 {
            return Err(format!("{number} is no state; the last is 255"));
        }
        if level == 0 || number == 0 {
            return Ok(number as u32);
        }
        let Some(child) = self.nodes.get_mut(number - 1).filter(|child| child.level == level)
        else {
            return Err(format!("node {number} is not an earlier node of level {level}"));
        };
        child.has_parent = true;
        Ok(child.contents)
    }

    /// Draws a node no larger than a leaf in the top left corner of `raster`.
    fn draw(&mut self, level: u8, children: [u32; 4]) {
        let side = 1 << (level - 1);
        for (index, child) in children.into_iter().enumerate() {
            let [a, b, c, d] = child.to_le_bytes();
            let cells = match level {
                1 | 2 => [[a, b, 0, 0], [c, d, 0, 0], [0; 4], [0; 4]],
                _ => self.squares[child as usize],
            };
            for (target, row) in self.raster[index / 2 * side..].iter_mut().zip(&cells[..side]) {
                target[index % 2 * side..][..side].copy_from_slice(&row[..side]);
            }
        }
    }

    fn finish(mut self) -> Result<Pattern, String> {
        let Some((root, others)) = self.nodes.split_last() else {
            return Ok(self.notes.finish(Cells::default()));
        };
        // A file that is cut between lines still parses, but its last node holds only a part.
        if others.iter().any(|node| node.level >= root.level) {
            return Err("the file is cut short: its last node is not the root of all others".into());
        }
        if let Some(index) = others.iter().position(|node| !node.has_parent && node.contents != 0) {
            let cause = format!(
                "node {} has cells, but was skipped: it is no part of the root, which is this last node",
                index + 1
            );
            let pattern = &mut self.notes.pattern;
            pattern.warnings.push(pattern.rule_location.line(self.last_line).problem(cause));
        }
        let cells = if root.level > LEAF_LEVEL {
            Cells::Tree(self.builder.finish(root.contents, root.level))
        } else {
            let corner = root_rect(root.level);
            let rows = (corner.top..).zip(&self.raster);
            Cells::Runs(rows.flat_map(|(y, row)| Run::of_row(corner.left, y, row)).collect())
        };
        Ok(self.notes.finish(cells))
    }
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
    let mut writer = Writer {
        tree: &tree,
        raster: states == 2,
        leaf_numbers: vec![0; tree.leaves.len()],
        branch_numbers: vec![0; tree.branches.len()],
        part_numbers: Default::default(),
        lines: 0,
        out,
    };
    writer.node(tree.root, tree.level)?;
    Ok(())
}

/// In the file, a node's number is its place among the lines of nodes, and 0 is an empty node.
struct Writer<'a> {
    tree: &'a Tree,
    /// Whether leaves are drawn with `.` and `*`, rather than split down to level 1.
    raster: bool,
    /// The number in the file of each of the tree's nodes, or 0 until it has been written.
    leaf_numbers: Vec<u32>,
    branch_numbers: Vec<u32>,
    /// The same for the parts of leaves, by their level and their children.
    part_numbers: foldhash::HashMap<(u8, [u32; 4]), u32>,
    lines: u32,
    out: &'a mut dyn Write,
}

impl Writer<'_> {
    /// Writes a node after its children, unless that has been done, and returns its number.
    fn node(&mut self, node: u32, level: u8) -> io::Result<u32> {
        let index = node as usize;
        if node == 0 {
            return Ok(0);
        }
        if level == LEAF_LEVEL {
            if self.leaf_numbers[index] == 0 {
                self.leaf_numbers[index] = self.leaf(&self.tree.leaves[index])?;
            }
            return Ok(self.leaf_numbers[index]);
        }
        if self.branch_numbers[index] == 0 {
            let mut children = self.tree.branches[index].1;
            for child in &mut children {
                *child = self.node(*child, level - 1)?;
            }
            self.branch_numbers[index] = self.line(level, children)?;
        }
        Ok(self.branch_numbers[index])
    }

    fn leaf(&mut self, leaf: &Leaf) -> io::Result<u32> {
        if !self.raster {
            let children = self.quarters(leaf, LEAF_LEVEL, 0, 0)?;
            return self.line(LEAF_LEVEL, children);
        }
        let mut text = String::new();
        for row in leaf {
            text.extend(row.map(|state| if state == 0 { '.' } else { '*' }));
            text.truncate(text.trim_end_matches('.').len());
            text.push('$');
        }
        writeln!(self.out, "{}$", text.trim_end_matches('$'))?;
        self.lines += 1;
        Ok(self.lines)
    }

    /// The numbers of the quarters of the square in `leaf` that has this level and top left corner.
    fn quarters(&mut self, leaf: &Leaf, level: u8, x: usize, y: usize) -> io::Result<[u32; 4]> {
        let half = 1 << (level - 1);
        let mut numbers = [0; 4];
        for (index, number) in numbers.iter_mut().enumerate() {
            *number = self.part(leaf, level - 1, x + index % 2 * half, y + index / 2 * half)?;
        }
        Ok(numbers)
    }

    fn part(&mut self, leaf: &Leaf, level: u8, x: usize, y: usize) -> io::Result<u32> {
        if level == 0 {
            return Ok(leaf[y][x].into());
        }
        let children = self.quarters(leaf, level, x, y)?;
        if children == [0; 4] {
            return Ok(0);
        }
        if let Some(&number) = self.part_numbers.get(&(level, children)) {
            return Ok(number);
        }
        let number = self.line(level, children)?;
        self.part_numbers.insert((level, children), number);
        Ok(number)
    }

    fn line(&mut self, level: u8, [a, b, c, d]: [u32; 4]) -> io::Result<u32> {
        writeln!(self.out, "{level} {a} {b} {c} {d}")?;
        self.lines += 1;
        Ok(self.lines)
    }
}

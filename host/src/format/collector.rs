//! Gathers a pattern's cells as they are read, within the memory limit.

use crate::world::block::BlockRow;
use crate::world::{Cells, MemoryLimit, Run, Runs, Tree, TreeBuilder};

/// Keeps cells as runs, which is quick. If the runs outgrow the limit it goes on with a tree, in
/// which a pattern that repeats itself still fits, as it does in HashLife.
pub struct Collector {
    memory: MemoryLimit,
    runs: Runs,
    /// Once there is a tree, `runs` is empty.
    tree: Option<GrowingTree>,
}

impl Collector {
    pub fn new(memory: MemoryLimit) -> Self {
        Self { memory, runs: Runs::default(), tree: None }
    }

    pub fn collect(runs: impl Iterator<Item = Run>, memory: MemoryLimit) -> Result<Cells, String> {
        let mut collector = Self::new(memory);
        for run in runs {
            collector.push(run)?;
        }
        collector.finish()
    }

    /// Adds a run that comes after all the others in reading order.
    pub fn push(&mut self, run: Run) -> Result<(), String> {
        if let Some(tree) = &mut self.tree {
            return tree.push(run);
        }
        self.runs.push(run);
        if self.memory.check_so_far("the pattern", self.runs.bytes()).is_err() {
            let runs = std::mem::take(&mut self.runs);
            self.tree = Some(GrowingTree::of(&runs, self.memory)?);
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Cells, String> {
        match self.tree {
            Some(tree) => Ok(Cells::Tree(tree.finish()?)),
            None => Ok(Cells::Runs(self.runs)),
        }
    }
}

/// The tree of `runs`, unless it is too large for any engine.
pub fn tree_of(runs: &Runs, memory: MemoryLimit) -> Result<Tree, String> {
    GrowingTree::of(runs, memory)?.finish()
}

pub fn moved(cells: &Cells, dx: i64, dy: i64, memory: MemoryLimit) -> Result<Cells, String> {
    if let Cells::Runs(runs) = cells {
        let mut runs = runs.clone();
        runs.shift(dx, dy);
        return Ok(Cells::Runs(runs));
    }
    Collector::collect(cells.runs().map(|run| Run { x: run.x + dx, y: run.y + dy, ..run }), memory)
}

struct GrowingTree {
    memory: MemoryLimit,
    builder: TreeBuilder,
    /// The runs that are not in the tree yet.
    row: Option<Box<BlockRow>>,
}

impl GrowingTree {
    fn of(runs: &Runs, memory: MemoryLimit) -> Result<Self, String> {
        let mut tree = Self { memory, builder: TreeBuilder::default(), row: None };
        for run in runs.iter() {
            tree.push(run)?;
        }
        Ok(tree)
    }

    fn push(&mut self, run: Run) -> Result<(), String> {
        if self.row.as_ref().is_some_and(|row| !row.covers(run)) {
            self.finish_row()?;
        }
        let row = self.row.get_or_insert_with(|| Box::new(BlockRow::around(run)));
        row.push(run);
        self.memory.check_so_far("the pattern", row.bytes())
    }

    fn finish_row(&mut self) -> Result<(), String> {
        let Some(row) = self.row.take() else { return Ok(()) };
        for (key, block) in row.blocks() {
            self.builder.add_block(key, &block);
            self.builder.check(self.memory)?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Tree, String> {
        self.finish_row()?;
        self.builder.join_blocks_within(self.memory)
    }
}

//! A small finite world, for testing a language without the host.

use crate::chance::Place;
use crate::language::{Instance, Sites, StartRow};
use crate::{Rect, World, abi};

/// A finite world whose middle is at (0, 0). Start from [`Grid::new`], since it may gain fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Grid {
    /// The states, row by row.
    pub cells: Vec<u8>,
    /// Whether opposite edges meet. Otherwise they are dead.
    pub wraps: bool,
    /// What chance depends on, with the generation and the position.
    pub seed: u64,
    /// The generation that the cells are in.
    pub generation: u64,
    /// The widest instructions to use, as one of the ABI's `ISA_` values.
    pub isa: u32,
    width: usize,
    height: usize,
}

impl Grid {
    /// An empty torus, with seed 0 and at generation 0.
    pub fn new(width: usize, height: usize) -> Self {
        let cells = vec![0; width * height];
        Self { cells, wraps: true, seed: 0, generation: 0, isa: abi::best_isa(), width, height }
    }

    /// Fills it with the instance's start. Returns false if there is none.
    pub fn start(&mut self, instance: &impl Instance) -> Result<bool, String> {
        let described = self.describe();
        // SAFETY: `described` outlives the world.
        let world = &unsafe { World::new(&described) };
        let first = Place::new(self.seed, !self.generation, described.left, described.top);
        for (row, cells) in self.cells.chunks_mut(self.width).enumerate() {
            if !instance.start(&mut StartRow { cells, place: first.offset(0, row), world })? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Advances all cells at once by a generation.
    pub fn step(&mut self, instance: &impl Instance) -> Result<(), String> {
        let described = self.describe();
        let abi::World { left, top, .. } = described;
        // SAFETY: `described` outlives the world.
        let world = &unsafe { World::new(&described) };
        let range = usize::from(instance.shape().range);
        let padded = self.width.next_multiple_of(64);
        let src_stride = padded + 2 * range;
        let mut src = vec![0; (self.height + 2 * range) * src_stride];
        for (line, y) in src.chunks_mut(src_stride).zip(top - range as i64..) {
            for (cell, x) in line.iter_mut().zip(left - range as i64..) {
                if let Some((x, y)) = world.locate(x, y) {
                    *cell = self.cells[(y - top) as usize * self.width + (x - left) as usize];
                }
            }
        }
        let mut dst = vec![0; self.height * padded];
        instance.step(&mut Rect {
            src: &src,
            src_stride,
            dst: &mut dst,
            dst_stride: padded,
            width: self.width,
            height: self.height,
            range,
            place: Place::new(self.seed, self.generation, left, top),
            world,
            isa: self.isa,
        })?;
        for (row, line) in self.cells.chunks_mut(self.width).zip(dst.chunks(padded)) {
            row.copy_from_slice(&line[..self.width]);
        }
        self.generation += 1;
        Ok(())
    }

    /// Updates each `[column, row]` in place and in order. The generation stays.
    pub fn update(&mut self, instance: &impl Instance, list: &[[u32; 2]]) -> Result<(), String> {
        let described = self.describe();
        instance.update(&mut Sites {
            cells: &mut self.cells,
            stride: self.width,
            width: self.width,
            height: self.height,
            wraps: self.wraps,
            list,
            place: Place::new(self.seed, self.generation, described.left, described.top),
            // SAFETY: `described` outlives the world.
            world: &unsafe { World::new(&described) },
        })
    }

    fn describe(&self) -> abi::World {
        abi::World {
            edges: if self.wraps { abi::EDGES_WRAP } else { abi::EDGES_DEAD },
            width: self.width as u32,
            height: self.height as u32,
            left: -(self.width as i64 / 2),
            top: -(self.height as i64 / 2),
            locate: Some(abi::locate),
            ..Default::default()
        }
    }
}

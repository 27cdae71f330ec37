//! A small finite world, for testing a language without the host.

use crate::chance::Place;
use crate::language::{Board, EventList, Instance, Sites, StartRow};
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
        // SAFETY: `described` outlives the world.
        let world = &unsafe { World::new(&described) };
        instance.update(&mut Sites { board: self.board(world), list })
    }

    /// Carries out events in order, numbered from 0. Each is given as its cell's index, its
    /// neighbor's index in the instance's [`events`](Instance::events), and its bits.
    pub fn apply(&mut self, instance: &impl Instance, events: &[[u32; 3]]) -> Result<(), String> {
        let described = self.describe();
        // SAFETY: `described` outlives the world.
        let world = &unsafe { World::new(&described) };
        let abi::World { left, top, width, .. } = described;
        let neighbors = instance.events().ok_or("the instance has no events")?.neighbors;
        let other_of = |&[own, neighbor, _]: &[u32; 3]| {
            let [dx, dy] = neighbors[neighbor as usize].map(i64::from);
            let (x, y) = (left + i64::from(own % width), top + i64::from(own / width));
            let index = |(x, y): (i64, i64)| (y - top) as u32 * width + (x - left) as u32;
            world.locate(x + dx, y + dy).map_or(own, index)
        };
        let part = |index: usize| Vec::from_iter(events.iter().map(|event| event[index]));
        instance.apply(&mut EventList {
            own: &part(0),
            other: &Vec::from_iter(events.iter().map(other_of)),
            neighbor: &part(1),
            bits: &part(2),
            first_number: 0,
            isa: self.isa,
            board: self.board(world),
        })
    }

    fn board<'a>(&'a mut self, world: &'a World) -> Board<'a> {
        let (left, top) = world.corner().unwrap_or_default();
        Board {
            cells: &mut self.cells,
            stride: self.width,
            width: self.width,
            height: self.height,
            wraps: self.wraps,
            place: Place::new(self.seed, self.generation, left, top),
            world,
        }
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

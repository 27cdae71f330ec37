//! Computes rectangles, in tiles that stay in the cache from one stage to the next.

use std::ops::Range;

use rulelab_sdk::language::Place;
use rulelab_sdk::{Rect, World, abi};

use super::Program;
use super::buffer::{Buffer, Element, with_values};
use super::fields::{Sources, TileFields};
use super::layout::{Cells, LANES, Layout};
use super::machine::Machine;
use crate::error::Result;

/// What all layers of a tile may take together, unless the range needs more.
const TILE_BYTES: usize = 128 << 10;
const TILE_WIDTH: usize = 1024;

/// A part of a rectangle.
#[derive(Clone, Copy)]
struct Tile {
    left: usize,
    top: usize,
    width: usize,
    height: usize,
}

impl Program {
    pub fn step(&self, rect: &mut Rect) -> Result<()> {
        self.with_machine(|machine| {
            for tile in self.tiles(rect.width(), rect.height()) {
                let layout = self.prepare_tile(machine, rect, tile);
                let isa = rect.isa();
                let sources = Sources::of(rect, tile.left, tile.top);
                let output = Some((&mut *rect, [tile.left, tile.top]));
                machine.run(&self.tape, &layout, &mut TileFields { sources, output }, isa);
                for row in 0..tile.height {
                    let indices = self.row_of(tile, &layout, row);
                    self.check_faults(machine, &layout, indices.clone())?;
                    // With fields alone, there are no states to write.
                    if self.value_count > 0 {
                        let line = &mut rect.output(tile.top + row)[tile.left..][..tile.width];
                        line.copy_from_slice(&self.bytes(machine, 0)[indices]);
                    }
                }
            }
            Ok(())
        })
    }

    /// Writes each cell's value, row by row. Where that has a fault, it is not a number.
    pub fn quantify(&self, rect: &Rect, output: &mut [f64]) -> Result<()> {
        self.with_machine(|machine| {
            for tile in self.tiles(rect.width(), rect.height()) {
                let layout = self.prepare_tile(machine, rect, tile);
                let sources = Sources::of(rect, tile.left, tile.top);
                let fields = &mut TileFields { sources, output: None };
                machine.run(&self.tape, &layout, fields, rect.isa());
                for row in 0..tile.height {
                    let indices = self.row_of(tile, &layout, row);
                    let line =
                        &mut output[(tile.top + row) * rect.width() + tile.left..][..tile.width];
                    with_values!(machine.layer(self.tape.results[0]), values => {
                        for (number, value) in line.iter_mut().zip(&values[indices.clone()]) {
                            *number = value.value().in_64_bits();
                        }
                    });
                    if self.check_faults(machine, &layout, indices).is_err() {
                        line.fill(f64::NAN);
                    }
                }
            }
            Ok(())
        })
    }

    fn tiles(&self, width: usize, height: usize) -> impl Iterator<Item = Tile> {
        let range = self.tape.range;
        let mut tile_width = width.div_ceil(width.div_ceil(TILE_WIDTH.max(2 * range)));
        if self.tape.has_fields {
            // Strips are rounded up, and must stay within the host's padding.
            tile_width = tile_width.next_multiple_of(LANES);
        }
        let rows_that_fit = TILE_BYTES / self.tape.bytes_per_cell() / (tile_width + 2 * range);
        let tile_height = rows_that_fit.max(8).max(2 * range);
        (0..height).step_by(tile_height).flat_map(move |top| {
            (0..width).step_by(tile_width).map(move |left| Tile {
                left,
                top,
                width: tile_width.min(width - left),
                height: tile_height.min(height - top),
            })
        })
    }

    /// Makes room for a tile, and fills in its states.
    fn prepare_tile<'a>(&self, machine: &mut Machine, rect: &Rect<'a>, tile: Tile) -> Layout<'a> {
        let Tile { left, top, width, height } = tile;
        let range = self.tape.range;
        let (x, y) = rect.place().position();
        let layout = Layout {
            cells: Cells::Tile { width, height },
            range,
            place: rect.place().at(x.wrapping_add(left as i64), y.wrapping_add(top as i64)),
            world: rect.world(),
        };
        let stride = width + 2 * range;
        // All quantities share one halo, which may be wider than this one needs.
        let first_column = left + rect.range() - range;
        let lines = machine.prepare(&layout).chunks_exact_mut(stride);
        let rows = top as isize - range as isize..(top + height + range) as isize;
        if self.tape.reads_states {
            for (line, row) in lines.zip(rows) {
                line.copy_from_slice(&rect.row_with_halo(row)[first_column..][..stride]);
            }
        }
        layout
    }

    /// Where the results of a tile's row are.
    fn row_of(&self, tile: Tile, layout: &Layout, row: usize) -> Range<usize> {
        let first = layout.first() + row * (tile.width + 2 * self.tape.range);
        first..first + tile.width
    }

    /// Fills a row whose first cell is at `place`, for a program that reads no cells.
    pub fn fill<T: Element>(&self, place: Place, world: &World, row: &mut [T]) -> Result<()> {
        let cells = Cells::Tile { width: row.len(), height: 1 };
        let layout = Layout { cells, range: 0, place, world };
        let indices = layout.first()..layout.first() + row.len();
        self.with_machine(|machine| {
            machine.prepare(&layout);
            machine.run(&self.tape, &layout, &mut TileFields::default(), abi::ISA_AVX2);
            self.check_faults(machine, &layout, indices.clone())?;
            row.copy_from_slice(&T::slice(machine.layer(self.tape.results[0]))[indices]);
            Ok(())
        })
    }
}

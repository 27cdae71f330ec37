//! Computes rectangles, in tiles that stay in the cache from one stage to the next.

use std::ops::Range;

use rulelab_sdk::language::StartRow;
use rulelab_sdk::{Rect, abi};

use super::buffer::{Buffer, Element, with_values};
use super::layout::{Cells, Layout};
use super::machine::Machine;
use super::{Program, vector};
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
                let layout = self.run_tile(machine, rect, tile);
                for row in 0..tile.height {
                    let states = self.states(machine, &layout, self.row_of(tile, &layout, row))?;
                    rect.output(tile.top + row)[tile.left..][..tile.width].copy_from_slice(states);
                }
            }
            Ok(())
        })
    }

    /// Writes each cell's value, row by row. Where that has a fault, it is not a number.
    pub fn quantify(&self, rect: &Rect, output: &mut [f64]) -> Result<()> {
        self.with_machine(|machine| {
            for tile in self.tiles(rect.width(), rect.height()) {
                let layout = self.run_tile(machine, rect, tile);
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
        let tile_width = width.div_ceil(width.div_ceil(TILE_WIDTH.max(2 * range)));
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

    fn run_tile<'a>(&self, machine: &mut Machine, rect: &Rect<'a>, tile: Tile) -> Layout<'a> {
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
        for (line, row) in lines.zip(rows) {
            line.copy_from_slice(&rect.row_with_halo(row)[first_column..][..stride]);
        }
        vector::run(machine, &self.tape, &layout, rect.isa());
        layout
    }

    /// Where the results of a tile's row are.
    fn row_of(&self, tile: Tile, layout: &Layout, row: usize) -> Range<usize> {
        let first = layout.first() + row * (tile.width + 2 * self.tape.range);
        first..first + tile.width
    }

    /// For a program that reads no cells.
    pub fn fill(&self, row: &mut StartRow) -> Result<()> {
        let width = row.cells().len();
        let cells = Cells::Tile { width, height: 1 };
        let layout = Layout { cells, range: 0, place: row.place(), world: row.world() };
        self.with_machine(|machine| {
            machine.prepare(&layout);
            vector::run(machine, &self.tape, &layout, abi::ISA_AVX2);
            row.cells().copy_from_slice(self.states(
                machine,
                &layout,
                layout.first()..layout.first() + width,
            )?);
            Ok(())
        })
    }
}

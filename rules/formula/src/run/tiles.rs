//! Computes rectangles, in tiles that stay in the cache from one stage to the next.

use rulelab_sdk::language::StartRow;
use rulelab_sdk::{Rect, abi};

use super::layout::{Cells, Layout};
use super::{Program, vector};
use crate::error::Result;

/// What all layers of a tile may take together, unless the range needs more.
const TILE_BYTES: usize = 128 << 10;
const TILE_WIDTH: usize = 1024;

impl Program {
    pub fn step(&self, rect: &mut Rect) -> Result<()> {
        let range = self.tape.range;
        let tile_width = rect.width().div_ceil(rect.width().div_ceil(TILE_WIDTH.max(2 * range)));
        let rows_that_fit = TILE_BYTES / self.tape.bytes_per_cell() / (tile_width + 2 * range);
        let tile_height = rows_that_fit.max(8).max(2 * range);
        let (x, y) = rect.place().position();
        self.with_machine(|machine| {
            for top in (0..rect.height()).step_by(tile_height) {
                for left in (0..rect.width()).step_by(tile_width) {
                    let width = tile_width.min(rect.width() - left);
                    let height = tile_height.min(rect.height() - top);
                    let layout = Layout {
                        cells: Cells::Tile { width, height },
                        range,
                        place: rect
                            .place()
                            .at(x.wrapping_add(left as i64), y.wrapping_add(top as i64)),
                        world: rect.world(),
                    };
                    let stride = width + 2 * range;
                    let lines = machine.prepare(&layout).chunks_exact_mut(stride);
                    let rows = top as isize - range as isize..(top + height + range) as isize;
                    for (line, row) in lines.zip(rows) {
                        line.copy_from_slice(&rect.row_with_halo(row)[left..][..stride]);
                    }
                    vector::run(machine, &self.tape, &layout, rect.isa());
                    for row in 0..height {
                        let first = layout.first() + row * stride;
                        let states = self.states(machine, &layout, first..first + width)?;
                        rect.output(top + row)[left..][..width].copy_from_slice(states);
                    }
                }
            }
            Ok(())
        })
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

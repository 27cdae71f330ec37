//! A rectangle's fields, and the row loop of a rule that has some.

use super::{LANES, Rect, each_lane};
use crate::cell::{Cell, FieldPatch, Loaded, Patch};
use crate::chance::Place;
use crate::{Kernel, Rule, World, abi};

const MAX_FIELDS: usize = abi::MAX_FIELDS as usize;
pub(crate) const MAX_KERNELS: usize = 8;

/// The values that a block of lanes sees in one row.
type Window = [f32; LANES + 2];

impl<'a> Rect<'a> {
    /// For each cell of `row`, a field's value in the cell `dx` to its right and `dy` below it.
    ///
    /// # Panics
    /// If there is no such field, or that is beyond the rule's range.
    #[inline(always)]
    #[track_caller]
    pub fn field_source(&self, field: usize, row: usize, dx: i32, dy: i32) -> &'a [f32] {
        &self.src_fields[field][self.shifted_index(row, dx, dy)..][..self.padded_width()]
    }

    /// All values of each field, the halo's included. See [`index`](Self::index).
    #[inline(always)]
    #[doc(hidden)]
    pub fn field_planes(&self) -> &'a [&'a [f32]] {
        self.src_fields
    }

    /// How far apart the rows are in each of the [`field_planes`](Self::field_planes).
    #[inline(always)]
    #[doc(hidden)]
    pub fn stride(&self) -> usize {
        self.src_stride
    }

    /// Where a field's next values in `row` go. A step must write those of every field.
    ///
    /// # Panics
    /// If there is no such field.
    #[inline(always)]
    #[track_caller]
    pub fn field_output(&mut self, field: usize, row: usize) -> &mut [f32] {
        let length = self.padded_width();
        &mut self.dst_fields[field][row * self.dst_stride..][..length]
    }

    /// A cell that sees states as far as `range`, and takes the means of `kernels` when it is asked.
    #[inline(always)]
    pub(crate) fn cell_with_kernels<'k>(
        &self,
        (column, row): (usize, usize),
        range: usize,
        kernels: &'k [(&'k Kernel, usize)],
    ) -> Cell<'k>
    where
        'a: 'k,
    {
        let patch = self.patch(column, row, range);
        let fields =
            FieldPatch { planes: self.src_fields, halo: self.range, kernels, loaded: None };
        Cell { fields, ..Cell::new(patch, self.place.offset(column, row), self.world) }
    }

    #[inline(never)]
    pub(super) fn one_by_one_with_fields<R: Rule>(&mut self, rule: &R) {
        let range = usize::from(rule.shape().range);
        let kernels = rule.kernels();
        for row in 0..self.height {
            for column in 0..self.width {
                let cell = self.cell_with_kernels((column, row), range, &kernels);
                self.output(row)[column] = rule.next(&cell);
                for (field, &value) in
                    next_fields(rule, &cell)[..R::FIELDS.len()].iter().enumerate()
                {
                    self.field_output(field, row)[column] = value;
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn in_lanes_with_fields<R: Rule>(&mut self, rule: &R, range: usize) {
        let kernels = rule.kernels();
        let has_states = !rule.shape().fields_alone;
        let padded = self.padded_width();
        let mut means = vec![0.0; kernels.len() * padded];
        let mut next = [[0.0; LANES]; MAX_FIELDS];
        for row in 0..self.height {
            for (&(kernel, field), line) in kernels.iter().zip(means.chunks_mut(padded)) {
                let first = self.index(0, row);
                kernel.mean_along_row(
                    self.src_fields[field],
                    first,
                    self.src_stride,
                    line,
                    self.isa,
                );
            }
            for column in (0..self.width).step_by(LANES) {
                let block = self.block::<R>(column, row, range, &means);
                if has_states {
                    let mut states = [0; LANES];
                    block.each_cell::<R>(
                        #[inline(always)]
                        |lane, cell| states[lane] = rule.next(cell),
                    );
                    self.output(row)[column..][..LANES].copy_from_slice(&states);
                }
                block.each_cell::<R>(
                    #[inline(always)]
                    |lane, cell| {
                        let values = next_fields(rule, cell);
                        for field in 0..R::FIELDS.len() {
                            next[field][lane] = values[field];
                        }
                    },
                );
                for (field, values) in next[..R::FIELDS.len()].iter().enumerate() {
                    self.field_output(field, row)[column..][..LANES].copy_from_slice(values);
                }
            }
        }
    }

    /// `means` holds a padded row for each kernel.
    #[inline(always)]
    fn block<'m, R: Rule>(
        &self,
        column: usize,
        row: usize,
        range: usize,
        means: &'m [f32],
    ) -> Block<'m>
    where
        'a: 'm,
    {
        let patch = self.patch(column, row, range);
        let first_of_row = self.place.offset(0, row);
        let mut block = Block {
            patch,
            place: Place { x_low: first_of_row.x_low + column as i32, ..first_of_row },
            world: self.world,
            fields: FieldPatch { planes: self.src_fields, halo: self.range, ..Default::default() },
            windows: [[&[0.0; LANES + 2]; 3]; MAX_FIELDS],
            means: [&[f32::NAN; LANES]; MAX_KERNELS],
        };
        let middles = [patch.center - patch.stride, patch.center, patch.center + patch.stride];
        for field in 0..R::FIELDS.len() {
            for (window, middle) in block.windows[field].iter_mut().zip(middles) {
                *window = first_chunk(&self.src_fields[field][middle - 1..]);
            }
        }
        for (lanes, line) in block.means.iter_mut().zip(means.chunks(self.padded_width())) {
            *lanes = first_chunk(&line[column..]);
        }
        block
    }
}

/// 64 cells of a row. Arrays of known lengths prove that every load is safe.
struct Block<'a> {
    patch: Patch<'a>,
    place: Place,
    world: &'a World,
    fields: FieldPatch<'a>,
    /// For each field, the row above, the row itself and the row below.
    windows: [[&'a Window; 3]; MAX_FIELDS],
    /// Those of missing kernels are not numbers. A check of the index would rule out vector code.
    means: [&'a [f32; LANES]; MAX_KERNELS],
}

impl Block<'_> {
    #[inline(always)]
    fn each_cell<R: Rule>(&self, mut visit: impl FnMut(usize, &Cell)) {
        each_lane(
            self.patch,
            self.place,
            self.world,
            #[inline(always)]
            |n, cell| {
                let mut near = [[0.0; 9]; MAX_FIELDS];
                for (values, [a, b, c]) in near.iter_mut().zip(self.windows).take(R::FIELDS.len()) {
                    *values = [
                        a[n],
                        a[n + 1],
                        a[n + 2],
                        b[n],
                        b[n + 1],
                        b[n + 2],
                        c[n],
                        c[n + 1],
                        c[n + 2],
                    ];
                }
                let mut means = [0.0; MAX_KERNELS];
                for (mean, lanes) in means.iter_mut().zip(self.means) {
                    *mean = lanes[n];
                }
                let loaded = Loaded { near: &near[..R::FIELDS.len()], means: &means };
                visit(
                    n,
                    &Cell { fields: FieldPatch { loaded: Some(loaded), ..self.fields }, ..cell },
                );
            },
        );
    }
}

#[inline(always)]
fn next_fields<R: Rule>(rule: &R, cell: &Cell) -> [f32; MAX_FIELDS] {
    let mut values = [0.0; MAX_FIELDS];
    let next = &mut values[..R::FIELDS.len()];
    for (field, value) in next.iter_mut().enumerate() {
        *value = cell.field(field);
    }
    rule.next_fields(cell, next);
    values
}

#[inline(always)]
fn first_chunk<const N: usize>(values: &[f32]) -> &[f32; N] {
    values.first_chunk().expect("rows are padded to a multiple of 64")
}

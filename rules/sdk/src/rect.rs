//! The row loop, compiled once for each instruction set.

mod fields;
mod windows;

pub(crate) use self::fields::MAX_KERNELS;
use crate::cell::{Cell, FieldPatch, Patch};
use crate::chance::Place;
use crate::{Rule, World, abi};

const LANES: usize = 64;

/// A rectangle of cells to compute, for rules that override [`Rule::step`].
///
/// Rows are padded to a multiple of 64 cells, so that loops need no tail. Source padding holds
/// valid states, and whatever is written to output padding is ignored.
pub struct Rect<'a> {
    /// Starts `range` rows above and `range` columns left of the first cell.
    pub(crate) src: &'a [u8],
    pub(crate) src_stride: usize,
    pub(crate) dst: &'a mut [u8],
    pub(crate) dst_stride: usize,
    /// Each field's values, with the same indices as `src` and `dst`.
    pub(crate) src_fields: &'a [&'a [f32]],
    pub(crate) dst_fields: Vec<&'a mut [f32]>,
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) range: usize,
    pub(crate) place: Place,
    pub(crate) world: &'a World,
    pub(crate) isa: u32,
}

impl<'a> Rect<'a> {
    /// The number of columns to compute.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The width rounded up to a multiple of 64: the length of every row.
    #[inline(always)]
    pub fn padded_width(&self) -> usize {
        self.width.next_multiple_of(LANES)
    }

    /// The number of rows to compute.
    #[inline(always)]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The width of its halo.
    #[inline(always)]
    pub fn range(&self) -> usize {
        self.range
    }

    /// For each cell of `row`, the state of the cell `dx` to its right and `dy` below it.
    ///
    /// # Panics
    /// If that is beyond the rule's range.
    #[inline(always)]
    #[track_caller]
    pub fn source(&self, row: usize, dx: i32, dy: i32) -> &'a [u8] {
        &self.src[self.shifted_index(row, dx, dy)..][..self.padded_width()]
    }

    #[inline(always)]
    #[track_caller]
    fn shifted_index(&self, row: usize, dx: i32, dy: i32) -> usize {
        let distance = dx.unsigned_abs().max(dy.unsigned_abs()) as usize;
        assert!(distance <= self.range, "({dx}, {dy}) is beyond the rule's range");
        let shift = dy as isize * self.src_stride as isize + dx as isize;
        self.index(0, row).wrapping_add_signed(shift)
    }

    /// A row of the source with its halo: it starts `range` cells left of the rectangle, and ends as
    /// many right of it. `row` may lie that far above or below the rectangle too.
    ///
    /// # Panics
    /// If `row` is beyond the rule's range.
    #[inline(always)]
    #[track_caller]
    pub fn row_with_halo(&self, row: isize) -> &'a [u8] {
        let from_top = self.range.wrapping_add_signed(row);
        assert!(from_top < self.height + 2 * self.range, "row {row} is beyond the rule's range");
        &self.src[from_top * self.src_stride..][..self.width + 2 * self.range]
    }

    /// The first cell's position, and what its chance depends on.
    #[inline(always)]
    pub fn place(&self) -> Place {
        self.place
    }

    /// The world's size and edges.
    #[inline(always)]
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// The widest instructions to use, as one of the ABI's `ISA_` values.
    #[inline(always)]
    pub fn isa(&self) -> u32 {
        self.isa
    }

    /// Where the next states of `row` go.
    #[inline(always)]
    pub fn output(&mut self, row: usize) -> &mut [u8] {
        let length = self.padded_width();
        &mut self.dst[row * self.dst_stride..][..length]
    }

    /// One cell, with its position and chance.
    #[inline(always)]
    pub fn cell(&self, column: usize, row: usize) -> Cell<'a> {
        self.cell_with_kernels((column, row), self.range, &[])
    }

    /// Fills the rectangle from [`Rule::next`] and [`Rule::next_fields`]. This is what
    /// [`Rule::step`] does by default.
    #[inline(always)]
    pub fn each_cell<R: Rule>(&mut self, rule: &R) {
        // Lanes add their index to 32 bits of x, which must not carry.
        let carries = self.place.x_low.checked_add_unsigned(self.padded_width() as u32).is_none();
        // A rule's `step` may pass another rule, which then sees as far as the first one.
        let has_other_range = R::FIELDS.is_empty() && usize::from(rule.shape().range) != self.range;
        if carries || self.width < 4 || has_other_range {
            self.one_by_one(rule);
        } else if !R::FIELDS.is_empty() {
            // The halo may be wider than the rule's own range, for its kernels.
            match usize::from(rule.shape().range) {
                1 => self.in_lanes_with_fields(rule, 1),
                range => self.in_lanes_with_fields(rule, range),
            }
        } else {
            // As a constant, the range removes the helpers' slow paths. Most rules have only one,
            // and the compiler then leaves out the other loops.
            match rule.shape().range {
                1 => self.in_lanes(rule, 1),
                2 => self.in_windows::<R, 5>(rule),
                3 => self.in_windows::<R, 7>(rule),
                range => self.in_lanes(rule, range.into()),
            }
        }
    }

    #[inline(always)]
    fn in_lanes<R: Rule>(&mut self, rule: &R, range: usize) {
        for row in 0..self.height {
            let place = self.place.offset(0, row);
            for column in (0..self.width).step_by(LANES) {
                let patch = self.patch(column, row, range);
                let place = Place { x_low: place.x_low + column as i32, ..place };
                let mut next = [0; LANES];
                each_lane(
                    patch,
                    place,
                    self.world,
                    #[inline(always)]
                    |lane, cell| next[lane] = rule.next(&cell),
                );
                self.dst[row * self.dst_stride + column..][..LANES].copy_from_slice(&next);
            }
        }
    }

    /// A plain loop that makes one call for each cell.
    #[inline(never)]
    fn one_by_one<R: Rule>(&mut self, rule: &R) {
        #[inline(never)]
        fn next<R: Rule, const NEAR: bool>(rule: &R, rect: &Rect, column: usize, row: usize) -> u8 {
            let patch = rect.patch(column, row, if NEAR { 1 } else { rect.range });
            rule.next(&Cell::new(patch, rect.place.offset(column, row), rect.world))
        }
        if !R::FIELDS.is_empty() {
            return self.one_by_one_with_fields(rule);
        }
        let next = if self.range == 1 { next::<R, true> } else { next::<R, false> };
        for row in 0..self.height {
            for column in 0..self.width {
                self.dst[row * self.dst_stride + column] = next(rule, self, column, row);
            }
        }
    }

    /// Where a cell of the rectangle lies in each of the [`field_planes`](Self::field_planes).
    #[inline(always)]
    #[doc(hidden)]
    pub fn index(&self, column: usize, row: usize) -> usize {
        (row + self.range) * self.src_stride + self.range + column
    }

    #[inline(always)]
    fn patch(&self, column: usize, row: usize, range: usize) -> Patch<'a> {
        Patch { cells: self.src, center: self.index(column, row), stride: self.src_stride, range }
    }
}

/// Copying the neighbors to local arrays first proves that every load is safe. Without that, a
/// rule that uses `&&` or returns early needs masked loads, which AVX2 lacks for bytes.
#[inline(always)]
fn each_lane<'a>(
    patch: Patch<'a>,
    place: Place,
    world: &'a World,
    mut visit: impl FnMut(usize, Cell<'a>),
) {
    let Patch { cells, center, stride, .. } = patch;
    patch.check_room(LANES);
    // Nine variables, since the proof fails for rows of one array.
    let [above, level, below] = [center - stride, center, center + stride];
    let (a, b, c) = shifted_copies(cells, above);
    let (d, e, f) = shifted_copies(cells, level);
    let (g, h, i) = shifted_copies(cells, below);
    for n in 0..LANES {
        visit(
            n,
            Cell {
                near: [a[n], b[n], c[n], d[n], e[n], f[n], g[n], h[n], i[n]],
                patch: Patch { center: center + n, ..patch },
                fields: FieldPatch::default(),
                place: Place { x_low: place.x_low + n as i32, ..place },
                world,
            },
        );
    }
}

#[inline(always)]
fn shifted_copies(cells: &[u8], middle: usize) -> ([u8; LANES], [u8; LANES], [u8; LANES]) {
    let row = &cells[middle - 1..][..LANES + 2];
    let mut copies = ([0; LANES], [0; LANES], [0; LANES]);
    copies.0.copy_from_slice(&row[..LANES]);
    copies.1.copy_from_slice(&row[1..=LANES]);
    copies.2.copy_from_slice(&row[2..]);
    copies
}

/// Runs `rule` with the widest instructions that both the host and the processor allow.
pub(crate) fn step<R: Rule>(rule: &R, rect: &mut Rect) {
    let isa = rect.isa;
    match if isa > abi::ISA_AVX512 { abi::ISA_BASELINE } else { isa.min(abi::best_isa()) } {
        abi::ISA_SCALAR => rect.one_by_one(rule),
        // SAFETY: `best_isa` found these features.
        #[cfg(target_arch = "x86_64")]
        abi::ISA_AVX2 => unsafe { step_avx2(rule, rect) },
        // SAFETY: `best_isa` found these features.
        #[cfg(target_arch = "x86_64")]
        abi::ISA_AVX512 => unsafe { step_avx512(rule, rect) },
        _ => step_baseline(rule, rect),
    }
}

#[inline(never)]
fn step_baseline<R: Rule>(rule: &R, rect: &mut Rect) {
    rule.step(rect);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn step_avx2<R: Rule>(rule: &R, rect: &mut Rect) {
    rule.step(rect);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
fn step_avx512<R: Rule>(rule: &R, rect: &mut Rect) {
    rule.step(rect);
}

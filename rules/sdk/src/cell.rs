//! One cell's view of the world, with helpers that compile to vector code.

use crate::chance::{Place, Probability};
use crate::{Kernel, World};

/// Which of the cells within range count as neighbors. A cell is not its own neighbor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Neighborhood {
    /// A square: 8 cells at range 1.
    Moore = 0b11,
    /// A diamond: 4 cells at range 1.
    VonNeumann = 0b00,
    /// A hexagon on a sheared grid, as in Golly: at range 1, all but northeast and southwest.
    Hex = 0b01,
}

impl Neighborhood {
    /// Whether the cell at (`dx`, `dy`) is a neighbor at `range`.
    #[inline(always)]
    pub fn contains(self, dx: i32, dy: i32, range: i32) -> bool {
        let square = dx.abs().max(dy.abs());
        let distance = match self {
            Self::Moore => square,
            Self::VonNeumann => dx.abs() + dy.abs(),
            Self::Hex => square.max((dx - dy).abs()),
        };
        (1..=range).contains(&distance)
    }

    /// All ones if the neighborhood has the corners along this diagonal, for which each of the
    /// discriminant's bits stands. That saves a branch.
    #[inline(always)]
    fn mask(self, diagonal: u8) -> u8 {
        (self as u8 >> diagonal & 1).wrapping_neg()
    }

    /// The (dx, dy) of each neighbor at `range`, row by row.
    pub fn offsets(self, range: i32) -> Vec<(i32, i32)> {
        let square = (-range..=range).flat_map(|dy| (-range..=range).map(move |dx| (dx, dy)));
        square.filter(|&(dx, dy)| self.contains(dx, dy, range)).collect()
    }
}

/// The state after `state` in the cycle 1, 2, …, `last`, 1. Far faster than `%`.
#[inline(always)]
pub fn next_in_cycle(state: u8, last: u8) -> u8 {
    // With a branch here, the compiler would count the neighbors once for each side of it.
    std::hint::select_unpredictable(state == last, 1, state.wrapping_add(1))
}

/// A cell and its surroundings. x grows to the right and y downward.
pub struct Cell<'a> {
    /// The 3×3 block, row by row. As values, they become vector registers.
    pub(crate) near: [u8; 9],
    pub(crate) patch: Patch<'a>,
    pub(crate) fields: FieldPatch<'a>,
    pub(crate) place: Place,
    pub(crate) world: &'a World,
}

/// Rows of cells that reach at least `range` beyond `center` on every side.
#[derive(Clone, Copy)]
pub(crate) struct Patch<'a> {
    pub cells: &'a [u8],
    pub center: usize,
    pub stride: usize,
    pub range: usize,
}

/// The fields around one cell.
#[derive(Clone, Copy, Default)]
pub(crate) struct FieldPatch<'a> {
    /// Each field's values, with the same indices as the cell's states.
    pub planes: &'a [&'a [f32]],
    /// The width of the halo, which a kernel may make wider than the rule's range.
    pub halo: usize,
    pub kernels: &'a [(&'a Kernel, usize)],
    /// Only the row loop has these. Without them, a cell reads the planes.
    pub loaded: Option<Loaded<'a>>,
}

/// What has been read or computed for a cell beforehand. As values, these become vector registers.
#[derive(Clone, Copy)]
pub(crate) struct Loaded<'a> {
    /// Each field's 3×3 block, row by row.
    pub near: &'a [[f32; 9]],
    /// The result of each kernel.
    pub means: &'a [f32],
}

impl<'a> Cell<'a> {
    #[inline(always)]
    pub(crate) fn new(patch: Patch<'a>, place: Place, world: &'a World) -> Self {
        let Patch { cells, center, stride, .. } = patch;
        patch.check_room(1);
        let row = |middle: usize| &cells[middle - 1..middle + 2];
        let (a, b, c) = (row(center - stride), row(center), row(center + stride));
        let near = [a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]];
        Self { near, patch, fields: FieldPatch::default(), place, world }
    }

    /// The cell's own state.
    #[inline(always)]
    pub fn state(&self) -> u8 {
        self.near[4]
    }

    /// The state of the cell `dx` to the right and `dy` below.
    ///
    /// # Panics
    /// If that is beyond the rule's range.
    #[inline(always)]
    #[track_caller]
    pub fn at(&self, dx: i32, dy: i32) -> u8 {
        let Patch { cells, center, stride, range } = self.patch;
        let distance = dx.unsigned_abs().max(dy.unsigned_abs()) as usize;
        if range <= 1 && distance <= 1 {
            return self.near[(dy * 3 + dx + 4) as usize];
        }
        if distance > range {
            beyond_range(dx, dy, range);
        }
        let index = center.wrapping_add_signed(dy as isize * stride as isize + dx as isize);
        // SAFETY: whoever made the cell has called `check_room`. The compiler does not
        // always remove a second check, and a rule then gets no vector code.
        unsafe { *cells.get_unchecked(index) }
    }

    /// How many neighbors within the rule's range are in `state`, up to 255.
    #[inline(always)]
    pub fn count(&self, neighborhood: Neighborhood, state: u8) -> u8 {
        self.count_where(neighborhood, |neighbor| neighbor == state)
    }

    /// How many neighbors within the rule's range pass `test`, up to 255.
    #[inline(always)]
    pub fn count_where(&self, neighborhood: Neighborhood, test: impl Fn(u8) -> bool) -> u8 {
        match self.patch.range {
            1 => {}
            2 | 3 => return self.patch.count_in_window(neighborhood, test),
            _ => return self.patch.count_where(neighborhood, test),
        }
        let one = |index: usize| u8::from(test(self.near[index]));
        let sides = one(1) + one(3) + one(5) + one(7);
        let corners =
            ((one(0) + one(8)) & neighborhood.mask(0)) + ((one(2) + one(6)) & neighborhood.mask(1));
        // The mask changes nothing, but lets the compiler drop most of `Set::contains`.
        (sides + corners) & 15
    }

    /// 32 random bits, fixed by the seed, the generation, the position and `stream`. Use another
    /// stream for each independent decision. A rule that calls this is not pure.
    #[inline(always)]
    pub fn chance(&self, stream: u32) -> u32 {
        self.place.chance(stream)
    }

    /// Whether an event of this probability happens here and now. See [`chance`](Self::chance).
    #[inline(always)]
    pub fn happens(&self, probability: Probability, stream: u32) -> bool {
        probability.happens(self.chance(stream))
    }

    /// What [`chance`](Self::chance) gives the cell `dx` to the right and `dy` below, so that two
    /// cells can agree on one draw, across a seam too. `None` beyond a dead edge.
    #[inline(always)]
    pub fn neighbor_chance(&self, dx: i32, dy: i32, stream: u32) -> Option<u32> {
        let (x, y) = self.locate_neighbor(dx, dy)?;
        Some(self.place.at(x, y).chance(stream))
    }

    /// Whether there is a cell `dx` to the right and `dy` below, rather than a dead edge. A pure
    /// rule that calls this must say so with [`Shape::sees_edges`](crate::Shape::sees_edges).
    #[inline(always)]
    pub fn has_neighbor(&self, dx: i32, dy: i32) -> bool {
        self.locate_neighbor(dx, dy).is_some()
    }

    #[inline(always)]
    fn locate_neighbor(&self, dx: i32, dy: i32) -> Option<(i64, i64)> {
        let (x, y) = self.position();
        self.world.locate(x.wrapping_add(dx.into()), y.wrapping_add(dy.into()))
    }

    /// The world's size and edges.
    #[inline(always)]
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// The cell's (x, y) in the world. A rule that calls this is not pure.
    #[inline(always)]
    pub fn position(&self) -> (i64, i64) {
        (self.place.x(), self.place.y)
    }

    /// The generation that the cell is in. A rule that calls this is not pure.
    #[inline(always)]
    pub fn generation(&self) -> u64 {
        self.place.generation
    }

    /// The cell's own value of the field with this index in [`Rule::FIELDS`](crate::Rule::FIELDS).
    ///
    /// # Panics
    /// If there is no such field.
    #[inline(always)]
    #[track_caller]
    pub fn field(&self, field: usize) -> f32 {
        self.field_at(field, 0, 0)
    }

    /// A field's value in the cell `dx` to the right and `dy` below. Beyond a dead edge it is at rest.
    ///
    /// # Panics
    /// If there is no such field, or that is beyond the rule's range.
    #[inline(always)]
    #[track_caller]
    pub fn field_at(&self, field: usize, dx: i32, dy: i32) -> f32 {
        let distance = dx.unsigned_abs().max(dy.unsigned_abs()) as usize;
        if let Some(loaded) = self.fields.loaded
            && distance <= 1
        {
            return loaded.near[field][(dy * 3 + dx + 4) as usize];
        }
        let FieldPatch { planes, halo, .. } = self.fields;
        assert!(field < planes.len(), "the rule has no field {field}");
        assert!(distance <= halo, "({dx}, {dy}) is beyond the rule's range, {halo}");
        let shift = dy as isize * self.patch.stride as isize + dx as isize;
        planes[field][self.patch.center.wrapping_add_signed(shift)]
    }

    /// A field's Laplacian with five points: `((left + right) + (above + below)) - 4 * own`.
    #[inline(always)]
    #[track_caller]
    pub fn laplacian(&self, field: usize) -> f32 {
        let across = self.field_at(field, -1, 0) + self.field_at(field, 1, 0);
        let down = self.field_at(field, 0, -1) + self.field_at(field, 0, 1);
        (across + down) - 4.0 * self.field(field)
    }

    /// The result of the kernel with this index in [`Rule::kernels`](crate::Rule::kernels): the
    /// weighted mean of its field around the cell.
    ///
    /// # Panics
    /// If there is no such kernel, though vector code may give NaN instead. A cell from
    /// [`Rect::cell`](crate::Rect::cell) has none.
    #[inline(always)]
    #[track_caller]
    pub fn weighted_mean(&self, kernel: usize) -> f32 {
        if let Some(loaded) = self.fields.loaded {
            return loaded.means[kernel];
        }
        assert!(kernel < self.fields.kernels.len(), "the cell has no kernel {kernel}");
        let (weights, field) = self.fields.kernels[kernel];
        weights.mean(|dx, dy| self.field_at(field, dx, dy))
    }
}

/// Apart from [`Cell::at`], so that a loop around that is small enough for the compiler to unroll.
#[cold]
#[track_caller]
fn beyond_range(dx: i32, dy: i32, range: usize) -> ! {
    panic!("at({dx}, {dy}) is beyond the rule's range, {range}")
}

impl<'a> Patch<'a> {
    /// Around the middle of a square that is just large enough.
    #[inline(always)]
    pub fn of_square(cells: &'a [u8], range: usize) -> Self {
        Self { cells, center: cells.len() / 2, stride: 2 * range + 1, range }
    }

    /// Panics unless the rows hold all that this many cells from `center` on can see beyond range 1.
    #[inline(always)]
    pub fn check_room(self, cells: usize) {
        if self.range > 1 {
            let reach = self.range * (self.stride + 1);
            assert!(
                reach <= self.center
                    && self.center < self.cells.len().saturating_sub(reach + cells - 1)
            );
        }
    }

    /// For ranges up to 3. It has no loop, since only an innermost loop becomes vector code.
    #[inline(always)]
    fn count_in_window(self, neighborhood: Neighborhood, test: impl Fn(u8) -> bool) -> u8 {
        let range = self.range as i32;
        // By the smallest neighborhood that has them: the diamond, the hexagon or the square.
        let mut counts = [0u8; 3];
        macro_rules! for_each {
            ($name:ident, $body:block) => {
                for_each!($name, $body, [-3, -2, -1, 0, 1, 2, 3])
            };
            ($name:ident, $body:block, [$($value:literal),*]) => {
                $({ let $name: i32 = $value; $body })*
            };
        }
        for_each!(dy, {
            for_each!(dx, {
                if Neighborhood::Moore.contains(dx, dy, range) {
                    let ring = usize::from(!Neighborhood::VonNeumann.contains(dx, dy, range))
                        + usize::from(!Neighborhood::Hex.contains(dx, dy, range));
                    let shift = dy as isize * self.stride as isize + dx as isize;
                    counts[ring] +=
                        u8::from(test(self.cells[self.center.wrapping_add_signed(shift)]));
                }
            });
        });
        counts[0] + (counts[1] & neighborhood.mask(0)) + (counts[2] & neighborhood.mask(1))
    }

    fn count_where(self, neighborhood: Neighborhood, test: impl Fn(u8) -> bool) -> u8 {
        let range = self.range as i32;
        let corner = self.center - self.range * (self.stride + 1);
        let mut count = 0u32;
        for (dy, row) in (-range..=range).zip(self.cells[corner..].chunks(self.stride)) {
            for (dx, &state) in (-range..=range).zip(row) {
                count += u32::from(neighborhood.contains(dx, dy, range) && test(state));
            }
        }
        count.min(255) as u8
    }
}

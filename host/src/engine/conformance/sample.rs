//! Random cells for a rule's `step`, in buffers that reveal what it does to them.

use rulelab_sdk::abi::MAX_FIELDS;

use super::support::require;
use crate::engine::bytes::check_states;
use crate::engine::random::{Purpose, Random};
use crate::engine::vector;
use crate::plugin::{FieldBuffers, Instance, Isa, Moment, Rows};
use crate::world::{Edges, Field, Grid, Rect, Size};

/// Watched cells around every buffer.
const GUARD: usize = 8;

/// What a rule has made of one cell.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct NextCell {
    pub state: u8,
    /// The bits of each field, and zero after the last.
    fields: [u32; MAX_FIELDS as usize],
}

impl NextCell {
    pub fn is_empty(&self, rule: &Instance) -> bool {
        let mut fields = rule.traits.fields.iter().zip(self.fields);
        self.state == 0 && fields.all(|(field, bits)| field.is_at_rest(f32::from_bits(bits)))
    }

    pub fn check_states(rule: &Instance, cells: &[Self]) -> Result<(), String> {
        check_states(rule, Isa::Baseline, &Vec::from_iter(cells.iter().map(|cell| cell.state)))
    }
}

/// What a field's buffer holds before a step, if that of the states holds `background`.
fn field_background(background: u8) -> f32 {
    f32::from_bits(u32::from_ne_bytes([background; 4]))
}

/// This many random values within the field's range.
pub fn random_values(field: &Field, count: usize, random: &mut Random) -> Vec<f32> {
    const STEPS: usize = 1 << 20;
    let mut value = |_| {
        let share = random.below(STEPS) as f32 / STEPS as f32;
        field.low * (1.0 - share) + field.high * share
    };
    (0..count).map(&mut value).collect()
}

/// Random cells with their halo.
#[derive(Clone)]
pub struct Sample {
    pub cells: Vec<u8>,
    fields: Vec<Vec<f32>>,
    pub width: usize,
    pub height: usize,
    range: usize,
    pub moment: Moment,
}

impl Sample {
    pub fn new(rule: &Instance, round: u64) -> Self {
        let mut random = Random::new(Purpose::Test, round, 0, 0);
        let width = 131;
        let height = 23;
        let range = rule.traits.range;
        // With many states, few neighborhoods would do anything unless some rounds use only a few.
        let states = if round.is_multiple_of(2) { rule.states() } else { rule.states().min(3) };
        let empty = [0, 0, 50, 85][round as usize % 4];
        let mut state = |_| if random.below(100) < empty { 0 } else { random.below(states) as u8 };
        let count = (width + 2 * range) * (height + 2 * range);
        let cells = (0..count).map(&mut state).collect();
        let fields = rule
            .traits
            .fields
            .iter()
            .map(|field| random_values(field, count, &mut random))
            .collect();
        // Around the origin, and across the place where 32 bits of x overflow.
        let x = [-70, (1 << 31) - 70, -(1 << 40)][round as usize % 3];
        let moment = Moment { x, y: -11, generation: round * 37, seed: round, world: None };
        Self { cells, fields, width, height, range, moment }.at(rule, moment)
    }

    /// The same cells at another moment: on the plane, unless the rule needs a finite world.
    pub fn at(&self, rule: &Instance, moment: Moment) -> Self {
        let sample = Self { moment, ..self.clone() };
        match rule.traits.needs.edges_near(Edges::Infinite) {
            Edges::Infinite => sample,
            edges => sample.in_world(rule, edges),
        }
    }

    /// The same cells, at the top left of the smallest world that holds them and suits the rule.
    pub fn in_world(&self, rule: &Instance, edges: Edges) -> Self {
        let size = suitable_size(rule, self.width, self.height);
        Self { moment: self.moment_in_world(size.width(), size.height(), edges), ..self.clone() }
    }

    /// Its moment, as the top left cell of a world of this size.
    pub fn moment_in_world(&self, width: usize, height: usize, edges: Edges) -> Moment {
        let Moment { x, y, generation, seed, .. } = self.moment;
        let size = Size::new(width as i64, height as i64).unwrap_or_default();
        let centered = Moment::of_world(Grid { size, edges }, generation, seed);
        centered.moved(x - centered.x, y - centered.y)
    }

    pub fn stride(&self) -> usize {
        self.width + 2 * self.range
    }

    pub fn part(&self, x: usize, y: usize, width: usize, height: usize) -> Self {
        let with_halo = |x: usize, y: usize, width: usize, height: usize| {
            Rect::new(x as i64, y as i64, width as u64, height as u64).grown(self.range as i64)
        };
        let whole = with_halo(0, 0, self.width, self.height);
        let part = with_halo(x, y, width, height);
        let cells = part.rows_within(whole, &self.cells).flatten().copied().collect();
        let cut = |values: &Vec<f32>| part.rows_within(whole, values).flatten().copied().collect();
        let fields = self.fields.iter().map(cut).collect();
        let moment =
            Moment { x: self.moment.x + x as i64, y: self.moment.y + y as i64, ..self.moment };
        Self { cells, fields, width, height, range: self.range, moment }
    }

    pub fn clear(&mut self, rule: &Instance) {
        self.cells.fill(0);
        for (values, field) in self.fields.iter_mut().zip(&rule.traits.fields) {
            values.fill(field.rest);
        }
    }

    /// The next cells. Two backgrounds reveal any cell that is left unwritten, or wrongly written.
    pub fn next(&self, rule: &Instance) -> Result<Vec<NextCell>, String> {
        let [one, other] =
            [0xa5, 0x5a].map(|background| self.next_with(rule, Isa::best(), background));
        let one = one?;
        let other = other?;
        let pairs = || one.iter().zip(&other);
        let unwritten = pairs().any(|(one, other)| (one.state, other.state) == (0xa5, 0x5a));
        require(!unwritten, "`step` leaves some cells of its rectangle unwritten")?;
        let backgrounds = [0xa5, 0x5a].map(|background| field_background(background).to_bits());
        for (index, field) in rule.traits.fields.iter().enumerate() {
            let unwritten =
                pairs().any(|(one, other)| [one.fields[index], other.fields[index]] == backgrounds);
            require(
                !unwritten,
                &format!("`step` leaves the field `{}` unwritten in some cells", field.name),
            )?;
        }
        NextCell::check_states(rule, &one)?;
        Ok(one)
    }

    pub fn next_with(
        &self,
        rule: &Instance,
        isa: Isa,
        background: u8,
    ) -> Result<Vec<NextCell>, String> {
        // Valid values beyond the halo, but not the same ones for every tiling.
        let beyond = (self.width % 2) as u8;
        let mut states = Buffers::new(self, &self.cells, beyond, background);
        let buffers_of = |values: &Vec<f32>| {
            Buffers::new(self, values, beyond.into(), field_background(background))
        };
        let mut fields: Vec<Buffers<f32>> = self.fields.iter().map(buffers_of).collect();

        let Buffers { stride, corner, .. } = states;
        let from =
            Rows { cells: &states.src[..], first: corner + self.range * (stride + 1), stride };
        let to = Rows { cells: &mut states.dst[..], first: corner, stride };
        let (src, dst) =
            fields.iter_mut().map(|field| (&field.src[..], &mut field.dst[..])).unzip();
        rule.step_with_fields(
            from,
            to,
            &mut FieldBuffers { src, dst },
            (self.width, self.height),
            self.moment,
            isa,
        )
        .map_err(|cause| format!("`step` failed: {cause}"))?;

        let state_of = |state: u8| if rule.traits.fields_alone { 0 } else { state };
        let cell_of = |state: u8| NextCell { state: state_of(state), fields: Default::default() };
        let mut next: Vec<NextCell> = states.output(self)?.into_iter().map(cell_of).collect();
        for (index, field) in fields.into_iter().enumerate() {
            let mut values = field.output(self)?;
            vector::flush_and_check(isa, &mut values);
            for (cell, value) in next.iter_mut().zip(values) {
                // Random cells may well give a NaN, whose bits mean nothing.
                cell.fields[index] = if value.is_nan() { f32::NAN } else { value }.to_bits();
            }
        }
        Ok(next)
    }
}

/// The source and the destination of the states or of one field, with guards around them.
struct Buffers<T> {
    src: Vec<T>,
    dst: Vec<T>,
    src_before: Vec<T>,
    background: T,
    stride: usize,
    /// The index that follows the guard at the top left.
    corner: usize,
}

impl<T: Copy + PartialEq> Buffers<T> {
    fn new(sample: &Sample, values: &[T], beyond: T, background: T) -> Self {
        let stride = sample.width.next_multiple_of(64) + 2 * (sample.range + GUARD);
        let corner = GUARD * (stride + 1);
        let length = stride * (sample.height + 2 * (sample.range + GUARD));
        let mut src = vec![beyond; length];
        for (line, row) in src[corner..].chunks_mut(stride).zip(values.chunks(sample.stride())) {
            line[..row.len()].copy_from_slice(row);
        }
        Self {
            src_before: src.clone(),
            src,
            dst: vec![background; length],
            background,
            stride,
            corner,
        }
    }

    /// What a step has written, unless it has written where it must not.
    fn output(mut self, sample: &Sample) -> Result<Vec<T>, String> {
        require(
            std::hint::black_box(&mut self.src) == &self.src_before,
            "`step` writes to its source",
        )?;
        let mut output = Vec::new();
        for line in self.dst[self.corner..].chunks_mut(self.stride).take(sample.height) {
            output.extend_from_slice(&line[..sample.width]);
            line[..sample.width.next_multiple_of(64)].fill(self.background);
        }
        let is_untouched = self.dst.iter().all(|&value| value == self.background);
        require(is_untouched, "`step` writes outside its rectangle")?;
        Ok(output)
    }
}

/// The smallest size from this one up that suits the rule.
pub fn suitable_size(rule: &Instance, width: usize, height: usize) -> Size {
    rule.traits.needs.size_near(Size::new(width as i64, height as i64).unwrap_or_default())
}

/// The kinds of finite world that suit the rule.
pub fn finite_edges(rule: &Instance) -> impl Iterator<Item = Edges> {
    rule.traits.needs.edges.iter().copied().filter(|&edges| edges != Edges::Infinite)
}

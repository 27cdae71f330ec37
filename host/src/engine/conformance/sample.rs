//! Random cells for a rule's `step`, in buffers that reveal what it does to them.

use super::require;
use crate::engine::bytes::check_states;
use crate::engine::random::{Purpose, Random};
use crate::plugin::{Instance, Isa, Moment, Rows};
use crate::world::{Edges, Rect, Size};

/// Watched cells around every buffer.
const GUARD: usize = 8;

/// Random cells with their halo.
#[derive(Clone)]
pub struct Sample {
    pub cells: Vec<u8>,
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
        let cells = (0..(width + 2 * range) * (height + 2 * range)).map(&mut state).collect();
        // Around the origin, and across the place where 32 bits of x overflow.
        let x = [-70, (1 << 31) - 70, -(1 << 40)][round as usize % 3];
        let moment = Moment { x, y: -11, generation: round * 37, seed: round, world: None };
        Self { cells, width, height, range, moment }.at(rule, moment)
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
        Moment::of_world(Rect::new(x, y, width as u64, height as u64), edges, generation, seed)
    }

    pub fn stride(&self) -> usize {
        self.width + 2 * self.range
    }

    pub fn part(&self, x: usize, y: usize, width: usize, height: usize) -> Self {
        let rows = self.cells.chunks(self.stride()).skip(y).take(height + 2 * self.range);
        let cells = rows.flat_map(|row| &row[x..][..width + 2 * self.range]).copied().collect();
        let moment =
            Moment { x: self.moment.x + x as i64, y: self.moment.y + y as i64, ..self.moment };
        Self { cells, width, height, range: self.range, moment }
    }

    /// The next states. Two backgrounds reveal any cell that is left unwritten, or wrongly written.
    pub fn next(&self, rule: &Instance) -> Result<Vec<u8>, String> {
        let [one, other] =
            [0xa5, 0x5a].map(|background| self.next_with(rule, Isa::best(), background));
        let one = one?;
        let other = other?;
        let unwritten = one.iter().zip(&other).any(|pair| pair == (&0xa5, &0x5a));
        require(!unwritten, "`step` leaves some cells of its rectangle unwritten")?;
        check_states(rule, Isa::Baseline, &one)?;
        Ok(one)
    }

    pub fn next_with(&self, rule: &Instance, isa: Isa, background: u8) -> Result<Vec<u8>, String> {
        let padded = self.width.next_multiple_of(64);
        let stride = padded + 2 * (self.range + GUARD);
        let corner = GUARD * (stride + 1);
        // Valid states beyond the halo, but not the same ones for every tiling.
        let length = stride * (self.height + 2 * (self.range + GUARD));
        let mut src = vec![(self.width % 2) as u8; length];
        for (line, row) in src[corner..].chunks_mut(stride).zip(self.cells.chunks(self.stride())) {
            line[..row.len()].copy_from_slice(row);
        }
        let before = src.clone();
        let mut dst = vec![background; length];
        let from = Rows { cells: &src[..], first: corner + self.range * (stride + 1), stride };
        let to = Rows { cells: &mut dst[..], first: corner, stride };
        rule.step(from, to, (self.width, self.height), self.moment, isa)
            .map_err(|cause| format!("`step` failed: {cause}"))?;
        require(std::hint::black_box(&mut src) == &before, "`step` writes to its source")?;

        let mut next = Vec::new();
        for line in dst[corner..].chunks_mut(stride).take(self.height) {
            next.extend_from_slice(&line[..self.width]);
            line[..padded].fill(background);
        }
        require(dst.iter().all(|&byte| byte == background), "`step` writes outside its rectangle")?;
        Ok(next)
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

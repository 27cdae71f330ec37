//! The infinite plane, and the choice of its engine. A tube or a strip has only `bytes`.
//!
//! Nothing cheap predicts whether HashLife will pay. So on `auto`, a run spends a small share of its
//! time on trials of it, and keeps whichever engine proves faster. All give the same cells.

mod plane_engine;

use std::time::{Duration, Instant};

pub use self::plane_engine::{PlaneEngine, bounds_of_bits, keys_in, quadtree_order, span_of_bits};
use super::bits::{BitRule, BitTiles};
use super::bytes::ByteTiles;
use super::step::{StepContext, StepError, StepGoal, pattern_too_large};
use super::{EngineChoice, hash};
use crate::world::{Grid, Rect, Tree};

/// HashLife gains by taking long steps, so it is not tried for shorter ones.
const LONG_STEP: u64 = 64;
/// The length of the first trial. Each later one is twice as long.
const FIRST_TURN: Duration = Duration::from_millis(2);
/// A trial may cost this share of the time on the direct engine since the last one,
const SHARE_OF_PAST: f64 = 0.1;
/// and this share of the time that the rest of the run would take.
const SHARE_OF_FUTURE: f64 = 0.01;
/// A step that repeats, as in the window, is expected this many times.
const EXPECTED_REPEATS: f64 = 100.0;
/// What a trial costs for each block: moving it there and back, and a turn that is long beside that.
const TRIAL_SECONDS_A_BLOCK: f64 = 150e-6;
/// HashLife loses without a second look at the direct engine if it is this many times slower.
const CLOSE: f64 = 4.0;
/// With more blocks than this, a pattern stays on HashLife even for short steps.
const MANY_BLOCKS: usize = 20_000;
const COUNT_BLOCKS_EVERY: Duration = Duration::from_millis(10);

pub struct Plane {
    pub engine: Box<dyn PlaneEngine>,
    pub grid: Grid,
    bits: Option<BitRule>,
    /// `None` if there is no choice of engine.
    auto: Option<AutoChoice>,
}

/// The state of `auto`'s contest between the direct engine and HashLife.
struct AutoChoice {
    phase: Phase,
    /// How long the present engine runs before the choice is looked at again.
    turn: Duration,
    /// The time that the present turn has taken so far.
    time: Duration,
    /// The generations that it has computed in that time.
    generations: u64,
    /// The time of the direct engine's earlier turns, since the last trial.
    earlier_time: Duration,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Direct,
    /// On HashLife for as long as it beats these generations a second. Steps grow from 1, so
    /// that there is progress to measure.
    Trial {
        to_beat: f64,
        step: u64,
    },
    /// On HashLife, because the pattern is too much for tiles or plainly repeats itself.
    Hash,
    /// On HashLife from before a change of rule. The next step chooses as for a new pattern.
    Undecided,
}

/// An empty plane that takes no memory.
impl Default for Plane {
    fn default() -> Self {
        Self {
            engine: Box::new(ByteTiles::new(Grid::PLANE)),
            grid: Grid::PLANE,
            bits: None,
            auto: None,
        }
    }
}

impl Plane {
    /// Refuses a pattern that is too large for the engine that it would start on.
    pub fn check_fit(
        context: StepContext,
        grid: Grid,
        bits: Option<BitRule>,
        tree: &Tree,
    ) -> Result<(), String> {
        if !grid.edges.is_plain()
            && let Some(bounds) = tree.census().bounds
        {
            grid.check_fit(bounds)?;
        }
        let may_hash =
            context.machine.resources.engine == EngineChoice::Hash || has_choice(context, grid);
        if may_hash || can_load_tiles(tree, bits, context) {
            Ok(())
        } else {
            Err(pattern_too_large(context.machine))
        }
    }

    /// The pattern must have passed [`check_fit`](Self::check_fit).
    pub fn new(context: StepContext, grid: Grid, bits: Option<BitRule>, tree: &Tree) -> Self {
        #[cfg(test)]
        super::tests::count_new_space();
        let hashes = context.machine.resources.engine == EngineChoice::Hash
            || (has_choice(context, grid) && starts_on_hash(tree, bits, context));
        let engine =
            if hashes { hash::load(tree, bits, context) } else { load_tiles(tree, grid, bits) };
        let phase = if hashes { Phase::Hash } else { Phase::Direct };
        Self { engine, grid, bits, auto: AutoChoice::begin(phase, context, grid) }
    }

    /// Goes on under the rule of `context`, with the cells where they are. Returns false, and
    /// changes nothing, if that rule calls for another engine.
    pub fn try_set_rule(
        &mut self,
        context: StepContext,
        grid: Grid,
        bits: Option<BitRule>,
    ) -> bool {
        let is_same_world = grid.edges == self.grid.edges && grid.extent() == self.grid.extent();
        if !is_same_world || !self.engine.try_set_rule(context, bits) {
            return false;
        }
        // What was timed under the old rule says nothing about the new one.
        let phase = match &self.auto {
            Some(auto) if auto.phase != Phase::Direct => Phase::Undecided,
            _ => Phase::Direct,
        };
        self.auto = AutoChoice::begin(phase, context, grid);
        self.bits = bits;
        true
    }

    pub fn advance(&mut self, context: StepContext, mut goal: StepGoal) -> Result<u64, StepError> {
        self.reconsider(context, goal);
        let Some(auto) = &mut self.auto else { return self.engine.advance(context, goal) };
        if let Phase::Trial { step, .. } = auto.phase {
            goal.generations = goal.generations.min(step);
        }
        let started = Instant::now();
        let done = match self.engine.advance(context, goal) {
            // Either engine may still hold what is too much for the other.
            Err(StepError::Limit(_)) if auto.phase == Phase::Direct => {
                self.switch(context, Phase::Hash, FIRST_TURN);
                return Ok(0);
            }
            Err(StepError::Limit(_)) if auto.phase != Phase::Hash => {
                let turn = 4 * auto.turn;
                self.switch(context, Phase::Direct, turn);
                return Ok(0);
            }
            done => done?,
        };
        auto.time += started.elapsed();
        auto.generations = auto.generations.saturating_add(done);
        if let Phase::Trial { step, .. } = &mut auto.phase
            && done == *step
        {
            *step = step.saturating_mul(2);
        }
        Ok(done)
    }

    /// Changes the engine if the last turn, and the steps that are now asked for, call for it.
    fn reconsider(&mut self, context: StepContext, goal: StepGoal) {
        let Some(auto) = &mut self.auto else { return };
        let long = goal.generations >= LONG_STEP;
        let turn = auto.turn;
        let seconds = auto.time.as_secs_f64();
        let rate = auto.generations as f64 / seconds;
        match auto.phase {
            Phase::Undecided => {
                if starts_on_hash(&self.engine.tree(), self.bits, context) {
                    auto.phase = Phase::Hash;
                } else {
                    self.switch(context, Phase::Direct, FIRST_TURN);
                }
            }
            Phase::Direct if auto.time >= turn && long => {
                let past = auto.earlier_time + auto.time;
                let steps = if goal.repeats { EXPECTED_REPEATS } else { 1.0 };
                let future = steps * goal.generations as f64 / rate;
                let budget = SHARE_OF_PAST * past.as_secs_f64() + SHARE_OF_FUTURE * future;
                // Stepping a block takes twice the memory of holding it.
                let blocks = 2 * self.engine.bytes() / block_bytes(self.bits);
                if budget >= turn.as_secs_f64().max(blocks as f64 * TRIAL_SECONDS_A_BLOCK) {
                    let trial = Phase::Trial { to_beat: rate, step: 1 };
                    return self.switch(context, trial, turn);
                }
                *auto = AutoChoice { earlier_time: past, ..AutoChoice::new(Phase::Direct, turn) };
            }
            Phase::Trial { mut to_beat, step } if auto.time >= turn => {
                // An unfinished step is half done, on average.
                let rate = rate + step.min(goal.generations) as f64 / 2.0 / seconds;
                // A pattern that has grown since would now slow the direct engine too.
                if (to_beat / CLOSE..to_beat).contains(&rate) {
                    to_beat = direct_rate(&self.engine.tree(), self.bits, context).unwrap_or(0.0);
                }
                *auto = AutoChoice::new(Phase::Trial { to_beat, step }, 2 * turn);
                if rate < to_beat {
                    self.switch(context, Phase::Direct, 2 * turn);
                }
            }
            Phase::Hash | Phase::Trial { .. }
                if goal.repeats && !long && auto.time >= COUNT_BLOCKS_EVERY =>
            {
                *auto = AutoChoice::new(auto.phase, turn);
                if self.engine.occupied(Rect::PLANE, MANY_BLOCKS).is_some() {
                    self.switch(context, Phase::Direct, FIRST_TURN);
                }
            }
            _ => {}
        }
    }

    /// Moves the cells to the other engine, unless they are too many for the direct one.
    fn switch(&mut self, context: StepContext, mut phase: Phase, turn: Duration) {
        let started = Instant::now();
        let tree = self.engine.tree();
        if phase == Phase::Direct && !can_load_tiles(&tree, self.bits, context) {
            phase = Phase::Hash;
        } else {
            // The old engine goes first, so that both never take memory at once.
            self.engine = Box::new(ByteTiles::new(self.grid));
            self.engine = match phase {
                Phase::Direct => load_tiles(&tree, self.grid, self.bits),
                _ => hash::load(&tree, self.bits, context),
            };
        }
        // A turn has to be long beside the switch that it takes.
        self.auto = Some(AutoChoice::new(phase, turn.max(4 * started.elapsed())));
    }
}

impl AutoChoice {
    /// `None` if there is no choice of engine.
    fn begin(phase: Phase, context: StepContext, grid: Grid) -> Option<Self> {
        if has_choice(context, grid) { Some(Self::new(phase, FIRST_TURN)) } else { None }
    }

    fn new(phase: Phase, turn: Duration) -> Self {
        Self { phase, turn, time: Duration::ZERO, generations: 0, earlier_time: Duration::ZERO }
    }
}

/// Whether the user, the world and the rule all leave the engine open.
fn has_choice(context: StepContext, grid: Grid) -> bool {
    context.machine.resources.engine == EngineChoice::Auto
        && grid.edges.is_plain()
        && hash::suits(context.rule)
}

/// Whether the pattern plainly repeats itself, or is too large to step as tiles.
fn starts_on_hash(tree: &Tree, bits: Option<BitRule>, context: StepContext) -> bool {
    let blocks = tree.block_count();
    let nodes = (tree.leaves.len() + tree.branches.len()) as u128;
    // A soup has about 85 distinct nodes a block, and a machine made of parts only a few.
    let repeats = blocks > 100 && nodes < 16 * blocks;
    repeats || !can_step_tiles(blocks, bits, context)
}

fn can_step_tiles(blocks: u128, bits: Option<BitRule>, context: StepContext) -> bool {
    blocks <= (context.memory() / block_bytes(bits)) as u128
}

/// The memory that the direct engine takes to step a block.
fn block_bytes(bits: Option<BitRule>) -> usize {
    if bits.is_some() { BitTiles::BLOCK_BYTES } else { ByteTiles::BLOCK_BYTES }
}

/// Holding the blocks takes half the memory of stepping them. A run that is short of the other
/// half says so itself.
fn can_load_tiles(tree: &Tree, bits: Option<BitRule>, context: StepContext) -> bool {
    can_step_tiles(tree.block_count() / 2, bits, context)
}

/// The direct engine's generations a second, timed on a copy. `None` if it cannot run.
fn direct_rate(tree: &Tree, bits: Option<BitRule>, context: StepContext) -> Option<f64> {
    if !can_load_tiles(tree, bits, context) {
        return None;
    }
    let mut engine = load_tiles(tree, Grid::PLANE, bits);
    let goal = StepGoal { generations: 1, repeats: false, deadline: Instant::now() };
    // Nothing sleeps in the first two generations.
    for _ in 0..2 {
        engine.advance(context, goal).ok()?;
    }
    let started = Instant::now();
    let mut generations = 0;
    while generations == 0 || started.elapsed() < FIRST_TURN / 4 {
        generations += engine.advance(context, goal).ok()?;
    }
    Some(generations as f64 / started.elapsed().as_secs_f64())
}

fn load_tiles(tree: &Tree, grid: Grid, bits: Option<BitRule>) -> Box<dyn PlaneEngine> {
    let mut engine: Box<dyn PlaneEngine> = match bits {
        Some(rule) => Box::new(BitTiles::new(rule)),
        None => Box::new(ByteTiles::new(grid)),
    };
    tree.for_each_block(&mut |key, block| engine.write(key, block));
    engine
}

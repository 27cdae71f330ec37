//! The infinite plane, and the choice of its engine.
//!
//! Nothing cheap predicts whether HashLife will pay. So on `auto`, a run that is going to be long
//! tries it for a while, and keeps whichever engine proves faster. All give the same cells.

mod plane_engine;

use std::time::{Duration, Instant};

pub use self::plane_engine::{PlaneEngine, bounds_of_bits, keys_in, span_of_bits};
use super::bits::{BitRule, BitTiles};
use super::bytes::ByteTiles;
use super::step::{StepContext, StepError, StepGoal};
use super::{EngineChoice, Machine, hash};
use crate::plugin::Instance;
use crate::world::{Rect, Tree};

/// HashLife gains by taking long steps, so it is not tried for shorter ones.
const LONG_STEP: u64 = 64;
/// A direct engine gets at least this long before the first try, and twice as long each time.
const FIRST_TURN: Duration = Duration::from_millis(10);
/// HashLife gets a try only if the rest of the run would take this many turns.
const TURNS_AHEAD: f64 = 50.0;
/// HashLife loses without a second look at the direct engine if it is this many times slower.
const CLOSE: f64 = 4.0;
/// With more blocks than this, a pattern starts on HashLife even for short steps.
const MANY_BLOCKS: usize = 20_000;

pub struct Plane {
    pub engine: Box<dyn PlaneEngine>,
    bits: Option<BitRule>,
    /// `None` if there is no choice of engine.
    auto: Option<AutoChoice>,
}

struct AutoChoice {
    phase: Phase,
    turn: Duration,
    /// What the present turn has taken, and brought.
    time: Duration,
    generations: u64,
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
}

impl Plane {
    pub fn new(
        rule: &Instance,
        machine: &Machine,
        bits: Option<BitRule>,
        tree: &Tree,
    ) -> Result<Self, StepError> {
        let choice = machine.resources.engine;
        let is_auto = choice == EngineChoice::Auto && suits_hash(rule);
        let blocks = tree.block_count();
        // A soup has about 85 distinct nodes a block, and a machine made of parts only a few.
        let repeats =
            blocks > 100 && ((tree.leaves.len() + tree.branches.len()) as u128) < 16 * blocks;
        let hashes =
            choice == EngineChoice::Hash || (is_auto && (repeats || !fits(blocks, bits, machine)));
        let engine = if hashes {
            hash::load(tree, bits, rule.states())
        } else {
            direct(tree, bits, machine)?
        };
        Ok(Self {
            engine,
            bits,
            auto: is_auto.then(|| {
                AutoChoice::new(if hashes { Phase::Hash } else { Phase::Direct }, FIRST_TURN)
            }),
        })
    }

    /// Whether this many more blocks may be written.
    pub fn has_room_for(&self, blocks: usize, machine: &Machine) -> bool {
        fits(blocks as u128, self.bits, machine)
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

    fn reconsider(&mut self, context: StepContext, goal: StepGoal) {
        let Some(auto) = &mut self.auto else { return };
        let long = goal.generations >= LONG_STEP;
        let turn = auto.turn;
        let seconds = auto.time.as_secs_f64();
        let rate = auto.generations as f64 / seconds;
        match auto.phase {
            Phase::Direct if auto.time >= turn && long => {
                if goal.repeats || goal.generations as f64 / rate > TURNS_AHEAD * turn.as_secs_f64()
                {
                    let trial = Phase::Trial { to_beat: rate, step: 1 };
                    return self.switch(context, trial, turn);
                }
                *auto = AutoChoice::new(Phase::Direct, turn);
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
                if goal.repeats && !long && auto.time >= FIRST_TURN =>
            {
                *auto = AutoChoice::new(auto.phase, turn);
                if self.engine.occupied(Rect::PLANE, MANY_BLOCKS).is_some() {
                    self.switch(context, Phase::Direct, FIRST_TURN);
                }
            }
            _ => {}
        }
    }

    fn switch(&mut self, context: StepContext, phase: Phase, turn: Duration) {
        let started = Instant::now();
        let tree = self.engine.tree();
        let engine = match phase {
            Phase::Direct => direct(&tree, self.bits, context.machine).ok(),
            _ => Some(hash::load(&tree, self.bits, context.rule.states())),
        };
        // Turns are long beside the switches between them.
        self.auto = Some(AutoChoice::new(
            if engine.is_some() { phase } else { Phase::Hash },
            turn.max(4 * started.elapsed()),
        ));
        if let Some(engine) = engine {
            self.engine = engine;
        }
    }
}

impl AutoChoice {
    fn new(phase: Phase, turn: Duration) -> Self {
        Self { phase, turn, time: Duration::ZERO, generations: 0 }
    }
}

pub fn suits_hash(rule: &Instance) -> bool {
    rule.traits.pure && rule.traits.range == 1
}

fn fits(blocks: u128, bits: Option<BitRule>, machine: &Machine) -> bool {
    let each = if bits.is_some() { BitTiles::BLOCK_BYTES } else { ByteTiles::BLOCK_BYTES };
    blocks <= (machine.resources.memory.bytes() / each) as u128
}

/// Generations a second, timed on a copy. `None` if it cannot run.
fn direct_rate(tree: &Tree, bits: Option<BitRule>, context: StepContext) -> Option<f64> {
    let mut engine = direct(tree, bits, context.machine).ok()?;
    let goal = StepGoal { generations: 1, repeats: false, deadline: Instant::now() };
    // Nothing sleeps in the first two generations.
    for _ in 0..2 {
        engine.advance(context, goal).ok()?;
    }
    let started = Instant::now();
    let mut generations = 0;
    while generations == 0 || started.elapsed() < FIRST_TURN / 10 {
        generations += engine.advance(context, goal).ok()?;
    }
    Some(generations as f64 / started.elapsed().as_secs_f64())
}

fn direct(
    tree: &Tree,
    bits: Option<BitRule>,
    machine: &Machine,
) -> Result<Box<dyn PlaneEngine>, StepError> {
    // The blocks alone, without the room to step them: a run that is short of it says so itself.
    if !fits(tree.block_count() / 2, bits, machine) {
        return Err(StepError::out_of_memory(machine));
    }
    let mut engine: Box<dyn PlaneEngine> = match bits {
        Some(rule) => Box::new(BitTiles::new(rule)),
        None => Box::<ByteTiles>::default(),
    };
    tree.for_each_block(&mut |key, block| engine.write(key, block));
    Ok(engine)
}

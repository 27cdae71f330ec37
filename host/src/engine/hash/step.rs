//! One step of the whole pattern: how long it can be, and which threads take part.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use super::Universe;
use super::future::{Interruption, ROOM_FOR_A_THREAD, Step, Walker};
use super::leaves::Leaves;
use crate::engine::step::{StepContext, StepError, StepGoal};
use crate::world::Tree;

/// Other threads join a step once it has computed this many nodes, which takes a few milliseconds.
const WORTH_SHARING: u64 = 20_000;
/// The pools keep up to 1 MiB of room ahead for each thread, which must stay a small part of the limit.
const BYTES_FOR_A_THREAD: usize = 8 << 20;
const THREADS_IN_ANY_MEMORY: usize = 16;

impl<L: Leaves> Universe<L> {
    /// Takes the largest step that is a power of two and fits both the goal and the memory.
    pub(super) fn leap(&mut self, context: StepContext, goal: StepGoal) -> Result<u64, StepError> {
        loop {
            let log = (goal.generations.ilog2() as u8).min(self.ceiling);
            // Empty space is added, so that the pattern can grow at the speed of light on every side.
            let mut root = self.root;
            let mut level = self.level;
            while level < (self.level + 2).max(log + 3) {
                root = self.surround(root, level);
                level += 1;
            }
            let future = self.future_of_root(root, level, log, context, goal);
            let error = match future.map(|future| self.trimmed(future, level - 1)) {
                Ok((root, level)) if level <= Tree::MAX_LEVEL => {
                    // Only a single generation proves stillness. After several, it may be an oscillator.
                    self.still = log == 0 && (root, level) == (self.root, self.level);
                    self.root = root;
                    self.level = level;
                    self.fresh = false;
                    self.effort = 0;
                    // A step that left much room suggests that a larger one would fit.
                    if log == self.ceiling && self.pool_bytes() < context.memory() / 4 {
                        self.ceiling += 1;
                    }
                    return Ok(1 << log);
                }
                Ok(_) => StepError::out_of_plane(),
                Err(Interruption::Fault(cause)) => return Err(StepError::Fault(cause)),
                Err(Interruption::Late | Interruption::Paused) => return Ok(0),
                Err(Interruption::Full) => {
                    let was_fresh = self.fresh;
                    self.collect(context.memory() / 2, !was_fresh);
                    // The table is rebuilt here, where all threads can help.
                    self.nodes.make_room(ROOM_FOR_A_THREAD, context.machine.pool());
                    if !was_fresh {
                        continue;
                    }
                    StepError::out_of_memory(context.machine)
                }
            };
            if log == 0 {
                return Err(error);
            }
            // The next try goes at most half as far, and much less after a very long one, since
            // each try can be costly.
            self.ceiling = (log * 3 / 4).min(log - 1);
        }
    }

    /// The middle of `root` after 2^`log` generations.
    fn future_of_root(
        &mut self,
        root: u32,
        level: u8,
        log: u8,
        context: StepContext,
        goal: StepGoal,
    ) -> Result<u32, Interruption> {
        loop {
            let may_share = context.machine.resources.threads > 1;
            let is_worth_sharing = self.effort >= WORTH_SHARING;
            let pool = if is_worth_sharing { context.machine.pool() } else { None };
            let most_threads = (context.memory() / BYTES_FOR_A_THREAD).max(THREADS_IN_ANY_MEMORY);
            let threads = pool.map_or(1, |pool| pool.current_num_threads().min(most_threads));
            self.nodes.make_room(2 * threads * ROOM_FOR_A_THREAD, pool);
            self.leaves.make_room(2 * threads * ROOM_FOR_A_THREAD, pool);
            let step = Step {
                universe: &*self,
                rule: context.rule,
                isa: context.machine.resources.isa,
                log,
                threads,
                memory: context.memory(),
                deadline: goal.deadline,
                most_effort: if may_share && !is_worth_sharing {
                    WORTH_SHARING - self.effort
                } else {
                    u64::MAX
                },
                is_over: AtomicBool::new(false),
            };
            let outcomes = Mutex::new(Vec::new());
            let walk = || {
                let outcome = Walker::walk(&step, root, level);
                outcomes.lock().expect("no thread panics while it holds this").push(outcome);
            };
            match pool {
                Some(pool) => pool.in_place_scope(|scope| {
                    for _ in 1..threads {
                        scope.spawn(|_| walk());
                    }
                    walk();
                }),
                None => walk(),
            }
            let mut most_serious = Interruption::Paused;
            for (outcome, effort) in outcomes.into_inner().unwrap_or_default() {
                self.effort += effort;
                most_serious = most_serious.max(match outcome {
                    Ok(future) => return Ok(future),
                    Err(interruption) => interruption,
                });
            }
            if most_serious != Interruption::Paused {
                return Err(most_serious);
            }
        }
    }
}

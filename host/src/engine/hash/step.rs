//! Computing the future.

use std::time::Instant;

use super::leaves::Leaves;
use super::pool::Pool;
use super::{Node, Universe};
use crate::engine::step::{StepContext, StepError, StepGoal};
use crate::world::Tree;

/// Time and memory are checked as a step begins, and then once for this many nodes computed.
const CHECK_EVERY: u32 = 256;

/// Why a step was left unfinished. All futures found so far are kept, so little is lost.
enum Interruption {
    Late,
    Full,
    Fault(String),
}

/// What the recursion carries through one step.
struct StepState<'a> {
    context: StepContext<'a>,
    /// The step is 2^this generations.
    log: u8,
    deadline: Instant,
    /// How many nodes to compute before the limits are checked again.
    countdown: u32,
    reason: Option<Interruption>,
}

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
            let mut state =
                StepState { context, log, deadline: goal.deadline, countdown: 1, reason: None };
            let future =
                self.future(root, level, &mut state).map(|future| self.trimmed(future, level - 1));
            let error = match (future, state.reason) {
                (Some((root, level)), _) if level <= Tree::MAX_LEVEL => {
                    // Only a single generation proves stillness. After several, it may be an oscillator.
                    self.still = log == 0 && (root, level) == (self.root, self.level);
                    self.root = root;
                    self.level = level;
                    self.fresh = false;
                    // A step that left much room suggests that a larger one would fit.
                    if log == self.ceiling && self.pool_bytes() < context.memory() / 4 {
                        self.ceiling += 1;
                    }
                    return Ok(1 << log);
                }
                (Some(_), _) => StepError::out_of_plane(),
                (None, Some(Interruption::Fault(cause))) => return Err(StepError::Fault(cause)),
                (None, Some(Interruption::Late) | None) => return Ok(0),
                (None, Some(Interruption::Full)) => {
                    let was_fresh = self.fresh;
                    self.collect(context.memory() / 2, !was_fresh);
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

    /// The middle of `node` after the step, or after a quarter of its side if that is less.
    #[inline(always)]
    fn future(&mut self, node: u32, level: u8, state: &mut StepState) -> Option<u32> {
        let known = self.nodes.get(node);
        let log = state.log.min(level - 2);
        if known.future_log == log + 1 || node == 0 {
            return Some(known.future);
        }
        self.compute(node, level, log, state)
    }

    fn compute(&mut self, node: u32, level: u8, log: u8, state: &mut StepState) -> Option<u32> {
        state.countdown -= 1;
        if state.countdown == 0 {
            self.check_limits(state)?;
        }
        let future = if level == L::LEVEL + 1 {
            self.leaf_future(self.children(node), 1 << log, state)?
        } else {
            let [a, b, c, d] = self.children(node);
            let [nw, ne, sw, se] =
                [self.children(a), self.children(b), self.children(c), self.children(d)];
            // Nine overlapping squares of half the side: the children, and five between them.
            let [north, west, middle, east, south] = self.nodes_of(
                level - 1,
                [
                    [nw[1], ne[0], nw[3], ne[2]],
                    [nw[2], nw[3], sw[0], sw[1]],
                    [nw[3], ne[2], sw[1], se[0]],
                    [ne[2], ne[3], se[0], se[1]],
                    [sw[1], se[0], sw[3], se[2]],
                ],
            );
            let mut nine = [a, north, b, west, middle, east, c, south, d];
            for square in &mut nine {
                *square = self.future(*square, level - 1, state)?;
            }
            let quarters = [0, 1, 3, 4]
                .map(|first| [nine[first], nine[first + 1], nine[first + 3], nine[first + 4]]);
            let mut four = [0; 4];
            if log == level - 2 {
                four = self.nodes_of(level - 1, quarters);
                for square in &mut four {
                    *square = self.future(*square, level - 1, state)?;
                }
            } else {
                // The step is used up, so the second half takes no time.
                for (square, quarter) in four.iter_mut().zip(quarters) {
                    *square = if level - 2 == L::LEVEL {
                        self.leaf_future(quarter, 0, state)?
                    } else {
                        self.node(
                            level - 2,
                            [0, 1, 2, 3].map(|index| self.children(quarter[index])[3 - index]),
                        )
                    };
                }
            }
            self.node(level - 1, four)
        };
        let known = self.nodes.get_mut(node);
        known.future = future;
        known.future_log = log + 1;
        Some(future)
    }

    /// Several nodes at once, so that their misses of the cache overlap.
    #[inline(always)]
    fn nodes_of<const N: usize>(&mut self, level: u8, all: [[u32; 4]; N]) -> [u32; N] {
        for children in all {
            self.nodes.expect(&Node { children, level, ..Node::default() });
        }
        let mut nodes = [0; N];
        for index in 0..N {
            nodes[index] = self.node(level, all[index]);
        }
        nodes
    }

    #[inline]
    fn leaf_future(
        &mut self,
        quarters: [u32; 4],
        generations: usize,
        state: &mut StepState,
    ) -> Option<u32> {
        if quarters == [0; 4] {
            return Some(0);
        }
        match self.rule.future(
            &state.context,
            quarters.map(|leaf| self.leaves.get(leaf)),
            generations,
        ) {
            Ok(leaf) => Some(self.leaf(leaf)),
            Err(cause) => {
                state.reason = Some(Interruption::Fault(cause));
                None
            }
        }
    }

    #[cold]
    fn check_limits(&self, state: &mut StepState) -> Option<()> {
        state.countdown = CHECK_EVERY;
        let numbers_left = self.nodes.len().max(self.leaves.len()) < Pool::<Node>::MOST - (1 << 20);
        if self.pool_bytes() > state.context.memory() || !numbers_left {
            state.reason = Some(Interruption::Full);
        } else if Instant::now() > state.deadline {
            state.reason = Some(Interruption::Late);
        }
        state.reason.is_none().then_some(())
    }
}

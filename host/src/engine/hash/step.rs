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
enum Break {
    Late,
    Full,
    Fault(String),
}

struct Stride<'a> {
    setting: StepContext<'a>,
    /// The step is 2^this generations.
    log: u8,
    deadline: Instant,
    countdown: u32,
    reason: Option<Break>,
}

impl<L: Leaves> Universe<L> {
    /// Takes the largest step that is a power of two and fits both the goal and the memory.
    pub(super) fn leap(&mut self, setting: StepContext, goal: StepGoal) -> Result<u64, StepError> {
        loop {
            let log = (goal.generations.ilog2() as u8).min(self.ceiling);
            // With room for the pattern to grow at the speed of light on every side.
            let (mut root, mut level) = (self.root, self.level);
            while level < (self.level + 2).max(log + 3) {
                (root, level) = (self.surround(root, level), level + 1);
            }
            let mut stride =
                Stride { setting, log, deadline: goal.deadline, countdown: 1, reason: None };
            let future =
                self.future(root, level, &mut stride).map(|future| self.trimmed(future, level - 1));
            let halt = match (future, stride.reason) {
                (Some((root, level)), _) if level <= Tree::MAX_LEVEL => {
                    // Returning after several generations may be an oscillation.
                    self.still = log == 0 && (root, level) == (self.root, self.level);
                    (self.root, self.level, self.fresh) = (root, level, false);
                    // A step that left much room suggests that a larger one would fit.
                    if log == self.ceiling
                        && self.bytes() < setting.machine.resources.memory.bytes() / 4
                    {
                        self.ceiling += 1;
                    }
                    return Ok(1 << log);
                }
                (Some(_), _) => StepError::out_of_plane(),
                (None, Some(Break::Fault(cause))) => return Err(StepError::Fault(cause)),
                (None, Some(Break::Late) | None) => return Ok(0),
                (None, Some(Break::Full)) => {
                    let was_fresh = self.fresh;
                    self.collect(setting.machine.resources.memory.bytes() / 2, !was_fresh);
                    if !was_fresh {
                        continue;
                    }
                    StepError::out_of_memory(setting.machine)
                }
            };
            // Half as far at least, and much less if it was very far: each try can be costly.
            self.ceiling = (log * 3 / 4).min(log.checked_sub(1).ok_or(halt)?);
        }
    }

    /// The middle of `node` after the stride, or after a quarter of its side if that is less.
    #[inline(always)]
    fn future(&mut self, node: u32, level: u8, stride: &mut Stride) -> Option<u32> {
        let (known, log) = (self.nodes.get(node), stride.log.min(level - 2));
        if known.future_log == log + 1 || node == 0 {
            return Some(known.future);
        }
        self.compute(node, level, log, stride)
    }

    fn compute(&mut self, node: u32, level: u8, log: u8, stride: &mut Stride) -> Option<u32> {
        stride.countdown -= 1;
        if stride.countdown == 0 {
            self.check_limits(stride)?;
        }
        let future = if level == L::LEVEL + 1 {
            self.leaf_future(self.children(node), 1 << log, stride)?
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
                *square = self.future(*square, level - 1, stride)?;
            }
            let quarters = [0, 1, 3, 4]
                .map(|first| [nine[first], nine[first + 1], nine[first + 3], nine[first + 4]]);
            let mut four = [0; 4];
            if log == level - 2 {
                four = self.nodes_of(level - 1, quarters);
                for square in &mut four {
                    *square = self.future(*square, level - 1, stride)?;
                }
            } else {
                // The stride is used up, so the second half takes no time.
                for (square, quarter) in four.iter_mut().zip(quarters) {
                    *square = match level - 2 == L::LEVEL {
                        true => self.leaf_future(quarter, 0, stride)?,
                        false => self.node(
                            level - 2,
                            [0, 1, 2, 3].map(|index| self.children(quarter[index])[3 - index]),
                        ),
                    };
                }
            }
            self.node(level - 1, four)
        };
        let known = self.nodes.get_mut(node);
        (known.future, known.future_log) = (future, log + 1);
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
        stride: &mut Stride,
    ) -> Option<u32> {
        if quarters == [0; 4] {
            return Some(0);
        }
        match self.rule.future(
            &stride.setting,
            quarters.map(|leaf| self.leaves.get(leaf)),
            generations,
        ) {
            Ok(leaf) => Some(self.leaf(leaf)),
            Err(cause) => {
                stride.reason = Some(Break::Fault(cause));
                None
            }
        }
    }

    #[cold]
    fn check_limits(&self, stride: &mut Stride) -> Option<()> {
        stride.countdown = CHECK_EVERY;
        let numbers_left = self.nodes.len().max(self.leaves.len()) < Pool::<Node>::MOST - (1 << 20);
        if self.bytes() > stride.setting.machine.resources.memory.bytes() || !numbers_left {
            stride.reason = Some(Break::Full);
        } else if Instant::now() > stride.deadline {
            stride.reason = Some(Break::Late);
        }
        stride.reason.is_none().then_some(())
    }
}

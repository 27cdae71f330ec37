//! The recursion that computes futures, as one thread runs it.
//!
//! Nearly all of HashLife's time goes to waiting for memory, since each look-up lands somewhere else
//! in a huge table. So the recursion takes a batch of nodes of one level through each stage together,
//! and their look-ups wait at the same time.

use std::mem::take;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::Universe;
use super::leaves::Leaves;
use super::node::Node;
use super::pool::{Access, CLAIMED_AT_ONCE, Pool};
use crate::plugin::{Instance, Isa};

/// The most nodes that are computed together.
const BATCH: usize = 64;
/// The limits are checked as a step begins, and then once for this many look-ups.
const CHECK_EVERY: usize = 2048;
/// The most that a thread adds to a pool from one check to the next.
pub const ROOM_FOR_A_THREAD: usize = CHECK_EVERY + CLAIMED_AT_ONCE;
/// From this many levels above the leaves, a thread takes only its share of the nodes at hand.
const LEVELS_TO_DIVIDE: u8 = 6;
/// How often a thread looks whether another has finished a small node, before it computes it too.
const PATIENCE: usize = 1000;

/// Why a step was left unfinished, from the least serious on. All futures found so far are kept, so
/// little is lost.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Interruption {
    /// It is to go on at once, with more room or more threads, unless another thread has ended it.
    Paused,
    Late,
    Full,
    Fault(String),
}

/// What all threads of a step share.
pub struct Step<'a, L: Leaves> {
    pub universe: &'a Universe<L>,
    pub rule: &'a Instance,
    pub isa: Isa,
    /// The step is 2^this generations.
    pub log: u8,
    pub threads: usize,
    pub memory: usize,
    pub deadline: Instant,
    /// A thread pauses after it has computed this many nodes.
    pub most_effort: u64,
    pub is_over: AtomicBool,
}

pub struct Walker<'a, L: Leaves> {
    step: &'a Step<'a, L>,
    nodes: Access<'a, Node>,
    leaves: Access<'a, L::Leaf>,
    leaf_rule: L,
    log: u8,
    /// How many nodes it has computed.
    effort: u64,
    /// How many more look-ups it may make before it checks the limits.
    allowance: usize,
    interruption: Interruption,
    /// Working space.
    wanted_nodes: Vec<Node>,
    wanted_leaves: Vec<L::Leaf>,
    spare_lists: Vec<Vec<u32>>,
}

impl<'a, L: Leaves> Walker<'a, L> {
    /// Returns the future of `root`, and how many nodes this thread has computed for it.
    pub fn walk(step: &'a Step<'a, L>, root: u32, level: u8) -> (Result<u32, Interruption>, u64) {
        let is_alone = step.threads == 1;
        let mut walker = Self {
            step,
            nodes: step.universe.nodes.access(is_alone),
            leaves: step.universe.leaves.access(is_alone),
            leaf_rule: step.universe.rule.clone(),
            log: step.log,
            effort: 0,
            allowance: 0,
            interruption: Interruption::Paused,
            wanted_nodes: Vec::new(),
            wanted_leaves: Vec::new(),
            spare_lists: Vec::new(),
        };
        let mut squares = [root];
        let future = walker.replace_by_futures(&mut squares, level).map(|()| squares[0]);
        step.is_over.store(true, Relaxed);
        (future.ok_or(walker.interruption), walker.effort)
    }

    /// A node of this level looks 2^this generations ahead: the step, or a quarter of its side.
    #[inline(always)]
    fn log_at(&self, level: u8) -> u8 {
        self.log.min(level - 2)
    }

    #[inline(always)]
    fn has_future(&self, node: u32, level: u8) -> bool {
        self.nodes.stored(node).has_future(self.log_at(level)) | (node == 0)
    }

    fn replace_by_futures(&mut self, squares: &mut [u32], level: u8) -> Option<()> {
        let mut unknown = self.new_list();
        unknown.extend_from_slice(squares);
        let mut count = 0;
        for &square in &*squares {
            unknown[count] = square;
            count += usize::from(!self.has_future(square, level));
        }
        if count > 0 {
            self.compute_all(&unknown[..count], level)?;
        }
        for square in squares {
            *square = self.nodes.stored(*square).future();
        }
        self.spare_lists.push(unknown);
        Some(())
    }

    /// Gives each of `nodes` its future, a batch at a time. Those that are busy come last, since they
    /// are in this batch already, or another thread is at them.
    #[inline(always)]
    fn compute_all(&mut self, nodes: &[u32], level: u8) -> Option<()> {
        let is_large = level >= L::LEVEL + LEVELS_TO_DIVIDE;
        let most =
            if is_large { nodes.len().div_ceil(self.step.threads).min(BATCH) } else { BATCH };
        let mut batch = self.new_list();
        let mut has_skipped = false;
        for is_first_pass in [true, false] {
            for &node in nodes {
                let is_busy = &self.nodes.stored(node).is_busy;
                if is_first_pass && is_busy.load(Relaxed) {
                    has_skipped = true;
                    continue;
                }
                if !is_first_pass && level <= L::LEVEL + 2 {
                    wait_while(is_busy);
                }
                if !self.has_future(node, level) {
                    is_busy.store(true, Relaxed);
                    batch.push(node);
                }
                if batch.len() == most {
                    self.compute_and_release(&mut batch, level)?;
                }
            }
            if !batch.is_empty() {
                self.compute_and_release(&mut batch, level)?;
            }
            if !has_skipped {
                break;
            }
        }
        self.spare_lists.push(batch);
        Some(())
    }

    fn compute_and_release(&mut self, batch: &mut Vec<u32>, level: u8) -> Option<()> {
        let mut futures = self.new_list();
        let outcome = if level == L::LEVEL + 1 {
            futures.extend(batch.iter().flat_map(|&node| self.children(node)));
            self.advance_leaves(&mut futures, 1 << self.log_at(level))
        } else {
            self.compute(batch, level, &mut futures)
        };
        if outcome.is_some() {
            for (&node, &future) in batch.iter().zip(&futures) {
                self.nodes.stored(node).set_future(future, self.log_at(level));
            }
            self.effort += batch.len() as u64;
        }
        for node in batch.drain(..) {
            self.nodes.stored(node).is_busy.store(false, Relaxed);
        }
        self.spare_lists.push(futures);
        outcome
    }

    /// Fills `squares` with the futures of the nodes in `batch`.
    #[inline(always)]
    fn compute(&mut self, batch: &[u32], level: u8, squares: &mut Vec<u32>) -> Option<()> {
        let square = |children| Node::new(children, level == L::LEVEL + 2);
        // Each node has nine overlapping squares of half its side: its children, and five between them.
        for &node in batch {
            squares.extend(self.children(node));
        }
        for &child in &*squares {
            self.nodes.prefetch(child);
        }
        for &[a, b, c, d] in squares.as_chunks().0 {
            let [nw, ne, sw, se] =
                [self.children(a), self.children(b), self.children(c), self.children(d)];
            self.wanted_nodes.extend([
                square([nw[1], ne[0], nw[3], ne[2]]),
                square([nw[2], nw[3], sw[0], sw[1]]),
                square([nw[3], ne[2], sw[1], se[0]]),
                square([ne[2], ne[3], se[0], se[1]]),
                square([sw[1], se[0], sw[3], se[2]]),
            ]);
        }
        self.look_up_wanted_nodes(squares)?;
        self.replace_by_futures(squares, level - 1)?;

        // Their futures make four overlapping squares.
        let (corners, between) = squares.split_at(4 * batch.len());
        for (&[nw, ne, sw, se], &[north, west, middle, east, south]) in
            corners.as_chunks().0.iter().zip(between.as_chunks().0)
        {
            self.wanted_nodes.extend([
                square([nw, north, west, middle]),
                square([north, ne, middle, east]),
                square([west, middle, sw, south]),
                square([middle, east, south, se]),
            ]);
        }
        squares.clear();
        if self.log >= level - 2 {
            self.look_up_wanted_nodes(squares)?;
            self.replace_by_futures(squares, level - 1)?;
        } else {
            // The step is used up, so the second half takes no time.
            self.take_middles_of_wanted_nodes(level - 1, squares)?;
        }

        self.wanted_nodes.extend(squares.as_chunks().0.iter().map(|&four| square(four)));
        squares.clear();
        self.look_up_wanted_nodes(squares)
    }

    /// Fills `middles` with the middle halves of the wanted nodes, which are of this level.
    fn take_middles_of_wanted_nodes(&mut self, level: u8, middles: &mut Vec<u32>) -> Option<()> {
        if level == L::LEVEL + 1 {
            middles.extend(self.wanted_nodes.drain(..).flat_map(Node::children));
            return self.advance_leaves(middles, 0);
        }
        let mut wanted = take(&mut self.wanted_nodes);
        for child in wanted.iter().flat_map(|node| node.children()) {
            self.nodes.prefetch(child);
        }
        for node in &mut wanted {
            let [a, b, c, d] = node.children();
            let inner = [
                self.children(a)[3],
                self.children(b)[2],
                self.children(c)[1],
                self.children(d)[0],
            ];
            *node = Node::new(inner, level == L::LEVEL + 2);
        }
        self.wanted_nodes = wanted;
        self.look_up_wanted_nodes(middles)
    }

    /// Replaces each four of `leaves` by their middle after this many generations.
    fn advance_leaves(&mut self, leaves: &mut Vec<u32>, generations: usize) -> Option<()> {
        self.spend(leaves.len())?;
        for &leaf in &*leaves {
            self.leaves.prefetch(leaf);
        }
        self.wanted_leaves.clear();
        self.wanted_leaves.extend(leaves.drain(..).map(|leaf| self.leaves.get(leaf)));
        let Step { rule, isa, .. } = *self.step;
        if let Err(cause) = self.leaf_rule.advance(rule, isa, &mut self.wanted_leaves, generations)
        {
            self.interruption = Interruption::Fault(cause);
            return None;
        }
        self.leaves.intern_all(&self.wanted_leaves, leaves);
        Some(())
    }

    /// Appends their numbers to `numbers`.
    #[inline(always)]
    fn look_up_wanted_nodes(&mut self, numbers: &mut Vec<u32>) -> Option<()> {
        self.spend(self.wanted_nodes.len())?;
        self.nodes.intern_all(&self.wanted_nodes, numbers);
        self.wanted_nodes.clear();
        Some(())
    }

    #[inline(always)]
    fn children(&self, node: u32) -> [u32; 4] {
        self.nodes.get(node).children()
    }

    #[inline(always)]
    fn new_list(&mut self) -> Vec<u32> {
        let mut list = self.spare_lists.pop().unwrap_or_default();
        list.clear();
        list
    }

    /// Call it before this many look-ups.
    #[inline(always)]
    fn spend(&mut self, look_ups: usize) -> Option<()> {
        if self.allowance < look_ups {
            self.check_limits()?;
        }
        self.allowance -= look_ups;
        Some(())
    }

    #[cold]
    fn check_limits(&mut self) -> Option<()> {
        let Step { universe, threads, memory, deadline, most_effort, .. } = *self.step;
        let Universe { nodes, leaves, .. } = universe;
        let room = threads * ROOM_FOR_A_THREAD;
        let has_numbers = nodes.len().max(leaves.len()) + 2 * room < Pool::<Node>::MOST;
        let has_room = nodes.has_room(room) && leaves.has_room(room);
        self.interruption = if universe.pool_bytes() > memory || !has_numbers {
            Interruption::Full
        } else if self.effort > 0 && Instant::now() > deadline {
            // The way down to the first unknown future must not use up the time of every try.
            Interruption::Late
        } else if !has_room || self.effort >= most_effort || self.step.is_over.load(Relaxed) {
            Interruption::Paused
        } else {
            self.allowance = CHECK_EVERY;
            return Some(());
        };
        None
    }
}

fn wait_while(is_busy: &AtomicBool) {
    for _ in 0..PATIENCE {
        if !is_busy.load(Relaxed) {
            return;
        }
        std::hint::spin_loop();
    }
}

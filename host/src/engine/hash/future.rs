//! The recursion that computes futures, as one thread runs it.
//!
//! Nearly all of HashLife's time goes to waiting for memory, since each look-up lands somewhere else
//! in a huge table. So the recursion takes a batch of nodes of one level through each stage together,
//! and their look-ups wait at the same time.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::Universe;
use super::leaves::Leaves;
use super::node::Node;
use super::pool::{Access, CLAIMED_AT_ONCE, Entry, Pool};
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
    wanted_nodes: [Node; 5 * BATCH],
    wanted_leaves: Vec<L::Leaf>,
    hashes: [u64; 5 * BATCH],
}

/// Working space for one level of the recursion.
#[derive(Clone)]
struct Frame {
    batch: [u32; BATCH],
    /// The numbers of the batch's squares, which are replaced by those of their futures.
    squares: [u32; 9 * BATCH],
    /// The places in `squares` whose futures were not known at first sight, and their nodes.
    places: [u16; 9 * BATCH],
    unknown: [u32; 9 * BATCH],
}

impl Frame {
    const BLANK: Self = Self {
        batch: [0; BATCH],
        squares: [0; 9 * BATCH],
        places: [0; 9 * BATCH],
        unknown: [0; 9 * BATCH],
    };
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
            wanted_nodes: [Node::default(); 5 * BATCH],
            wanted_leaves: Vec::new(),
            hashes: [0; 5 * BATCH],
        };
        let mut frames = vec![Frame::BLANK; usize::from(level - L::LEVEL)];
        let outcome = walker.compute_all(&[root], level, &mut frames);
        let future = outcome.map(|()| walker.nodes.stored(root).future());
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

    /// Gives each of `nodes` its future, a batch at a time. Those that are busy come last, since they
    /// are in this batch already, or another thread is at them.
    fn compute_all(&mut self, nodes: &[u32], level: u8, frames: &mut [Frame]) -> Option<()> {
        let (frame, lower) = frames.split_first_mut().expect("there is a frame for each level");
        let is_divided = self.step.threads > 1 && level >= L::LEVEL + LEVELS_TO_DIVIDE;
        let most =
            if is_divided { nodes.len().div_ceil(self.step.threads).min(BATCH) } else { BATCH };
        let mut rest = nodes;
        let mut is_first_pass = true;
        let mut has_skipped = false;
        loop {
            let mut count = 0;
            while count < most
                && let Some(&node) = rest.split_off_first()
            {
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
                    frame.batch[count] = node;
                    count += 1;
                }
            }
            if count > 0 {
                self.compute_and_release(frame, count, level, lower)?;
            }
            if rest.is_empty() {
                if !is_first_pass || !has_skipped {
                    return Some(());
                }
                rest = nodes;
                is_first_pass = false;
            }
        }
    }

    /// Gives the first `count` nodes of the frame's batch their futures.
    #[inline(always)]
    fn compute_and_release(
        &mut self,
        frame: &mut Frame,
        count: usize,
        level: u8,
        lower: &mut [Frame],
    ) -> Option<()> {
        let log = self.log_at(level);
        let outcome = if level == L::LEVEL + 1 {
            for (wanted, &node) in self.wanted_nodes.iter_mut().zip(&frame.batch[..count]) {
                *wanted = self.nodes.get(node);
            }
            self.advance_leaves(&mut frame.squares[..count], 1 << log)
        } else {
            self.compute(frame, count, level, lower)
        };
        for (&node, &future) in frame.batch[..count].iter().zip(&frame.squares) {
            let stored = self.nodes.stored(node);
            if outcome.is_some() {
                stored.set_future(future, log);
            }
            stored.is_busy.store(false, Relaxed);
        }
        outcome?;
        self.effort += count as u64;
        Some(())
    }

    /// Puts the futures of the batch at the start of the frame's squares.
    #[inline(always)]
    fn compute(
        &mut self,
        frame: &mut Frame,
        count: usize,
        level: u8,
        lower: &mut [Frame],
    ) -> Option<()> {
        // Each node has nine overlapping squares of half its side: its children, and five between them.
        let corners = frame.squares[..4 * count].as_chunks_mut::<4>().0;
        for (four, &node) in corners.iter_mut().zip(&frame.batch) {
            *four = self.nodes.get(node).children();
            for &child in &*four {
                self.nodes.prefetch(child);
            }
        }
        for (five, &[a, b, c, d]) in self.wanted_nodes.as_chunks_mut().0.iter_mut().zip(&*corners) {
            let nodes = &self.nodes;
            *five = Node::between([nodes.get(a), nodes.get(b), nodes.get(c), nodes.get(d)]);
        }
        self.find_futures(frame, 4 * count, 5 * count, level - 1, lower)?;

        // Their futures make four overlapping squares.
        let (corners, between) = frame.squares[..9 * count].split_at(4 * count);
        let nines = corners.as_chunks().0.iter().zip(between.as_chunks().0);
        for (four, (&[nw, ne, sw, se], &[north, west, middle, east, south])) in
            self.wanted_nodes.as_chunks_mut().0.iter_mut().zip(nines)
        {
            *four = [
                Node::new([nw, north, west, middle], false),
                Node::new([north, ne, middle, east], false),
                Node::new([west, middle, sw, south], false),
                Node::new([middle, east, south, se], false),
            ];
        }
        if self.log >= level - 2 {
            self.find_futures(frame, 0, 4 * count, level - 1, lower)?;
        } else {
            // The step is used up, so the second half takes no time.
            self.take_middles(&mut frame.squares[..4 * count], level - 1)?;
        }

        let results = frame.squares[..4 * count].as_chunks().0;
        for (wanted, &four) in self.wanted_nodes.iter_mut().zip(results) {
            *wanted = Node::new(four, false);
        }
        self.look_up(&mut frame.squares[..count], level - 1)
    }

    /// Replaces the frame's first `given` squares by their futures, and puts after them the futures of
    /// this many `wanted` nodes. All are of this level.
    #[inline(always)]
    fn find_futures(
        &mut self,
        frame: &mut Frame,
        given: usize,
        wanted: usize,
        level: u8,
        lower: &mut [Frame],
    ) -> Option<()> {
        self.spend(wanted)?;
        self.mark_wanted_nodes(wanted, level);
        let log = self.log_at(level);
        let wanted = &self.wanted_nodes[..wanted];
        let (given_squares, guesses) = frame.squares[..given + wanted.len()].split_at_mut(given);
        self.nodes.guess_all(wanted, &mut self.hashes, guesses);

        // Nearly all are known, but which ones cannot be foreseen, so these loops have no branch.
        let mut count = 0;
        for (place, square) in given_squares.iter_mut().enumerate() {
            let stored = self.nodes.stored(*square);
            let is_known = stored.has_future(log) | (*square == 0);
            frame.places[count] = place as u16;
            frame.unknown[count] = *square;
            count += usize::from(!is_known);
            *square = stored.future();
        }
        let given_count = count;
        for (index, (square, node)) in guesses.iter_mut().zip(wanted).enumerate() {
            let stored = self.nodes.stored(*square);
            let is_known =
                (stored.has_future(log) | (*square == 0)) & (Node::load(stored) == *node);
            frame.places[count] = (given + index) as u16;
            count += usize::from(!is_known);
            *square = stored.future();
        }
        if count == 0 {
            return Some(());
        }

        let (places, unknown) = (&frame.places[..count], &mut frame.unknown[..count]);
        for (&place, node) in places.iter().zip(&mut *unknown).skip(given_count) {
            *node = self.nodes.intern(wanted[usize::from(place) - given]);
        }
        self.compute_all(unknown, level, lower)?;
        for (&place, &node) in places.iter().zip(&*unknown) {
            frame.squares[usize::from(place)] = self.nodes.stored(node).future();
        }
        Some(())
    }

    /// Fills `middles` with the middle halves of as many wanted nodes, which are of this level.
    #[inline(never)]
    fn take_middles(&mut self, middles: &mut [u32], level: u8) -> Option<()> {
        if level == L::LEVEL + 1 {
            return self.advance_leaves(middles, 0);
        }
        let wanted = &mut self.wanted_nodes[..middles.len()];
        for node in &*wanted {
            for child in node.children() {
                self.nodes.prefetch(child);
            }
        }
        for node in wanted {
            let [a, b, c, d] = node.children();
            let nodes = &self.nodes;
            [_, _, *node, _, _] =
                Node::between([nodes.get(a), nodes.get(b), nodes.get(c), nodes.get(d)]);
        }
        self.look_up(middles, level - 1)
    }

    /// Fills `middles` from as many wanted nodes of leaves, with their middles after this many generations.
    #[inline(never)]
    fn advance_leaves(&mut self, middles: &mut [u32], generations: usize) -> Option<()> {
        self.spend(4 * middles.len())?;
        let wanted = &self.wanted_nodes[..middles.len()];
        for node in wanted {
            for leaf in node.children() {
                self.leaves.prefetch(leaf);
            }
        }
        self.wanted_leaves.clear();
        for node in wanted {
            for leaf in node.children() {
                self.wanted_leaves.push(self.leaves.get(leaf));
            }
        }
        let Step { rule, isa, .. } = *self.step;
        if let Err(cause) = self.leaf_rule.advance(rule, isa, &mut self.wanted_leaves, generations)
        {
            self.interruption = Interruption::Fault(cause);
            return None;
        }
        self.leaves.intern_all(&self.wanted_leaves, &mut self.hashes, middles);
        Some(())
    }

    /// Fills `numbers` with those of as many wanted nodes, which are of this level.
    #[inline(always)]
    fn look_up(&mut self, numbers: &mut [u32], level: u8) -> Option<()> {
        self.spend(numbers.len())?;
        self.mark_wanted_nodes(numbers.len(), level);
        self.nodes.intern_all(&self.wanted_nodes[..numbers.len()], &mut self.hashes, numbers);
        Some(())
    }

    /// Wanted nodes are made with no mark for having leaves, since only one level needs it.
    #[inline(always)]
    fn mark_wanted_nodes(&mut self, count: usize, level: u8) {
        if level == L::LEVEL + 1 {
            for node in &mut self.wanted_nodes[..count] {
                *node = Node::new(node.children(), true);
            }
        }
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

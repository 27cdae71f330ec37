//! Random events, each of which may rewrite a cell and one neighbor.

use std::cell::OnceCell;

use crate::board::Board;
use crate::cell::{Cell, Patch};
use crate::chance::{Place, Probability};

/// How often a rule's events happen, and between which cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Events {
    pub(crate) rate: f64,
    pub(crate) neighbors: Vec<[i32; 2]>,
}

impl Events {
    /// In a generation, each cell gets `rate` events on average, from 0 to a million. Each event
    /// involves a random one of its `neighbors`, which are (dx, dy) within the rule's range.
    pub fn new(rate: f64, neighbors: impl IntoIterator<Item = (i32, i32)>) -> Self {
        Self { rate, neighbors: neighbors.into_iter().map(Into::into).collect() }
    }
}

/// One event, for [`Rule::react`](crate::Rule::react). It changes nothing unless the rule says so.
pub struct Event<'a> {
    pub(crate) list: &'a EventList<'a>,
    pub(crate) index: usize,
    pub(crate) neighbors: &'a [[i32; 2]],
    pub(crate) range: usize,
    /// The two cells' states, before the event and after it.
    pub(crate) before: [u8; 2],
    pub(crate) after: [u8; 2],
    /// The cells around one that lies near an edge.
    pub(crate) square: OnceCell<Vec<u8>>,
}

impl Event<'_> {
    /// The cell's state before the event.
    #[inline(always)]
    pub fn state(&self) -> u8 {
        self.before[0]
    }

    /// The neighbor's state before the event. `None` beyond a dead edge, and in a world so small
    /// that the cell is its own neighbor.
    #[inline(always)]
    pub fn other(&self) -> Option<u8> {
        let EventList { own, other, .. } = self.list;
        if own[self.index] == other[self.index] { None } else { Some(self.before[1]) }
    }

    /// The (dx, dy) from the cell to the neighbor.
    #[inline(always)]
    pub fn offset(&self) -> (i32, i32) {
        self.neighbors[self.list.neighbor[self.index] as usize].into()
    }

    /// 32 random bits, to choose what happens.
    #[inline(always)]
    pub fn bits(&self) -> u32 {
        self.list.bits[self.index]
    }

    /// Tests [`bits`](Self::bits), so what happens at one probability does at any greater one too.
    #[inline(always)]
    pub fn happens(&self, probability: Probability) -> bool {
        probability.happens(self.bits())
    }

    /// The cell with its surroundings before the event. Its chance is drawn anew in each event.
    pub fn cell(&self) -> Cell<'_> {
        let board = &self.list.board;
        let index = self.list.own[self.index] as usize;
        let (column, row) = (index % board.stride, index / board.stride);
        let patch = board.patch(column, row, self.range).unwrap_or_else(|| {
            let square = self.square.get_or_init(|| {
                let mut square = Vec::new();
                board.copy_square(column, row, self.range, &mut square);
                square
            });
            Patch::of_square(square, self.range)
        });
        Cell::new(patch, self.list.place_of(self.index).offset(column, row), board.world)
    }

    /// Gives the cell a new state.
    #[inline(always)]
    pub fn set_state(&mut self, state: u8) {
        self.after[0] = state;
    }

    /// Gives the neighbor a new state, if there is one.
    #[inline(always)]
    pub fn set_other(&mut self, state: u8) {
        self.after[1] = state;
    }

    /// Gives each of the two the other's state, if there is a neighbor.
    #[inline(always)]
    pub fn swap(&mut self) {
        self.after = [self.before[1], self.before[0]];
    }
}

/// A whole world, and the events to carry out in it. Each slice has a value for each event.
pub struct EventList<'a> {
    pub(crate) board: Board<'a>,
    pub(crate) own: &'a [u32],
    pub(crate) other: &'a [u32],
    pub(crate) neighbor: &'a [u32],
    pub(crate) bits: &'a [u32],
    pub(crate) first_number: u64,
    pub(crate) isa: u32,
}

impl<'a> EventList<'a> {
    /// The cells.
    #[inline(always)]
    pub fn board(&mut self) -> &mut Board<'a> {
        &mut self.board
    }

    /// Where each event's cell is in [`Board::cells`].
    #[inline(always)]
    pub fn own(&self) -> &'a [u32] {
        self.own
    }

    /// Where its neighbor is. If there is none, this is where the cell itself is.
    #[inline(always)]
    pub fn other(&self) -> &'a [u32] {
        self.other
    }

    /// Which of the neighbors of [`Events::new`] that is.
    #[inline(always)]
    pub fn neighbor(&self) -> &'a [u32] {
        self.neighbor
    }

    /// Each event's 32 random bits.
    #[inline(always)]
    pub fn bits(&self) -> &'a [u32] {
        self.bits
    }

    /// The widest instructions to use, as one of the ABI's `ISA_` values.
    #[inline(always)]
    pub fn isa(&self) -> u32 {
        self.isa
    }

    /// The board's first cell, with the chance that cells have in this event.
    #[inline(always)]
    pub fn place_of(&self, event: usize) -> Place {
        self.board.place.in_event(self.first_number + event as u64)
    }
}

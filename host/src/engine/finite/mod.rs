//! A finite world. Its home is a board of bytes, which `bits` packs for as long as it runs.

mod board;
pub mod wavefront;

use std::time::Duration;

pub use self::board::{Board, Layout};
use super::Machine;
use super::bits::{BitBoard, BitRule};
use super::bytes::finite::{asynchronous, synchronous};
use super::step::StepContext;
use crate::plugin::{Isa, Moment};
use crate::world::{Rect, Update};

pub struct Finite {
    board: Board,
    /// The last generation, unless `edited`; the next one is written here.
    other: Board,
    edited: bool,
    update: Update,
    order: Vec<[u16; 2]>,
    /// What the last generation cost, if known.
    work: Option<Duration>,
    bits: Option<BitRule>,
    packed: Option<BitBoard>,
    /// Whether `packed` is ahead of `board`.
    stale: bool,
}

impl Finite {
    pub fn bytes_needed(layout: Layout, update: Update, bits: bool) -> usize {
        let order =
            if update == Update::Async { layout.size.cells() * size_of::<[u16; 2]>() } else { 0 };
        layout.bytes() + order + if bits { layout.bytes() / 4 } else { layout.bytes() }
    }

    pub fn new(board: Board, update: Update, bits: Option<BitRule>) -> Self {
        // The system gives `other` no memory until it is used.
        let other = Board::new(board.layout);
        Self {
            board,
            other,
            edited: true,
            update,
            order: Vec::new(),
            work: None,
            bits,
            packed: None,
            stale: false,
        }
    }

    pub fn engine(&self) -> &'static str {
        if self.bits.is_some() { "bits" } else { "bytes" }
    }

    /// The board, of which only the rows of `area` need be up to date.
    pub fn board_for(&mut self, area: Rect, machine: &Machine) -> &Board {
        let all = self.board.rect();
        let rows = Rect { left: all.left, right: all.right, ..area }.intersection(all);
        if let (Some(packed), Some(rows), true) = (&self.packed, rows, self.stale) {
            let mut lines: Vec<_> = self.board.rows_mut(rows).map(|(_, row)| row).collect();
            packed.unpack((rows.top - all.top) as usize, &mut lines, machine);
            self.stale = rows != all;
        }
        &self.board
    }

    pub fn edit(&mut self, machine: &Machine) -> &mut Board {
        self.board_for(Rect::PLANE, machine);
        self.packed = None;
        self.edited = true;
        &mut self.board
    }

    pub fn population(&self, isa: Isa) -> u64 {
        self.packed
            .as_ref()
            .map_or_else(|| self.board.population(isa), |packed| packed.population(isa))
    }

    /// Whether the last generation changed nothing, and there has been no edit since.
    pub fn is_still(&self) -> bool {
        self.packed
            .as_ref()
            .map_or_else(|| !self.edited && self.board.same_cells(&self.other), BitBoard::is_still)
    }

    /// How many cells the last generation changed, unless there has been an edit since.
    pub fn changed(&self, isa: Isa) -> Option<u64> {
        match &self.packed {
            Some(packed) => packed.changed(isa),
            None if self.edited => None,
            None => Some(self.board.differences(&self.other, isa)),
        }
    }

    /// Advances by at least one generation and at most `most`, and returns by how many.
    pub fn advance(
        &mut self,
        StepContext { rule, machine, generation, seed }: StepContext,
        most: u64,
    ) -> Result<u64, String> {
        let Self { board, other, .. } = self;
        let isa = machine.resources.isa;
        let moment = Moment { x: board.rect().left, y: board.rect().top, generation, seed };
        if let Some(bits) = self.bits {
            self.stale = true;
            return self
                .packed
                .get_or_insert_with(|| BitBoard::pack(bits, board, machine))
                .advance(machine, most);
        }
        if std::mem::take(&mut self.edited) {
            board.seal();
        }
        if self.update == Update::Async {
            other.copy_from(board);
            return asynchronous::step(rule, isa, board, moment, &mut self.order).map(|()| 1);
        }
        let several = synchronous::step_several(rule, machine, [board, other], moment, most);
        let done = several.unwrap_or_else(|| {
            synchronous::step(rule, machine, board, other, moment, &mut self.work).map(|()| 1)
        })?;
        if done % 2 == 1 {
            std::mem::swap(board, other);
        }
        board.seal_top_and_bottom();
        Ok(done)
    }
}

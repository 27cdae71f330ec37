//! A world's cells, finite or not, in whichever engine suits them.

use std::borrow::Cow;

use super::bits::BitRule;
use super::finite::{Board, Finite, Layout};
use super::infinite::{Plane, suits_hash};
use super::random::Filler;
use super::region::Blocks;
use super::step::{StepContext, StepError, StepGoal};
use super::{EngineChoice, Machine, vector};
use crate::world::block::Key;
use crate::world::{
    Cells, Census, Edges, Fill, Frame, Rect, Tree, TreeBuilder, Update, View, WorldSettings,
};

pub enum Space {
    Finite(Box<Finite>),
    Plane(Box<Plane>),
}

/// A setup for which there is an engine, and enough memory to begin.
pub struct SpaceBuilder<'a> {
    context: StepContext<'a>,
    settings: &'a WorldSettings,
    bits: Option<BitRule>,
}

impl<'a> SpaceBuilder<'a> {
    /// Refuses a combination by name, before anything is allocated for it.
    pub fn new(context: StepContext<'a>, settings: &'a WorldSettings) -> Result<Self, String> {
        let StepContext { rule, machine, .. } = context;
        let infinite = settings.edges == Edges::Infinite;
        let choice = machine.resources.engine;
        let synchronous = settings.update == Update::Sync;
        // A rule that fails here fails again in its first step, where that is properly reported.
        let bits = (synchronous && choice != EngineChoice::Bytes)
            .then(|| BitRule::learn(rule, machine.resources.isa).ok().flatten())
            .flatten();
        let refusal = match choice {
            _ if infinite && !synchronous => {
                "asynchronous order needs a finite world; give it a size, or update all cells at once"
            }
            _ if infinite && !rule.traits.quiescent => {
                "this rule fills empty space, so it cannot run on the infinite plane; give the world a size"
            }
            EngineChoice::Bits if bits.is_none() => {
                "the `bits` engine needs synchronous order and a pure two-state rule of range 1; use --engine auto"
            }
            EngineChoice::Hash if !infinite => {
                "the `hash` engine needs the infinite plane; use --edges infinite, or --engine auto"
            }
            EngineChoice::Hash if !suits_hash(rule) => {
                "the `hash` engine needs a pure rule of range 1; use --engine auto"
            }
            _ => "",
        };
        let builder = Self { context, settings, bits };
        if !refusal.is_empty() {
            return Err(refusal.into());
        }
        if !infinite {
            builder.check_board()?;
        }
        Ok(builder)
    }

    fn layout(&self) -> Layout {
        Layout {
            size: self.settings.size,
            edges: self.settings.edges,
            range: self.context.rule.traits.range,
        }
    }

    fn check_board(&self) -> Result<(), String> {
        let bytes = Finite::bytes_needed(self.layout(), self.settings.update, self.bits.is_some());
        self.context
            .machine
            .resources
            .memory
            .check(format_args!("a {} world", self.settings.size), bytes)
    }

    /// An empty board of the setup's size. On the plane, that is where a random fill goes.
    pub fn board(&self) -> Result<Board, String> {
        self.check_board().map(|()| Board::new(self.layout()))
    }

    fn filler(&self, fill: &Fill) -> Filler {
        Filler::new(fill, self.context.rule.states(), self.context.seed, self.context.generation)
    }

    /// Redraws the cells that `redraws` chooses by their state.
    pub fn redraw(&self, board: &mut Board, fill: &Fill, redraws: impl Fn(u8) -> bool) {
        let filler = self.filler(fill);
        let all = board.rect();
        for (y, row) in board.rows_mut(all) {
            filler.fill_row(y, row, &redraws);
        }
    }

    /// A space with the cells of `board`. Those in states that the rule lacks are redrawn.
    pub fn of_board(&self, mut board: Board, fill: &Fill) -> Result<Space, String> {
        let states = self.context.rule.states();
        let isa = self.context.machine.resources.isa;
        if usize::from(vector::highest(isa, board.lines_mut())) >= states {
            self.redraw(&mut board, fill, |state| usize::from(state) >= states);
        }
        if self.settings.edges != Edges::Infinite {
            return Ok(Space::Finite(Box::new(Finite::new(
                board,
                self.settings.update,
                self.bits,
            ))));
        }
        let mut builder = TreeBuilder::default();
        for key in Key::covering(board.rect()) {
            builder.add_block(key, &board.read(key));
        }
        self.of_tree(Cow::Owned(builder.join_blocks()), fill, |_| false)
    }

    /// The plane with the cells of `tree`. Those that `redraws` chooses are redrawn, and those in
    /// states that the rule lacks; empty space stays empty.
    pub fn of_tree(
        &self,
        mut tree: Cow<Tree>,
        fill: &Fill,
        redraws: impl Fn(u8) -> bool,
    ) -> Result<Space, String> {
        let StepContext { rule, machine, .. } = self.context;
        let redraws = |state| state != 0 && (usize::from(state) >= rule.states() || redraws(state));
        if tree.leaves.as_flattened().as_flattened().iter().any(|&state| redraws(state)) {
            self.filler(fill).fill_row(
                0,
                tree.to_mut().leaves.as_flattened_mut().as_flattened_mut(),
                redraws,
            );
        }
        Plane::new(rule, machine, self.bits, &tree)
            .map(|plane| Space::Plane(Box::new(plane)))
            .map_err(|(StepError::Limit(cause) | StepError::Fault(cause))| cause)
    }
}

impl Space {
    pub fn engine(&self) -> &'static str {
        match self {
            Self::Finite(finite) => finite.engine(),
            Self::Plane(plane) => plane.engine.name(),
        }
    }

    pub fn advance(&mut self, context: StepContext, goal: StepGoal) -> Result<u64, StepError> {
        match self {
            Self::Finite(finite) => {
                finite.advance(context, goal.generations).map_err(StepError::Fault)
            }
            Self::Plane(plane) => plane.advance(context, goal),
        }
    }

    /// For reading. Only the rows of `area` need be up to date.
    pub fn blocks(&mut self, area: Rect, machine: &Machine) -> &dyn Blocks {
        match self {
            Self::Finite(finite) => finite.board_for(area, machine),
            Self::Plane(plane) => &*plane.engine,
        }
    }

    pub fn blocks_mut(&mut self, machine: &Machine) -> &mut dyn Blocks {
        match self {
            Self::Finite(finite) => finite.edit(machine),
            Self::Plane(plane) => &mut *plane.engine,
        }
    }

    /// Refuses to write this many more blocks if they would not fit.
    pub fn check_room(&self, blocks: usize, machine: &Machine) -> Result<(), String> {
        match self {
            Self::Plane(plane) if !plane.has_room_for(blocks, machine) => {
                Err("that is too much for the memory limit; raise it with --memory".into())
            }
            _ => Ok(()),
        }
    }

    /// Copies all cells that `board` has room for.
    pub fn copy_to(&mut self, board: &mut Board, machine: &Machine) {
        match self {
            Self::Finite(finite) => board.copy_from(finite.board_for(board.rect(), machine)),
            Self::Plane(plane) => {
                for key in Key::covering(board.rect()) {
                    board.write(key, &plane.engine.read(key));
                }
            }
        }
    }

    pub fn population(&mut self, machine: &Machine) -> u128 {
        match self {
            Self::Finite(finite) => finite.population(machine.resources.isa).into(),
            Self::Plane(plane) => plane.engine.population(),
        }
    }

    pub fn is_still(&self) -> bool {
        match self {
            Self::Finite(finite) => finite.is_still(),
            Self::Plane(plane) => plane.engine.is_still(),
        }
    }

    pub fn census(&mut self, machine: &Machine) -> Census {
        match self {
            Self::Finite(finite) => finite.board_for(Rect::PLANE, machine).census(),
            Self::Plane(plane) => plane.engine.tree().census(),
        }
    }

    pub fn render(&mut self, view: View, machine: &Machine) -> Frame {
        match self {
            Self::Finite(finite) => {
                finite.board_for(view.cells(), machine).render(view, machine.resources.isa)
            }
            Self::Plane(plane) => plane.engine.render(view),
        }
    }

    pub fn cells(&mut self, machine: &Machine) -> Cells {
        match self {
            Self::Finite(finite) => finite.board_for(Rect::PLANE, machine).cells(),
            Self::Plane(plane) => Cells::Tree(plane.engine.tree()),
        }
    }
}

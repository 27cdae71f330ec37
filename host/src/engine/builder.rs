//! Puts a world's cells into the engine that suits its rule and its settings.
//!
//! Each operation makes all of its checks before it touches the old space. So a refusal changes
//! nothing, and the old cells can be freed before the new ones take their memory.

use std::borrow::Cow;

use super::bits::BitRule;
use super::finite::{Board, Finite, Layout, Method};
use super::infinite::{Plane, quadtree_order};
use super::own_start::OwnStart;
use super::random::Filler;
use super::region::{self, Blocks};
use super::space::Space;
use super::step::{StepContext, pattern_too_large};
use super::{EngineChoice, Refusal, hash};
use crate::world::block::{Block, EMPTY_BLOCK, Key};
use crate::world::{
    Advice, Background, Cells, Content, Field, Fill, Rect, States, Tree, TreeBuilder, Update,
    WorldSettings,
};

/// A rule and settings for which there is an engine, and enough memory to begin.
pub struct SpaceBuilder<'a> {
    context: StepContext<'a>,
    settings: &'a WorldSettings,
    /// The rule as logic on bits, if that is how it will run.
    bits: Option<BitRule>,
}

/// What becomes of the cells when the settings change.
pub struct Carryover<'a> {
    pub old_extent: Rect,
    pub old_states: usize,
    /// Redraws the cells whose state no longer exists.
    pub fill: &'a Fill,
    /// Whether all cells that `fill` does not spare are redrawn too.
    pub refill: bool,
    /// Draws the ground that a larger size adds.
    pub ground: Fill,
    /// Whether the cells that lie outside the new world may be lost.
    pub may_drop: bool,
}

impl<'a> SpaceBuilder<'a> {
    /// Refuses a combination by name, before anything is allocated for it.
    pub fn new(context: StepContext<'a>, settings: &'a WorldSettings) -> Result<Self, String> {
        let has_fields = !context.rule.traits.fields.is_empty();
        if has_fields {
            check_suits_fields(settings, context.machine.resources.engine)?;
        }
        context.rule.traits.needs.check(settings)?;
        let resources = context.machine.resources;
        let mut builder = Self { context, settings, bits: None };
        // Logic on bits takes what lies beyond a dead edge for cells in state 0.
        let needs_edges = context.rule.traits.sees_edges && settings.edges.has_dead_edge();
        if settings.update == Update::Sync
            && resources.engine != EngineChoice::Bytes
            && !needs_edges
            && settings.edges.is_plain()
            && !has_fields
        {
            // A rule that fails here fails again in its first step, where that is properly reported.
            builder.bits = BitRule::learn(context.rule, resources.isa).unwrap_or(None);
        }
        if let Some(reason) = builder.why_no_engine() {
            return Err(reason.into());
        }
        if let Some(reason) = builder.why_not_chosen_engine() {
            return Err(format!("{reason}; {}", Advice::UseAutoEngine));
        }
        if !builder.is_endless() {
            builder.check_board()?;
        }
        Ok(builder)
    }

    fn why_no_engine(&self) -> Option<&'static str> {
        let rule = self.context.rule;
        if self.is_endless() && self.settings.update != Update::Sync {
            Some(
                "asynchronous order needs a finite world; give it a size, or update all cells at once",
            )
        } else if self.is_endless() && !rule.traits.quiescent {
            Some(
                "this rule fills empty space, so it cannot run in an endless world; give the world a size, and edges that wrap or are dead",
            )
        } else {
            None
        }
    }

    /// Why the engine that the user has chosen cannot run this world.
    fn why_not_chosen_engine(&self) -> Option<&'static str> {
        let rule = self.context.rule;
        let choice = self.context.machine.resources.engine;
        if !self.settings.edges.is_plain()
            && matches!(choice, EngineChoice::Bits | EngineChoice::Hash)
        {
            Some("only the `bytes` engine runs a world with such edges")
        } else if rule.traits.may_fail
            && matches!(choice, EngineChoice::Bits | EngineChoice::Hash)
            && self.bits.is_none()
        {
            Some("this rule fails on some neighborhoods, so only the `bytes` engine runs it")
        } else if self.is_endless()
            && rule.traits.background == Some(Background::Flashing)
            && matches!(choice, EngineChoice::Bits | EngineChoice::Hash)
        {
            Some("this rule's background flashes, so on the plane only the `bytes` engine runs it")
        } else if choice == EngineChoice::Bits && self.bits.is_none() {
            Some("the `bits` engine needs synchronous order and a pure two-state rule of range 1")
        } else if choice == EngineChoice::Hash && !self.is_endless() {
            Some("the `hash` engine needs the infinite plane")
        } else if choice == EngineChoice::Hash && !hash::suits(rule) {
            Some("the `hash` engine needs a pure rule of range 1")
        } else {
            None
        }
    }

    /// Replaces `space` with `content`. Cells in states that the rule lacks are redrawn.
    pub fn start(&self, space: &mut Space, content: &Content, fill: &Fill) -> Result<(), String> {
        let redraw_invalid = self.filler_for_kept_cells(fill, false);
        match content {
            Content::Random if self.is_endless() => return self.randomize(space, fill),
            Content::Cells(cells) if self.is_endless() => {
                return self.replace_with_plane(space, self.tree_of(cells)?, &redraw_invalid);
            }
            Content::Random => {
                self.check_start(fill)?;
                *space = Space::default();
                *space = self.finite(self.random_board(fill)?);
            }
            Content::Cells(cells) => {
                self.layout().check_fit(cells, self.fields())?;
                *space = Space::default();
                let mut board = Board::new(self.layout(), self.fields());
                board.load(cells);
                if self.lacks(board.highest_state(self.context.machine.resources.isa)) {
                    board.redraw(&redraw_invalid, self.context.machine);
                }
                *space = self.finite(board);
            }
        }
        Ok(())
    }

    /// Redraws all that `fill` does not spare. The plane is emptied, and filled within the size.
    pub fn randomize(&self, space: &mut Space, fill: &Fill) -> Result<(), String> {
        let machine = self.context.machine;
        self.check_start(fill)?;
        if !self.is_endless()
            && let Space::Finite(finite) = space
        {
            return self.refill(finite.edit(machine), fill);
        }
        // An empty plane has nothing to spare, or nothing could ever fill it.
        self.check_board()?;
        let tree = tree_of_board(self.random_board(fill)?);
        self.replace_with_plane(space, Cow::Owned(tree), &self.filler_for_kept_cells(fill, false))
    }

    /// Redraws all that `fill` does not spare. It must have passed [`Self::check_start`].
    fn refill(&self, board: &mut Board, fill: &Fill) -> Result<(), String> {
        if self.uses_own_start(fill) {
            return self.own_start(fill).fill(board, fill.spares);
        }
        board.rest_fields(board.rect(), fill.spares);
        board.redraw(&self.filler_for_kept_cells(fill, true), self.context.machine);
        Ok(())
    }

    /// Carries the cells of `space` over to these settings, in place if the engine can stay.
    pub fn configure(&self, space: &mut Space, carryover: &Carryover) -> Result<(), Refusal> {
        let machine = self.context.machine;
        let filler = self.filler_for_kept_cells(carryover.fill, carryover.refill);
        let fewer_states = self.context.rule.states() < carryover.old_states;
        if self.is_endless() {
            if let Space::Plane(plane) = space {
                let redraws =
                    carryover.refill || (fewer_states && self.lacks(plane.engine.state_ceiling()));
                if !redraws && plane.try_set_rule(self.context, self.settings.grid(), self.bits) {
                    return Ok(());
                }
            }
            let tree = self.tree_within_extent(space, carryover)?;
            return Ok(self.replace_with_plane(space, Cow::Owned(tree), &filler)?);
        }
        if carryover.refill {
            self.check_start(carryover.fill)?;
        }
        let in_place = match space {
            Space::Finite(finite) => {
                finite.try_set_rule(self.layout(), self.fields(), self.method(), machine)
            }
            Space::Plane(_) => false,
        };
        if !in_place {
            self.move_to_new_board(space, carryover)?;
        }
        if let Space::Finite(finite) = space {
            let isa = machine.resources.isa;
            if carryover.refill {
                self.refill(finite.edit(machine), carryover.fill)?;
            } else if fewer_states
                && self.lacks(finite.board_for(Rect::PLANE, machine).highest_state(isa))
            {
                finite.edit(machine).redraw(&filler, machine);
            }
        }
        Ok(())
    }

    fn tree_within_extent(
        &self,
        space: &mut Space,
        carryover: &Carryover,
    ) -> Result<Tree, Refusal> {
        let machine = self.context.machine;
        let extent = self.settings.extent();
        if extent.contains(carryover.old_extent) {
            return Ok(match space.cells(machine) {
                Cells::Tree(tree) => tree,
                cells => cells.tree().into_owned(),
            });
        }
        let most_blocks = self.context.memory() / size_of::<Block>();
        let keys = space.blocks(extent, machine).occupied(extent, most_blocks);
        let mut keys = keys.ok_or_else(|| pattern_too_large(machine))?;
        // A redraw goes by the order of the leaves, which must not be that of a hash table.
        if let Space::Plane(_) = space {
            keys.sort_unstable_by(quadtree_order);
        }
        self.check_nothing_is_dropped(space, carryover)?;
        let blocks = space.blocks(extent, machine);
        let mut builder = TreeBuilder::default();
        for key in keys {
            let mut kept = EMPTY_BLOCK;
            let mut all = blocks.read(key);
            for ((.., to), (.., from)) in
                key.rows_in(&mut kept, extent).zip(key.rows_in(&mut all, extent))
            {
                to.copy_from_slice(from);
            }
            builder.add_block(key, &kept);
        }
        Ok(builder.join_blocks())
    }

    fn check_nothing_is_dropped(
        &self,
        space: &mut Space,
        carryover: &Carryover,
    ) -> Result<(), Refusal> {
        let extent = self.settings.extent();
        if carryover.may_drop || extent.contains(carryover.old_extent) {
            return Ok(());
        }
        match space.occupied_outside(extent, self.context.machine) {
            0 => Ok(()),
            lost => Err(Refusal::WouldDrop(lost)),
        }
    }

    fn move_to_new_board(&self, space: &mut Space, carryover: &Carryover) -> Result<(), Refusal> {
        let machine = self.context.machine;
        let extent = self.settings.extent();
        self.check_nothing_is_dropped(space, carryover)?;
        let adds_ground = !carryover.old_extent.contains(extent);
        if adds_ground {
            self.check_start(&carryover.ground)?;
        }
        space.free_buffers(machine);
        let mut board = if adds_ground {
            self.random_board(&carryover.ground)?
        } else {
            Board::new(self.layout(), self.fields())
        };
        space.copy_to(&mut board, machine);
        *space = self.finite(board);
        Ok(())
    }

    fn replace_with_plane(
        &self,
        space: &mut Space,
        mut tree: Cow<Tree>,
        filler: &Filler,
    ) -> Result<(), String> {
        // The leaves are redrawn as one long row, so a pattern that repeats itself stays small.
        if filler.redraws_any(tree.leaves.as_flattened().as_flattened()) {
            filler.fill_row(0, tree.to_mut().leaves.as_flattened_mut().as_flattened_mut());
        }
        let grid = self.settings.grid();
        Plane::check_fit(self.context, grid, self.bits, &tree)?;
        *space = Space::default();
        *space = Space::Plane(Box::new(Plane::new(self.context, grid, self.bits, &tree)));
        Ok(())
    }

    /// A few long runs can stand for more blocks than there is memory to list.
    fn tree_of<'c>(&self, cells: &'c Cells) -> Result<Cow<'c, Tree>, String> {
        if let Cells::Runs(runs) = cells {
            self.context.check_memory("the pattern", region::bytes_to_split(runs.iter()))?;
        }
        Ok(cells.tree())
    }

    /// Redraws the cells in states that the rule lacks, and with `refill` all that are not spared.
    /// On the plane, empty space stays empty.
    fn filler_for_kept_cells(&self, fill: &Fill, refill: bool) -> Filler {
        Filler::new(fill, self.context, |state| {
            if state == 0 && self.is_endless() {
                return false;
            }
            self.lacks(state) || (refill && !fill.spares.contains(state))
        })
    }

    fn uses_own_start(&self, fill: &Fill) -> bool {
        fill.yields_to_rule && self.context.rule.traits.has_start
    }

    fn own_start(&self, fill: &Fill) -> OwnStart<'a> {
        OwnStart::new(self.context, self.layout(), fill)
    }

    /// Unlike the host's fill, a rule's own start can fail.
    fn check_start(&self, fill: &Fill) -> Result<(), String> {
        if self.uses_own_start(fill) { self.own_start(fill).check() } else { Ok(()) }
    }

    fn random_board(&self, fill: &Fill) -> Result<Board, String> {
        let mut board = Board::new(self.layout(), self.fields());
        if self.uses_own_start(fill) {
            self.own_start(fill).fill(&mut board, States::default())?;
        } else {
            board.redraw(&Filler::new(fill, self.context, |_| true), self.context.machine);
        }
        Ok(board)
    }

    fn finite(&self, board: Board) -> Space {
        Space::Finite(Box::new(Finite::new(board, self.method())))
    }

    fn method(&self) -> Method {
        match (self.bits, self.settings.update) {
            (Some(bits), _) => Method::Bits(bits),
            (None, Update::Sync) if self.fields().is_empty() => Method::AllAtOnce,
            (None, Update::Sync) => Method::WithFields(self.fields().len()),
            (None, Update::Async) if self.context.rule.traits.has_events => Method::Events,
            (None, Update::Async) => Method::RandomOrder,
        }
    }

    /// On the plane, a board is where a random fill is drawn.
    fn check_board(&self) -> Result<(), String> {
        let bytes = Finite::bytes_needed(self.layout(), self.method());
        self.context.check_memory(format_args!("a {} world", self.settings.size), bytes)
    }

    fn layout(&self) -> Layout {
        Layout {
            size: self.settings.size,
            edges: self.settings.edges,
            range: self.context.rule.traits.range,
        }
    }

    fn fields(&self) -> &'a [Field] {
        &self.context.rule.traits.fields
    }

    fn lacks(&self, state: u8) -> bool {
        usize::from(state) >= self.context.rule.states()
    }

    fn is_endless(&self) -> bool {
        self.settings.edges.is_endless()
    }
}

fn check_suits_fields(settings: &WorldSettings, engine: EngineChoice) -> Result<(), String> {
    let cause = if settings.edges.is_endless() {
        let world = settings.edges.in_prose();
        &format!("it cannot run on {world}; give the world a size, and edges that wrap or are dead")
    } else if settings.update == Update::Async {
        "it cannot run in random order (`async`); update all cells at once (`sync`)"
    } else if matches!(engine, EngineChoice::Bits | EngineChoice::Hash) {
        &format!("neither `bits` nor `hash` can run it; {}", Advice::UseAutoEngine)
    } else {
        return Ok(());
    };
    Err(format!("this rule has fields, so {cause}"))
}

fn tree_of_board(board: Board) -> Tree {
    let mut builder = TreeBuilder::default();
    for key in Key::covering(board.rect()) {
        builder.add_block(key, &board.read(key));
    }
    builder.join_blocks()
}

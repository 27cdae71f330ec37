//! Strokes, pastes, fills, moves and copies, within the memory limit.
//!
//! Each first lists the blocks that it would write and asks the space for room. Only then does a
//! cell change, and from there on nothing can fail.

use super::brush::Footprint;
use super::field_edits;
use super::finite::Board;
use super::region::{self, Blocks};
use super::space::Space;
use super::step::{StepContext, pattern_too_large};
use crate::world::block::Key;
use crate::world::{
    Advice, Clip, Field, FieldSetting, FieldValues, Fill, Rect, Run, States, Stroke, Transform,
    WorldSettings,
};

/// The most blocks that one fill or copy may visit, so that it ends in a few seconds.
const MOST_BLOCKS: usize = 1 << 19;

/// Turning a clip lists each of its cells, and each may become a run of its own.
const TURNED_CELL_BYTES: usize = size_of::<((i64, i64), u8)>() + size_of::<Run>();

pub struct Editor<'a> {
    pub space: &'a mut Space,
    pub context: StepContext<'a>,
    pub settings: &'a WorldSettings,
}

/// The blocks of a fill.
#[derive(Default)]
struct FillBlocks {
    visited: Vec<Key>,
    /// Those that may hold cells afterward, and so may take memory.
    nonempty: Vec<Key>,
}

impl Editor<'_> {
    pub fn paint(&mut self, stroke: &Stroke) -> Result<(), String> {
        let footprint = Footprint::of(stroke, self.settings.extent())?;
        let mut keys = footprint.blocks();
        if self.has_only_zero(stroke.paints) {
            let world = self.space.blocks(Rect::PLANE, self.context.machine);
            keys.retain(|key| world.occupied(key.rect(), 1).is_some_and(|found| !found.is_empty()));
        }
        self.space.make_room(self.context, "the world with that stroke", &keys, 0)?;
        if let Some(board) = self.board_with_fields() {
            field_edits::paint(board, &footprint);
        }
        let states = self.context.rule.states();
        footprint.paint(self.blocks_mut(), keys, states);
        Ok(())
    }

    pub fn paste(&mut self, clip: &Clip) -> Result<(), String> {
        let keys = self.blocks_to_paste(clip)?;
        let scratch = region::bytes_to_split(clip.runs.iter().copied());
        self.space.make_room(self.context, "the world with that pattern", &keys, scratch)?;
        self.put_down(clip);
        Ok(())
    }

    fn put_down(&mut self, clip: &Clip) {
        if let Some(board) = self.board_with_fields() {
            field_edits::paste(board, clip);
        }
        region::paste(self.blocks_mut(), clip);
    }

    pub fn fill_area(
        &mut self,
        area: Rect,
        fill: &Fill,
        sets: &[FieldSetting],
        seed: u64,
    ) -> Result<(), String> {
        let blocks = self.blocks_to_fill(area, fill)?;
        self.space.make_room(self.context, "changing that area", &blocks.nonempty, 0)?;
        if let Some(board) = self.board_with_fields() {
            field_edits::fill(board, area, sets, fill.spares, seed);
        }
        if !fill.keeps_states() {
            self.fill_blocks(blocks.visited, area, fill, seed);
        }
        Ok(())
    }

    /// Lifts the cells of `area`, leaving the fill's background, and pastes them turned and moved.
    pub fn move_area(
        &mut self,
        area: Rect,
        turn: Option<Transform>,
        (dx, dy): (i64, i64),
        fill: &Fill,
    ) -> Result<(), String> {
        const WHAT: &str = "moving that area";
        let mut clip = self.lift(area, turn, WHAT)?;
        clip.frame = clip.frame.moved(dx, dy);
        for run in &mut clip.runs {
            run.x += dx;
            run.y += dy;
        }
        let mut written = self.blocks_to_paste(&clip)?;
        let background = fill.blank();
        let left_behind = self.blocks_to_fill(area, &background)?;
        written.extend(left_behind.nonempty);
        let scratch = clip.bytes() + region::bytes_to_split(clip.runs.iter().copied());
        self.space.make_room(self.context, WHAT, &written, scratch)?;
        if let Some(board) = self.board_with_fields() {
            board.rest_fields(area, background.spares);
        }
        self.fill_blocks(left_behind.visited, area, &background, self.context.seed);
        self.put_down(&clip);
        Ok(())
    }

    pub fn copy(&mut self, area: Rect) -> Result<Clip, String> {
        self.lift(area, None, "copying that area")
    }

    /// A copy of `area`, perhaps turned. `what` names the edit in a refusal.
    fn lift(&mut self, area: Rect, turn: Option<Transform>, what: &str) -> Result<Clip, String> {
        let machine = self.context.machine;
        let keys = self.occupied(area)?;
        let size = region::measure(self.space.blocks(area, machine), &keys, area)?;
        let field_bytes = self.field_bytes_in(area)?;
        let mut scratch = size.runs * size_of::<Run>() + field_bytes;
        if turn.is_some() {
            scratch += size.cells * TURNED_CELL_BYTES + field_bytes;
        }
        self.space.make_room(self.context, what, &[], scratch)?;
        let mut clip = region::copy(self.space.blocks(area, machine), &keys, area, size);
        if let Some(board) = self.space.board_with_fields() {
            clip.fields = field_edits::copy(board, area);
        }
        Ok(match turn {
            Some(turn) => clip.turned(turn),
            None => clip,
        })
    }

    /// The memory that a copy of the fields in `area` takes.
    fn field_bytes_in(&self, area: Rect) -> Result<usize, String> {
        let fields = self.context.rule.traits.fields.len();
        if fields == 0 {
            return Ok(0);
        }
        let cells = u128::from(area.width()) * u128::from(area.height());
        if cells > Clip::MAX_CELLS {
            return Err(Clip::too_many());
        }
        Ok(cells as usize * fields * size_of::<f32>())
    }

    /// The blocks that a paste may add to the plane. Refuses a clip that this world cannot hold.
    fn blocks_to_paste(&self, clip: &Clip) -> Result<Vec<Key>, String> {
        let last = self.context.rule.states() - 1;
        if let Some(run) = clip.runs.iter().find(|run| usize::from(run.state) > last) {
            return Err(format!(
                "the pattern has cells in state {}, but the rule's states end at {last}",
                run.state
            ));
        }
        let fields = &self.context.rule.traits.fields;
        for pasted in &clip.fields {
            Field::find(fields, &pasted.name)?;
        }
        let of_fields = FieldValues::bounds(&clip.fields, clip.frame, fields);
        let mut parts = clip.runs.iter().map(|run| run.rect()).chain(of_fields);
        if !parts.all(|part| self.settings.extent().contains(part)) {
            let (width, height) = (clip.frame.width(), clip.frame.height());
            let world = self.settings.grid().name();
            return Err(format!(
                "part of the {width}x{height} pattern would lie outside the {world}; nothing was changed"
            ));
        }
        if !self.settings.edges.is_endless() {
            return Ok(Vec::new());
        }
        region::blocks_under(&clip.runs, self.most_keys())
            .ok_or_else(|| pattern_too_large(self.context.machine))
    }

    fn blocks_to_fill(&mut self, area: Rect, fill: &Fill) -> Result<FillBlocks, String> {
        let Some(area) = area.intersection(self.settings.extent()) else {
            return Ok(FillBlocks::default());
        };
        if fill.density == 0.0 && self.has_only_zero(fill.background) {
            let visited = self.occupied(area)?;
            let spares_cells = !self.has_only_zero(fill.spares);
            let mut nonempty = visited.clone();
            nonempty.retain(|key| spares_cells || !area.contains(key.rect()));
            return Ok(FillBlocks { visited, nonempty });
        }
        if region::count_covering(area) > self.most_keys().min(MOST_BLOCKS) as u128 {
            return Err(self.area_too_large());
        }
        let visited: Vec<Key> = Key::covering(area).collect();
        Ok(FillBlocks { nonempty: visited.clone(), visited })
    }

    fn fill_blocks(&mut self, keys: Vec<Key>, area: Rect, fill: &Fill, seed: u64) {
        if let Some(area) = area.intersection(self.settings.extent()) {
            let states = self.context.rule.states();
            region::fill(self.blocks_mut(), keys, area, fill, states, seed);
        }
    }

    fn occupied(&mut self, area: Rect) -> Result<Vec<Key>, String> {
        let limit = self.most_keys().min(MOST_BLOCKS);
        let keys = self.space.blocks(area, self.context.machine).occupied(area, limit);
        keys.ok_or_else(|| self.area_too_large())
    }

    /// How many blocks an edit may list, so that its lists take only a small part of the limit.
    fn most_keys(&self) -> usize {
        self.context.machine.resources.memory.bytes() / (8 * size_of::<Key>())
    }

    fn area_too_large(&self) -> String {
        if self.most_keys() < MOST_BLOCKS {
            let advice = Advice::RaiseMemory;
            format!("that area is too large for the memory limit; select less, or {advice}")
        } else {
            "that area is too large to edit at once; select less".into()
        }
    }

    /// Whether `states` holds none of the rule's states but 0.
    fn has_only_zero(&self, states: States) -> bool {
        states.below(self.context.rule.states()).iter().all(|&state| state == 0)
    }

    fn board_with_fields(&mut self) -> Option<&mut Board> {
        self.space.board_with_fields_mut(self.context.machine)
    }

    fn blocks_mut(&mut self) -> &mut dyn Blocks {
        self.space.blocks_mut(self.context.machine)
    }
}

//! The cells of a finite world.

use rayon::prelude::*;

use super::{FieldSheet, Layout, Sheet};
use crate::engine::random::Filler;
use crate::engine::region::Blocks;
use crate::engine::{Machine, vector};
use crate::plugin::Isa;
use crate::world::block::{Block, EMPTY_BLOCK, Key};
use crate::world::{Array, Cells, Census, Field, Frame, Layer, ORIGIN_Y, Rect, States, View};

/// Filling fewer cells than this is not worth waking other threads for.
const WORTH_SHARING: usize = 1 << 22;

pub struct Board {
    pub states: Sheet<u8>,
    /// In the rule's order.
    pub fields: Vec<FieldSheet>,
}

impl Board {
    /// Every cell is empty.
    pub fn new(layout: Layout, fields: &[Field]) -> Self {
        let fields = fields.iter().map(|field| FieldSheet::at_rest(field, layout)).collect();
        Self { states: Sheet::new(layout), fields }
    }

    /// A board like this one for the next generation. It takes no memory until that is written.
    pub fn spare(&self) -> Self {
        let layout = self.layout();
        let fields = self.fields.iter().map(|sheet| FieldSheet::unfilled(&sheet.field, layout));
        Self { states: Sheet::new(layout), fields: fields.collect() }
    }

    pub fn field(&self, name: &str) -> Option<&FieldSheet> {
        self.fields.iter().find(|sheet| sheet.field.name == name)
    }

    pub fn field_mut(&mut self, name: &str) -> Option<&mut FieldSheet> {
        self.fields.iter_mut().find(|sheet| sheet.field.name == name)
    }

    pub fn has_fields(&self, fields: &[Field]) -> bool {
        self.fields.iter().map(|sheet| &sheet.field).eq(fields)
    }

    /// Keeps the values of the fields that it has under these names. The others start at rest.
    pub fn set_fields(&mut self, fields: &[Field]) {
        let mut old = std::mem::take(&mut self.fields);
        for field in fields {
            self.fields.push(match old.iter().position(|sheet| sheet.field.name == field.name) {
                Some(index) => FieldSheet { field: field.clone(), ..old.swap_remove(index) },
                None => FieldSheet::at_rest(field, self.layout()),
            });
        }
    }

    pub fn layout(&self) -> Layout {
        self.states.layout
    }

    pub fn rect(&self) -> Rect {
        self.states.rect()
    }

    /// Changes the halo's width within the margin, and moves no cell. The halo is then stale.
    pub fn set_range(&mut self, range: usize) {
        self.states.set_range(range);
        for sheet in &mut self.fields {
            sheet.values.set_range(range);
        }
    }

    /// Brings the whole halo up to date.
    pub fn seal(&mut self) {
        self.states.seal();
        for sheet in &mut self.fields {
            sheet.seal();
        }
    }

    /// Brings the rest of the halo up to date, once each row is sealed.
    pub fn seal_from_rows(&mut self) {
        self.states.seal_from_rows();
        for sheet in &mut self.fields {
            sheet.seal_from_rows();
        }
    }

    /// Copies the cells that both boards have.
    pub fn copy_from(&mut self, other: &Self) {
        self.states.copy_from(&other.states);
        for sheet in &mut self.fields {
            if let Some(other) = other.field(&sheet.field.name) {
                sheet.values.copy_from(&other.values);
            }
        }
    }

    /// Enters `cells` on an empty board. They must have passed [`Layout::check_fit`]. They may be
    /// from a version of the rule that had other fields.
    pub fn load(&mut self, cells: &Cells) {
        let Cells::Array(array) = cells else {
            for run in cells.runs() {
                self.states.row_mut(run.x, run.y)[..run.length as usize].fill(run.state);
            }
            return;
        };
        self.states.load(array.rect, &array.states);
        for field in &array.fields {
            if let Some(sheet) = self.field_mut(&field.name) {
                sheet.values.load(array.rect, &field.values);
            }
        }
    }

    /// Puts the fields of `area` to rest, except in the cells whose states it `spares`.
    pub fn rest_fields(&mut self, area: Rect, spares: States) {
        let Some(area) = area.intersection(self.rect()) else { return };
        for sheet in &mut self.fields {
            for ((_, values), (_, states)) in
                sheet.values.rows_mut(area).zip(self.states.rows(area))
            {
                for (value, &state) in values.iter_mut().zip(states) {
                    if !spares.contains(state) {
                        *value = sheet.field.rest;
                    }
                }
            }
        }
    }

    pub fn redraw(&mut self, filler: &Filler, machine: &Machine) {
        let pool = if self.layout().size.cells() >= WORTH_SHARING { machine.pool() } else { None };
        let rows: Vec<(i64, &mut [u8])> = self.states.rows_mut(self.rect()).collect();
        match pool {
            Some(pool) => {
                pool.install(|| rows.into_par_iter().for_each(|(y, row)| filler.fill_row(y, row)))
            }
            None => {
                for (y, row) in rows {
                    filler.fill_row(y, row);
                }
            }
        }
    }

    pub fn highest_state(&self, isa: Isa) -> u8 {
        self.states.rows(self.rect()).map(|(_, row)| vector::highest(isa, row)).max().unwrap_or(0)
    }

    pub fn cells(&self) -> Cells {
        let rect = self.rect();
        let fields = self.fields.iter().map(|sheet| sheet.copy(rect)).collect();
        Cells::Array(Array { rect, states: self.states.copy(rect), fields })
    }

    pub fn census(&self) -> Census {
        let mut census = Census::default();
        for (y, row) in self.states.rows(self.rect()) {
            census.add_row(self.rect().left, y, row);
        }
        census
    }

    pub fn population(&self, isa: Isa) -> u64 {
        let empty = vec![0; self.layout().size.width()];
        self.states.rows(self.rect()).map(|(_, row)| vector::differences(isa, row, &empty)).sum()
    }

    /// How many cells of `area`, which lies within the world, are not empty.
    pub fn occupied_cells(&self, area: Rect) -> u64 {
        let mut total = 0;
        for (y, states) in self.states.rows(area) {
            let mut is_occupied: Vec<bool> = states.iter().map(|&state| state != 0).collect();
            for sheet in &self.fields {
                for (is_occupied, &value) in
                    is_occupied.iter_mut().zip(sheet.values.row(area.left, y))
                {
                    *is_occupied |= !sheet.field.is_at_rest(value);
                }
            }
            total += is_occupied.iter().filter(|&&is_occupied| is_occupied).count() as u64;
        }
        total
    }

    /// In how many cells the state or any field differs.
    pub fn differences(&self, other: &Self, isa: Isa) -> u64 {
        let rect = self.rect();
        let pairs = self.states.rows(rect).zip(other.states.rows(rect));
        if self.fields.is_empty() {
            return pairs.map(|((_, row), (_, other))| vector::differences(isa, row, other)).sum();
        }
        let mut total = 0;
        let mut marked = Vec::new();
        for ((y, states), (_, other_states)) in pairs {
            // A cell whose field differs is marked by giving it another state than its counterpart.
            states.clone_into(&mut marked);
            for (sheet, other) in self.fields.iter().zip(&other.fields) {
                let values =
                    sheet.values.row(rect.left, y).iter().zip(other.values.row(rect.left, y));
                for ((mark, &state), (a, b)) in marked.iter_mut().zip(other_states).zip(values) {
                    *mark = if a == b { *mark } else { !state };
                }
            }
            total += vector::differences(isa, &marked, other_states);
        }
        total
    }

    pub fn same_cells(&self, other: &Self) -> bool {
        let mut fields = self.fields.iter().zip(&other.fields);
        self.states.same_values(&other.states)
            && fields.all(|(sheet, other)| sheet.values.same_values(&other.values))
    }

    /// `states` is how many the rule has.
    pub fn render(&self, view: View, states: usize, isa: Isa) -> Frame {
        let mut frame = match view.layer {
            Layer::States | Layer::StatesOverField(_) => self.render_states(view, isa),
            Layer::Field(_) => Frame::empty(view),
        };
        // The view may have been asked of a version of the rule that had more fields.
        if let Some(sheet) = view.layer.field().and_then(|index| self.fields.get(index)) {
            sheet.render(&mut frame, view.layer.first_level(states), isa);
        }
        frame
    }

    fn render_states(&self, view: View, isa: Isa) -> Frame {
        let mut frame = Frame::empty(view);
        let Some(area) = view.cells().intersection(self.rect()) else { return frame };
        // Rows merge first, a vector at a time, which leaves little for the columns.
        let mut merged = vec![0; area.width() as usize];
        for (y, row) in self.states.rows(area) {
            vector::with(
                isa,
                #[inline(always)]
                || {
                    for (merged, &state) in merged.iter_mut().zip(row) {
                        *merged = if *merged == 0 { state } else { *merged };
                    }
                },
            );
            if y + 1 == area.bottom
                || (y + 1 - ORIGIN_Y) >> view.level != (y - ORIGIN_Y) >> view.level
            {
                frame.add_row(area.left, y, &merged);
                merged.fill(0);
            }
        }
        frame
    }
}

impl Blocks for Board {
    fn occupied(&self, area: Rect, limit: usize) -> Option<Vec<Key>> {
        let Some(area) = area.intersection(self.rect()) else { return Some(Vec::new()) };
        let keys: Vec<Key> = Key::covering(area).collect();
        (keys.len() <= limit).then_some(keys)
    }

    fn read(&self, key: Key) -> Block {
        let mut block = EMPTY_BLOCK;
        if let Some(part) = key.rect().intersection(self.rect()) {
            for ((_, _, to), (_, from)) in key.rows_in(&mut block, part).zip(self.states.rows(part))
            {
                to.copy_from_slice(from);
            }
        }
        block
    }

    fn write(&mut self, key: Key, block: &Block) {
        if let Some(part) = key.rect().intersection(self.rect()) {
            for ((_, to), (_, _, from)) in
                self.states.rows_mut(part).zip(key.rows_in(&mut block.clone(), part))
            {
                to.copy_from_slice(from);
            }
        }
    }
}

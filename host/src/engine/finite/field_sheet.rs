//! One field of a finite world.

use super::{Layout, Sheet};
use crate::engine::vector;
use crate::plugin::Isa;
use crate::world::{Field, FieldValues, Frame, ORIGIN_Y, Rect};

pub struct FieldSheet {
    pub field: Field,
    pub values: Sheet<f32>,
}

impl FieldSheet {
    /// The system gives it no memory until its values are written.
    pub fn unfilled(field: &Field, layout: Layout) -> Self {
        Self { field: field.clone(), values: Sheet::new(layout) }
    }

    pub fn at_rest(field: &Field, layout: Layout) -> Self {
        let mut sheet = Self::unfilled(field, layout);
        sheet.values.fill(layout.size.rect(), field.rest);
        sheet
    }

    /// Brings the whole halo up to date.
    pub fn seal(&mut self) {
        let layout = self.values.layout;
        for line in self.values.lines_mut().chunks_mut(layout.stride()) {
            layout.seal_field_line(line, self.field.rest);
        }
        self.seal_from_rows();
    }

    /// Brings the rest of the halo up to date, once each row is sealed.
    pub fn seal_from_rows(&mut self) {
        if self.values.layout.edges.has_dead_edge() {
            self.values.fill_top_and_bottom(self.field.rest);
        } else {
            self.values.seal_from_rows();
        }
    }

    /// `area` lies within the world.
    pub fn copy(&self, area: Rect) -> FieldValues {
        FieldValues { name: self.field.name.clone(), values: self.values.copy(area) }
    }

    pub fn is_at_rest(&self) -> bool {
        let mut values = self.values.rows(self.values.rect()).flat_map(|(_, row)| row);
        values.all(|&value| self.field.is_at_rest(value))
    }

    /// Gives each sample of `frame` that is 0 the level of its cells' mean, from `first_level` to 255.
    pub fn render(&self, frame: &mut Frame, first_level: u8, isa: Isa) {
        let level = frame.view.level;
        let Some(area) = frame.view.cells().intersection(self.values.rect()) else { return };
        let levels = f32::from(u8::MAX - first_level);
        let level_of =
            |mean: f32| first_level + (self.field.share_of_range(mean) * levels + 0.5) as u8;
        let side = 1usize << level;
        // The area may start partway through its first sample.
        let head = (side - area.left.rem_euclid(side as i64) as usize).min(area.width() as usize);
        let mut sums = vec![0.0; area.width() as usize];
        let mut rows = 0;
        for (y, row) in self.values.rows(area) {
            // Rows add up first, a vector at a time, which leaves little for the columns.
            vector::add(isa, &mut sums, row);
            rows += 1;
            if y + 1 < area.bottom && (y + 1 - ORIGIN_Y) >> level == (y - ORIGIN_Y) >> level {
                continue;
            }
            let samples = [&sums[..head]].into_iter().chain(sums[head..].chunks(side));
            for (sample, sums) in frame.samples_from(area.left, y).iter_mut().zip(samples) {
                if *sample == 0 {
                    *sample = level_of(sums.iter().sum::<f32>() / (rows * sums.len()) as f32);
                }
            }
            sums.fill(0.0);
            rows = 0;
        }
    }
}

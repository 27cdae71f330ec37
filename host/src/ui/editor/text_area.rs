//! The text itself, with its colors, its line numbers, and marks where something is wrong.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::widgets::text_edit::TextEditOutput;
use egui::{
    Align, Align2, Color32, Frame, Id, Margin, Rect, ScrollArea, TextBuffer, TextEdit, TextFormat,
    TextStyle, Ui, pos2, vec2,
};

use super::{highlight, redo};
use crate::ui::theme;
use crate::world::Syntax;

const GUTTER_WIDTH: i8 = 40;

/// A place in the text. Both numbers count from 1.
#[derive(Clone, Copy)]
pub struct Place {
    pub line: usize,
    pub column: Option<usize>,
}

pub struct TextArea<'a> {
    pub id: Id,
    /// The widget that names it, for screen readers.
    pub label: Id,
    pub syntax: &'a Syntax,
    pub marks: &'a [(Place, Color32)],
    /// Where to put the cursor, along with the keyboard's focus.
    pub go_to: Option<Place>,
}

impl TextArea<'_> {
    /// Returns whether the text has changed.
    pub fn show(&self, ui: &mut Ui, text: &mut String) -> bool {
        let font = TextStyle::Monospace.resolve(ui.style());
        let colors = theme::colors(ui);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = LayoutJob::default();
            for (range, color) in highlight::pieces(text.as_str(), self.syntax, colors) {
                job.append(&text.as_str()[range], 0.0, TextFormat::simple(font.clone(), color));
            }
            if job.sections.is_empty() {
                job.append("", 0.0, TextFormat::simple(font.clone(), colors.text));
            }
            job.wrap.max_width = width;
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let size = ui.available_size();
        ui.painter().rect_filled(
            ui.available_rect_before_wrap(),
            4.0,
            ui.visuals().extreme_bg_color,
        );
        redo::restore_if_asked(ui, self.id, text);
        let area = ScrollArea::vertical().id_salt(self.id).auto_shrink(false);
        let shown = area.show(ui, |ui| {
            let margin = Margin { left: GUTTER_WIDTH, right: 8, top: 6, bottom: 6 };
            let mut output = TextEdit::multiline(text)
                .id(self.id)
                .code_editor()
                .frame(Frame::NONE.inner_margin(margin))
                .desired_width(f32::INFINITY)
                .min_size(size)
                .layouter(&mut layouter)
                .show(ui);
            output.response.response.clone().labelled_by(self.label);
            self.number_lines(ui, &output);
            for &(place, color) in self.marks {
                underline(ui, &output, characters_at(text, place), color);
            }
            if let Some(place) = self.go_to {
                let cursor = CCursor::new(characters_at(text, place).start);
                let there =
                    output.galley.pos_from_cursor(cursor).translate(output.galley_pos.to_vec2());
                ui.scroll_to_rect(there, Some(Align::Center));
                output.response.request_focus();
                output.state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
                output.state.clone().store(ui.ctx(), self.id);
            }
            if output.response.changed() {
                redo::remember(ui, self.id, &output.state, text);
            }
            output.response.changed()
        });
        shown.inner
    }

    fn number_lines(&self, ui: &Ui, output: &TextEditOutput) {
        let font = TextStyle::Monospace.resolve(ui.style());
        let mut line = 0;
        let mut starts_line = true;
        for row in &output.galley.rows {
            if starts_line {
                line += 1;
                let corner = output.galley_pos + vec2(-9.0, row.pos.y);
                let mark = self.marks.iter().find(|(place, _)| place.line == line);
                let color = mark.map_or(theme::colors(ui).code_comment, |&(_, color)| color);
                if ui.clip_rect().expand(font.size).contains(corner) {
                    ui.painter().text(corner, Align2::RIGHT_TOP, line, font.clone(), color);
                }
            }
            starts_line = row.ends_with_newline;
        }
    }
}

/// The word at a place, or the whole line if it has no column, counted in characters.
fn characters_at(text: &str, place: Place) -> Range<usize> {
    let mut lines = text.split('\n');
    let before = lines.by_ref().take(place.line.saturating_sub(1));
    let line_start: usize = before.map(|line| line.chars().count() + 1).sum();
    let line: Vec<char> = lines.next().unwrap_or_default().chars().collect();
    let Some(column) = place.column else { return line_start..line_start + line.len() };
    let start = column.saturating_sub(1).min(line.len());
    let word = line[start..].iter().take_while(|&&next| next.is_alphanumeric() || next == '_');
    line_start + start..line_start + (start + word.count().max(1)).min(line.len())
}

fn underline(ui: &Ui, output: &TextEditOutput, characters: Range<usize>, color: Color32) {
    let place = |index| {
        output.galley.pos_from_cursor(CCursor::new(index)).translate(output.galley_pos.to_vec2())
    };
    let (first, last) = (place(characters.start), place(characters.end));
    // A mark ends with its row, and one at the end of a line still needs a width.
    let right = if last.top() > first.top() {
        output.galley_pos.x + output.galley.size().x
    } else {
        last.left()
    };
    let area =
        Rect::from_min_max(first.left_top(), pos2(right.max(first.left() + 8.0), first.bottom()));
    ui.painter().rect_filled(area, 2.0, color.gamma_multiply(0.25));
    ui.painter().hline(area.x_range(), area.bottom(), (2.0, color));
}

#[test]
fn a_mark_covers_the_word_at_its_column() {
    let at = |line, column| characters_at("é b\nlét näme = 1", Place { line, column });
    assert_eq!(
        [at(2, Some(5)), at(2, Some(10)), at(1, None), at(1, Some(99))],
        [8..12, 13..14, 0..3, 3..3]
    );
}

//! The gallery's cards in rows. Only those in view are laid out, so a huge folder costs no more
//! than a small one.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{
    Align2, Color32, CornerRadius, Event, FontId, Key, Rect, ScrollArea, Sense, StrokeKind, Ui,
    pos2, vec2,
};

use super::previews::{Picture, Previews, Progress};
use crate::session::Card;
use crate::ui::theme;
use crate::ui::widgets::{named, with_help};

const NARROWEST_CARD: f32 = 168.0;
const TEXT_HEIGHT: f32 = 88.0;
const GAP: f32 = 14.0;
const PADDING: f32 = 9.0;
const ROUNDING: u8 = 7;

#[derive(Default)]
pub struct Grid {
    pub selected: usize,
    /// Whether the selected card is to be brought into view.
    must_scroll: bool,
    /// As they were in the last frame.
    columns: usize,
    rows_in_view: usize,
}

/// Takes the keys that move among the cards, before the search field can.
pub fn take_keys(ui: &Ui) -> Vec<Key> {
    use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, PageDown, PageUp};
    let mut keys = Vec::new();
    ui.input_mut(|input| {
        input.events.retain(|event| match event {
            Event::Key {
                key: key @ (ArrowLeft | ArrowRight | ArrowUp | ArrowDown | PageUp | PageDown | Enter),
                pressed: true,
                modifiers,
                ..
            } if modifiers.is_none() => {
                keys.push(*key);
                false
            }
            _ => true,
        });
    });
    // Otherwise egui would move the focus with the arrows too.
    ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    keys
}

impl Grid {
    pub fn select(&mut self, index: usize, count: usize) {
        self.selected = index.min(count.saturating_sub(1));
        self.must_scroll = true;
    }

    /// Returns the card that the key opens.
    pub fn press(&mut self, key: Key, cards: &[Arc<Card>]) -> Option<Arc<Card>> {
        let row = self.columns.max(1) as isize;
        let page = row * self.rows_in_view.max(1) as isize;
        let offset = match key {
            Key::ArrowLeft => -1,
            Key::ArrowRight => 1,
            Key::ArrowUp => -row,
            Key::ArrowDown => row,
            Key::PageUp => -page,
            Key::PageDown => page,
            _ => return cards.get(self.selected).cloned(),
        };
        self.select(self.selected.saturating_add_signed(offset), cards.len());
        None
    }

    /// Returns the card that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cards: &[Arc<Card>],
        previews: &mut Previews,
    ) -> Option<Arc<Card>> {
        let room = ui.available_size() - vec2(GAP, 0.0);
        self.columns = (room.x / (NARROWEST_CARD + GAP)).max(1.0) as usize;
        let width = (room.x / self.columns as f32 - GAP).floor().max(40.0);
        let size = vec2(width, (0.8 * width).round() + TEXT_HEIGHT);
        let pitch = size + vec2(GAP, GAP);
        self.rows_in_view = (room.y / pitch.y) as usize;
        let mut clicked = None;
        let area = ScrollArea::vertical().auto_shrink(false).animated(false);
        area.show_viewport(ui, |ui, viewport| {
            ui.set_height(cards.len().div_ceil(self.columns) as f32 * pitch.y + GAP);
            let origin = ui.max_rect().min + vec2(GAP, GAP);
            let place_of = |index: usize| {
                let cell = vec2((index % self.columns) as f32, (index / self.columns) as f32);
                Rect::from_min_size(origin + cell * pitch, size)
            };
            if std::mem::take(&mut self.must_scroll) {
                ui.scroll_to_rect(place_of(self.selected).expand(GAP), None);
            }
            let first = (viewport.top() / pitch.y).max(0.0) as usize * self.columns;
            let end = (viewport.bottom() / pitch.y).ceil() as usize * self.columns;
            for (index, card) in cards.iter().enumerate().take(end).skip(first) {
                if show_card(ui, place_of(index), card, index, index == self.selected, previews) {
                    clicked = Some(index);
                }
            }
        });
        self.selected = clicked.unwrap_or(self.selected);
        cards.get(clicked?).cloned()
    }
}

/// Returns whether it was clicked. The arrow keys go through the cards, so Tab need not stop at each.
fn show_card(
    ui: &Ui,
    place: Rect,
    card: &Arc<Card>,
    index: usize,
    is_selected: bool,
    previews: &mut Previews,
) -> bool {
    let colors = theme::colors(ui);
    let response = ui.interact(place, ui.scope_id().with(index), Sense::CLICK);
    let painter = ui.painter();
    painter.rect_filled(place, ROUNDING, colors.panel);
    let top = place.with_max_y(place.bottom() - TEXT_HEIGHT);
    let (ground, sign, state) = match previews.get(card) {
        Progress::Ready(picture) => {
            draw_picture(ui, top, &picture);
            (Color32::TRANSPARENT, "", "")
        }
        Progress::Waiting => (colors.field, "…", ", waiting for its picture"),
        Progress::Failed => (colors.field, "No preview", ", with no picture"),
    };
    painter.rect_filled(top, top_corners(), ground);
    painter.text(
        top.center(),
        Align2::CENTER_CENTER,
        sign,
        FontId::proportional(15.0),
        colors.muted,
    );

    let description = previews.description_of(card);
    let mut corner = pos2(place.left() + PADDING, top.bottom() + 6.0);
    for (text, size, color, rows) in [
        (&*card.title, 15.0, colors.text, 1),
        (&*card.group, 12.5, colors.highlight, 1),
        (description, 12.5, colors.muted, 2),
    ] {
        let mut job = LayoutJob::simple(
            text.into(),
            FontId::proportional(size),
            color,
            place.width() - 2.0 * PADDING,
        );
        job.wrap.max_rows = rows;
        job.wrap.break_anywhere = rows == 1;
        let galley = painter.layout_job(job);
        let height = galley.size().y;
        painter.galley(corner, galley, color);
        corner.y += height + 4.0;
    }
    if is_selected || response.hovered() {
        let stroke = if is_selected { (2.5, colors.highlight) } else { (1.5, colors.muted) };
        painter.rect_stroke(place, ROUNDING, stroke, StrokeKind::Outside);
    }
    let response = named(response, &format!("Card {}{state}", card.title));
    with_help(response, format!("{}\n{description}", card.title).trim()).clicked()
}

fn top_corners() -> CornerRadius {
    CornerRadius { nw: ROUNDING, ne: ROUNDING, sw: 0, se: 0 }
}

fn draw_picture(ui: &Ui, place: Rect, picture: &Picture) {
    let size = picture.texture.resolution_vec2();
    let image = egui::Image::new((picture.texture.id(), size));
    if picture.may_be_cropped {
        let shown = place.size() / (size * (place.size() / size).max_elem());
        let part = Rect::from_center_size(pos2(0.5, 0.5), shown);
        image.uv(part).corner_radius(top_corners()).paint_at(ui, place);
    } else {
        ui.painter().rect_filled(place, top_corners(), picture.ground);
        let fitted = size * (place.shrink(3.0).size() / size).min_elem();
        image.paint_at(ui, Rect::from_center_size(place.center(), fitted));
    }
}

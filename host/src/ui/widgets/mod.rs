//! Small pieces that the panels share, which give the window its one look.

mod entry;
mod overlays;
mod words;

use egui::{
    Align, Button, Color32, Id, Label, Layout, Response, RichText, Role, ScrollArea, Sense, Stroke,
    StrokeKind, TextStyle, TextWrapMode, Ui, WidgetInfo, vec2,
};

pub use self::entry::{checked_row, entry, focus_and_select, text_field};
pub use self::overlays::{Answer, Buttons, Clicks, button_row, card, dialog, side_window};
pub use self::words::{counted, grouped, number_text, state_name};
use super::theme;
use crate::world::Color;

const LABEL_WIDTH: f32 = 96.0;

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    let color = theme::colors(ui).highlight;
    ui.label(RichText::new(title.to_uppercase()).small().color(color).extra_letter_spacing(1.0));
}

/// An area that scrolls once its contents are taller than `height`.
pub fn scroll_area(height: f32) -> ScrollArea {
    // egui panics at a click on a scroll bar that is shorter than its handle.
    let height = height.max(24.0);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height)
}

pub fn note(text: impl Into<String>) -> RichText {
    RichText::new(text).small().weak()
}

/// Tells what is wrong, in the place where it can be mended.
pub fn warning(ui: &mut Ui, text: impl std::fmt::Display) {
    let text = RichText::new(format!("⚠ {text}")).color(theme::colors(ui).warning);
    ui.add(Label::new(text).wrap().selectable(true));
}

/// A label, with `help` on hover, and beside it the controls, which get the label's id.
pub fn row<T>(ui: &mut Ui, label: &str, help: &str, controls: impl FnOnce(&mut Ui, Id) -> T) -> T {
    ui.horizontal(|ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            with_help(ui.add(Label::new(label).wrap()), help)
        });
        controls(ui, label.inner.id)
    })
    .inner
}

pub fn with_help(response: Response, help: &str) -> Response {
    if help.is_empty() { response } else { response.on_hover_text(help) }
}

/// A button that stays lit while it is `on`.
pub fn toggle(ui: &mut Ui, on: bool, label: &str) -> Response {
    ui.add(Button::new(label).selected(on).wrap_mode(TextWrapMode::Extend))
}

/// An item of a drop-down list. egui closes the list after a click, but not after Enter.
pub fn list_item(ui: &mut Ui, is_chosen: bool, label: impl Into<String>) -> Response {
    let item = ui.selectable_label(is_chosen, label.into());
    if item.clicked() {
        ui.close();
    }
    item
}

/// The one button of a bar or a dialog that is most likely wanted.
pub fn emphasized(label: &str) -> Button<'static> {
    let button = Button::new(RichText::new(label).color(Color32::WHITE));
    button.fill(theme::ACCENT).stroke(Stroke::new(1.0, theme::ACCENT))
}

/// How much of a row the buttons with these labels take.
pub fn width_of_buttons(ui: &Ui, labels: &[&str]) -> f32 {
    let font = TextStyle::Button.resolve(ui.style());
    let around = 2.0 * ui.spacing().button_padding.x + ui.spacing().item_spacing.x;
    let width_of = |label: &&str| {
        let text = ui.painter().layout_no_wrap(label.to_string(), font.clone(), Color32::WHITE);
        text.size().x.ceil() + around
    };
    labels.iter().map(width_of).sum::<f32>() - ui.spacing().item_spacing.x
}

/// Moves on so that buttons with these labels end the row. Unlike a layout from right to left,
/// this keeps Tab going in the order of reading.
pub fn skip_to_end(ui: &mut Ui, labels: &[&str]) {
    let room = ui.available_size_before_wrap().x - width_of_buttons(ui, labels) - 1.0;
    ui.add_space(room.max(0.0));
}

/// Gives a widget that shows only a symbol or a number a name, for screen readers and tests.
pub fn named(response: Response, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(Role::Button, response.enabled(), name));
    response
}

/// One button for each value, with its label and its help.
pub fn choice<T: PartialEq + Copy>(ui: &mut Ui, value: &mut T, options: &[(T, &str, &str)]) {
    for &(option, label, help) in options {
        if with_help(toggle(ui, *value == option, label), help).clicked() {
            *value = option;
        }
    }
}

/// A row of tabs that share the width.
pub fn tabs<T: PartialEq + Copy>(ui: &mut Ui, value: &mut T, options: &[(T, &str)]) {
    let colors = theme::colors(ui);
    let size = vec2((ui.available_width() / options.len() as f32).floor(), 30.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for &(option, label) in options {
            let is_chosen = *value == option;
            let color = if is_chosen { colors.highlight } else { colors.muted };
            let button = Button::new(RichText::new(label).color(color)).frame_when_inactive(false);
            let tab = ui.add_sized(size, button);
            let line = if is_chosen { (2.5, colors.highlight) } else { (1.0, colors.line) };
            ui.painter().hline(tab.rect.x_range(), tab.rect.bottom(), line);
            if tab.clicked() {
                *value = option;
            }
        }
    });
}

/// Draws a ring around the widget that has the keyboard. Call it after all widgets.
pub fn show_focus(context: &egui::Context) {
    let focused = context.memory(|memory| memory.focused());
    let Some(widget) = focused.and_then(|id| context.read_response(id)) else { return };
    if widget.interact_rect.is_positive() && !context.text_edit_focused() {
        let stroke = Stroke::new(2.0, theme::colors(context).highlight);
        let painter = context.layer_painter(widget.layer_id);
        painter.rect_stroke(widget.interact_rect.expand(1.0), 6.0, stroke, StrokeKind::Outside);
    }
}

/// Scrolls to the widget that Tab has just reached, if it is one of `ui`'s.
pub fn scroll_to_focus(ui: &Ui) {
    let focused = ui.memory(|memory| memory.focused());
    if let Some(widget) = focused.and_then(|id| ui.read_response(id))
        && widget.gained_focus()
        && widget.layer_id == ui.layer_id()
        && ui.min_rect().contains_rect(widget.rect)
    {
        ui.scroll_to_rect(widget.rect.expand(8.0), None);
    }
}

pub fn color32(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A square of a state's color.
pub fn swatch(ui: &mut Ui, color: Color, side: f32, sense: Sense) -> Response {
    let (square, response) = ui.allocate_exact_size(vec2(side, side), sense);
    let rim = (1.0, theme::colors(ui).muted.gamma_multiply(0.5));
    ui.painter().rect(square, 3.0, color32(color), rim, StrokeKind::Inside);
    response
}

#[test]
fn the_bar_of_an_area_with_no_room_can_be_clicked() {
    let mut harness = egui_kittest::Harness::new_ui_state(
        |ui, offset: &mut f32| {
            let output = scroll_area(0.5).show(ui, |ui| ui.allocate_space(vec2(100.0, 500.0)));
            *offset = output.state.clamped_offset().y;
        },
        0.0,
    );
    harness.run_steps(5);
    let bar = egui_kittest::kittest::Queryable::get_by_role(&harness, Role::ScrollBar).rect();
    let pos = bar.center_bottom() - vec2(0.0, 0.1);
    harness.hover_at(pos);
    harness.drag_at(pos);
    harness.run_steps(3);
    assert!(*harness.state() > 0.0);
}

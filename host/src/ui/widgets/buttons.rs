//! Buttons, alone and in rows.

use egui::{
    Button, Color32, Response, RichText, Role, Stroke, TextStyle, TextWrapMode, Ui, WidgetInfo,
    vec2,
};

use super::labels::with_help;
use crate::ui::theme;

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

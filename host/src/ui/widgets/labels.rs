//! Headings, notes and warnings, and the labels and help that go with controls.

use egui::{Align, Id, Label, Layout, Response, RichText, Ui, vec2};

use crate::ui::theme;

const LABEL_WIDTH: f32 = 96.0;

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    let color = theme::colors(ui).highlight;
    ui.label(RichText::new(title.to_uppercase()).small().color(color).extra_letter_spacing(1.0));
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

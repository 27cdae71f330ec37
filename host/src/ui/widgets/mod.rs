//! Small pieces that the panels share.

use egui::{
    Align, Align2, Area, Button, Color32, Frame, Id, Label, Layout, Response, RichText, Role,
    Sense, Stroke, StrokeKind, TextEdit, Ui, WidgetInfo, Window, vec2,
};

use super::theme;
use crate::world::{Color, Traits};

const LABEL_WIDTH: f32 = 96.0;

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(7.0);
    ui.label(
        RichText::new(title.to_uppercase())
            .small()
            .color(theme::HIGHLIGHT)
            .extra_letter_spacing(1.0),
    );
}

pub fn note(text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(theme::MUTED)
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
    ui.add(Button::new(label).selected(on).wrap_mode(egui::TextWrapMode::Extend))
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

/// A field that shows `current` except while it is edited. Returns the text once it is entered.
pub fn entry(ui: &mut Ui, salt: &str, current: &str, label: Id, width: f32) -> Option<String> {
    let id = ui.scope_id().with(salt);
    let editing = ui.memory(|memory| memory.has_focus(id));
    let draft: Option<String> = ui.data_mut(|data| data.remove_temp(id));
    let mut text = draft.unwrap_or_else(|| current.to_owned());
    let field = TextEdit::singleline(&mut text).id(id).desired_width(width).margin(vec2(6.0, 4.0));
    let response = ui.add(field).labelled_by(label);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    let canceled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    let left = (editing || response.lost_focus()) && !response.has_focus();
    if left && !canceled && text != current { Some(text) } else { None }
}

/// A window that can be neither resized nor collapsed.
pub fn fixed_window(title: &str) -> Window<'_> {
    Window::new(title).collapsible(false).resizable(false).default_width(500.0)
}

/// A small window in the middle. Returns whether the user has closed it, or `contents` is done.
pub fn dialog(
    context: &egui::Context,
    title: &str,
    contents: impl FnOnce(&mut Ui) -> bool,
) -> bool {
    let mut open = true;
    let window = fixed_window(title).anchor(Align2::CENTER_CENTER, [0.0, -80.0]);
    let shown = window.open(&mut open).show(context, contents);
    !open || shown.and_then(|shown| shown.inner) == Some(true)
}

/// What becomes of a click on a card.
#[derive(PartialEq)]
pub enum Clicks {
    Taken,
    /// The card has nothing to click, so the brush works through it.
    PassedOn,
}

/// A message over the world. Returns its place.
pub fn card(
    context: &egui::Context,
    id: &str,
    clicks: Clicks,
    align: Align2,
    canvas: egui::Rect,
    color: Color32,
    contents: impl FnOnce(&mut Ui),
) -> egui::Rect {
    let frame = Frame::new()
        .fill(theme::PANEL.gamma_multiply(0.96))
        .stroke(Stroke::new(1.0, color))
        .corner_radius(8)
        .inner_margin(12);
    let area = Area::new(Id::unique(id))
        .pivot(align)
        .fixed_pos(align.pos_in_rect(&canvas.shrink(14.0)))
        .fade_in(false);
    area.interactable(clicks == Clicks::Taken)
        .show(context, |ui| frame.show(ui, contents))
        .response
        .rect
}

pub fn color32(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A square of a state's color.
pub fn swatch(ui: &mut Ui, color: Color, side: f32, sense: Sense) -> Response {
    let (square, response) = ui.allocate_exact_size(vec2(side, side), sense);
    let rim = (1.0, theme::MUTED.gamma_multiply(0.5));
    ui.painter().rect(square, 3.0, color32(color), rim, StrokeKind::Inside);
    response
}

/// As in "alive (1)", or "State 7" if the rule gives it no name.
pub fn state_name(traits: &Traits, state: usize) -> String {
    match traits.states.get(state).and_then(|style| style.name.as_ref()) {
        Some(name) if name.ends_with(&format!(" {state}")) => name.clone(),
        Some(name) => format!("{name} ({state})"),
        None => format!("State {state}"),
    }
}

/// 1234567 as "1,234,567".
pub fn grouped(number: u128) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A measure's value: grouped if it is whole or large, and else with four digits.
pub fn number_text(number: f64) -> String {
    let size = number.abs();
    let sign = if number < 0.0 { "-" } else { "" };
    if size >= 1e15 || (size < 1e-4 && size > 0.0) {
        format!("{number:.3e}")
    } else if size >= 1000.0 || size.fract() == 0.0 {
        format!("{sign}{}", grouped(size.round() as u128))
    } else {
        let decimals = (3.0 - size.log10().floor()) as usize;
        format!("{number:.decimals$}")
    }
}

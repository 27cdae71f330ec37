//! What lies over the panels and the world: dialogs, windows that may stay open, and cards.

use egui::{
    Align2, Area, Button, Color32, Frame, Id, Key, Modal, Modifiers, Popup, Stroke, Ui, Window,
    vec2,
};

use super::buttons::{emphasized, skip_to_end};
use super::navigation::scroll_area;
use crate::ui::theme;

const WIDTH: f32 = 480.0;

/// The buttons that end a dialog. There is always a Cancel.
pub struct Buttons<'a> {
    /// The emphasized one.
    pub confirm: &'a str,
    pub can_confirm: bool,
    /// Enter does not press a button that loses something.
    pub enter_confirms: bool,
    pub other: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Confirm,
    Other,
    Cancel,
}

impl<'a> Buttons<'a> {
    pub fn new(confirm: &'a str) -> Self {
        Self { confirm, can_confirm: true, enter_confirms: true, other: None }
    }
}

/// A question in the middle of the window, which blocks all else until it has its answer.
pub fn dialog<'a>(
    context: &egui::Context,
    title: &str,
    contents: impl FnOnce(&mut Ui) -> Buttons<'a>,
) -> Option<Answer> {
    let id = Id::unique(("dialog", title));
    let screen = context.content_rect();
    let is_new = is_new(context, id);
    // While a list is open, Escape closes only that.
    let is_escaped = !Popup::is_any_open(context)
        && context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    // It hangs from its top, so that a message which appears in it moves no field.
    let top = ((screen.height() - 440.0) / 2.0).max(8.0);
    let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, top]);
    let modal = Modal::new(id).area(area).frame(Frame::window(&context.global_style()));
    let shown = modal.show(context, |ui| {
        ui.set_width(WIDTH.min(screen.width() - 50.0).max(100.0));
        ui.heading(title);
        ui.add_space(4.0);
        let height = (screen.height() - top - 130.0).max(40.0);
        let area = scroll_area(height);
        let buttons = area.show(ui, contents).inner;
        ui.add_space(8.0);
        let clicked = ui.horizontal(|ui| button_row(ui, &buttons)).inner;
        // The Enter that has opened the dialog is still in its first frame's input.
        let is_entered = !is_new
            && ui.input(|input| input.key_pressed(Key::Enter))
            && ui.memory(|memory| memory.focused().is_none());
        if clicked.is_none() && is_entered && buttons.enter_confirms && buttons.can_confirm {
            return Some(Answer::Confirm);
        }
        clicked
    });
    if is_escaped { Some(Answer::Cancel) } else { shown.inner }
}

/// Whether the dialog was not shown in the last frame.
fn is_new(context: &egui::Context, id: Id) -> bool {
    let pass = context.cumulative_pass_nr();
    let last_shown = context.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, 0), pass));
    last_shown + 1 < pass
}

/// Fills the rest of a row with a dialog's buttons.
pub fn button_row(ui: &mut Ui, buttons: &Buttons) -> Option<Answer> {
    ui.spacing_mut().button_padding.x = 14.0;
    let labels = Vec::from_iter(buttons.other.into_iter().chain(["Cancel", buttons.confirm]));
    skip_to_end(ui, &labels);
    let mut answer = None;
    if let Some(label) = buttons.other
        && ui.button(label).clicked()
    {
        answer = Some(Answer::Other);
    }
    if ui.button("Cancel").clicked() {
        answer = Some(Answer::Cancel);
    }
    if ui.add_enabled(buttons.can_confirm, emphasized(buttons.confirm)).clicked() {
        answer = Some(Answer::Confirm);
    }
    answer
}

/// A scrolling window at the top right, which can stay open while the user works.
pub fn side_window(
    context: &egui::Context,
    title: &str,
    is_open: &mut bool,
    contents: impl FnOnce(&mut Ui),
) {
    if !*is_open {
        return;
    }
    let screen = context.content_rect();
    let height = (screen.height() - 230.0).max(60.0);
    let window = Window::new(title)
        .title_bar(false)
        .resizable(false)
        .pivot(Align2::RIGHT_TOP)
        .default_pos(screen.right_top() + vec2(-16.0, 88.0));
    window.show(context, |ui| {
        ui.set_width((WIDTH + 30.0).min(screen.width() - 70.0).max(100.0));
        ui.horizontal(|ui| {
            ui.heading(title);
            skip_to_end(ui, &["Close"]);
            if ui.add(Button::new("Close")).clicked() {
                *is_open = false;
            }
        });
        let area = scroll_area(height);
        area.auto_shrink([false, true]).show(ui, contents);
    });
}

/// What becomes of a click on a card.
#[derive(PartialEq)]
pub enum Clicks {
    Taken,
    /// The card has nothing to click, so the brush works through it.
    PassedOn,
}

/// A message over the world.
pub fn card(
    context: &egui::Context,
    id: &str,
    clicks: Clicks,
    align: Align2,
    canvas: egui::Rect,
    color: Color32,
    contents: impl FnOnce(&mut Ui),
) {
    let frame = Frame::new()
        .fill(theme::colors(context).panel.gamma_multiply(0.97))
        .stroke(Stroke::new(1.0, color))
        .corner_radius(8)
        .inner_margin(12);
    let area = Area::new(Id::unique(id))
        .pivot(align)
        .fixed_pos(align.pos_in_rect(&canvas.shrink(14.0)))
        .fade_in(false);
    area.interactable(clicks == Clicks::Taken).show(context, |ui| frame.show(ui, contents));
}

//! Scrolling, and showing where the keyboard's focus is.

use egui::{ScrollArea, Stroke, StrokeKind, Ui};

use crate::ui::theme;

/// An area that scrolls once its contents are taller than `height`.
pub fn scroll_area(height: f32) -> ScrollArea {
    // egui panics at a click on a scroll bar that is shorter than its handle.
    let height = height.max(24.0);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height)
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

#[test]
fn the_bar_of_an_area_with_no_room_can_be_clicked() {
    use egui::{Role, vec2};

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

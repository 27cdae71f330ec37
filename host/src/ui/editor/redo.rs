//! Keeps Redo alive in the editor. egui takes a move of the cursor for an edit, so one click after
//! Undo would lose what was undone.

use egui::text::CCursorRange;
use egui::text_edit::TextEditState;
use egui::util::undoer::Undoer;
use egui::{Event, Id, Key, TextEdit, Ui};

/// The history at the last moment at which Redo was possible.
#[derive(Clone)]
struct RedoPoint {
    undoer: Undoer<(CCursorRange, String)>,
    cursor: CCursorRange,
    text: String,
}

/// Call this after the text area with this `id` has been shown, if its text has changed.
pub fn remember(ui: &Ui, id: Id, state: &TextEditState, text: &str) {
    let undoer = state.undoer();
    let point = match state.cursor.char_range() {
        Some(cursor) if undoer.has_redo(&(cursor, text.to_owned())) => {
            Some(RedoPoint { undoer, cursor, text: text.to_owned() })
        }
        _ => None,
    };
    ui.data_mut(|data| data.insert_temp(id, point));
}

/// Call this before it is shown.
pub fn restore_if_asked(ui: &Ui, id: Id, text: &str) {
    let is_asked = ui.input(|input| {
        input.events.iter().any(|event| match event {
            Event::Key { key, pressed: true, modifiers, .. } if modifiers.command => {
                *key == Key::Y || (*key == Key::Z && modifiers.shift)
            }
            _ => false,
        })
    });
    if is_asked
        && ui.memory(|memory| memory.has_focus(id))
        && let Some(Some(point)) = ui.data(|data| data.get_temp::<Option<RedoPoint>>(id))
        && point.text == text
        && let Some(mut state) = TextEdit::load_state(ui.ctx(), id)
    {
        state.cursor.set_char_range(Some(point.cursor));
        state.set_undoer(point.undoer);
        state.store(ui.ctx(), id);
    }
}

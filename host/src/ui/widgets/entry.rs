//! Fields for one line of text.

use egui::text::{CCursor, CCursorRange};
use egui::{Id, Key, TextEdit, Ui, vec2};

use super::labels::{row, warning};

pub fn text_field(text: &mut String) -> TextEdit<'_> {
    TextEdit::singleline(text).margin(vec2(6.0, 4.0))
}

/// Gives a field the keyboard, with its `text` selected so that typing replaces it.
pub fn focus_and_select(ui: &Ui, id: Id, text: &str) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}

/// Gives a dialog's first field the keyboard, once.
#[derive(Default)]
pub struct InitialFocus {
    is_given: bool,
}

impl InitialFocus {
    /// Call it in each frame, before the field is added. In a dialog's first frame a field cannot
    /// keep the keyboard, so this asks until it has.
    pub fn give(&mut self, ui: &Ui, id: Id, text: &str) {
        self.is_given |= ui.memory(|memory| memory.has_focus(id));
        if !self.is_given {
            focus_and_select(ui, id, text);
        }
    }
}

/// A field that shows `current` except while it is edited. Returns the text once it is entered.
pub fn entry(ui: &mut Ui, salt: &str, current: &str, label: Id, width: f32) -> Option<String> {
    let id = ui.scope_id().with(salt);
    let editing = ui.memory(|memory| memory.has_focus(id));
    let draft: Option<String> = ui.data_mut(|data| data.remove_temp(id));
    let had_draft = draft.is_some();
    let mut text = draft.unwrap_or_else(|| current.to_owned());
    let response = ui.add(text_field(&mut text).id(id).desired_width(width)).labelled_by(label);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
        let is_number = text.chars().all(|symbol| symbol.is_ascii_digit() || " ×".contains(symbol));
        if is_number && !had_draft && !response.changed() {
            focus_and_select(ui, id, &text);
        }
    }
    let canceled = ui.input(|input| input.key_pressed(Key::Escape));
    let left = (editing || response.lost_focus()) && !response.has_focus();
    if left && !canceled && text != current { Some(text) } else { None }
}

/// Text that could not be read, with the value that it was meant to replace.
#[derive(Clone)]
struct Unreadable {
    text: String,
    cause: String,
    replaced: String,
}

/// A row with an [`entry`]. Text that `read` refuses stays there for mending, with the cause below
/// it, until Escape is pressed or the value changes otherwise.
pub fn checked_row<T>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    current: &str,
    read: impl FnOnce(&str) -> Result<T, String>,
) -> Option<T> {
    let id = ui.scope_id().with(("unreadable", label));
    let is_escaped = ui.input(|input| input.key_pressed(Key::Escape));
    let kept: Option<Unreadable> = ui.data(|data| data.get_temp(id));
    let mut kept = kept.filter(|kept| kept.replaced == current && !is_escaped);
    let shown = kept.as_ref().map_or(current, |kept| &kept.text);
    let entered = row(ui, label, help, |ui, label_id| entry(ui, label, shown, label_id, 140.0));
    let mut value = None;
    if let Some(text) = entered {
        kept = None;
        match read(&text) {
            Ok(read) => value = Some(read),
            Err(cause) => kept = Some(Unreadable { text, cause, replaced: current.into() }),
        }
    }
    ui.data_mut(|data| data.remove::<Unreadable>(id));
    if let Some(kept) = kept {
        warning(ui, &kept.cause);
        ui.data_mut(|data| data.insert_temp(id, kept));
    }
    value
}

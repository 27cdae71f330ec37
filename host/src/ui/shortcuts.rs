//! Turns the keys that are pressed into actions.

use egui::{Event, Key, Modifiers, Popup};

use super::actions::{Action, KEYS};
use super::app::App;
use crate::session::{Command, Direction, OpenRequest};

/// How far an arrow key pans, in points.
const PAN_STEP: f32 = 60.0;

/// Input that is no single action, for the list of keys that the window shows.
pub const OTHER_INPUT: [(&str, &str); 8] = [
    ("Drag", "Paint with the brush"),
    ("Click", "Draw a cell, or erase it, with a brush of radius 0"),
    ("Right-click", "A menu for the world and the selection"),
    ("Right-drag", "Pan (so do middle-drag and Shift+drag)"),
    ("Wheel", "Zoom at the pointer"),
    ("Arrows", "Pan, or move the selection"),
    ("1 to 9", "Choose a brush"),
    ("Esc", "Close windows, drop the selection, or stop presenting"),
];

pub fn handle(context: &egui::Context, app: &mut App) {
    let events = context.input(|input| input.events.clone());
    let is_busy = context.egui_wants_keyboard_input() || Popup::is_any_open(context);
    // In a script other than Latin, a letter stands for what a US keyboard has on its key, which
    // comes as an event just before the letter.
    let mut us_equivalent = None;
    for event in events {
        // A key earlier in this frame may have opened a dialog.
        let is_asking = app.dialogs.is_asking(&app.session);
        match event {
            Event::Key { key: Key::Q, pressed: true, modifiers, .. }
                if (modifiers.ctrl || modifiers.command) && modifiers.shift =>
            {
                // This is the way out of a kiosk, so it does not go by the actions' lock. On macOS
                // it takes Ctrl too, since the system logs out on Cmd+Shift+Q.
                app.dialogs.quit.ask(&mut app.session, &app.editor);
            }
            Event::Key { key: Key::S, pressed: true, modifiers, .. }
                if modifiers.command
                    && !is_asking
                    && app.shows_editor()
                    && app.editor.takes_save(context) =>
            {
                app.editor.apply(&mut app.session);
            }
            Event::Key { key, pressed: true, modifiers, .. }
                if let Some(action) = action_of(key, modifiers)
                    && action.works_while_typing()
                    && (!is_asking || action == Action::Quit) =>
            {
                action.perform(app);
            }
            _ if is_busy || is_asking || app.gallery.is_open => {}
            Event::Key { key, pressed: true, modifiers, .. } => {
                us_equivalent = us_text(key, modifiers);
                press(key, modifiers, app);
            }
            Event::Text(text) => match us_equivalent.take() {
                Some(latin) if !text.is_ascii() => type_text(latin, app),
                _ => type_text(&text, app),
            },
            Event::Copy => Action::Copy.perform(app),
            Event::Cut => Action::Cut.perform(app),
            Event::Paste(text) if Action::Paste.is_enabled(app) => {
                app.session.send(Command::Open(OpenRequest::Paste(text)));
            }
            _ => {}
        }
    }
}

/// The action of a key that types nothing, or of one that is pressed with Ctrl.
fn action_of(key: Key, modifiers: Modifiers) -> Option<Action> {
    match key {
        Key::Z if modifiers.command && modifiers.shift => Some(Action::History(Direction::Redo)),
        Key::Plus | Key::Equals if modifiers.command => Some(Action::LargerText),
        Key::Minus if modifiers.command => Some(Action::SmallerText),
        _ if modifiers.command => action_named(&format!("Ctrl+{}", key.name())),
        Key::Delete | Key::Backspace => Some(Action::Delete),
        Key::F1 | Key::F5 | Key::F11 | Key::PageUp | Key::PageDown => action_named(key.name()),
        _ => None,
    }
}

/// What the key types on a US keyboard, if anything.
fn us_text(key: Key, modifiers: Modifiers) -> Option<&'static str> {
    match key {
        _ if modifiers.command => None,
        Key::Comma if modifiers.shift => Some("<"),
        Key::Period if modifiers.shift => Some(">"),
        Key::Slash if modifiers.shift => Some("?"),
        _ => Some(key.symbol_or_name()).filter(|name| name.len() == 1),
    }
}

fn action_named(name: &str) -> Option<Action> {
    KEYS.iter().find(|(key, ..)| *key == name).map(|&(_, action, _)| action)
}

fn perform_named(name: &str, app: &mut App) {
    if let Some(action) = action_named(name) {
        action.perform(app);
    }
}

fn type_text(text: &str, app: &mut App) {
    for character in text.to_ascii_uppercase().chars() {
        match character {
            ' ' => perform_named("Space", app),
            '=' => perform_named("+", app),
            'H' => perform_named("?", app),
            '1'..='9' => {
                if let Some((_, canvas, _)) = app.current() {
                    canvas.choose_brush(character as usize - '1' as usize);
                }
            }
            _ => perform_named(&character.to_string(), app),
        }
    }
}

fn press(key: Key, modifiers: Modifiers, app: &mut App) {
    if let Some(action) = action_of(key, modifiers) {
        return action.perform(app);
    }
    // A presenter's remote control may send arrows.
    let turns_pages = app.presentation.is_some() && app.lesson.is_some();
    match key {
        Key::Escape => escape(app),
        Key::ArrowLeft if turns_pages => Action::Turn(-1).perform(app),
        Key::ArrowRight if turns_pages => Action::Turn(1).perform(app),
        Key::ArrowLeft => nudge((-1, 0), app),
        Key::ArrowRight => nudge((1, 0), app),
        Key::ArrowUp => nudge((0, -1), app),
        Key::ArrowDown => nudge((0, 1), app),
        _ => {}
    }
}

/// Leaves a presentation or the full screen only if there is nothing smaller to close.
fn escape(app: &mut App) {
    let has_closed = app.dialogs.close_side_windows();
    let has_dropped = app.current().is_some_and(|(_, canvas, _)| canvas.cancel());
    if has_closed || has_dropped {
        return;
    }
    if app.presentation.is_some() {
        Action::Present.perform(app);
    } else {
        app.wants_full_screen = false;
    }
}

/// Moves the selection by one cell, or pans if nothing is selected.
fn nudge((dx, dy): (i64, i64), app: &mut App) {
    let Some((experiment, canvas, session)) = app.current() else { return };
    if canvas.selection.area.is_some() {
        canvas.selection.shift(None, (dx, dy), &experiment, session);
    } else {
        canvas.camera.pan(egui::vec2(dx as f32, dy as f32) * -PAN_STEP);
    }
}

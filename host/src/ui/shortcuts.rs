//! Which key performs which action, and the buttons that name those keys.

use egui::{Button, Event, Key, Modifiers, Popup, TextWrapMode, Ui};

use super::actions::Action;
use super::app::App;
use super::widgets::{named, with_help};
use crate::format::Output;
use crate::session::{Command, Direction, OpenRequest};
use crate::world::Transform;

/// How far an arrow key pans, in points.
const PAN_STEP: f32 = 60.0;

/// Single characters are matched as typed, so that they hold on every keyboard layout. On macOS,
/// Ctrl stands for the Command key.
pub const KEYS: [(&str, Action, &str); 49] = [
    ("Space", Action::RunOrPause, "Run or pause; stop a long step"),
    ("N", Action::Step, "Take one step"),
    ("M", Action::StepBack, "Take one step back"),
    ("R", Action::Restart, "Restart with the same seed and settings"),
    ("X", Action::Randomize, "Fill the world at random, with a new seed"),
    ("C", Action::Clear, "Clear the world"),
    (",", Action::Slower, "Slower"),
    (".", Action::Faster, "Faster"),
    ("<", Action::ShorterSteps, "Halve the generations in a step"),
    (">", Action::LongerSteps, "Double the generations in a step"),
    ("+", Action::ZoomIn, "Zoom in"),
    ("-", Action::ZoomOut, "Zoom out"),
    ("F", Action::Fit, "Fit the world or the pattern in the window"),
    ("G", Action::Follow, "Keep the pattern in view as it moves or grows"),
    ("[", Action::Smaller, "Smaller brush"),
    ("]", Action::Larger, "Larger brush"),
    ("I", Action::Pick, "Paint with the state or the value under the pointer"),
    ("S", Action::Select, "Select instead of painting; drag a selection to move it"),
    ("Ctrl+A", Action::SelectAll, "Select everything"),
    ("Ctrl+X", Action::Cut, "Cut the selection, as pattern text"),
    ("Ctrl+C", Action::Copy, "Copy the selection, as pattern text"),
    ("Ctrl+V", Action::Paste, "Paste pattern text, then click to place it"),
    ("Delete", Action::Delete, "Clear the selection"),
    ("B", Action::Fill, "Fill the selection with what the brush paints"),
    ("Z", Action::FillAtRandom, "Fill the selection at random"),
    ("W", Action::Identify, "What is the selection, or the world? Counts its objects"),
    ("T", Action::Transform(Transform::Clockwise), "Rotate the selection or the paste clockwise"),
    ("L", Action::Transform(Transform::LeftRight), "Flip it left to right"),
    ("U", Action::Transform(Transform::UpDown), "Flip it upside down"),
    ("Ctrl+Z", Action::History(Direction::Undo), "Undo, back to the generation of the edit"),
    ("Ctrl+Y", Action::History(Direction::Redo), "Redo"),
    ("Ctrl+O", Action::Open, "Open a pattern or a preset"),
    (
        "Ctrl+S",
        Action::SaveAs(Output::World),
        "Save the world, a pattern or a picture; in the editor, apply",
    ),
    ("Ctrl+D", Action::SavePreset, "Save the settings as a preset"),
    ("Ctrl+G", Action::Gallery, "The gallery of rules, presets and patterns"),
    ("PageDown", Action::Turn(1), "The next step of the lesson, or the gallery's next card"),
    ("PageUp", Action::Turn(-1), "The one before"),
    ("F5", Action::Present, "Present: the full screen, with large text and few controls"),
    ("F11", Action::FullScreen, "Full screen"),
    ("Ctrl++", Action::LargerText, "Larger text"),
    ("Ctrl+-", Action::SmallerText, "Smaller text"),
    ("Ctrl+0", Action::NormalText, "Text of the normal size"),
    ("#", Action::Grid, "Hide or show the lines between cells, when zoomed in"),
    ("P", Action::Panel, "Hide or show the panel"),
    ("O", Action::Instruments, "Hide or show the timeline and the plots"),
    ("A", Action::About, "About the rule and the pattern"),
    ("?", Action::Keys, "Keys and mouse"),
    ("F1", Action::Keys, "The same"),
    ("Ctrl+Q", Action::Quit, "Quit"),
];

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
                if modifiers.command && modifiers.shift =>
            {
                // This is the way out of a kiosk, so it does not go by the actions' lock.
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

impl Action {
    /// Whether its key means nothing to a text field.
    fn works_while_typing(self) -> bool {
        matches!(
            self,
            Self::Quit
                | Self::Open
                | Self::Gallery
                | Self::Present
                | Self::FullScreen
                | Self::LargerText
                | Self::SmallerText
                | Self::NormalText
                | Self::Keys
        )
    }

    pub fn key(self) -> Option<&'static str> {
        KEYS.iter().find(|(_, action, _)| *action == self).map(|&(key, ..)| key)
    }

    /// The tooltip for this action's button, which names its key.
    pub fn help(self) -> String {
        let entry = KEYS.iter().find(|(_, action, _)| *action == self);
        entry.map_or(String::new(), |(name, _, help)| format!("{help} ({name})"))
    }

    /// Adds its button, and carries it out on a click. `name` is for screen readers and tests.
    pub fn button(self, ui: &mut Ui, app: &mut App, name: &str, button: Button) {
        let button = button.selected(self.is_on(app) == Some(true));
        let response = named(ui.add_enabled(self.is_enabled(app), button), name);
        if with_help(response, &self.help()).clicked() {
            self.perform(app);
        }
    }

    pub fn text_button(self, ui: &mut Ui, app: &mut App, label: &str) {
        self.button(ui, app, label, Button::new(label).wrap_mode(TextWrapMode::Extend));
    }
}

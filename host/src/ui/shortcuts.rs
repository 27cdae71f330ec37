//! Which key performs which action.

use egui::{Event, Key, Modifiers};

use super::actions::Action;
use super::app::App;
use crate::session::{Direction, Wanted};
use crate::world::Transform;

/// Single characters are matched as typed, so that they hold on every keyboard layout. On macOS,
/// Ctrl stands for the Command key.
pub const KEYS: [(&str, Action, &str); 38] = [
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
    ("I", Action::Pick, "Paint with the state under the pointer"),
    ("S", Action::Select, "Select instead of painting; drag a selection to move it"),
    ("Ctrl+A", Action::SelectAll, "Select everything"),
    ("Ctrl+X", Action::Cut, "Cut the selection, as RLE"),
    ("Ctrl+C", Action::Copy, "Copy the selection, as RLE"),
    ("Ctrl+V", Action::Paste, "Paste pattern text, then click to place it"),
    ("Delete", Action::Delete, "Clear the selection"),
    ("B", Action::Fill, "Fill the selection with what the brush paints"),
    ("Z", Action::FillAtRandom, "Fill the selection at random"),
    ("T", Action::Transform(Transform::Clockwise), "Rotate the selection or the paste clockwise"),
    ("L", Action::Transform(Transform::LeftRight), "Flip it left to right"),
    ("U", Action::Transform(Transform::UpDown), "Flip it upside down"),
    ("Ctrl+Z", Action::Go(Direction::Back), "Undo, back to the generation of the edit"),
    ("Ctrl+Y", Action::Go(Direction::Forward), "Redo"),
    ("Ctrl+O", Action::Open, "Open a pattern or a preset"),
    ("Ctrl+S", Action::SaveAs, "Save the world, a pattern, a picture or a table"),
    ("Ctrl+D", Action::SavePreset, "Save the settings as a preset"),
    ("P", Action::Panel, "Hide or show the panel"),
    ("O", Action::Instruments, "Hide or show the timeline and the plots"),
    ("A", Action::About, "About the rule and the pattern"),
    ("?", Action::Keys, "Keys and mouse"),
    ("Ctrl+Q", Action::Quit, "Quit"),
];

/// The rest of the list in the window.
pub const OTHER_INPUT: [(&str, &str); 6] = [
    ("Drag", "Paint with the brush"),
    ("Right-drag", "Pan (so do middle-drag and Shift+drag)"),
    ("Wheel", "Zoom at the pointer"),
    ("Arrows", "Pan, or move the selection"),
    ("1 to 9", "Choose a brush"),
    ("Esc", "Close these windows; drop the paste or selection"),
];

pub fn handle(context: &egui::Context, app: &mut App) {
    let events = context.input(|input| input.events.clone());
    let busy = context.wants_keyboard_input() || app.dialogs.chooser.is_open();
    for event in events {
        match event {
            Event::Key { key: Key::Q, pressed: true, modifiers, .. } if modifiers.command => {
                app.quitting = true
            }
            _ if busy => {}
            Event::Text(text) => text
                .to_ascii_uppercase()
                .chars()
                .for_each(|character| type_character(character, app)),
            Event::Key { key, pressed: true, modifiers, .. } => press(key, modifiers, app),
            Event::Copy => Action::Copy.perform(app),
            Event::Cut => Action::Cut.perform(app),
            Event::Paste(text) => app.session.open(Wanted::Paste(text)),
            _ => {}
        }
    }
}

fn perform_named(name: &str, app: &mut App) {
    KEYS.iter().filter(|(own, ..)| *own == name).for_each(|(_, action, _)| action.perform(app));
}

fn type_character(character: char, app: &mut App) {
    match character {
        ' ' => perform_named("Space", app),
        '=' => perform_named("+", app),
        'H' => perform_named("?", app),
        '1'..='9' => app
            .current()
            .into_iter()
            .for_each(|(_, canvas)| canvas.choose_brush(character as usize - '1' as usize)),
        _ => perform_named(&character.to_string(), app),
    }
}

fn press(key: Key, modifiers: Modifiers, app: &mut App) {
    let (dx, dy) = match key {
        Key::Z if modifiers.command && modifiers.shift => {
            return Action::Go(Direction::Forward).perform(app);
        }
        _ if modifiers.command => return perform_named(&format!("Ctrl+{}", key.name()), app),
        Key::Delete | Key::Backspace => return Action::Delete.perform(app),
        Key::Escape => {
            app.dialogs.close_all();
            return app.current().into_iter().for_each(|(_, canvas)| canvas.cancel());
        }
        Key::ArrowLeft => (-1, 0),
        Key::ArrowRight => (1, 0),
        Key::ArrowUp => (0, -1),
        Key::ArrowDown => (0, 1),
        _ => return,
    };
    match app.current() {
        Some((experiment, canvas)) if canvas.selection.area.is_some() => {
            canvas.selection.shift(None, (dx, dy), experiment)
        }
        Some((_, canvas)) => canvas.camera.pan(egui::vec2(dx as f32, dy as f32) * -60.0),
        None => {}
    }
}

impl Action {
    pub fn help(self) -> String {
        let entry = KEYS.iter().find(|(_, action, _)| *action == self);
        entry.map_or(String::new(), |(name, _, help)| format!("{help} ({name})"))
    }
}

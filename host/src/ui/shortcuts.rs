//! What the keys and the toolbar's buttons do.

use egui::{Event, Key, Vec2, vec2};

use super::app::App;
use super::toolbar::TOP_SPEED;
use crate::world::Speed;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    RunOrPause,
    Step,
    Restart,
    Randomize,
    Clear,
    Slower,
    Faster,
    ZoomIn,
    ZoomOut,
    Fit,
    Smaller,
    Larger,
    About,
    Keys,
}

/// By typed character, so that they hold on every keyboard layout. The first is the one shown.
pub const KEYS: [(&str, Action, &str); 14] = [
    (" ", Action::RunOrPause, "Run or pause"),
    ("N", Action::Step, "Step to the next generation"),
    ("R", Action::Restart, "Restart with the same seed and the present settings"),
    ("X", Action::Randomize, "Fill the world at random, with a new seed"),
    ("C", Action::Clear, "Clear the world"),
    (",<", Action::Slower, "Slower"),
    (".>", Action::Faster, "Faster"),
    ("+=", Action::ZoomIn, "Zoom in"),
    ("-_", Action::ZoomOut, "Zoom out"),
    ("F", Action::Fit, "Fit the world in the window"),
    ("[", Action::Smaller, "Smaller brush"),
    ("]", Action::Larger, "Larger brush"),
    ("A", Action::About, "About the rule and the preset"),
    ("?H", Action::Keys, "Keys and mouse"),
];

/// The rest of the list in the window.
pub const OTHER_INPUT: [(&str, &str); 7] = [
    ("1 to 9", "Choose a brush"),
    ("Arrows", "Pan"),
    ("Esc", "Close these windows"),
    ("Ctrl+Q", "Quit"),
    ("Drag", "Paint with the brush"),
    ("Right-drag", "Pan (so do middle-drag and Shift+drag)"),
    ("Wheel", "Zoom at the pointer"),
];

pub fn key_name(characters: &str) -> &str {
    if characters == " " { "Space" } else { &characters[..1] }
}

pub fn handle(context: &egui::Context, app: &mut App) {
    let (events, typing) =
        (context.input(|input| input.events.clone()), context.wants_keyboard_input());
    for event in events {
        match event {
            Event::Key { key: Key::Q, pressed: true, modifiers, .. } if modifiers.command => {
                app.quitting = true
            }
            _ if typing => {}
            Event::Text(text) => text
                .to_ascii_uppercase()
                .chars()
                .for_each(|character| type_character(character, app)),
            Event::Key { key, pressed: true, .. } => press(key, app),
            _ => {}
        }
    }
}

fn type_character(character: char, app: &mut App) {
    if let Some((_, action, _)) =
        KEYS.iter().find(|(characters, ..)| characters.contains(character))
    {
        action.perform(app);
    } else if let (Some(digit @ 1..), Some((_, canvas))) = (character.to_digit(10), app.current()) {
        canvas.brush_index = digit as usize - 1;
    }
}

fn press(key: Key, app: &mut App) {
    let direction = match key {
        Key::Escape => return app.dialogs.close_all(),
        Key::ArrowLeft => Vec2::X,
        Key::ArrowRight => -Vec2::X,
        Key::ArrowUp => Vec2::Y,
        Key::ArrowDown => vec2(0.0, -1.0),
        _ => return,
    };
    if let Some((_, canvas)) = app.current() {
        canvas.camera.pan(direction * 60.0);
    }
}

impl Action {
    pub fn help(self) -> String {
        let entry = KEYS.iter().find(|(_, action, _)| *action == self);
        entry.map_or(String::new(), |(characters, _, help)| {
            format!("{help} ({})", key_name(characters))
        })
    }

    pub fn perform(self, app: &mut App) {
        app.dialogs.about ^= self == Self::About;
        app.dialogs.keys ^= self == Self::Keys;
        let Some((experiment, canvas)) = app.current() else { return };
        let (rate, radius) =
            (experiment.plan.speed.0.min(TOP_SPEED), canvas.brush(experiment).radius);
        let middle = canvas.camera.screen.center();
        match self {
            Self::RunOrPause => experiment.toggle_running(),
            Self::Step => experiment.step(),
            Self::Restart => experiment.restart(),
            Self::Randomize => experiment.randomize(),
            Self::Clear => experiment.clear(),
            Self::Slower => experiment.plan.speed = Speed((rate / 2.0).round().max(1.0)),
            Self::Faster => {
                experiment.plan.speed =
                    if rate * 2.0 >= TOP_SPEED { Speed::UNLIMITED } else { Speed(rate * 2.0) }
            }
            Self::ZoomIn => canvas.camera.zoom_by(2.0, middle),
            Self::ZoomOut => canvas.camera.zoom_by(0.5, middle),
            Self::Fit => canvas.camera.fitted = true,
            Self::Smaller => canvas.set_radius(experiment, radius.saturating_sub(1 + radius / 8)),
            Self::Larger => canvas.set_radius(experiment, radius + 1 + radius / 8),
            Self::About | Self::Keys => {}
        }
    }
}

//! miniquad's input events as plain data.

use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

/// Positions are in pixels.
#[derive(Clone)]
pub enum RawEvent {
    PointerMoved(egui::Pos2),
    Button {
        button: MouseButton,
        pressed: bool,
        position: egui::Pos2,
    },
    /// The buttons that macroquad holds to be down at the end of a frame's events. It lets go of
    /// them when the pointer leaves an X11 window, which it passes on in no other way.
    ButtonsHeld(Vec<MouseButton>),
    /// In the window system's own units.
    Wheel(egui::Vec2),
    /// On Windows and macOS `code` names the key's position on a US keyboard. On X11 and Wayland it
    /// names the key's plain symbol in the first layout, and is `Unknown` for most that are not ASCII.
    KeyDown {
        code: KeyCode,
        mods: KeyMods,
        x11: Option<X11Key>,
    },
    KeyUp {
        code: KeyCode,
        mods: KeyMods,
    },
    /// X11 sends this just before its `KeyDown`, and the other systems just after.
    Char {
        character: char,
        mods: KeyMods,
    },
    FocusGained,
    FocusLost,
}

/// What the X server says of a key press, and miniquad does not pass on.
#[derive(Clone, Copy)]
pub struct X11Key {
    /// The key's position.
    pub keycode: u8,
    /// The key's symbol under the layout and modifiers of the moment.
    pub keysym: u32,
}

/// Writes down the events that macroquad replays to it.
#[derive(Default)]
pub struct Recorder {
    pub events: Vec<RawEvent>,
}

impl EventHandler for Recorder {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.events.push(RawEvent::PointerMoved(egui::pos2(x, y)));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.events.push(RawEvent::Wheel(egui::vec2(x, y)));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.events.push(RawEvent::Button { button, pressed: true, position: egui::pos2(x, y) });
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.events.push(RawEvent::Button { button, pressed: false, position: egui::pos2(x, y) });
    }

    fn char_event(&mut self, character: char, mods: KeyMods, _repeat: bool) {
        self.events.push(RawEvent::Char { character, mods });
    }

    fn key_down_event(&mut self, code: KeyCode, mods: KeyMods, _repeat: bool) {
        self.events.push(RawEvent::KeyDown { code, mods, x11: None });
    }

    fn key_up_event(&mut self, code: KeyCode, mods: KeyMods) {
        self.events.push(RawEvent::KeyUp { code, mods });
    }

    // Despite their names, miniquad calls these two at every change of focus.
    fn window_restored_event(&mut self) {
        self.events.push(RawEvent::FocusGained);
    }

    fn window_minimized_event(&mut self) {
        self.events.push(RawEvent::FocusLost);
    }
}

//! Translates miniquad's input into egui's. Nothing here touches a window, so tests can play any
//! window system's events on any machine.

mod dead_keys;
mod keys;
mod raw;
#[cfg(test)]
mod tests;

use egui::{
    Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase, Vec2,
    vec2,
};
use macroquad::miniquad::{KeyCode, KeyMods, MouseButton};

use self::dead_keys::Accent;
use self::keys::Keystroke;
pub use self::raw::{RawEvent, Recorder, X11Key};
use super::WindowSystem;

pub struct InputAdapter {
    system: WindowSystem,
    modifiers: Modifiers,
    /// In points.
    pointer: Pos2,
    buttons_down: Vec<MouseButton>,
    /// The dead key that waits for its letter.
    accent: Option<Accent>,
    output: Vec<Event>,
}

impl InputAdapter {
    pub(super) fn new(system: WindowSystem) -> Self {
        Self {
            system,
            modifiers: Modifiers::NONE,
            pointer: Pos2::ZERO,
            buttons_down: Vec::new(),
            accent: None,
            output: Vec::new(),
        }
    }

    /// Takes a whole frame's events, since a key and its character must be read together.
    pub fn translate(&mut self, events: Vec<RawEvent>, pixels_per_point: f32) -> Vec<Event> {
        let mut events = events.into_iter().peekable();
        let mut early_character = None;
        while let Some(event) = events.next() {
            match event {
                RawEvent::PointerMoved(position) => {
                    self.pointer = position / pixels_per_point;
                    self.output.push(Event::PointerMoved(self.pointer));
                }
                // This is how macroquad says that the pointer has entered with no button held.
                RawEvent::Button { button: MouseButton::Unknown, pressed: false, .. }
                    if self.system == WindowSystem::X11 =>
                {
                    self.release_buttons_except(&[])
                }
                RawEvent::Button { button, pressed, position } => {
                    self.set_button(button, pressed, position / pixels_per_point);
                }
                RawEvent::ButtonsHeld(held) => self.release_buttons_except(&held),
                RawEvent::Wheel(delta) => self.scroll(delta),
                RawEvent::Char { character, .. } if self.system == WindowSystem::X11 => {
                    early_character = Some(character);
                }
                // An input method types with no key, and one key may type two characters.
                RawEvent::Char { character, mods } => {
                    let character = Some(character);
                    self.press(Keystroke { code: KeyCode::Unknown, character, x11: None }, mods);
                }
                RawEvent::KeyDown { code, mods, x11 } => {
                    let mut character = early_character.take();
                    if self.system != WindowSystem::X11
                        && let Some(&RawEvent::Char { character: typed, .. }) = events.peek()
                    {
                        character = Some(typed);
                        events.next();
                    }
                    self.press(Keystroke { code, character, x11 }, mods);
                }
                RawEvent::KeyUp { code, mods } => {
                    self.set_modifiers(keys::modifiers_after(self.system, mods, code, false));
                }
                // What was released in another window is never reported to this one.
                RawEvent::FocusGained => self.set_modifiers(Modifiers::NONE),
                RawEvent::FocusLost => {
                    self.set_modifiers(Modifiers::NONE);
                    self.release_buttons_except(&[]);
                    self.accent = None;
                }
            }
        }
        std::mem::take(&mut self.output)
    }

    fn set_button(&mut self, native: MouseButton, pressed: bool, position: Pos2) {
        let button = match native {
            MouseButton::Left => PointerButton::Primary,
            MouseButton::Right => PointerButton::Secondary,
            MouseButton::Middle => PointerButton::Middle,
            MouseButton::Unknown => return,
        };
        // macroquad also reports a release when the pointer enters with a button held.
        if !pressed && !self.buttons_down.contains(&native) {
            return;
        }
        self.buttons_down.retain(|&down| down != native);
        if pressed {
            self.buttons_down.push(native);
        }
        self.pointer = position;
        let modifiers = self.modifiers;
        self.output.push(Event::PointerButton { pos: position, button, pressed, modifiers });
    }

    fn release_buttons_except(&mut self, held: &[MouseButton]) {
        for button in self.buttons_down.clone() {
            if !held.contains(&button) {
                self.set_button(button, false, self.pointer);
            }
        }
    }

    fn scroll(&mut self, delta: Vec2) {
        // Windows and Wayland count to the right, where egui counts to the left.
        let mirrored = vec2(-delta.x, delta.y);
        let (unit, delta) = match self.system {
            WindowSystem::X11 => (MouseWheelUnit::Line, delta),
            // A notch is 10 or 15, depending on the compositor.
            WindowSystem::Wayland => (MouseWheelUnit::Line, mirrored / 10.0),
            WindowSystem::Windows => (MouseWheelUnit::Line, mirrored / 120.0),
            // A trackpad reports points, and miniquad turns a wheel's lines into points too.
            WindowSystem::MacOs => (MouseWheelUnit::Point, delta),
        };
        let modifiers = self.modifiers;
        self.output.push(Event::MouseWheel {
            unit,
            delta,
            phase: TouchPhase::Move,
            // miniquad does not tell a wheel from a trackpad.
            source: MouseWheelSource::Unknown,
            modifiers,
        });
    }

    fn set_modifiers(&mut self, modifiers: Modifiers) {
        if modifiers != self.modifiers {
            self.modifiers = modifiers;
            self.output.push(Event::ModifiersChanged(modifiers));
        }
    }

    fn press(&mut self, stroke: Keystroke, mods: KeyMods) {
        self.set_modifiers(keys::modifiers_after(self.system, mods, stroke.code, true));
        let is_shortcut = self.modifiers.ctrl || self.modifiers.command;
        let typed = if is_shortcut { None } else { stroke.printable_character() };

        // Windows and macOS compose dead keys themselves, and Wayland's are hidden by miniquad.
        if let Some(accent) = stroke.x11.and_then(|key| Accent::from_keysym(key.keysym)) {
            if let Some(first) = self.accent.take() {
                self.output.push(Event::Text(first.alone.into()));
                if first == accent {
                    return;
                }
            }
            self.accent = Some(accent);
            return;
        }
        if let Some(character) = typed
            && let Some(accent) = self.accent.take()
        {
            self.output.push(Event::Text(accent.put_on(character)));
            return;
        }

        if let Some(key) = stroke.key() {
            self.accent = None;
            self.tap(key);
        }
        if let Some(character) = typed {
            self.output.push(Event::Text(character.into()));
        }
    }

    /// Sends the release with the press. Nothing in the window depends on how long a key is held,
    /// and a real release has no character by which to name its key.
    fn tap(&mut self, key: Key) {
        let modifiers = self.modifiers;
        match key {
            Key::C if modifiers.command => self.output.push(Event::Copy),
            Key::X if modifiers.command => self.output.push(Event::Cut),
            _ => {
                for pressed in [true, false] {
                    self.output.push(Event::Key {
                        key,
                        physical_key: None,
                        pressed,
                        repeat: false,
                        modifiers,
                    });
                }
            }
        }
    }
}

//! Names a pressed key and its modifiers for egui, whatever the keyboard's layout.

use egui::{Key, Modifiers};
use macroquad::miniquad::{KeyCode, KeyMods};

use super::{WindowSystem, X11Key};

/// The rows of letters on a US keyboard, each with the X11 keycode of its first key.
const US_ROWS: [(u8, &str); 3] = [(24, "qwertyuiop[]"), (38, "asdfghjkl;'"), (52, "zxcvbnm,./")];
/// The same keys on a Russian keyboard.
const RUSSIAN_ROWS: [&str; 3] = ["йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю"];

/// All that is known of one press of a key.
pub struct Keystroke {
    pub code: KeyCode,
    pub character: Option<char>,
    pub x11: Option<X11Key>,
}

impl Keystroke {
    pub fn printable_character(&self) -> Option<char> {
        // macOS types these private characters for the arrows and the function keys.
        let is_function_key = |character| ('\u{f700}'..='\u{f8ff}').contains(&character);
        self.character.filter(|&character| !character.is_control() && !is_function_key(character))
    }

    /// A letter key is named by the letter that it types, so Ctrl+A is wherever the layout has its A.
    /// In a script other than Latin, it is named by its position.
    pub fn key(&self) -> Option<Key> {
        if let Some(key) = editing_key(self.code) {
            return Some(key);
        }
        let name = match self.character? {
            // With Ctrl, Windows and macOS type the control characters: 1 for A up to 26 for Z.
            control @ '\u{1}'..='\u{1a}' => char::from(b'a' + control as u8 - 1),
            letter if is_non_latin_letter(letter) => self.us_character(letter)?,
            character => character,
        };
        Key::from_name(&name.to_string())
    }

    /// What a US keyboard has on the key that typed this `letter`.
    fn us_character(&self, letter: char) -> Option<char> {
        // miniquad's codes for the printable keys are their ASCII codes.
        if let Ok(code) = u8::try_from(self.code as u16)
            && code.is_ascii_graphic()
        {
            return Some(code.into());
        }
        if let Some(X11Key { keycode, .. }) = self.x11 {
            return US_ROWS
                .iter()
                .find_map(|(first, row)| row.chars().nth(keycode.checked_sub(*first)?.into()));
        }
        // On Wayland nothing tells the position, so it must be inferred from the letter.
        let letter = letter.to_lowercase().next()?;
        US_ROWS.iter().zip(RUSSIAN_ROWS).find_map(|((_, us_row), russian_row)| {
            us_row.chars().nth(russian_row.chars().position(|other| other == letter)?)
        })
    }
}

/// Unicode has the Latin letters below Greek, apart from one later block.
fn is_non_latin_letter(character: char) -> bool {
    character.is_alphabetic() && !matches!(character, ..'\u{370}' | '\u{1e00}'..='\u{1eff}')
}

/// The keys that are the same in every layout.
fn editing_key(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::Left => Key::ArrowLeft,
        KeyCode::Right => Key::ArrowRight,
        KeyCode::Up => Key::ArrowUp,
        KeyCode::Down => Key::ArrowDown,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        KeyCode::Insert => Key::Insert,
        KeyCode::Delete => Key::Delete,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Enter | KeyCode::KpEnter => Key::Enter,
        KeyCode::Tab => Key::Tab,
        KeyCode::Escape => Key::Escape,
        KeyCode::Space => Key::Space,
        KeyCode::F1 => Key::F1,
        KeyCode::F5 => Key::F5,
        KeyCode::F11 => Key::F11,
        _ => return None,
    })
}

/// The modifiers that are held once the key with this `code` has been pressed or released.
pub fn modifiers_after(
    system: WindowSystem,
    mut mods: KeyMods,
    code: KeyCode,
    pressed: bool,
) -> Modifiers {
    match system {
        // These report the modifiers as they were before the event.
        WindowSystem::X11 | WindowSystem::Wayland => match code {
            KeyCode::LeftControl | KeyCode::RightControl => mods.ctrl = pressed,
            KeyCode::LeftShift | KeyCode::RightShift => mods.shift = pressed,
            KeyCode::LeftAlt | KeyCode::RightAlt => mods.alt = pressed,
            _ => {}
        },
        // Windows reports AltGr as Ctrl+Alt. That types a character, and is no shortcut.
        WindowSystem::Windows if mods.ctrl && mods.alt => {
            mods.ctrl = false;
            mods.alt = false;
        }
        WindowSystem::Windows | WindowSystem::MacOs => {}
    }
    let is_mac = system == WindowSystem::MacOs;
    Modifiers {
        alt: mods.alt,
        ctrl: mods.ctrl,
        shift: mods.shift,
        mac_cmd: is_mac && mods.logo,
        command: if is_mac { mods.logo } else { mods.ctrl },
    }
}

//! The system's clipboard, for text.

use macroquad::miniquad::window;

pub enum Clipboard {
    Arboard(arboard::Clipboard),
    /// For where arboard does not work, as on Wayland. It is the second choice because on X11 it
    /// refuses many programs' requests, and can block.
    Miniquad,
}

impl Clipboard {
    pub fn new() -> Self {
        arboard::Clipboard::new().map_or(Self::Miniquad, Self::Arboard)
    }

    pub fn text(&mut self) -> Option<String> {
        match self {
            Self::Arboard(clipboard) => clipboard.get_text().ok(),
            Self::Miniquad => window::clipboard_get(),
        }
    }

    pub fn set_text(&mut self, text: &str) {
        if let Self::Arboard(clipboard) = self
            && clipboard.set_text(text).is_ok()
        {
            return;
        }
        window::clipboard_set(text);
    }
}

//! What surrounds the window's contents: its title, its least size, and the full screen.
//! miniquad has no calls for the first two, so each system gets its own. Wayland has neither.

use macroquad::miniquad::window as miniquad;

use crate::ui::layout::SMALLEST_WINDOW;

#[derive(Default)]
pub struct WindowFrame {
    title: String,
    /// While the window fills the screen, this is the size in pixels that it had before.
    size_before_full_screen: Option<(f32, f32)>,
    #[cfg(target_os = "linux")]
    pub x11: Option<super::x11::Frame>,
}

impl WindowFrame {
    pub fn limit_size(&self) {
        #[cfg(target_os = "linux")]
        if let Some(frame) = &self.x11 {
            let _ = frame.set_least_size((SMALLEST_WINDOW * miniquad::dpi_scale()).into());
        }
        #[cfg(windows)]
        super::windows::set_least_size((SMALLEST_WINDOW * miniquad::dpi_scale()).into());
        #[cfg(target_os = "macos")]
        super::macos::set_least_size(SMALLEST_WINDOW.into());
    }

    pub fn set_title(&mut self, title: String) {
        if title == self.title {
            return;
        }
        #[cfg(target_os = "linux")]
        if let Some(frame) = &self.x11 {
            let _ = frame.set_title(&title);
        }
        #[cfg(windows)]
        super::windows::set_title(&title);
        #[cfg(target_os = "macos")]
        super::macos::set_title(&title);
        self.title = title;
    }

    pub fn set_full_screen(&mut self, is_full: bool) {
        if is_full == self.size_before_full_screen.is_some() {
            return;
        }
        let earlier_size = self.size_before_full_screen.take();
        if is_full {
            self.size_before_full_screen = Some(miniquad::screen_size());
        }
        // miniquad can enter the full screen on X11, but not leave it.
        #[cfg(target_os = "linux")]
        if let Some(frame) = &self.x11 {
            let _ = frame.set_full_screen(earlier_size);
            return;
        }
        miniquad::set_fullscreen(is_full);
        // On Windows it leaves the window as large as the screen.
        if cfg!(windows)
            && let Some((width, height)) = earlier_size
        {
            miniquad::set_window_size(width as u32, height as u32);
        }
    }
}

//! The window itself: its frame loop, its input, and drawing with macroquad.
//!
//! macroquad runs on miniquad, which opens the window and reports its events. `x11`, `windows` and
//! `macos` supply what miniquad leaves out on those systems.

mod backdrop;
mod clipboard;
mod frame;
mod gui;
mod icon;
mod input;
#[cfg(target_os = "macos")]
mod macos;
mod painter;
mod wait;
mod window;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

pub use window::{alert, check_display, run};

/// The window systems, which report the same input in different ways.
#[derive(Clone, Copy, Debug, PartialEq)]
enum WindowSystem {
    X11,
    Wayland,
    Windows,
    MacOs,
}

impl WindowSystem {
    fn current() -> Self {
        if cfg!(windows) {
            Self::Windows
        } else if cfg!(target_os = "macos") {
            Self::MacOs
        } else if is_set("DISPLAY") {
            Self::X11
        } else {
            Self::Wayland
        }
    }
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

//! The window itself: its frame loop, its input, and drawing with macroquad.

mod backdrop;
mod input;
mod window;
#[cfg(target_os = "linux")]
mod x11;

pub use window::{check_display, run};

//! The window: draws a `Session` and sends it commands. Only this module knows macroquad and egui.
//!
//! [`app::App`] is all of the interface and needs no display. `platform` gives it one.

mod actions;
mod app;
mod canvas;
mod dialogs;
mod editor;
mod instruments;
mod live_files;
mod messages;
mod platform;
mod plots;
mod shortcuts;
mod sidebar;
mod status;
#[cfg(test)]
mod tests;
mod theme;
mod toolbar;
mod widgets;

pub use platform::{check_display, run};

//! The window: draws a `Session` and sends it commands. Only this module knows macroquad and egui.
//!
//! [`app::App`] is all of the interface and needs no display. `layout` draws one frame of it, and
//! `platform` gives it a window.

mod actions;
mod advice;
mod app;
mod canvas;
mod dialog_layer;
mod dialogs;
mod editor;
mod gallery;
mod help;
mod instruments;
mod layout;
mod lesson;
mod live_files;
mod menus;
mod messages;
mod offers;
mod output;
mod platform;
mod plots;
mod presentation;
mod remembered;
mod shortcuts;
mod sidebar;
mod status;
#[cfg(test)]
mod tests;
mod theme;
mod toolbar;
mod widgets;

pub use app::WindowOptions;
pub use lesson::OpenLesson;
pub use platform::{alert, check_display, run};
pub use presentation::Presentation;

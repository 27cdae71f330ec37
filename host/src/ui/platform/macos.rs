//! What miniquad lacks on macOS: the screen's size, the window's title and its least size.
#![allow(unsafe_code)]

use macroquad::miniquad::window::apple_view;
use objc2::MainThreadMarker;
use objc2::rc::Retained;
use objc2_app_kit::{NSScreen, NSView, NSWindow};
use objc2_foundation::{NSSize, NSString};

/// Call this on the window's thread, once the window is open.
fn window() -> Option<Retained<NSWindow>> {
    // SAFETY: miniquad's view is an `NSView`, which lives as long as the window does.
    unsafe { apple_view().cast::<NSView>().as_ref() }?.window()
}

/// The main screen's size in points, without the menu bar and the Dock.
pub fn free_area() -> Option<egui::Vec2> {
    let size = NSScreen::mainScreen(MainThreadMarker::new()?)?.visibleFrame().size;
    Some(egui::vec2(size.width as f32, size.height as f32))
}

pub fn set_title(title: &str) {
    if let Some(window) = window() {
        window.setTitle(&NSString::from_str(title));
    }
}

/// In points.
pub fn set_least_size([width, height]: [f32; 2]) {
    if let Some(window) = window() {
        window.setContentMinSize(NSSize::new(width.into(), height.into()));
    }
}

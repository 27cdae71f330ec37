//! Runs egui in the macroquad window: gathers its input, and carries out its output.

use std::collections::VecDeque;
use std::time::Instant;

use egui::{CursorIcon, Event, FullOutput, Key, OutputCommand, Pos2, RawInput, Rect, Ui, Vec2};
use macroquad::input::is_mouse_button_down;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{self, MouseButton, RenderingBackend, ShaderError};
use macroquad::window::get_internal_gl;

use super::WindowSystem;
use super::clipboard::Clipboard;
use super::input::{InputAdapter, RawEvent, Recorder};
use super::painter::Painter;

pub struct Gui {
    context: egui::Context,
    painter: Painter,
    clipboard: Clipboard,
    adapter: InputAdapter,
    /// The number under which macroquad keeps miniquad's events for us.
    subscriber: usize,
    #[cfg(target_os = "linux")]
    pub x11_keys: Option<super::x11::KeyListener>,
    /// Input that egui has yet to see.
    queue: VecDeque<Event>,
    pub screen_pixels: Vec2,
    cursor: CursorIcon,
    started: Instant,
}

impl Gui {
    pub fn new() -> Result<Self, ShaderError> {
        Ok(Self {
            context: egui::Context::default(),
            painter: with_graphics(Painter::new)?,
            clipboard: Clipboard::new(),
            adapter: InputAdapter::new(WindowSystem::current()),
            subscriber: register_input_subscriber(),
            #[cfg(target_os = "linux")]
            x11_keys: None,
            queue: VecDeque::new(),
            screen_pixels: Vec2::ZERO,
            cursor: CursorIcon::Default,
            started: Instant::now(),
        })
    }

    /// Queues the input since the last frame. Returns whether egui has, or is about to have,
    /// anything new to see.
    pub fn gather_input(&mut self) -> bool {
        let raw_events = self.raw_events();
        for event in self.adapter.translate(raw_events, self.pixels_per_point()) {
            match event {
                Event::Key { key: Key::V, pressed: true, modifiers, .. } if modifiers.command => {
                    self.paste();
                }
                _ => self.queue.push_back(event),
            }
        }
        let screen_pixels = Vec2::from(miniquad::window::screen_size());
        let resized = screen_pixels != self.screen_pixels;
        self.screen_pixels = screen_pixels;
        // OpenGL may take events off miniquad's socket after miniquad has looked. Waiting on that
        // socket would then miss them, but our own connection has a copy.
        #[cfg(target_os = "linux")]
        if let Some(listener) = &mut self.x11_keys
            && listener.receive()
        {
            return true;
        }
        resized || !self.queue.is_empty()
    }

    fn raw_events(&mut self) -> Vec<RawEvent> {
        let mut recorder = Recorder::default();
        repeat_all_miniquad_input(&mut recorder, self.subscriber);
        let mut events = recorder.events;
        #[cfg(target_os = "linux")]
        if let Some(listener) = &mut self.x11_keys {
            listener.complete(&mut events);
        }
        let mut held = vec![MouseButton::Left, MouseButton::Middle, MouseButton::Right];
        held.retain(|&button| is_mouse_button_down(button));
        events.push(RawEvent::ButtonsHeld(held));
        events
    }

    /// Queues the clipboard's text. An empty clipboard is pasted too, so that the user is told.
    pub fn paste(&mut self) {
        self.queue.push_back(Event::Paste(self.clipboard.text().unwrap_or_default()));
    }

    pub fn context(&self) -> &egui::Context {
        &self.context
    }

    fn pixels_per_point(&self) -> f32 {
        miniquad::window::dpi_scale() * self.context.zoom_factor()
    }

    pub fn wants_repaint(&self) -> bool {
        self.context.has_requested_repaint()
    }

    /// Lays out one frame, which [`Self::draw`] must then be given.
    pub fn run(&mut self, show: impl FnMut(&mut Ui)) -> FullOutput {
        let scale = miniquad::window::dpi_scale();
        // `focused` stays true: otherwise a switch of windows would enter a half-typed field.
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(
                Pos2::ZERO,
                self.screen_pixels / self.pixels_per_point(),
            )),
            time: Some(self.started.elapsed().as_secs_f64()),
            events: self.events_for_one_frame(),
            ..RawInput::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        let output = self.context.run_ui(input, show);

        for command in &output.platform_output.commands {
            match command {
                OutputCommand::CopyText(text) => self.clipboard.set_text(text),
                OutputCommand::OpenUrl(link) => {
                    let _ = open::that_detached(&link.url);
                }
                _ => {}
            }
        }
        if output.platform_output.cursor_icon != self.cursor {
            self.cursor = output.platform_output.cursor_icon;
            miniquad::window::set_mouse_cursor(nearest_cursor(self.cursor));
        }
        output
    }

    fn events_for_one_frame(&mut self) -> Vec<Event> {
        let last = self.queue.iter().position(ends_frame);
        let count = last.map_or(self.queue.len(), |index| index + 1);
        self.queue.drain(..count).collect()
    }

    pub fn draw(&mut self, output: FullOutput) {
        let FullOutput { shapes, textures_delta, pixels_per_point, .. } = output;
        let primitives = self.context.tessellate(shapes, pixels_per_point);
        with_graphics(|graphics| {
            self.painter.paint(
                graphics,
                &primitives,
                textures_delta,
                self.screen_pixels,
                pixels_per_point,
            );
        });
    }
}

/// Whether the input that follows `event` must wait for the next frame.
fn ends_frame(event: &Event) -> bool {
    match event {
        // egui's sliders miss a click that begins and ends in one frame, as a tap does.
        Event::PointerButton { .. } => true,
        // These keys may close a dialog, and what is typed next is not meant for that dialog.
        Event::Key { key: Key::Enter | Key::Escape, pressed: false, .. } => true,
        // A shortcut may open a dialog, which must not get what was typed before the shortcut.
        Event::ModifiersChanged(modifiers) => modifiers.command,
        _ => false,
    }
}

/// Runs `body` on the graphics context, after macroquad has drawn what it has queued.
#[allow(unsafe_code)]
fn with_graphics<T>(body: impl FnOnce(&mut dyn RenderingBackend) -> T) -> T {
    // SAFETY: this is the window's thread, and `body` calls nothing else in macroquad.
    let mut graphics = unsafe { get_internal_gl() };
    graphics.flush();
    body(graphics.quad_context)
}

/// miniquad has fewer cursors than egui.
fn nearest_cursor(icon: CursorIcon) -> miniquad::CursorIcon {
    use miniquad::CursorIcon as Native;
    match icon {
        CursorIcon::Crosshair | CursorIcon::Cell => Native::Crosshair,
        CursorIcon::Text | CursorIcon::VerticalText => Native::Text,
        CursorIcon::Move | CursorIcon::AllScroll => Native::Move,
        CursorIcon::PointingHand => Native::Pointer,
        CursorIcon::Help => Native::Help,
        CursorIcon::Wait | CursorIcon::Progress => Native::Wait,
        CursorIcon::NotAllowed | CursorIcon::NoDrop => Native::NotAllowed,
        CursorIcon::ResizeHorizontal
        | CursorIcon::ResizeColumn
        | CursorIcon::ResizeEast
        | CursorIcon::ResizeWest => Native::EWResize,
        CursorIcon::ResizeVertical
        | CursorIcon::ResizeRow
        | CursorIcon::ResizeNorth
        | CursorIcon::ResizeSouth => Native::NSResize,
        CursorIcon::ResizeNeSw | CursorIcon::ResizeNorthEast | CursorIcon::ResizeSouthWest => {
            Native::NESWResize
        }
        CursorIcon::ResizeNwSe | CursorIcon::ResizeNorthWest | CursorIcon::ResizeSouthEast => {
            Native::NWSEResize
        }
        _ => Native::Default,
    }
}

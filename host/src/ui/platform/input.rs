//! Connects egui to macroquad's input, output and clipboard.

use std::collections::VecDeque;

use egui::{Event, OutputCommand};
use egui_miniquad::EguiMq;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{self, EventHandler, KeyCode, KeyMods, MouseButton};
use macroquad::window::get_internal_gl;

type Input = Box<dyn FnOnce(&mut EguiMq)>;

pub struct Gui {
    egui: EguiMq,
    subscriber: usize,
    /// The window library's own refuses many programs' requests, and can block.
    clipboard: Option<arboard::Clipboard>,
    pasted: Option<String>,
    /// Input that egui has yet to see. Each says whether it must be the last of its frame.
    queue: VecDeque<(Input, bool)>,
    size: (f32, f32),
}

/// Runs `body` on the graphics context, after macroquad has drawn what it has queued.
#[allow(unsafe_code)]
fn with_graphics<T>(body: impl FnOnce(&mut dyn miniquad::RenderingBackend) -> T) -> T {
    // SAFETY: this is the window's thread, and `body` calls nothing else in macroquad.
    let mut graphics = unsafe { get_internal_gl() };
    graphics.flush();
    body(graphics.quad_context)
}

impl Gui {
    pub fn new() -> Self {
        Self {
            egui: with_graphics(|graphics| EguiMq::new(graphics)),
            subscriber: register_input_subscriber(),
            clipboard: arboard::Clipboard::new().ok(),
            pasted: None,
            queue: VecDeque::new(),
            size: (0.0, 0.0),
        }
    }

    /// Passes the input since the last frame on to egui. Returns whether there was any.
    pub fn take_input(&mut self) -> bool {
        repeat_all_miniquad_input(self, self.subscriber);
        let resized =
            std::mem::replace(&mut self.size, miniquad::window::screen_size()) != self.size;
        let had_input = !self.queue.is_empty() || self.pasted.is_some();
        while let Some((input, ends_frame)) = self.queue.pop_front() {
            input(&mut self.egui);
            if ends_frame {
                break;
            }
        }
        had_input || resized
    }

    pub fn wants_repaint(&self) -> bool {
        self.egui.egui_ctx().has_requested_repaint()
    }

    pub fn run(&mut self, mut show: impl FnMut(&egui::Context)) {
        let Self { egui, clipboard, pasted, .. } = self;
        // The binding ignores the display's scale until that changes.
        egui.egui_ctx().set_pixels_per_point(miniquad::window::dpi_scale());
        with_graphics(|graphics| {
            egui.run(graphics, |_, context| {
                context.input_mut(|input| input.events.extend(pasted.take().map(Event::Paste)));
                show(context);
                context.output_mut(|output| {
                    output.commands.retain(|command| match (command, &mut *clipboard) {
                        (OutputCommand::CopyText(text), Some(clipboard)) => {
                            clipboard.set_text(text).is_err()
                        }
                        _ => true,
                    });
                });
            });
        });
    }

    pub fn paste(&mut self) {
        self.pasted =
            self.clipboard.as_mut().map(|clipboard| clipboard.get_text().unwrap_or_default());
    }

    pub fn draw(&mut self) {
        with_graphics(|graphics| self.egui.draw(graphics));
    }

    fn pass_on(&mut self, input: impl FnOnce(&mut EguiMq) + 'static) {
        self.queue.push_back((Box::new(input), false));
    }

    /// egui's sliders miss a click that begins and ends in one frame, as a tap does.
    fn pass_on_button(&mut self, input: impl FnOnce(&mut EguiMq) + 'static) {
        self.queue.push_back((Box::new(input), true));
    }
}

/// X11 reports the modifiers as they were before a modifier's own press or release.
fn corrected(mut modifiers: KeyMods, key: KeyCode, down: bool) -> KeyMods {
    match key {
        KeyCode::LeftControl | KeyCode::RightControl => modifiers.ctrl = down,
        KeyCode::LeftShift | KeyCode::RightShift => modifiers.shift = down,
        KeyCode::LeftAlt | KeyCode::RightAlt => modifiers.alt = down,
        KeyCode::LeftSuper | KeyCode::RightSuper => modifiers.logo = down,
        _ => {}
    }
    modifiers
}

impl EventHandler for Gui {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.pass_on(move |egui| egui.mouse_motion_event(x, y));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        let notch = if cfg!(windows) {
            120.0
        } else if cfg!(target_os = "macos") {
            10.0
        } else {
            1.0
        };
        self.pass_on(move |egui| egui.mouse_wheel_event(x / notch, y / notch));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button != MouseButton::Unknown {
            self.pass_on_button(move |egui| egui.mouse_button_down_event(button, x, y));
        }
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button != MouseButton::Unknown {
            self.pass_on_button(move |egui| egui.mouse_button_up_event(button, x, y));
        }
    }

    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        self.pass_on(move |egui| egui.char_event(character));
    }

    fn key_down_event(&mut self, key: KeyCode, modifiers: KeyMods, _: bool) {
        let command = if cfg!(target_os = "macos") { modifiers.logo } else { modifiers.ctrl };
        if self.clipboard.is_some() && command && key == KeyCode::V {
            return self.paste();
        }
        let key = if key == KeyCode::KpEnter { KeyCode::Enter } else { key };
        self.pass_on(move |egui| egui.key_down_event(key, corrected(modifiers, key, true)));
    }

    fn key_up_event(&mut self, key: KeyCode, modifiers: KeyMods) {
        self.pass_on(move |egui| egui.key_up_event(key, corrected(modifiers, key, false)));
    }
}

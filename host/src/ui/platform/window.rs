//! The macroquad window and its frame loop.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use macroquad::miniquad::conf::{Conf, LinuxBackend, Platform};
use macroquad::prelude::next_frame;

use super::backdrop::Backdrop;
use super::frame::WindowFrame;
use super::gui::Gui;
use super::icon::icon;
use super::wait::InputWaiter;
use super::{WindowSystem, is_set};
use crate::session::Session;
use crate::ui::actions::Action;
use crate::ui::app::{App, WindowOptions};
use crate::ui::dialogs::Quit;
use crate::ui::{layout, theme};
use crate::world::{Problem, Result};

const FRAME: Duration = Duration::from_micros(16_000);
/// Frames keep coming for this long after input, for tooltips and animations.
const LINGER: Duration = Duration::from_millis(800);

/// Until this is set, a panic means that no window could be opened.
static OPENED: AtomicBool = AtomicBool::new(false);

const TITLE: &str = "rulelab";
/// In points, until the user has chosen another.
const FIRST_SIZE: [f32; 2] = [1540.0, 930.0];

/// The most that the first window takes each way, which leaves room for its frame.
const SHARE_OF_SCREEN: f32 = 0.92;

/// The window's first title on X11, by which `x11::Frame::find` finds it.
fn unique_title() -> String {
    format!("{TITLE} {}", std::process::id())
}

fn no_window(cause: &str) -> Problem {
    Problem::new(format!(
        "cannot open a window: {cause}\nWithout one, use `rulelab run`, as in `rulelab run --steps 100 --out world.png`."
    ))
}

/// Shows an error in a dialog of the system's, and waits until it is closed.
pub fn alert(message: &str) {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
    dialog.set_title(TITLE).set_description(message).show();
}

pub fn check_display() -> Result<()> {
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err(no_window("there is no display"));
    }
    Ok(())
}

/// Runs until the user quits or `is_interrupted`. Returns what could not be saved then.
pub fn run(
    session: Session,
    options: WindowOptions,
    is_interrupted: fn() -> bool,
) -> Result<Vec<Problem>> {
    let mut app = App::new(session, options);
    app.dialogs.chooser.look_for_system_dialog();
    let size = wanted_size(&app);
    #[cfg(target_os = "linux")]
    let x11_screen = super::x11::Screen::connect();
    #[cfg(target_os = "linux")]
    let size = x11_screen.as_ref().map_or(size, |screen| size.min(screen.pixels.into()));
    #[cfg(windows)]
    let size = {
        let (free_pixels, scale) = super::windows::free_area_and_scale();
        (size * scale).min(SHARE_OF_SCREEN * free_pixels)
    };
    #[cfg(target_os = "macos")]
    let size = super::macos::free_area().map_or(size, |free| size.min(SHARE_OF_SCREEN * free));
    let system = WindowSystem::current();
    // Without an X server, miniquad panics before it gets to its own fallback.
    let linux_backend = match system {
        WindowSystem::Wayland => LinuxBackend::WaylandOnly,
        _ => LinuxBackend::X11WithWaylandFallback,
    };
    let conf = Conf {
        window_title: if system == WindowSystem::X11 { unique_title() } else { TITLE.into() },
        window_width: size.x as i32,
        window_height: size.y as i32,
        high_dpi: true,
        icon: icon(),
        platform: Platform { linux_backend, linux_wm_class: "rulelab", ..Platform::default() },
        ..Conf::default()
    };
    // The window library reports a display that does not work by panicking.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if OPENED.load(Relaxed) {
            report(panic)
        }
    }));
    let (unsaved_sender, unsaved) = mpsc::channel();
    let main = async move {
        #[cfg(target_os = "linux")]
        drop(x11_screen);
        frames(&mut app, is_interrupted).await;
        app.save_preferences();
        // After a signal nothing is saved yet, and during a slow save the user may have gone on.
        let mut unsaved = app.editor.leave_drafts();
        if app.dialogs.quit != Quit::Forced {
            unsaved.extend(app.session.save_all());
        }
        let _ = unsaved_sender.send(unsaved);
    };
    let opened =
        panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, main)));
    match opened {
        Ok(()) => Ok(unsaved.try_recv().unwrap_or_default()),
        Err(panic) if OPENED.load(Relaxed) => panic::resume_unwind(panic),
        Err(_) if cfg!(windows) => {
            Err(no_window("the graphics driver has no OpenGL; install the one from its maker"))
        }
        Err(_) => Err(no_window("the display does not answer, or OpenGL is not installed")),
    }
}

/// In points.
fn wanted_size(app: &App) -> egui::Vec2 {
    let size = app.preferences.size.map_or(FIRST_SIZE, |size| size.map(|side| side as f32));
    egui::Vec2::from(size).max(layout::SMALLEST_WINDOW)
}

async fn frames(app: &mut App, is_interrupted: fn() -> bool) {
    // This comes first, so that it finds none of our own connections to the display.
    let waiter = InputWaiter::new();
    let mut gui = Gui::new().expect("OpenGL compiles the painter's shaders");
    OPENED.store(true, Relaxed);
    let (drop_sender, dropped) = mpsc::channel();
    let mut frame = WindowFrame::default();
    #[cfg(target_os = "linux")]
    if WindowSystem::current() == WindowSystem::X11 {
        frame.x11 = listen_to_x11(&mut gui, drop_sender.clone());
        suit_screen(&mut gui, wanted_size(app)).await;
    }
    #[cfg(windows)]
    {
        super::windows::intercept_messages(drop_sender.clone());
        super::windows::center_window();
    }
    frame.limit_size();
    // The loop must end by itself, so that the worlds are autosaved and the workers' files removed.
    macroquad::input::prevent_quit();

    let mut backdrop = Backdrop::default();
    let mut last_frame = Instant::now();
    let mut last_input = Instant::now();
    let mut frames_owed = 0u8;
    while !is_interrupted() && !matches!(app.dialogs.quit, Quit::Saved | Quit::Forced) {
        if macroquad::input::is_quit_requested() {
            Action::Quit.perform(app);
        }
        frame.set_title(app.title());
        frame.set_full_screen(app.is_full_screen());
        forward_macroquad_drop(&drop_sender);
        if app.wants_paste {
            app.wants_paste = false;
            gui.paste();
        }
        let old_size = gui.screen_pixels;
        if gui.gather_input() || app.is_dragging() || open_dropped_files(app, &dropped) {
            last_input = Instant::now();
        }
        // The first size may have been cut down to a small screen, and is no choice of the user's.
        if gui.screen_pixels != old_size && old_size != egui::Vec2::ZERO && !app.is_full_screen() {
            let points = gui.screen_pixels / macroquad::miniquad::window::dpi_scale();
            app.preferences.size =
                Some([points.x, points.y].map(|side| (side as u32).clamp(1, 32_767)));
        }
        frames_owed = frames_owed.saturating_sub(1);
        if frames_owed == 0 && last_input.elapsed() > LINGER && !gui.wants_repaint() {
            wait_for_change(app, &waiter, &dropped, is_interrupted);
            // A new card takes egui a frame to measure, and input takes one to arrive. A running
            // world brings more frames anyway.
            let running = app.session.experiment().is_some_and(|experiment| experiment.is_running);
            frames_owed = if running { 1 } else { 3 };
        }
        thread::sleep(FRAME.saturating_sub(last_frame.elapsed()));
        last_frame = Instant::now();

        let output =
            match panic::catch_unwind(AssertUnwindSafe(|| gui.run(|ui| layout::show(ui, app)))) {
                Ok(output) => output,
                Err(panic) => {
                    // A bug in the panels leaves the session whole, so the worlds can still be saved.
                    app.editor.leave_drafts();
                    app.session.save_all();
                    panic::resume_unwind(panic);
                }
            };
        let context = gui.context();
        backdrop.draw(app.scene.as_ref(), theme::colors(context).outside, context.zoom_factor());
        gui.draw(output);
        next_frame().await;
    }
}

/// If any of this fails, the window still works, but without dropped files or dead keys.
#[cfg(target_os = "linux")]
fn listen_to_x11(gui: &mut Gui, dropped_files: Sender<PathBuf>) -> Option<super::x11::Frame> {
    let frame = super::x11::Frame::find(&unique_title()).ok()?;
    let window = frame.window;
    gui.x11_keys = super::x11::KeyListener::new(window).ok();
    thread::spawn(move || {
        let _ = super::x11::receive_drops(window, &dropped_files);
    });
    Some(frame)
}

/// On X11 the first size is in pixels, whatever the display's scale.
#[cfg(target_os = "linux")]
async fn suit_screen(gui: &mut Gui, size: egui::Vec2) {
    use macroquad::miniquad::window::{dpi_scale, screen_size, set_window_size};
    if dpi_scale() <= 1.0 {
        return;
    }
    let Some(screen) = super::x11::Screen::connect().map(|screen| screen.pixels) else { return };
    let size = (size * dpi_scale()).min(SHARE_OF_SCREEN * egui::Vec2::from(screen));
    let started = Instant::now();
    let first_size = screen_size();
    set_window_size(size.x as u32, size.y as u32);
    // The first view is framed for the size that it will have.
    while screen_size() == first_size && started.elapsed() < LINGER {
        gui.gather_input();
        let output = gui.run(|_| {});
        gui.draw(output);
        next_frame().await;
    }
}

/// Passes on the first file of a drop that miniquad has received, as it does on macOS.
fn forward_macroquad_drop(sender: &Sender<PathBuf>) {
    let files = macroquad::input::get_dropped_files();
    if let Some(path) = files.into_iter().find_map(|file| file.path) {
        // The frame loop holds the receiver, so this cannot fail.
        let _ = sender.send(path);
    }
}

/// Returns whether there were any.
fn open_dropped_files(app: &mut App, dropped: &Receiver<PathBuf>) -> bool {
    let mut any = false;
    for path in dropped.try_iter() {
        app.open_path(path);
        any = true;
    }
    any
}

/// Waits until there is something new to draw.
fn wait_for_change(
    app: &mut App,
    waiter: &InputWaiter,
    dropped: &Receiver<PathBuf>,
    is_interrupted: fn() -> bool,
) {
    let started = Instant::now();
    while !app.session.poll() && !is_interrupted() && !open_dropped_files(app, dropped) {
        let pause = if started.elapsed() < LINGER { FRAME / 8 } else { 4 * FRAME };
        let patience = match waiter.wait(pause) {
            Some(true) => return,
            // A kiosk has to notice that nobody is there.
            Some(false) if app.is_locked() => Duration::from_secs(1),
            Some(false) => Duration::from_secs(10),
            // With no way to wait for it, only drawing a frame reveals input.
            None => {
                thread::sleep(pause);
                Duration::from_millis(100)
            }
        };
        if started.elapsed() > patience {
            break;
        }
    }
}

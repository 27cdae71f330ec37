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
use super::gui::Gui;
use super::{WindowSystem, is_set};
use crate::session::{Command, OpenRequest, Session};
use crate::ui::app::App;
use crate::ui::dialogs::Quit;
use crate::worker::InputSockets;
use crate::world::{Problem, Result};

const FRAME: Duration = Duration::from_micros(16_000);
/// Frames keep coming for this long after input, for tooltips and animations.
const LINGER: Duration = Duration::from_millis(800);

/// Until this is set, a panic means that no window could be opened.
static OPENED: AtomicBool = AtomicBool::new(false);

const TITLE: &str = "rulelab";
/// In points.
const SIZE: [f32; 2] = [1540.0, 900.0];

/// The window's first title on X11, by which `x11::claim_window` finds it.
fn unique_title() -> String {
    format!("{TITLE} {}", std::process::id())
}

fn no_window(cause: &str) -> Problem {
    Problem::new(format!(
        "cannot open a window: {cause}\nWithout one, use `rulelab run`, as in `rulelab run --steps 100 --out world.png`."
    ))
}

pub fn check_display() -> Result<()> {
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err(no_window("there is no display"));
    }
    Ok(())
}

/// Runs until the user quits or `is_interrupted`. Returns what could not be saved then.
pub fn run(session: Session, is_interrupted: fn() -> bool) -> Result<Vec<Problem>> {
    #[cfg(target_os = "linux")]
    let x11_screen = super::x11::Screen::connect();
    #[cfg(target_os = "linux")]
    let screen = x11_screen.as_ref().map_or(SIZE, |screen| screen.pixels);
    #[cfg(not(target_os = "linux"))]
    let screen = SIZE;
    let system = WindowSystem::current();
    // Without an X server, miniquad panics before it gets to its own fallback.
    let linux_backend = match system {
        WindowSystem::Wayland => LinuxBackend::WaylandOnly,
        _ => LinuxBackend::X11WithWaylandFallback,
    };
    let conf = Conf {
        window_title: if system == WindowSystem::X11 { unique_title() } else { TITLE.into() },
        window_width: SIZE[0].min(screen[0]) as i32,
        window_height: SIZE[1].min(screen[1]) as i32,
        high_dpi: true,
        icon: Some(crate::ui::theme::icon()),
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
        let mut app = App::new(session);
        frames(&mut app, is_interrupted).await;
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
        Err(_) => Err(no_window("the display does not answer, or OpenGL is not installed")),
    }
}

async fn frames(app: &mut App, is_interrupted: fn() -> bool) {
    // This comes first, so that it finds none of our own connections to the display.
    let sockets = InputSockets::find();
    let mut gui = Gui::new().expect("OpenGL compiles the painter's shaders");
    OPENED.store(true, Relaxed);
    let (drop_sender, dropped) = mpsc::channel();
    #[cfg(target_os = "linux")]
    if WindowSystem::current() == WindowSystem::X11 {
        listen_to_x11(&mut gui, drop_sender.clone());
        suit_screen(&mut gui).await;
    }
    #[cfg(windows)]
    super::windows::intercept_messages(drop_sender.clone());
    // The loop must end by itself, so that the worlds are autosaved and the workers' files removed.
    macroquad::input::prevent_quit();

    let mut backdrop = Backdrop::default();
    let mut last_frame = Instant::now();
    let mut last_input = Instant::now();
    let mut frames_owed = 0u8;
    while !is_interrupted() && !matches!(app.dialogs.quit, Quit::Saved | Quit::Forced) {
        if macroquad::input::is_quit_requested() {
            app.dialogs.quit.ask(&mut app.session, &app.editor);
        }
        forward_macroquad_drop(&drop_sender);
        if app.wants_paste {
            app.wants_paste = false;
            gui.paste();
        }
        if gui.gather_input() || app.is_dragging() {
            last_input = Instant::now();
        }
        open_dropped_files(app, &dropped);
        frames_owed = frames_owed.saturating_sub(1);
        if frames_owed == 0 && last_input.elapsed() > LINGER && !gui.wants_repaint() {
            wait_for_change(app, &sockets, &dropped, is_interrupted);
            // A new card takes egui a frame to measure, and input takes one to arrive. A running
            // world brings more frames anyway.
            let running = app.session.experiment().is_some_and(|experiment| experiment.is_running);
            frames_owed = if running { 1 } else { 3 };
        }
        thread::sleep(FRAME.saturating_sub(last_frame.elapsed()));
        last_frame = Instant::now();

        let output = match panic::catch_unwind(AssertUnwindSafe(|| gui.run(|ui| app.show(ui)))) {
            Ok(output) => output,
            Err(panic) => {
                // A bug in the panels leaves the session whole, so the worlds can still be saved.
                app.editor.leave_drafts();
                app.session.save_all();
                panic::resume_unwind(panic);
            }
        };
        backdrop.draw(app.scene.as_ref());
        gui.draw(output);
        next_frame().await;
    }
}

/// If any of this fails, the window still works, but without dropped files or dead keys.
#[cfg(target_os = "linux")]
fn listen_to_x11(gui: &mut Gui, dropped_files: Sender<PathBuf>) {
    let Ok(window) = super::x11::claim_window(&unique_title(), TITLE) else { return };
    gui.x11_keys = super::x11::KeyListener::new(window).ok();
    thread::spawn(move || {
        let _ = super::x11::receive_drops(window, &dropped_files);
    });
}

/// On X11 the first size is in pixels, whatever the display's scale.
#[cfg(target_os = "linux")]
async fn suit_screen(gui: &mut Gui) {
    use macroquad::miniquad::window::{dpi_scale, screen_size, set_window_size};
    if dpi_scale() <= 1.0 {
        return;
    }
    let Some(screen) = super::x11::Screen::connect().map(|screen| screen.pixels) else { return };
    // Leave room for the title bar and for the desktop's bars.
    let [width, height] = [0, 1].map(|axis| (SIZE[axis] * dpi_scale()).min(0.92 * screen[axis]));
    let started = Instant::now();
    let first_size = screen_size();
    set_window_size(width as u32, height as u32);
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

fn open_dropped_files(app: &mut App, dropped: &Receiver<PathBuf>) {
    for path in dropped.try_iter() {
        app.session.send(Command::Open(OpenRequest::File(path)));
    }
}

/// Waits until there is something new to draw.
fn wait_for_change(
    app: &mut App,
    sockets: &InputSockets,
    dropped: &Receiver<PathBuf>,
    is_interrupted: fn() -> bool,
) {
    let started = Instant::now();
    while !app.session.poll() && !is_interrupted() {
        open_dropped_files(app, dropped);
        let pause = if started.elapsed() < LINGER { FRAME / 8 } else { 4 * FRAME };
        let patience = match sockets.wait(pause) {
            Some(true) => return,
            Some(false) => Duration::from_secs(10),
            // Without a socket to wait on, only drawing a frame reveals input.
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

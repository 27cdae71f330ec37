//! The macroquad window and its frame loop.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use macroquad::miniquad::conf::{Conf, LinuxBackend, Platform};
use macroquad::prelude::next_frame;

use super::backdrop::Backdrop;
use super::input::Gui;
use crate::session::{Session, Wanted};
use crate::ui::app::App;
use crate::worker::InputSockets;
use crate::world::{Problem, Result};

const FRAME: Duration = Duration::from_micros(16_000);
/// Frames keep coming for this long after input, for tooltips and animations.
const LINGER: Duration = Duration::from_millis(800);

static OPENED: AtomicBool = AtomicBool::new(false);

const TITLE: &str = "rulelab";
/// In points.
const SIZE: [f32; 2] = [1540.0, 900.0];

fn is_x11() -> bool {
    cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_some()
}

/// The window's first title on X11, by which `x11` finds it.
fn marker() -> String {
    format!("{TITLE} {}", std::process::id())
}

fn no_window(cause: &str) -> Problem {
    Problem::new(format!(
        "cannot open a window: {cause}\nWithout one, use `rulelab run`, as in `rulelab run --steps 100 --out world.png`."
    ))
}

pub fn check_display() -> Result<()> {
    let named = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !named("DISPLAY") && !named("WAYLAND_DISPLAY") {
        return Err(no_window("there is no display"));
    }
    Ok(())
}

pub fn run(session: Session) -> Result<()> {
    #[cfg(target_os = "linux")]
    let screen = super::x11::screen_size().unwrap_or(SIZE);
    #[cfg(not(target_os = "linux"))]
    let screen = SIZE;
    let conf = Conf {
        window_title: if is_x11() { marker() } else { TITLE.into() },
        window_width: SIZE[0].min(screen[0]) as i32,
        window_height: SIZE[1].min(screen[1]) as i32,
        high_dpi: true,
        icon: Some(crate::ui::theme::icon()),
        platform: Platform {
            linux_backend: LinuxBackend::X11WithWaylandFallback,
            linux_wm_class: "rulelab",
            ..Platform::default()
        },
        ..Conf::default()
    };
    // The window library reports a display that does not work by panicking.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if OPENED.load(Relaxed) {
            report(panic)
        }
    }));
    let opened = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, frames(App::new(session)))
    }));
    opened.map_err(|panic| match OPENED.load(Relaxed) {
        true => panic::resume_unwind(panic),
        false => no_window("the display does not answer, or OpenGL is not installed"),
    })
}

async fn frames(mut app: App) {
    OPENED.store(true, Relaxed);
    let sockets = InputSockets::find();
    let (mut gui, mut backdrop) = (Gui::new(), Backdrop::default());
    let (mut last_frame, mut last_input, mut frames_owed) = (Instant::now(), Instant::now(), 0u8);
    #[cfg(target_os = "linux")]
    suit_screen(&mut gui).await;
    let (drops, dropped) = mpsc::channel();
    #[cfg(target_os = "linux")]
    {
        let drops = drops.clone();
        thread::spawn(move || drop(super::x11::serve(&marker(), TITLE, &drops)));
    }
    // So that the worlds are autosaved, and the workers' files removed.
    macroquad::input::prevent_quit();
    while !macroquad::input::is_quit_requested() && !app.quitting {
        macroquad::input::get_dropped_files()
            .into_iter()
            .filter_map(|file| file.path)
            .take(1)
            .for_each(|path| drop(drops.send(path)));
        if std::mem::take(&mut app.wants_paste) {
            gui.paste();
        }
        if gui.take_input() || app.is_dragging() {
            last_input = Instant::now();
        }
        take_drops(&mut app, &dropped);
        // A new card takes egui a frame to measure, and input takes one to arrive.
        frames_owed = frames_owed.saturating_sub(1);
        if frames_owed == 0 && last_input.elapsed() > LINGER && !gui.wants_repaint() {
            rest(&mut app, &sockets, &dropped);
            frames_owed =
                if app.session.experiment().is_some_and(|own| own.running) { 1 } else { 3 };
        }
        thread::sleep(FRAME.saturating_sub(last_frame.elapsed()));
        last_frame = Instant::now();

        gui.run(|context| app.show(context));
        backdrop.draw(app.scene.as_ref());
        gui.draw();
        next_frame().await;
    }
    app.session.close().iter().for_each(|problem| eprintln!("{problem}"));
}

/// On X11 the first size is in pixels, whatever the display's scale.
#[cfg(target_os = "linux")]
async fn suit_screen(gui: &mut Gui) {
    use macroquad::miniquad::window::{dpi_scale, screen_size, set_window_size};
    let Some(screen) = super::x11::screen_size().filter(|_| dpi_scale() > 1.0) else { return };
    // With room for the title bar and the desktop's own.
    let [width, height] = [0, 1].map(|axis| (SIZE[axis] * dpi_scale()).min(0.92 * screen[axis]));
    let (started, first) = (Instant::now(), screen_size());
    set_window_size(width as u32, height as u32);
    // The first view is framed for the size that it will have.
    while screen_size() == first && started.elapsed() < LINGER {
        gui.run(|_| {});
        gui.draw();
        next_frame().await;
    }
}

fn take_drops(app: &mut App, dropped: &Receiver<PathBuf>) {
    dropped.try_iter().for_each(|path| app.session.open(Wanted::File(path)));
}

/// Waits until there is something new to draw.
fn rest(app: &mut App, sockets: &InputSockets, dropped: &Receiver<PathBuf>) {
    let started = Instant::now();
    while !app.session.poll() {
        take_drops(app, dropped);
        let pause = if started.elapsed() < LINGER { FRAME / 8 } else { 4 * FRAME };
        let patience = match sockets.wait(pause) {
            Some(true) => return,
            Some(false) => Duration::from_secs(10),
            // Here only drawing a frame reveals input.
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

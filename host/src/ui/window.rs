//! The macroquad window and its frame loop.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use macroquad::miniquad::conf::{Conf, LinuxBackend, Platform};
use macroquad::prelude::next_frame;

use super::app::App;
use super::backdrop::Backdrop;
use super::input::Gui;
use crate::session::Session;
use crate::worker::InputSockets;
use crate::world::{Problem, Result};

const FRAME: Duration = Duration::from_micros(16_000);
/// Frames keep coming for this long after input, for tooltips and animations.
const LINGER: Duration = Duration::from_millis(800);

static OPENED: AtomicBool = AtomicBool::new(false);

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
    let conf = Conf {
        window_title: "rulelab".into(),
        window_width: 1280,
        window_height: 900,
        high_dpi: true,
        icon: Some(super::theme::icon()),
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
    let (mut last_frame, mut last_input) = (Instant::now(), Instant::now());
    // So that the session is dropped, and its workers' files removed.
    macroquad::input::prevent_quit();
    while !macroquad::input::is_quit_requested() && !app.quitting {
        if gui.take_input() || app.is_dragging() {
            last_input = Instant::now();
        }
        if last_input.elapsed() > LINGER && !gui.wants_repaint() && rest(&mut app, &sockets) {
            last_input = Instant::now() - LINGER + 4 * FRAME;
        }
        thread::sleep(FRAME.saturating_sub(last_frame.elapsed()));
        last_frame = Instant::now();

        gui.run(|context| app.show(context));
        backdrop.draw(app.scene.as_ref());
        gui.draw();
        next_frame().await;
    }
}

/// Waits until there is something new to draw. Returns whether that is input.
fn rest(app: &mut App, sockets: &InputSockets) -> bool {
    let started = Instant::now();
    while !app.session.poll() {
        let pause = if started.elapsed() < LINGER { FRAME / 8 } else { 2 * FRAME };
        let patience = match sockets.wait(pause) {
            Some(true) => return true,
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
    false
}

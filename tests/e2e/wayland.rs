//! The real window on Wayland, with no X server.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::BufReader;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::screen::{RED, RED_WORLD, Running, Screen};
use crate::support::{compile, replace_in, wait_until};
use crate::workbench::Workbench;

/// Makes `command` see the Weston of this workbench, and no X server.
fn on_wayland(bench: &Workbench, mut command: Command) -> Command {
    command.env("XDG_RUNTIME_DIR", bench.path("run")).env("WAYLAND_DISPLAY", "screen");
    command.env_remove("DISPLAY").current_dir(bench.path(""));
    command
}

fn start_weston(bench: &Workbench, mut weston: Command) -> Running {
    fs::create_dir(bench.path("run")).unwrap();
    fs::set_permissions(bench.path("run"), PermissionsExt::from_mode(0o700)).unwrap();
    weston.args(["--use-pixman", "--socket=screen", "--no-config", "--width=1280", "--height=900"]);
    let weston = Running(weston.stderr(Stdio::null()).spawn().unwrap());
    wait_until("Weston listens", || bench.path("run/screen").exists());
    weston
}

fn open_red_world(bench: &Workbench) -> Running {
    bench.write("red.toml", RED_WORLD);
    bench.write("window.toml", "size = [1200, 800]");
    Running(on_wayland(bench, bench.command("red.toml")).spawn().unwrap())
}

#[test]
#[ignore = "needs Weston"]
fn the_window_shows_a_world_and_reloads_it() {
    let bench = Workbench::new();
    bench.write("seat.so", compile("tests/support/weston_seat.c", &[]));
    let mut weston = on_wayland(&bench, Command::new("weston"));
    // `--debug` allows screenshots.
    weston.args(["--backend=headless-backend.so", "--debug"]);
    weston.arg(format!("--modules={}", bench.path("seat.so").display()));
    let _weston = start_weston(&bench, weston);
    let _window = open_red_world(&bench);
    wait_until("the world shows", || count_in_screenshot(&bench, RED) > 1000);
    replace_in(&bench.path("red.toml"), "#ff0001", "#0100ff");
    wait_until("the edit shows", || count_in_screenshot(&bench, 0x0100ff) > 1000);
}

/// Weston runs in a window of Xvfb's here, so that xdotool can reach it.
#[test]
#[ignore = "needs Weston, Xvfb and xdotool"]
fn the_keyboard_and_the_mouse_work() {
    let bench = Workbench::new();
    let screen = Screen::new(&bench);
    let mut weston = on_wayland(&bench, Command::new("weston"));
    weston.arg("--backend=x11-backend.so").env("DISPLAY", &screen.display);
    let _weston = start_weston(&bench, weston);
    let mut window = open_red_world(&bench);
    wait_until("the world shows", || screen.count(RED) > 1000);
    screen.act("mousemove 850 450 key c");
    wait_until("the world is cleared", || screen.count(RED) == 0);
    screen.act("mousemove 860 460 click 1");
    screen.wait_for_one_cell();
    screen.act("key ctrl+q");
    window.wait_for_exit();
}

fn count_in_screenshot(bench: &Workbench, rgb: u32) -> usize {
    let mut screenshooter = on_wayland(bench, Command::new("weston-screenshooter"));
    let folder = tempfile::tempdir_in(bench.path("")).unwrap();
    assert!(screenshooter.current_dir(folder.path()).status().unwrap().success());
    let file = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    let mut picture =
        png::Decoder::new(BufReader::new(fs::File::open(file).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; picture.output_buffer_size().unwrap()];
    let frame = picture.next_frame(&mut pixels).unwrap();
    let wanted = &rgb.to_be_bytes()[1..];
    pixels.chunks(frame.color_type.samples()).filter(|pixel| &pixel[..3] == wanted).count()
}

//! The real window on Wayland, with no X server.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::BufReader;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::screen::{RED, RED_WORLD, Running};
use crate::support::{replace_in, wait_until};
use crate::workbench::Workbench;

#[test]
#[ignore = "needs Weston"]
fn the_window_shows_a_world_and_reloads_it() {
    let bench = Workbench::new();
    fs::create_dir(bench.path("run")).unwrap();
    fs::set_permissions(bench.path("run"), PermissionsExt::from_mode(0o700)).unwrap();
    let on_wayland = |mut command: Command| {
        command.env("XDG_RUNTIME_DIR", bench.path("run")).env("WAYLAND_DISPLAY", "screen");
        command.env_remove("DISPLAY").current_dir(bench.path(""));
        command
    };
    let mut weston = on_wayland(Command::new("weston"));
    weston.args([
        "--backend=headless-backend.so",
        "--use-pixman",
        "--socket=screen",
        "--no-config",
    ]);
    // The last flag allows screenshots.
    weston.args(["--width=1600", "--height=1000", "--debug"]).stderr(Stdio::null());
    let _weston = Running(weston.spawn().unwrap());
    wait_until("Weston listens", || bench.path("run/screen").exists());
    let count =
        |rgb| count_in_screenshot(&bench, on_wayland(Command::new("weston-screenshooter")), rgb);

    bench.write("red.toml", RED_WORLD);
    let _window = Running(on_wayland(bench.command("red.toml")).spawn().unwrap());
    wait_until("the world shows", || count(RED) > 1000);
    replace_in(&bench.path("red.toml"), "#ff0001", "#0100ff");
    wait_until("the edit shows", || count(0x0100ff) > 1000);
}

fn count_in_screenshot(bench: &Workbench, mut screenshooter: Command, rgb: u32) -> usize {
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

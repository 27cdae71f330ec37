//! A screen of Xvfb's, driven by xdotool and judged by its pixels.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use x11rb::rust_connection::RustConnection;

use crate::support::wait_until;
use crate::workbench::Workbench;

const WIDTH: usize = 1280;
const HEIGHT: usize = 900;

pub const RED: u32 = 0xff0001;
/// With no births and no deaths, it stays as it is whether it runs or not.
pub const RED_WORLD: &str = "rule = 'life'
params = { birth = [], survival = [0, 1, 2, 3, 4, 5, 6, 7, 8] }
world.size = [16, 16]
palette.colors = ['#000000', '#ff0001']";

pub struct Running(pub Child);

impl Running {
    pub fn wait_for_exit(&mut self) {
        wait_until("the window closes", || self.0.try_wait().unwrap().is_some());
        assert!(self.0.wait().unwrap().success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Screen<'a> {
    bench: &'a Workbench,
    pub display: String,
    _server: Running,
}

impl<'a> Screen<'a> {
    pub fn new(bench: &'a Workbench) -> Self {
        let mut server = Command::new("Xvfb");
        // Without -noreset the server restarts whenever its last client leaves. That forgets the
        // keyboard's layout, and refuses whoever connects meanwhile.
        server.args(["-noreset", "-displayfd", "1", "-nolisten", "tcp"]);
        server.args(["-screen", "0", &format!("{WIDTH}x{HEIGHT}x24")]);
        server.arg("-fbdir").arg(bench.path(""));
        let mut server = Running(server.stdout(Stdio::piped()).spawn().unwrap());
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { bench, display: format!(":{number}"), _server: server }
    }

    pub fn open(&self, options: &str) -> Running {
        Running(self.bench.command(options).env("DISPLAY", &self.display).spawn().unwrap())
    }

    pub fn run(&self, program: &str, arguments: &str) -> String {
        let mut command = Command::new(program);
        let output =
            command.args(arguments.split(' ')).env("DISPLAY", &self.display).output().unwrap();
        assert!(output.status.success(), "{program} {arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// xdotool takes a number of two or more digits for a keycode, which is a key's position.
    pub fn act(&self, script: &str) {
        self.run("xdotool", script);
    }

    pub fn window_id(&self) -> u32 {
        self.run("xdotool", "search --name .rulelab$").trim().parse().unwrap()
    }

    pub fn connect(&self) -> RustConnection {
        x11rb::connect(Some(&self.display)).unwrap().0
    }

    /// Opens a still world of 16 × 16 cells, in which the live ones are red.
    pub fn open_red_world(&self) -> Running {
        self.bench.write("red.toml", RED_WORLD);
        let window = self.open("red.toml");
        wait_until("the world shows", || self.count(RED) > 1000);
        window
    }

    /// Waits for a click on the cleared world to paint a cell, and returns its area in pixels.
    pub fn wait_for_one_cell(&self) -> usize {
        wait_until("a cell is painted", || self.count(RED) > 500);
        self.count(RED)
    }

    /// How many pixels beside the panel and below the toolbar have this color. Xvfb's screen file
    /// ends with the pixels.
    pub fn count(&self, rgb: u32) -> usize {
        let file = std::fs::read(self.bench.path("Xvfb_screen0")).unwrap();
        let pixels = file[file.len() - 4 * WIDTH * HEIGHT..].as_chunks().0;
        let right = pixels.chunks(WIDTH).skip(75).flat_map(|row| &row[400..]);
        right.filter(|&&pixel| u32::from_le_bytes(pixel) & 0xff_ffff == rgb).count()
    }
}

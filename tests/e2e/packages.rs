//! The packages, as a user gets them. `.ci/try-packages.sh` sets Wine up and runs these.
#![cfg(target_os = "linux")]

use std::env;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::screen::{RED, Running, Screen};
use crate::support::{assert_says, replace_in, wait_until};
use crate::workbench::{Outcome, Workbench};

const BLUE: u32 = 0x0100ff;
const GREEN: u32 = 0x01ff00;

#[derive(Clone, Copy, PartialEq)]
enum Package {
    Linux,
    Windows,
}

impl Package {
    /// Where it has been unpacked.
    fn folder(self) -> PathBuf {
        let unpacked = env::var_os("RULELAB_UNPACKED").expect("run .ci/try-packages.sh");
        let system = if self == Self::Linux { "linux" } else { "windows" };
        Path::new(&unpacked).join(format!("rulelab-{}-x86_64-{system}", env!("CARGO_PKG_VERSION")))
    }

    /// Starts it with an empty home and nothing on the `PATH`. The workbench is that home.
    fn command(self, bench: &Workbench, line: &str) -> Command {
        let mut command = match self {
            Self::Linux => {
                let mut command = Command::new(self.folder().join("rulelab"));
                command.env_clear().env("HOME", bench.path("")).env("PATH", "");
                command
            }
            // Wine needs its own environment, but passes no `PATH` on.
            Self::Windows => {
                let is_window = line.is_empty() || line.ends_with(".toml");
                let mut command = Command::new("wine");
                command.arg(self.folder().join(if is_window {
                    "rulelab.exe"
                } else {
                    "rulelab.com"
                }));
                command
            }
        };
        command.stdin(Stdio::null());
        bench.command_of(command, line)
    }

    #[track_caller]
    fn succeeds(self, bench: &Workbench, line: &str) -> String {
        let outcome = Outcome::of(&mut self.command(bench, line));
        assert_eq!(outcome.status, Some(0), "{line}\n{}", outcome.err);
        outcome.out
    }
}

#[test]
#[ignore = "needs the packages and Wine"]
fn every_rule_runs_and_its_saved_world_goes_on_to_the_same_bits_everywhere() {
    let bench = Workbench::new();
    let listing: serde_json::Value = serde_json::from_str(&bench.succeeds("list --json")).unwrap();
    let rules = listing["rules"].as_array().unwrap();
    assert!(rules.len() >= 22);
    for rule in rules {
        let start = format!("run --rule {} --seed 5", rule["id"]);
        bench.succeeds(&format!("{start} --steps 12 --out straight.toml"));
        // Each package goes on from the world that the other has saved.
        Package::Windows.succeeds(&bench, &format!("{start} --steps 4 --out a.toml"));
        Package::Linux.succeeds(&bench, "run a.toml --steps 4 --out b.toml");
        Package::Windows.succeeds(&bench, "run b.toml --steps 4 --out relayed.toml");
        let cells = |name: &str| {
            let world: toml::Table = bench.read(name).parse().unwrap();
            world["start"].clone()
        };
        assert!(cells("relayed.toml") == cells("straight.toml"), "{}", rule["id"]);
    }
}

#[test]
#[ignore = "needs the packages and Xvfb"]
fn on_linux_a_formula_is_written_edited_and_reloaded() {
    write_edit_and_reload(Package::Linux);
}

#[test]
#[ignore = "needs the packages, Xvfb and Wine"]
fn on_windows_a_formula_is_written_edited_and_reloaded() {
    write_edit_and_reload(Package::Windows);
}

fn write_edit_and_reload(package: Package) {
    let bench = Workbench::new();
    package.succeeds(&bench, "new mine --lang formula");
    package.succeeds(&bench, "check mine");
    bench.write("rules/mine.ca", "states off, on, new\noff -> on\n");
    bench.write("presets/mine/controls.toml", "");
    let palette = "palette.colors = ['#000000', '#ff0001', '#01ff00']";
    bench.write("a.toml", format!("rule = 'mine'\nstart.density = 0\n{palette}"));
    let screen = Screen::new(&bench);
    let mut command = package.command(&bench, "a.toml");
    let mut window = Running(command.env("DISPLAY", &screen.display).spawn().unwrap());
    wait_until("the world shows", || screen.count(RED) > 10_000);

    replace_in(&bench.path("a.toml"), "#ff0001", "#0100ff");
    wait_until("the preset is reloaded", || screen.count(BLUE) > 10_000);
    replace_in(&bench.path("rules/mine.ca"), "off -> on", "on -> new");
    wait_until("the formula is reloaded", || screen.count(GREEN) > 10_000);

    screen.act("mousemove 900 400 key ctrl+minus ctrl+q");
    window.wait_for_exit();
    assert_says(&bench.read("window.toml"), "text_scale = 0.9");
}

#[test]
#[ignore = "needs the packages and Wine"]
fn on_windows_ctrl_c_loses_nothing() {
    let bench = Workbench::new();
    let interrupt = |line: &str| {
        let mut command = Package::Windows.command(&bench, line);
        let mut run = Running(command.process_group(0).stdout(Stdio::null()).spawn().unwrap());
        wait_until("rows are being written", || bench.has_draft(1));
        // Wine makes Ctrl+C of this, for each process that shares the terminal.
        let kill = format!("kill -INT -{}", run.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(run.0.wait().unwrap().code(), Some(130));
    };

    let start = "--rule life --size 64x64 --seed 1";
    interrupt(&format!("run {start} --steps 1000000000 --out w.toml --out t.csv"));
    let generation = &bench.json("w.toml --steps 0")["generation"];
    assert!(bench.read("t.csv").lines().last().unwrap().starts_with(&format!("{generation},")));
    assert_eq!(
        bench.cells("w.toml --steps 0"),
        bench.cells(&format!("{start} --steps {generation}"))
    );

    interrupt("sweep --rule rps --size 20x20 --seeds 1000000 --steps 20 --out s.csv");
    let table = bench.read("s.csv");
    assert!(table.lines().count() > 1 && !table.contains("failed"));
}

#[test]
#[ignore = "needs the packages"]
fn on_windows_only_the_com_file_has_a_console_and_neither_needs_a_redistributable() {
    for (name, subsystem) in [("rulelab.exe", "(Windows GUI)"), ("rulelab.com", "(Windows CUI)")] {
        let mut objdump = Command::new("x86_64-w64-mingw32-objdump");
        let headers = Outcome::of(objdump.arg("-p").arg(Package::Windows.folder().join(name))).out;
        assert_says(&headers, subsystem);
        assert_says(&headers, ".rsrc Resource Directory");
        assert!(!headers.to_lowercase().contains("dll name: vcruntime"));
    }
}

#[test]
#[ignore = "needs the packages and desktop-file-validate"]
fn on_linux_the_installed_desktop_entry_is_valid_and_starts_the_program() {
    let bench = Workbench::new();
    let mut install = Command::new(Package::Linux.folder().join("install.sh"));
    install.env("HOME", bench.path("my home")).env_remove("XDG_DATA_HOME");
    assert_eq!(Outcome::of(&mut install).status, Some(0));
    let entry = "my home/.local/share/applications/rulelab.desktop";
    let validation = Outcome::of(Command::new("desktop-file-validate").arg(bench.path(entry)));
    assert_eq!((validation.status, &*validation.out), (Some(0), ""));
    assert!(bench.path("my home/.local/share/icons/hicolor/256x256/apps/rulelab.png").exists());

    // A desktop takes one level of backslashes off, and then splits the line much as a shell does.
    let text = bench.read(entry).replace(r"\\", r"\").replace("%f", "--version");
    let words =
        shlex::split(text.lines().find_map(|line| line.strip_prefix("Exec=")).unwrap()).unwrap();
    let mut start = Command::new(&words[0]);
    let outcome = Outcome::of(start.args(&words[1..]).env("HOME", bench.path("my home")));
    assert_says(&outcome.out, env!("CARGO_PKG_VERSION"));
}

//! Shared by the end-to-end tests and the host's unit tests, each of which uses a part.
#![allow(dead_code, clippy::unwrap_used)]

pub mod events;
pub mod faults;
pub mod formula;
pub mod naive;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, contents).unwrap();
}

/// Replaces text that must be there.
pub fn replace_in(path: &Path, from: &str, to: &str) {
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.contains(from), "{from} is not in {}", path.display());
    write(path, text.replace(from, to));
}

pub fn library_name(stem: &str) -> String {
    format!("rules/{stem}.{}", std::env::consts::DLL_EXTENSION)
}

/// GCC or Clang, since the tests' plugins use their extensions.
pub fn c_compiler() -> Command {
    let usual = if cfg!(windows) { "gcc" } else { "cc" };
    let line = std::env::var("CC").unwrap_or(usual.into());
    let mut words = line.split_whitespace();
    let mut compiler = Command::new(words.next().unwrap());
    compiler.args(words);
    compiler
}

/// The bytes of a library built from a C file of the project.
pub fn compile(source: &str, flags: &[String]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("library").with_extension(std::env::consts::DLL_EXTENSION);
    let mut compiler = c_compiler();
    compiler
        .args(["-shared", "-O1", "-ffp-contract=off", "-I"])
        .arg(project("rules/sdk/include"))
        .arg(project(source))
        .args(flags);
    if cfg!(unix) {
        compiler.arg("-fPIC");
    }
    if cfg!(target_os = "macos") {
        compiler.args(["-undefined", "dynamic_lookup"]);
    }
    assert!(compiler.arg("-o").arg(&output).status().unwrap().success());
    std::fs::read(output).unwrap()
}

#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(25), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[track_caller]
pub fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// The palette indices of each frame.
pub fn gif_frames(path: &Path) -> Vec<Vec<u8>> {
    let decoder = gif::DecodeOptions::new().read_info(std::fs::File::open(path).unwrap()).unwrap();
    decoder.into_iter().map(|frame| frame.unwrap().buffer.into_owned()).collect()
}

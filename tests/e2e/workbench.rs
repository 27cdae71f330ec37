//! A temporary workbench folder, and the binary running in it.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value as Json;

use crate::support::naive::{Live, read_rle};
use crate::support::{self, assert_says};

pub struct Workbench(tempfile::TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Workbench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        support::write(&self.path(name), contents);
    }

    /// Makes a crate for a rule in Rust, with this source and without the template's presets.
    pub fn add_rust_rule(&self, id: &str, source: &str) {
        self.succeeds(&format!("new {id}"));
        std::fs::remove_dir_all(self.path(&format!("presets/{id}"))).unwrap();
        self.write(&format!("rules/{id}/src/lib.rs"), source);
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Whether a file is being written, and has this many bytes so far.
    pub fn has_draft(&self, bytes: u64) -> bool {
        std::fs::read_dir(self.0.path()).unwrap().flatten().any(|entry| {
            entry.file_name().to_string_lossy().starts_with(".rulelab-")
                && entry.metadata().is_ok_and(|file| file.len() >= bytes)
        })
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        self.command_of(rulelab(), line)
    }

    /// Like [`Self::command`], for another way to start rulelab.
    pub fn command_of(&self, mut command: Command, line: &str) -> Command {
        command
            .current_dir(self.0.path())
            .args(shlex::split(line).unwrap())
            .arg("--dir")
            .arg(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        // No result may depend on whether Golly is installed.
        command.env("RULELAB_GOLLY", "");
        command
    }

    pub fn run_without_compilers(&self, line: &str) -> Outcome {
        let mut command = self.command(line);
        command.env("PATH", "").env("CARGO_HOME", self.path("no-cargo"));
        // Visual Studio's compiler would be found without the `PATH`.
        Outcome::of(command.env_remove("CARGO").env("CC", "no-such-compiler"))
    }

    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    #[track_caller]
    pub fn succeeds(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.status, Some(0), "{line}\n{}", outcome.err);
        outcome.out
    }

    #[track_caller]
    pub fn fails(&self, line: &str, message: &str) {
        let outcome = self.run(line);
        assert_says(&outcome.err, message);
        assert_eq!(outcome.status, Some(1), "{line}");
    }

    /// The JSON of `rulelab run`, without its timing.
    #[track_caller]
    pub fn json(&self, options: &str) -> Json {
        let mut json: Json =
            serde_json::from_str(&self.succeeds(&format!("run {options} --json"))).unwrap();
        json.as_object_mut().unwrap().remove("step_seconds").unwrap();
        json
    }

    /// The cells after `rulelab run`, which also stay in `out.rle`.
    #[track_caller]
    pub fn cells(&self, options: &str) -> Live {
        self.succeeds(&format!("run {options} --out out.rle"));
        read_rle(&self.read("out.rle"))
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: output.status.code(), out, err }
    }
}

/// `RULELAB_UNDER_TEST` may name another build.
pub fn rulelab() -> Command {
    let program = std::env::var_os("RULELAB_UNDER_TEST");
    Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_rulelab").into()))
}

/// Every instruction set that this processor has.
pub fn isas() -> &'static [&'static str] {
    &["scalar", "baseline", "avx2", "avx512"][..=rulelab_sdk::abi::best_isa() as usize]
}

/// Seeded, so that a failure repeats.
pub fn cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 5,
        ..Default::default()
    }
}

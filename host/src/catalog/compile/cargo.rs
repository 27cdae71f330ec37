//! Builds a rule in Rust with cargo. All rules share one target folder, so the caller holds its
//! lock.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, CompilerMessage, Message};

use super::compiler::{Compilation, failure, run};
use super::dep_file;
use super::library::{Built, read_library};
use crate::catalog::{Source, Workbench};
use crate::system::programs;
use crate::world::{Location, Problem, Result};

fn target_dir(workbench: &Workbench) -> PathBuf {
    workbench.cache().join("target")
}

/// Makes the next build compile everything again.
pub fn clean(workbench: &Workbench) {
    let _ = fs::remove_dir_all(target_dir(workbench));
}

const REMEDY: &str = "install Rust from https://rustup.rs";

/// Only a `next` with no loop left in it becomes vector code. LLVM unrolls a loop like
/// `for dx in -1..=1` after it has looked for vectors, so it is told to optimize once more. The
/// limits let it unroll the loops over a small neighborhood, but not the SDK's over 64 cells.
const VECTOR_FLAGS: [&str; 4] = [
    "-Ccodegen-units=1",
    "-Cpasses=default<O3>",
    "-Cllvm-args=-unroll-threshold=2000",
    "-Cllvm-args=-unroll-full-max-count=49",
];

fn command() -> Command {
    // A program that was started from an icon does not get the shell's `PATH`.
    let rustups_own = || {
        let home = env::var_os("CARGO_HOME").map(PathBuf::from);
        programs::find(home.or_else(|| Some(env::home_dir()?.join(".cargo")))?.join("bin/cargo"))
    };
    let cargo = env::var_os("CARGO").map(PathBuf::from);
    let cargo = cargo.or_else(|| programs::find("cargo")).or_else(rustups_own);
    programs::command(cargo.unwrap_or_else(|| "cargo".into()))
}

/// Fails if cargo cannot be run.
pub fn check_installed() -> Result<(), String> {
    run(command().arg("--version"), REMEDY)?;
    Ok(())
}

/// `flags` go to the compiler, for the rule's own crate.
fn build_command(workbench: &Workbench, folder: &Path, flags: &[&str]) -> Command {
    let mut cargo = command();
    cargo.args(["rustc", "--lib", "--release", "--crate-type=cdylib", "--quiet"]);
    cargo.args(["--message-format=json", "--color=never", "--target-dir"]);
    cargo.arg(target_dir(workbench)).current_dir(folder);
    // A checkout's profile leaves the built-in rules unoptimized, to shorten the first build.
    cargo.args(["--", "-Copt-level=3"]).args(flags);
    // The SDK's `export!` reads this variable, so a new value makes cargo compile the rule's own
    // crate whatever its files' times are.
    cargo.env("RULELAB_SOURCE_FINGERPRINT", format!("{:?}", SystemTime::now()));
    cargo
}

/// Fails only if cargo cannot be run. The compiler's errors are in the `Compilation`.
pub fn compile(workbench: &Workbench, folder: &Path) -> Result<Compilation> {
    let mut output = run(&mut build_command(workbench, folder, &VECTOR_FLAGS), REMEDY)?;
    // Rust does not promise to keep LLVM's options, and a rule must build with any later compiler.
    let is_flag_refused = String::from_utf8_lossy(&output.stderr)
        .contains("Unknown command line argument")
        || String::from_utf8_lossy(&output.stdout).contains("failed to run LLVM passes");
    if is_flag_refused {
        output = run(&mut build_command(workbench, folder, &[]), REMEDY)?;
    }

    let mut artifacts = Vec::new();
    let mut messages = Vec::new();
    for message in Message::parse_stream(&*output.stdout).flatten() {
        match message {
            Message::CompilerArtifact(artifact) => artifacts.push(artifact),
            Message::CompilerMessage(message) => messages.push(message),
            _ => {}
        }
    }
    let mut log = Log::default();
    for message in &messages {
        log.add(workbench, folder, &message.message);
    }
    // Procedural macros are libraries too, but the rule is built last.
    let files = artifacts.iter().flat_map(|artifact| &artifact.filenames);
    let library = files.map(|file| file.as_std_path()).rfind(|file| Source::is_library(file));
    Ok(match library {
        Some(library) if output.status.success() => Compilation {
            result: Ok(Built { warnings: log.text, ..Built::ready(read_library(library)?) }),
            dependencies: dependencies_of_success(workbench, folder, library, &artifacts),
        },
        _ => {
            log.text += &String::from_utf8_lossy(&output.stderr);
            Compilation {
                result: Err(failure(log.first_error, &log.text)),
                dependencies: dependencies_of_failure(workbench, folder, &messages),
            }
        }
    })
}

/// The compiler's messages, with files named as rulelab names them.
#[derive(Default)]
struct Log {
    text: String,
    first_error: Option<Problem>,
}

impl Log {
    fn add(&mut self, workbench: &Workbench, folder: &Path, diagnostic: &Diagnostic) {
        let Some(rendered) = &diagnostic.rendered else { return };
        let Some(span) = diagnostic.spans.iter().find(|span| span.is_primary) else {
            self.text += rendered;
            return;
        };
        // The compiler's paths start at the rule's folder, unless the rule is in a larger workspace.
        let file = &span.file_name;
        let path = folder.join(file);
        let name = if path.exists() { workbench.name_of(&path) } else { file.clone() };
        self.text += &rendered.replace(&format!("--> {file}"), &format!("--> {name}"));
        if diagnostic.level == DiagnosticLevel::Error && self.first_error.is_none() {
            let location = Location::file(&name).line(span.line_start);
            self.first_error = Some(location.problem(&diagnostic.message));
        }
    }
}

fn dependencies_of_success(
    workbench: &Workbench,
    folder: &Path,
    library: &Path,
    artifacts: &[Artifact],
) -> BTreeSet<PathBuf> {
    // Cargo lists the sources of every local package here, but not their manifests.
    let mut paths = BTreeSet::from_iter(read_dep_file(folder, &library.with_extension("d")));
    for artifact in artifacts {
        let Some(package) = artifact.manifest_path.as_std_path().parent() else { continue };
        if artifact.package_id.repr.starts_with("path+") {
            paths.extend(manifests(package));
            // Cargo would run this file if it were added. The rule's own folder is followed anyway.
            if real_path(package) != real_path(folder) {
                paths.insert(package.join("build.rs"));
            }
            // A build script need not say which of its package's files it reads.
            if artifact.target.is_custom_build() {
                paths.insert(package_files(workbench, package));
            }
        }
    }
    paths
}

/// Cargo lists nothing after a failure, and a broken manifest stops it before any compiler runs. So
/// this takes all the files of each package that the manifests lead to.
fn dependencies_of_failure(
    workbench: &Workbench,
    folder: &Path,
    messages: &[CompilerMessage],
) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    let mut packages = vec![folder.to_owned()];
    while let Some(package) = packages.pop() {
        let package = real_path(&package);
        if !paths.insert(package_files(workbench, &package)) {
            continue;
        }
        for manifest in manifests(&package) {
            let text = fs::read_to_string(&manifest).unwrap_or_default();
            for path in path_values(&text.parse().unwrap_or_default()) {
                let path = manifest.parent().unwrap_or(&package).join(path);
                if !path.is_file() {
                    packages.push(path);
                }
            }
            paths.insert(manifest);
        }
    }

    // A crate can also include files from outside its package. rustc lists those of a failing
    // crate in `<crate>.d` or `<crate>-<hash>.d`, unless it cannot even parse them.
    let mut crates = BTreeSet::new();
    for CompilerMessage { target, message, .. } in messages {
        crates.insert(target.name.replace('-', "_"));
        paths.extend(message.spans.iter().map(|span| folder.join(&span.file_name)));
    }
    let outputs = fs::read_dir(target_dir(workbench).join("release").join("deps"));
    for output in outputs.into_iter().flatten().flatten() {
        let name = output.file_name().to_string_lossy().into_owned();
        let crate_name = name.split(['-', '.']).next().unwrap_or_default();
        if name.ends_with(".d") && crates.contains(crate_name) {
            paths.extend(read_dep_file(folder, &output.path()));
        }
    }
    paths
}

fn read_dep_file(folder: &Path, dep_file: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(dep_file).unwrap_or_default();
    dep_file::from_rust(&text).iter().map(|name| folder.join(name)).collect()
}

/// A package's manifest, and those above it, of which one may be its workspace's.
fn manifests(package: &Path) -> Vec<PathBuf> {
    let all = package.ancestors().map(|folder| folder.join("Cargo.toml"));
    all.filter(|manifest| manifest.is_file()).collect()
}

/// The folder that stands for all of a package's files. A package that contains the workbench is
/// narrowed to `src`, or else each autosave would count as a change to it.
fn package_files(workbench: &Workbench, package: &Path) -> PathBuf {
    if real_path(&workbench.dir).starts_with(real_path(package)) {
        package.join("src")
    } else {
        package.to_owned()
    }
}

fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// The value of every `path` key in a manifest, at any depth.
fn path_values(table: &toml::Table) -> Vec<String> {
    let mut paths = Vec::new();
    for (key, value) in table {
        match value {
            toml::Value::String(path) if key == "path" => paths.push(path.clone()),
            toml::Value::Table(inner) => paths.extend(path_values(inner)),
            _ => {}
        }
    }
    paths
}

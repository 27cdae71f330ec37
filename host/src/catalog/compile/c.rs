//! Builds a rule in C with the user's compiler.

use std::collections::BTreeSet;
use std::env;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Built, Compilation, dep_file, failure, read_library, run};
use crate::catalog::source::FOLDER_DEPTH;
use crate::catalog::{Scan, Workbench};
use crate::format::has_extension;
use crate::world::{Advice, Location, Problem, Result};

const REMEDY: &str = Advice::InstallCCompiler.for_command_line();

/// Fails only if the compiler cannot be run. Its own errors are in the `Compilation`.
pub fn compile(workbench: &Workbench, folder: &Path, sdk: &Path) -> Result<Compilation> {
    let scratch =
        tempfile::tempdir().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
    let library = scratch.path().join(format!("rule.{DLL_EXTENSION}"));
    let mut sources = Scan::default().walk(folder, FOLDER_DEPTH);
    sources.retain(|file| has_extension(file, &["c"]));

    let mut build = compiler(workbench, sdk, &sources);
    let output = run(build.args(["-shared", "-Wall", "-lm", "-o"]).arg(&library), REMEDY)?;
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    let result = if output.status.success() {
        Ok(Built { warnings: log, ..Built::ready(read_library(&library)?) })
    } else {
        Err(failure(log.lines().find_map(parse_error), &log))
    };

    // `-MMD` in the build itself would keep only the last source's list, and none if a header is
    // missing. This run only preprocesses, and `-MG` makes it list missing headers too.
    let mut list = compiler(workbench, sdk, &sources);
    let output = run(list.args(["-MM", "-MG", "-MT", "rule"]), REMEDY)?;
    let names = dep_file::from_c(&String::from_utf8_lossy(&output.stdout));
    Ok(Compilation { result, dependencies: locate(&workbench.dir, &names) })
}

/// Fails if the compiler cannot be run.
pub fn check_installed() -> Result<(), String> {
    run(command().arg("--version"), REMEDY)?;
    Ok(())
}

fn command() -> Command {
    let words = env::var("CC").ok().and_then(|words| shlex::split(&words)).unwrap_or_default();
    let mut words = words.iter().map(String::as_str);
    let mut command =
        Command::new(words.next().unwrap_or(if cfg!(windows) { "gcc" } else { "cc" }));
    command.args(words);
    command
}

/// The compiler with the sources, and with every flag that can affect which headers they include.
fn compiler(workbench: &Workbench, sdk: &Path, sources: &[PathBuf]) -> Command {
    let mut command = command();
    // Fused multiply-adds would give other bits on the processors that have them.
    command.args(["-fPIC", "-O3", "-ffp-contract=off", "-I"]).arg(sdk.join("include"));
    // With relative names, the compiler's messages read like ours.
    for source in sources {
        command.arg(source.strip_prefix(&workbench.dir).unwrap_or(source));
    }
    command.current_dir(&workbench.dir).env("LC_ALL", "C");
    command
}

/// The paths of the files that the compiler named when it ran in `working_dir`.
fn locate(working_dir: &Path, names: &[String]) -> BTreeSet<PathBuf> {
    let (found, missing): (Vec<_>, Vec<_>) =
        names.iter().partition(|name| working_dir.join(name).exists());
    let mut paths: BTreeSet<PathBuf> = found.iter().map(|name| working_dir.join(name)).collect();
    // A missing header is named as in its `#include`, so it may appear beside any of the others.
    let folders: BTreeSet<PathBuf> =
        paths.iter().filter_map(|path| path.parent()).map(Path::to_owned).collect();
    for name in missing {
        paths.extend(folders.iter().map(|folder| folder.join(name)));
    }
    paths
}

/// Reads a line like `file:line:column: error: cause`.
fn parse_error(text: &str) -> Option<Problem> {
    let (place, cause) =
        text.split_once(": error: ").or_else(|| text.split_once(": fatal error: "))?;
    let (place, _column) = place.rsplit_once(':')?;
    let (file, line) = place.rsplit_once(':')?;
    Some(Location::file(file).line(line.parse().ok()?).problem(cause))
}

//! Builds a rule in C with the user's compiler.

use std::collections::BTreeSet;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};

use super::c_compiler::CCompiler;
use super::compiler::{Compilation, failure, run};
use super::library::{Built, read_library};
use crate::catalog::Workbench;
use crate::catalog::walk::{FOLDER_DEPTH, WatchedFolders, walk};
use crate::format::has_extension;
use crate::world::{Advice, Result};

const REMEDY: &str = Advice::InstallCCompiler.for_command_line();

/// Fails only if the compiler cannot be run. Its own errors are in the `Compilation`.
pub fn compile(workbench: &Workbench, folder: &Path, sdk: &Path) -> Result<Compilation> {
    let scratch =
        tempfile::tempdir().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
    let library = scratch.path().join(format!("rule.{DLL_EXTENSION}"));
    let mut sources = walk(folder, FOLDER_DEPTH, &mut WatchedFolders::new());
    sources.retain(|file| has_extension(file, &["c"]));

    // With relative names, the compiler's messages read like ours.
    let sources: Vec<&Path> =
        sources.iter().map(|file| file.strip_prefix(&workbench.dir).unwrap_or(file)).collect();
    let compiler = || {
        let mut compiler = CCompiler::find();
        compiler.add_sources(&sources, &sdk.join("include"));
        compiler.command.current_dir(&workbench.dir).env("LC_ALL", "C");
        compiler
    };

    let mut build = compiler();
    build.build_library(&library);
    let output = run(&mut build.command, REMEDY)?;
    let log = build.dialect.log(&output);
    let result = if output.status.success() {
        Ok(Built { warnings: log, ..Built::ready(read_library(&library)?) })
    } else {
        Err(failure(log.lines().find_map(|line| build.dialect.parse_error(line)), &log))
    };

    let mut list = compiler();
    list.list_headers();
    let output = run(&mut list.command, REMEDY)?;
    let names = list.dialect.parse_headers(&String::from_utf8_lossy(&output.stdout));
    Ok(Compilation { result, dependencies: locate(&workbench.dir, &names) })
}

/// Fails if the compiler cannot be run.
pub fn check_installed() -> Result<(), String> {
    run(CCompiler::find().command.arg("--version"), REMEDY)?;
    Ok(())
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

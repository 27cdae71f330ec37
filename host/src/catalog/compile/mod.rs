//! Turns a source into the bytes of a library, building it if it is stale.

use std::borrow::Cow;
use std::env::consts::DLL_EXTENSION;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs, io};

use object::{FileKind, Object, ObjectSection};
use serde_json::Value as Json;

use super::file::has_extension;
use super::{Language, Origin, Source, Workbench, embedded};
use crate::format::read_limited;
use crate::world::{Location, Problem, Result, check_key};

const MAX_LIBRARY_MIB: u64 = 512;

pub struct Built {
    pub library: Cow<'static, [u8]>,
    /// The compiler's warnings, if it ran.
    pub warnings: String,
}

impl Source {
    pub fn build(&self, workbench: &Workbench) -> Result<Built> {
        let location = Location::file(&self.name);
        let ready = |library| Ok(Built { library, warnings: String::new() });
        let id = self.id.as_deref().unwrap_or_default();
        let cache = workbench.cache().join("libraries").join(id);
        let cached = cache.join(format!("{:016x}.{DLL_EXTENSION}", self.fingerprint));
        let (library, warnings) = match &self.origin {
            Origin::BuiltIn(index) => return ready(embedded::RULES[*index].library.into()),
            Origin::Library(path) => {
                return ready(read_library(path).map_err(|cause| location.problem(cause))?.into());
            }
            _ if let Ok(library) = read_library(&cached) => return ready(library.into()),
            Origin::Folder { path, language, files } => {
                check_key("rule id", id)
                    .map_err(|cause| location.problem(format!("rename the folder: {cause}")))?;
                match language {
                    Language::Rust => self.cargo(workbench, path),
                    Language::C => compile_c(workbench, files),
                }
            }
        }
        .map_err(|problem| problem.or_at(&location))?;
        // Only the newest build is kept. The cache saves time, so failing to write it is no error.
        let _ = fs::remove_dir_all(&cache);
        let _ = Workbench::put(&cached, &library);
        Ok(Built { library: library.into(), warnings })
    }

    fn cargo(&self, workbench: &Workbench, folder: &Path) -> Result<(Vec<u8>, String)> {
        workbench.sdk()?;
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.args(["rustc", "--lib", "--release", "--crate-type=cdylib", "--quiet"]);
        cargo
            .args(["--message-format=json", "--color=never", "--target-dir"])
            .arg(workbench.cache().join("target"));
        cargo.current_dir(folder).env("RULELAB_SOURCE_FINGERPRINT", self.fingerprint.to_string());
        let output = run(&mut cargo, "install Rust from https://rustup.rs")?;

        // The compiler's paths start at the rule's folder, unless the rule is in a larger workspace.
        let locate = |file: &str| match folder.join(file) {
            path if path.exists() => workbench.name_of(&path),
            _ => file.to_owned(),
        };
        let (mut log, mut first_error, mut library) = (String::new(), None, None);
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            let Ok(event) = serde_json::from_str::<Json>(line) else { continue };
            let files =
                event["filenames"].as_array().into_iter().flatten().filter_map(Json::as_str);
            library = files.map(PathBuf::from).find(|file| Self::is_library(file)).or(library);
            let message = &event["message"];
            let Some(rendered) = message["rendered"].as_str() else { continue };
            let span = message["spans"]
                .as_array()
                .into_iter()
                .flatten()
                .find(|span| span["is_primary"] == true);
            let place =
                span.and_then(|span| span["file_name"].as_str().zip(span["line_start"].as_u64()));
            let Some((file, line)) = place else {
                log += rendered;
                continue;
            };
            log += &rendered.replace(&format!("--> {file}"), &format!("--> {}", locate(file)));
            if message["level"] == "error" && first_error.is_none() {
                let cause = message["message"].as_str().unwrap_or_default();
                first_error =
                    Some(Location::file(&locate(file)).line(line as usize).problem(cause));
            }
        }
        match library {
            Some(library) if output.status.success() => Ok((read_library(&library)?, log)),
            _ => Err(failure(first_error, &(log + &String::from_utf8_lossy(&output.stderr)))),
        }
    }
}

fn compile_c(workbench: &Workbench, files: &[PathBuf]) -> Result<(Vec<u8>, String)> {
    let include = workbench.sdk()?.join("include");
    let scratch =
        tempfile::tempdir().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
    let library = scratch.path().join(format!("rule.{DLL_EXTENSION}"));
    let mut words =
        env::var("CC").ok().and_then(|words| shlex::split(&words)).unwrap_or_default().into_iter();
    let program = words.next().unwrap_or_else(|| if cfg!(windows) { "gcc" } else { "cc" }.into());
    let mut compiler = Command::new(program);
    compiler
        .args(words)
        .args(["-shared", "-fPIC", "-O3", "-Wall", "-I"])
        .arg(include)
        .arg("-o")
        .arg(&library);
    // Relative names, so that the compiler's messages read like ours.
    let sources = files.iter().filter(|file| has_extension(file, &["c"]));
    compiler.args(
        sources.map(|file| OsString::from(file.strip_prefix(&workbench.dir).unwrap_or(file))),
    );
    compiler.arg("-lm").current_dir(&workbench.dir).env("LC_ALL", "C");
    let output = run(&mut compiler, "install a C compiler (gcc or clang), or name yours in CC")?;
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    if output.status.success() {
        return Ok((read_library(&library)?, log));
    }
    let first_error = log.lines().find_map(|line| {
        let (place, cause) =
            line.split_once(": error: ").or_else(|| line.split_once(": fatal error: "))?;
        let [_column, line, file] = place.rsplitn(3, ':').collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Location::file(file).line(line.parse().ok()?).problem(cause))
    });
    Err(failure(first_error, &log))
}

fn run(command: &mut Command, remedy: &str) -> Result<Output, String> {
    command.stdin(Stdio::null()).output().map_err(|error| {
        let program = command.get_program().display();
        match error.kind() {
            io::ErrorKind::NotFound => {
                format!("building it needs `{program}`, which was not found; {remedy}")
            }
            _ => format!("cannot run `{program}`: {error}"),
        }
    })
}

/// The first error as the headline, and the compiler's whole output below it.
fn failure(first_error: Option<Problem>, log: &str) -> Problem {
    let headline = first_error.unwrap_or_else(|| Problem::new("the build failed"));
    Problem { cause: format!("{}\n\n{}", headline.cause, log.trim_end()), ..headline }
}

/// Reads a library, and refuses a damaged one by name: the system's loader would just crash.
fn read_library(path: &Path) -> Result<Vec<u8>, String> {
    let bytes =
        read_limited(path, MAX_LIBRARY_MIB).map_err(|error| format!("cannot read it: {error}"))?;
    match FileKind::parse(&*bytes) {
        _ if bytes.is_empty() => Err("it is empty: cut short, or not written yet".into()),
        Ok(FileKind::MachOFat32 | FileKind::MachOFat64) => Ok(bytes),
        Err(_) if !bytes.starts_with(b"\x7fELF") && !bytes.starts_with(b"MZ") => {
            Err("it is not a dynamic library".into())
        }
        _ => match object::File::parse(&*bytes) {
            // A writer that sizes the file first leaves zeros where the section table will be.
            Ok(file) if file.sections().map(|section| section.size()).max() == Some(0) => {
                Err("it is half written: its end holds only zeros".into())
            }
            Ok(_) => Ok(bytes),
            Err(error) => Err(format!("it is cut short or half written ({error})")),
        },
    }
}

//! Finds the user's C compiler, and speaks its dialect.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Output};

use super::dep_file;
use crate::system::programs;
use crate::world::{Location, Problem};

pub struct CCompiler {
    pub command: Command,
    pub dialect: Dialect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// GCC and Clang.
    Gnu,
    /// Visual Studio's `cl`, and `clang-cl`.
    Microsoft,
}

impl CCompiler {
    /// The one that `CC` names, or else the system's usual one, which may not be installed.
    pub fn find() -> Self {
        let command = programs::command_in("CC").unwrap_or_else(usual_compiler);
        let name = Path::new(command.get_program()).file_stem().unwrap_or_default();
        let is_microsoft = name.eq_ignore_ascii_case("cl") || name.eq_ignore_ascii_case("clang-cl");
        Self { command, dialect: if is_microsoft { Dialect::Microsoft } else { Dialect::Gnu } }
    }

    /// Adds every flag that can affect which headers they include, too.
    pub fn add_sources(&mut self, sources: &[&Path], include: &Path) {
        // Fused multiply-adds would give other bits on the processors that have them.
        match self.dialect {
            Dialect::Gnu => self.command.args(["-O3", "-ffp-contract=off"]),
            Dialect::Microsoft => {
                self.command.args(["-nologo", "-O2", "-fp:precise", "-std:c11", "-utf-8", "-MD"])
            }
        };
        // Clang refuses this flag on Windows, where all code is fit for a library.
        if self.dialect == Dialect::Gnu && !cfg!(windows) {
            self.command.arg("-fPIC");
        }
        self.command.arg("-I").arg(include).args(sources);
    }

    /// Other files may be left beside the `library`.
    pub fn build_library(&mut self, library: &Path) {
        match self.dialect {
            Dialect::Gnu => {
                self.command.args(["-shared", "-Wall", "-o"]).arg(library);
                if !cfg!(windows) {
                    self.command.arg("-lm");
                }
            }
            Dialect::Microsoft => {
                let mut objects = OsString::from("-Fo");
                objects.push(library.with_file_name(""));
                let mut output = OsString::from("-Fe");
                output.push(library);
                self.command.args(["-LD", "-W3"]).arg(objects).arg(output);
            }
        }
    }

    /// Makes it print what [`Dialect::parse_headers`] reads, and build nothing.
    pub fn list_headers(&mut self) {
        match self.dialect {
            // `-MMD` in the build itself would keep only the last source's list, and none if a
            // header is missing. `-MG` lists missing headers too.
            Dialect::Gnu => self.command.args(["-MM", "-MG", "-MT", "rule"]),
            // `-showIncludes` would print in the user's language.
            Dialect::Microsoft => self.command.arg("-E"),
        };
    }
}

impl Dialect {
    /// The errors and warnings of a build.
    pub fn log(self, output: &Output) -> String {
        let mut log = String::from_utf8_lossy(&output.stderr).into_owned();
        if self == Self::Microsoft {
            // It also names each file that it reads or makes, in lines that have no cause.
            for line in String::from_utf8_lossy(&output.stdout).lines() {
                if line.contains(": ") {
                    log += line;
                    log.push('\n');
                }
            }
        }
        log
    }

    /// Reads a line like `file:line:column: error: cause`, or `file(line): error C1234: cause`.
    pub fn parse_error(self, text: &str) -> Option<Problem> {
        let (place, rest) =
            text.split_once(": error").or_else(|| text.split_once(": fatal error"))?;
        let (_code, cause) = rest.split_once(": ")?;
        let (file, line) = match self {
            Self::Gnu => place.rsplit_once(':')?.0.rsplit_once(':')?,
            Self::Microsoft => {
                let (file, numbers) = place.rsplit_once('(')?;
                (file, numbers.split([',', ')']).next()?)
            }
        };
        let file = file.replace(std::path::MAIN_SEPARATOR, "/");
        Some(Location::file(&file).line(line.parse().ok()?).problem(cause))
    }

    pub fn parse_headers(self, text: &str) -> Vec<String> {
        match self {
            Self::Gnu => dep_file::from_c(text),
            Self::Microsoft => dep_file::from_preprocessed(text),
        }
    }
}

#[cfg(not(windows))]
fn usual_compiler() -> Command {
    programs::command("cc")
}

/// Whoever has installed Rust has Visual Studio's compiler, though seldom on the `PATH`.
#[cfg(windows)]
fn usual_compiler() -> Command {
    if let Some(gcc) = programs::find("gcc") {
        return programs::command(gcc);
    }
    match find_msvc_tools::find_tool(std::env::consts::ARCH, "cl.exe") {
        Some(tool) => {
            let mut command = programs::command(tool.path());
            command.envs(tool.env().into_iter().cloned());
            command
        }
        None => programs::command(programs::find("clang").unwrap_or_else(|| "gcc".into())),
    }
}

#[test]
fn each_dialects_errors_give_the_file_and_the_line() {
    for (dialect, line) in [
        (Dialect::Gnu, "C:/a (1)/b.c:12:5: error: no: never"),
        (Dialect::Gnu, "C:/a (1)/b.c:12:5: fatal error: no: never"),
        (Dialect::Microsoft, "C:/a (1)/b.c(12): error C2065: no: never"),
        (Dialect::Microsoft, "C:/a (1)/b.c(12): fatal error C1083: no: never"),
        (Dialect::Microsoft, "C:/a (1)/b.c(12,5): error: no: never"),
    ] {
        let problem = dialect.parse_error(line).unwrap();
        assert_eq!(problem.to_string(), "C:/a (1)/b.c:12: no: never");
    }
    assert!(Dialect::Microsoft.parse_error("b.c(3): warning C4101: unused").is_none());
}

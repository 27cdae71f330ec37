//! Compiles the built-in rules to dynamic libraries, and embeds them, the built-in formulas, the
//! SDK and `presets/`.
//!
//! Cargo builds and installs no other package's dynamic library, so this calls the compilers.
//! Each rule crate is a dependency only so that its `links` key reveals where its source is.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs, thread};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The rules in Rust, in the order in which their notations are tried.
const RUST_RULES: [&str; 8] =
    ["life", "rps", "isotropic", "larger-than-life", "jvn29", "table", "ecosystem", "forest-fire"];
/// The rules in C, which are tried after those. Each is the one file `rules/<id>/<id>.c`.
const C_RULES: [&str; 1] = ["wireworld"];
/// The rules in Rust that came after the first release. They give way to whatever users have.
const LATER_RUST_RULES: [&str; 2] = ["history", "elementary"];
/// The languages, each with the extension of its files.
const LANGUAGES: [(&str, &str); 1] = [("formula", "ca")];
/// The rules that are written in those, by their paths.
const SCRIPTS: [&str; 11] = [
    "rules/epidemic.ca",
    "rules/gray-scott.ca",
    "rules/ising.ca",
    "rules/lenia.ca",
    "rules/life-with-age.ca",
    "rules/may-leonard.ca",
    "rules/predators-and-prey.ca",
    "rules/prisoners-dilemma.ca",
    "rules/sand.ca",
    "rules/slime-mold.ca",
    "rules/snowflake.ca",
];

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let sdk = source_of("sdk")?;
    let sdk_library = out.join("librulelab_sdk.rlib");
    run(vec![rustc("sdk", &sdk, "rlib", &sdk_library)?])?;

    let mut commands = Vec::new();
    let mut in_rust = |id: &str| -> Result<String> {
        let source = source_of(id)?;
        let library = out.join(format!("{id}.library"));
        let sdk_flag = format!("--extern=rulelab_sdk={}", sdk_library.display());
        let mut command = rustc(id, &source, "cdylib", &library)?;
        command.args([&sdk_flag, "-Cstrip=debuginfo"]);
        if is_optimized() {
            command.arg("-Clto=fat");
        }
        if is_check_only() {
            command.arg("--emit=metadata");
        }
        commands.push(command);
        // A rule's folder may hold the same rule as a script, for users to copy and change.
        let twins = LANGUAGES.map(|(_, extension)| format!("{id}.{extension}"));
        let twin = twins.iter().find(|name| source.join(name).exists());
        let twin = embed(&source, twin.map(String::as_str).as_slice())?;
        Ok(built_in(id, "Rust", &library, &embed(&source, &["src"])?, &twin))
    };
    let mut code = String::from("pub static LANGUAGES: &[(&str, BuiltIn)] = &[\n");
    for (id, extension) in LANGUAGES {
        writeln!(code, "({extension:?}, {}),", in_rust(id)?)?;
    }
    code += "];\npub static RULES: &[BuiltIn] = &[\n";
    for id in RUST_RULES.into_iter().chain(LATER_RUST_RULES) {
        writeln!(code, "{},", in_rust(id)?)?;
    }
    for id in C_RULES {
        let folder = root.join("rules").join(id);
        let file = format!("{id}.c");
        let library = out.join(format!("{id}.library"));
        if is_check_only() {
            fs::write(&library, [])?;
        } else {
            commands.push(c_compiler(&folder.join(&file), &sdk.join("include"), &library)?);
        }
        writeln!(code, "{},", built_in(id, "C", &library, &embed(&folder, &[&file])?, "&[]"))?;
    }
    run(commands)?;
    writeln!(code, "];")?;
    writeln!(code, "pub static LATER_RULES: &[&str] = &{LATER_RUST_RULES:?};")?;
    writeln!(code, "pub const SDK_VERSION: &str = {:?};", env::var("DEP_RULELAB_SDK_VERSION")?)?;
    writeln!(code, "pub static SDK: Files = {};", embed(&sdk, &["src", "include"])?)?;
    writeln!(code, "pub static SCRIPTS: Files = {};", embed(&root, &SCRIPTS)?)?;
    writeln!(code, "pub static PRESETS: Files = {};", embed(&root, &["presets"])?)?;
    Ok(fs::write(out.join("embedded.rs"), code)?)
}

/// Whether this is a type check, which runs no rule. For another platform it has neither a linker
/// nor a C compiler.
fn is_check_only() -> bool {
    println!("cargo::rerun-if-env-changed=RULELAB_CHECK_ONLY");
    env::var_os("RULELAB_CHECK_ONLY").is_some()
}

/// The rules are fully optimized even in a debug build, unless the host is not optimized at all.
fn is_optimized() -> bool {
    env::var("OPT_LEVEL").is_ok_and(|level| level != "0")
}

/// An expression for one library.
fn built_in(id: &str, language: &str, library: &Path, sources: &str, twin: &str) -> String {
    format!(
        "BuiltIn {{ id: {id:?}, language: super::Language::{language}, \
         library: include_bytes!({library:?}), sources: {sources}, twin: {twin} }}"
    )
}

fn source_of(id: &str) -> Result<PathBuf> {
    Ok(env::var(format!("DEP_RULELAB_{}_SRC", id.to_uppercase().replace('-', "_")))?.into())
}

fn rustc(id: &str, source: &Path, crate_type: &str, output: &Path) -> Result<Command> {
    let mut command = Command::new(env::var("RUSTC")?);
    command
        .arg(source.join("src/lib.rs"))
        .arg(format!("--crate-name=rulelab_{}", id.replace('-', "_")))
        .arg(format!("--remap-path-prefix={}=rules/{id}", source.display()))
        .args(["--edition=2024", "--crate-type", crate_type])
        .args(["--cap-lints=allow", "--target", &env::var("TARGET")?, "-o"])
        .arg(output);
    if is_optimized() {
        command.args(["-Copt-level=3", "-Ccodegen-units=1"]);
    }
    // A build for another system finds its standard library and its linker through these.
    command.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'));
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        command.arg(format!("-Clinker={linker}"));
    }
    Ok(command)
}

/// The `cc` crate builds only static libraries, so it just finds the compiler and its flags.
fn c_compiler(source: &Path, include: &Path, output: &Path) -> Result<Command> {
    let mut build = cc::Build::new();
    build
        .opt_level(3)
        .debug(false)
        .warnings(false)
        .cargo_warnings(false)
        .std("c11")
        .include(include);
    let compiler = build.try_get_compiler()?;
    let mut command = compiler.to_command();
    if compiler.is_like_msvc() {
        command.arg("-LD").arg(format!("-Fe{}", output.display()));
        command.arg(format!("-Fo{}", output.with_extension("obj").display()));
    } else {
        command.args(["-shared", "-o"]).arg(output);
    }
    command.arg(source);
    Ok(command)
}

/// Runs as many of the commands at once as Cargo has jobs.
fn run(commands: Vec<Command>) -> Result<()> {
    let jobs: usize = env::var("NUM_JOBS")?.parse()?;
    let waiting = Mutex::new(commands.into_iter());
    let next = || waiting.lock().ok()?.next();
    let work = || -> std::result::Result<(), String> {
        while let Some(mut command) = next() {
            let status = command.status();
            let program = command.get_program().display();
            if !status.map_err(|error| format!("cannot run `{program}`: {error}"))?.success() {
                return Err(format!("{command:?} failed"));
            }
        }
        Ok(())
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        for thread in threads {
            thread.join().map_err(|_| "a thread of the build panicked")??;
        }
        Ok(())
    })
}

/// An expression that lists each file at or under `places`, by its path from `root`, with its
/// contents.
fn embed(root: &Path, places: &[&str]) -> Result<String> {
    let mut code = String::from("&[\n");
    for place in places {
        println!("cargo::rerun-if-changed={}", root.join(place).display());
        for entry in walkdir::WalkDir::new(root.join(place)).sort_by_file_name() {
            let path = entry?.into_path();
            let name = path.strip_prefix(root)?.to_string_lossy().replace('\\', "/");
            // Editors leave backups and locks beside the files.
            let litter = name.contains("/.")
                || ["~", "#", ".bak", ".orig"].iter().any(|end| name.ends_with(end));
            if path.is_file() && !litter {
                writeln!(code, "({name:?}, include_bytes!({path:?})),")?;
            }
        }
    }
    Ok(code + "]")
}

//! Opens a library, and finds its table.

use std::error::Error;
use std::path::Path;

use rulelab_sdk::abi;

use super::describe::{describe_language, read_sized};
use super::rule::{extension, extensions_of};
use super::{Beacon, Call, Plugin};
use crate::world::{Script, Syntax};

pub enum Loaded {
    Rule(Box<Plugin>),
    /// The library is a language, and has been given no script to run.
    Language(Syntax),
}

/// Loads the library for good. `path` must be a private copy that nothing will write to.
pub fn load(
    path: &Path,
    script: Option<&Script>,
    beacon: &'static Beacon,
) -> Result<Loaded, String> {
    // SAFETY: the user chose to run this library, and a worker's crash is contained. The tables are
    // the library's own.
    beacon.during(Call::Load, || unsafe {
        let table = table_of(path)?;
        let language: abi::Language = extension(&extensions_of(&table), abi::LANGUAGE)?;
        let plugin = match script {
            Some(script) => Plugin::of_script(&language, table.abi_minor, script, beacon)?,
            None if table.create.is_none() && language.compile.is_some() => {
                return Ok(Loaded::Language(describe_language(&language)?));
            }
            None => Plugin::of_table(&table, beacon)?,
        };
        Ok(Loaded::Rule(Box::new(plugin)))
    })
}

unsafe fn table_of(path: &Path) -> Result<abi::Table, String> {
    // SAFETY: the caller accepts the library's code, and the entry has this signature.
    let table = unsafe {
        let library = Box::leak(Box::new(open(path).map_err(|error| explain(&error, path))?));
        let entry = library.get::<unsafe extern "C" fn() -> *const abi::Table>(abi::ENTRY);
        let entry = entry.map_err(|_| {
            "it exports no `rulelab_plugin` function; define it in C, or call `export!` in Rust"
        })?;
        entry()
    };
    if table.is_null() {
        return Err("`rulelab_plugin` returned NULL".into());
    }
    // SAFETY: every version of the table starts with its size and these two numbers.
    let [major, minor] = unsafe { table.byte_add(4).cast::<[u16; 2]>().read_unaligned() };
    if major != abi::MAJOR {
        let supported = abi::MAJOR;
        return Err(format!(
            "it was built for ABI version {major}.{minor}, but this rulelab has version {supported}; rebuild it with this rulelab's SDK"
        ));
    }
    // SAFETY: the major version matches.
    unsafe { read_sized(table, "its table") }
}

/// Binds every symbol now, so that a missing one is an error here and not a crash later.
unsafe fn open(path: &Path) -> Result<libloading::Library, libloading::Error> {
    #[cfg(unix)]
    // SAFETY: the caller accepts the library's code.
    let library = unsafe {
        use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
        Library::open(Some(path), RTLD_NOW | RTLD_LOCAL).map(Into::into)
    };
    #[cfg(not(unix))]
    // SAFETY: the caller accepts the library's code.
    let library = unsafe { libloading::Library::new(path) };
    library
}

/// Says why the system could not load a library, without the name of the worker's private copy.
fn explain(error: &libloading::Error, path: &Path) -> String {
    let reason = error.source().map_or_else(|| error.to_string(), ToString::to_string);
    let reason = reason.replace(&format!("{}: ", path.display()), "");
    let hint = if reason.contains("failed to map segment") {
        "; if programs may not run from the temporary folder, set TMPDIR to another"
    } else {
        ""
    };
    format!("the system cannot load it: {reason}{hint}")
}

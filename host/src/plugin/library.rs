//! A loaded library and its table.

use std::error::Error;
use std::ffi::{CStr, c_char, c_void};
use std::path::Path;

use rulelab_sdk::abi::{self, Growable};

use super::describe::{describe, read_sized};
use super::text::{c_string, copy, with_buffer};
use super::{Beacon, Call};
use crate::world::{Description, Parsed};

pub struct Plugin {
    pub description: Description,
    pub beacon: &'static Beacon,
    /// The minor version of the ABI that the rule was built for.
    pub(super) abi_minor: u16,
    pub(super) create: abi::Create,
    pub(super) destroy: Option<unsafe extern "C" fn(*mut c_void)>,
    pub(super) step: unsafe extern "C" fn(*const c_void, *const abi::Rect, *mut abi::Text) -> i32,
    pub(super) notation: abi::Notation,
    pub(super) sites: abi::Sites,
    pub(super) states: abi::States,
    pub(super) start: abi::Start,
}

impl Plugin {
    /// Loads the library for good. `path` must be a private copy that nothing will write to.
    pub fn load(path: &Path, beacon: &'static Beacon) -> Result<Self, String> {
        // SAFETY: the user chose to run this library; a worker's crash is contained.
        beacon.during(Call::Load, || unsafe { Self::from_table(table_of(path)?, beacon) })
    }

    unsafe fn from_table(table: abi::Table, beacon: &'static Beacon) -> Result<Self, String> {
        let missing = |name: &str| format!("its table has no `{name}` function");
        // SAFETY: the table is the rule's own, and each name goes with its struct.
        unsafe {
            Ok(Self {
                description: describe(&table)
                    .map_err(|cause| format!("its description is wrong: {cause}"))?,
                abi_minor: table.abi_minor,
                create: table.create.ok_or_else(|| missing("create"))?,
                step: table.step.ok_or_else(|| missing("step"))?,
                destroy: table.destroy,
                notation: extension(&table, abi::NOTATION)?,
                sites: extension(&table, abi::SITES)?,
                states: extension(&table, abi::STATES)?,
                start: extension(&table, abi::START)?,
                beacon,
            })
        }
    }

    /// Asks whether `text` is this rule's notation.
    pub fn parse(&self, text: &str) -> Parsed {
        unsafe extern "C" fn set(pairs: *mut c_void, key: *const c_char, value: *const c_char) {
            // SAFETY: the context is the vector below, and the rule passes C strings.
            unsafe {
                let pair = [key, value].map(|text| copy(text).unwrap_or_default());
                (*pairs.cast::<Vec<[String; 2]>>()).push(pair);
            }
        }
        let Some(parse) = self.notation.parse else { return Parsed::NotMine };
        let mut pairs: Vec<[String; 2]> = Vec::new();
        let mut sink = abi::Sink::default();
        sink.context = (&raw mut pairs).cast();
        sink.set = Some(set);
        let text = c_string(text);
        // SAFETY: all three arguments outlive the call.
        let call = |error| unsafe { parse(text.as_ptr(), &sink, error) };
        match self.beacon.during(Call::Notation, || with_buffer(call)) {
            (abi::OK, _) => {
                let mut params = self.description.defaults();
                for [key, value] in &pairs {
                    if let Err(cause) = self.description.set(&mut params, key, value) {
                        return Parsed::Wrong(cause);
                    }
                }
                Parsed::Mine(params)
            }
            (abi::NONE, _) => Parsed::NotMine,
            (_, message) => Parsed::Wrong(message),
        }
    }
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

/// The extension's table. If the rule lacks the extension, this is a table with no functions.
unsafe fn extension<T: Growable>(table: &abi::Table, name: &CStr) -> Result<T, String> {
    let Some(find) = table.extension else { return Ok(T::default()) };
    // SAFETY: `name` is a C string.
    let found = unsafe { find(name.as_ptr()) };
    if found.is_null() {
        return Ok(T::default());
    }
    // SAFETY: the caller pairs `name` with `T`.
    unsafe { read_sized(found.cast(), &format!("its extension {name:?}")) }
}

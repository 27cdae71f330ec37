//! A loaded rule: a library's own, or one that a language has made from a script.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;

use rulelab_sdk::abi::{self, Growable};

use super::describe::{describe, describe_program, read_sized};
use super::text::{c_string, checked, copy, with_buffer, with_large_buffer};
use super::value::with_values;
use super::{Beacon, Call};
use crate::world::{Description, Parsed, Script, Update, WorldSettings};

pub struct Plugin {
    pub description: Description,
    pub beacon: &'static Beacon,
    /// The minor version of the ABI that the library was built for.
    pub(super) abi_minor: u16,
    pub(super) create: Create,
    pub(super) destroy: Option<unsafe extern "C" fn(*mut c_void)>,
    /// Only a rule with events may lack it.
    pub(super) step: Option<Step>,
    pub(super) base: abi::Base,
    pub(super) events: abi::Events,
    pub(super) fields: abi::Fields,
    pub(super) measures: abi::Measures,
    pub(super) needs: abi::Needs,
    pub(super) notation: abi::Notation,
    pub(super) sites: abi::Sites,
    pub(super) states: abi::States,
    pub(super) start: abi::Start,
    with_defaults: Option<abi::WithDefaults>,
}

type Step = unsafe extern "C" fn(*const c_void, *const abi::Rect, *mut abi::Text) -> i32;

type Parse = unsafe extern "C" fn(*const c_char, *const abi::Sink, *mut abi::Text) -> i32;

pub(super) enum Create {
    OfTable(abi::Create),
    /// With the program's handle.
    OfProgram(abi::CreateFromProgram, *const c_void),
}

// SAFETY: the host never reads through a handle. It only passes it back to the library.
unsafe impl Send for Create {}
// SAFETY: as above.
unsafe impl Sync for Create {}

/// Gives the table of a named extension, or null.
type Extensions<'a> = &'a dyn Fn(&CStr) -> *const c_void;

pub(super) fn missing(name: &str) -> String {
    format!("its table has no `{name}` function")
}

fn step_unless_events(step: Option<Step>, events: &abi::Events) -> Result<Option<Step>, String> {
    if step.is_none() && events.describe.is_none() { Err(missing("step")) } else { Ok(step) }
}

fn wrong_description(cause: String) -> String {
    format!("its description is wrong: {cause}")
}

impl Plugin {
    /// # Safety
    /// The table is the library's own.
    pub(super) unsafe fn of_table(
        table: &abi::Table,
        beacon: &'static Beacon,
    ) -> Result<Self, String> {
        // SAFETY: the caller's promise, and each name goes with its struct.
        unsafe {
            let extensions = &extensions_of(table);
            let events = extension(extensions, abi::EVENTS)?;
            Ok(Self {
                description: describe(table).map_err(wrong_description)?,
                beacon,
                abi_minor: table.abi_minor,
                create: Create::OfTable(table.create.ok_or_else(|| missing("create"))?),
                step: step_unless_events(table.step, &events)?,
                base: extension(extensions, abi::BASE)?,
                events,
                fields: extension(extensions, abi::FIELDS)?,
                measures: extension(extensions, abi::MEASURES)?,
                needs: extension(extensions, abi::NEEDS)?,
                destroy: table.destroy,
                with_defaults: None,
                notation: extension(extensions, abi::NOTATION)?,
                sites: extension(extensions, abi::SITES)?,
                states: extension(extensions, abi::STATES)?,
                start: extension(extensions, abi::START)?,
            })
        }
    }

    /// # Safety
    /// The language's table is the library's own.
    pub(super) unsafe fn of_script(
        language: &abi::Language,
        abi_minor: u16,
        script: &Script,
        beacon: &'static Beacon,
    ) -> Result<Self, String> {
        let compile = language.compile.ok_or_else(|| missing("compile"))?;
        let name = c_string(&script.name);
        let text = [&script.text, "\0"].concat();
        let mut source = abi::Source::default();
        source.name = name.as_ptr();
        source.text = text.as_ptr().cast();
        source.text_length = script.text.len();
        let mut program = abi::Program::default();
        // SAFETY: the caller's promise. All arguments outlive their calls, and each name goes with
        // its struct.
        unsafe {
            checked(|error| compile(&source, &mut program, error))?;
            let extensions = &|name: &CStr| match language.extension {
                Some(find) => find(program.handle, name.as_ptr()),
                None => ptr::null(),
            };
            let create = language.create.ok_or_else(|| missing("create"))?;
            let events = extension(extensions, abi::EVENTS)?;
            Ok(Self {
                description: describe_program(&script.id, &program).map_err(wrong_description)?,
                beacon,
                abi_minor,
                create: Create::OfProgram(create, program.handle),
                step: step_unless_events(language.step, &events)?,
                base: extension(extensions, abi::BASE)?,
                events,
                fields: extension(extensions, abi::FIELDS)?,
                measures: extension(extensions, abi::MEASURES)?,
                needs: extension(extensions, abi::NEEDS)?,
                destroy: language.destroy,
                with_defaults: language.with_defaults,
                notation: abi::Notation::default(),
                sites: extension(extensions, abi::SITES)?,
                states: extension(extensions, abi::STATES)?,
                start: extension(extensions, abi::START)?,
            })
        }
    }

    /// The script's text again, with these settings as its own, if its language can write that.
    pub fn with_defaults(&self, settings: &WorldSettings) -> Option<String> {
        let (Some(write), &Create::OfProgram(_, handle)) = (self.with_defaults, &self.create)
        else {
            return None;
        };
        let order =
            if settings.update == Update::Async { abi::ORDER_ASYNC } else { abi::ORDER_SYNC };
        let (status, written) =
            with_values(&self.description, self.abi_minor, &settings.params, |values| {
                // SAFETY: there is one value for each parameter, and all arguments outlive the call.
                let call = |text| unsafe { write(handle, values, order, text) };
                self.beacon.during(Call::Create, || with_large_buffer(call))
            });
        if status == abi::OK { Some(written) } else { None }
    }

    /// The string of a rule picked at random, if this one can pick any.
    pub fn random_notation(&self, seed: u64) -> Option<String> {
        let random = self.notation.random?;
        // SAFETY: the buffer outlives the call.
        let call = |text| unsafe { random(seed, text) };
        let (status, text) = self.beacon.during(Call::Notation, || with_large_buffer(call));
        if status == abi::OK { Some(text) } else { None }
    }

    /// Asks whether `text` is any of this rule's notations.
    pub fn parse(&self, text: &str) -> Parsed {
        match self.parse_without_fallback(text) {
            Parsed::NotMine => self.parse_with(self.notation.parse_fallback, text),
            parsed => parsed,
        }
    }

    /// Leaves out the notations that give way to other rules.
    pub fn parse_without_fallback(&self, text: &str) -> Parsed {
        self.parse_with(self.notation.parse, text)
    }

    fn parse_with(&self, parse: Option<Parse>, text: &str) -> Parsed {
        unsafe extern "C" fn set(pairs: *mut c_void, key: *const c_char, value: *const c_char) {
            // SAFETY: the context is the vector below, and the rule passes C strings.
            unsafe {
                let pair = [key, value].map(|text| copy(text).unwrap_or_default());
                (*pairs.cast::<Vec<[String; 2]>>()).push(pair);
            }
        }
        let Some(parse) = parse else { return Parsed::NotMine };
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

/// # Safety
/// The table is the library's own.
pub(super) unsafe fn extensions_of(table: &abi::Table) -> impl Fn(&CStr) -> *const c_void {
    // SAFETY: the caller's promise, and `name` is a C string.
    move |name| table.extension.map_or(ptr::null(), |find| unsafe { find(name.as_ptr()) })
}

/// The extension's table. If the rule lacks the extension, this is a table with no functions.
///
/// # Safety
/// `name` goes with `T`.
pub(super) unsafe fn extension<T: Growable>(
    extensions: Extensions,
    name: &CStr,
) -> Result<T, String> {
    let found = extensions(name);
    if found.is_null() {
        return Ok(T::default());
    }
    // SAFETY: the caller's promise.
    unsafe { read_sized(found.cast(), &format!("its extension {name:?}")) }
}

//! The table of a plugin that holds one [`Rule`].

use std::ffi::{CStr, c_char, c_void};
use std::panic::{self, AssertUnwindSafe};

use super::boxed::{self, borrow};
use super::instance;
use super::params::{declare, read_values};
use super::text::{answer, c_string, guard, leak, leak_text, note_panics};
use crate::abi::Growable;
use crate::per_cell::PerCell;
use crate::{Rule, abi};

/// Builds the plugin's table, which lives as long as the process. The host asks once.
pub fn table<R: Rule>() -> *const abi::Table {
    note_panics();
    let params = R::PARAMS.iter().map(declare).collect::<Vec<_>>().leak();
    leak(abi::Table {
        abi_major: abi::MAJOR,
        abi_minor: abi::MINOR,
        id: leak_text(R::ID),
        title: leak_text(R::TITLE),
        params: params.as_ptr(),
        param_count: params.len(),
        create: Some(create::<R>),
        destroy: Some(boxed::destroy::<PerCell<R>>),
        step: Some(instance::step::<PerCell<R>>),
        extension: Some(extension::<R>),
        ..Default::default()
    })
}

unsafe extern "C" fn create<R: Rule>(
    values: *const *const abi::Value,
    instance: *mut *mut c_void,
    shape: *mut abi::Shape,
    error: *mut abi::Text,
) -> i32 {
    // SAFETY: the host passes one value for each declared parameter, and its own variables.
    unsafe {
        guard(error, || {
            let rule = R::new(&read_values(R::PARAMS, values))?;
            boxed::hand_over(PerCell::new(rule)?, instance, shape)?;
            Ok(abi::OK)
        })
    }
}

unsafe extern "C" fn extension<R: Rule>(name: *const c_char) -> *const c_void {
    // SAFETY: the host passes a C string.
    let name = unsafe { CStr::from_ptr(name) };
    if name == abi::NOTATION {
        let notation = abi::Notation {
            parse: Some(parse::<R, false>),
            format: Some(format::<R>),
            random: Some(random::<R>),
            parse_fallback: Some(parse::<R, true>),
            ..Default::default()
        };
        return leak(notation).cast();
    }
    if name == abi::BASE {
        let (rule, state) = (Some(base_rule::<R> as _), Some(base_state::<R> as _));
        return leak(abi::Base { rule, state, ..Default::default() }).cast();
    }
    instance::extension::<PerCell<R>>(name)
}

unsafe extern "C" fn parse<R: Rule, const IS_FALLBACK: bool>(
    text: *const c_char,
    sink: *const abi::Sink,
    error: *mut abi::Text,
) -> i32 {
    // SAFETY: the host passes a C string and a working sink, which copies its arguments.
    unsafe {
        guard(error, || {
            let text = CStr::from_ptr(text).to_string_lossy();
            let parsed = if IS_FALLBACK { R::parse_fallback(&text) } else { R::parse(&text) };
            let sink = abi::Sink::read(sink);
            let (Some(values), Some(set)) = (parsed, sink.set) else { return Ok(abi::NONE) };
            for (key, value) in values?.by_key {
                set(sink.context, c_string(&key).as_ptr(), c_string(&value.spelled()).as_ptr());
            }
            Ok(abi::OK)
        })
    }
}

unsafe extern "C" fn format<R: Rule>(instance: *const c_void, text: *mut abi::Text) -> i32 {
    // SAFETY: the instance is alive, and `text` is the host's buffer.
    unsafe { answer(text, || borrow::<PerCell<R>>(instance).rule.notation()) }
}

unsafe extern "C" fn random<R: Rule>(seed: u64, text: *mut abi::Text) -> i32 {
    // SAFETY: `text` is the host's buffer.
    unsafe { answer(text, || R::random_notation(seed)) }
}

unsafe extern "C" fn base_rule<R: Rule>(instance: *const c_void, text: *mut abi::Text) -> i32 {
    // SAFETY: the instance is alive, and `text` is the host's buffer.
    unsafe { answer(text, || borrow::<PerCell<R>>(instance).rule.base_rule()) }
}

unsafe extern "C" fn base_state<R: Rule>(
    instance: *const c_void,
    state: u8,
    unmarked: *mut u8,
) -> i32 {
    // SAFETY: the instance is alive.
    let rule = unsafe { &borrow::<PerCell<R>>(instance).rule };
    let Ok(Some(found)) = panic::catch_unwind(AssertUnwindSafe(|| rule.base_state(state))) else {
        return abi::NONE;
    };
    // SAFETY: `unmarked` points to the host's variable.
    unsafe { *unmarked = found };
    abi::OK
}

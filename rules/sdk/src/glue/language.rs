//! The table of a plugin that holds a [`Language`].

use std::ffi::{CStr, c_char, c_void};
use std::{ptr, slice};

use super::params::{declare, read_values};
use super::text::{answer, guard, leak, leak_text, note_panics};
use super::{boxed, instance};
use crate::abi::Growable;
use crate::language::Language;
use crate::{Order, Param, abi};

/// Builds the plugin's table, which lives as long as the process. The host asks once.
pub fn language_table<L: Language>() -> *const abi::Table {
    note_panics();
    leak(abi::Table {
        abi_major: abi::MAJOR,
        abi_minor: abi::MINOR,
        id: leak_text(L::ID),
        title: leak_text(L::TITLE),
        extension: Some(plugin_extension::<L>),
        ..Default::default()
    })
}

unsafe extern "C" fn plugin_extension<L: Language>(name: *const c_char) -> *const c_void {
    // SAFETY: the host passes a C string.
    if unsafe { CStr::from_ptr(name) } != abi::LANGUAGE {
        return ptr::null();
    }
    leak(abi::Language {
        file_extension: leak_text(L::FILE_EXTENSION),
        compile: Some(compile::<L>),
        create: Some(create::<L>),
        destroy: Some(boxed::destroy::<L::Instance>),
        step: Some(instance::step::<L::Instance>),
        extension: Some(program_extension::<L>),
        with_defaults: Some(with_defaults::<L>),
        line_comment: leak_text(L::LINE_COMMENT),
        keywords: leak_text(&L::KEYWORDS.join(" ")),
        built_ins: leak_text(&L::BUILT_INS.join(" ")),
        reference: leak_text(L::REFERENCE),
        ..Default::default()
    })
    .cast()
}

/// What a program's handle points to.
struct Handle<L> {
    program: L,
    params: Vec<Param>,
}

unsafe extern "C" fn compile<L: Language>(
    source: *const abi::Source,
    result: *mut abi::Program,
    error: *mut abi::Text,
) -> i32 {
    // SAFETY: the source's name is a C string, its text is as long as it says, and `result` points
    // to the host's variable.
    unsafe {
        guard(error, || {
            let source = abi::Source::read(source);
            let name = CStr::from_ptr(source.name).to_string_lossy();
            let text = slice::from_raw_parts(source.text.cast(), source.text_length);
            let program = L::compile(&name, &String::from_utf8_lossy(text))?;
            let description = program.describe();
            let declared = description.params.iter().map(declare).collect::<Vec<_>>().leak();
            let order = match description.order {
                Order::Sync => abi::ORDER_SYNC,
                Order::Async => abi::ORDER_ASYNC,
            };
            abi::Program {
                order,
                handle: leak(Handle { program, params: description.params }).cast(),
                title: description.title.as_deref().map_or(ptr::null(), leak_text),
                about: leak_text(&description.about),
                warnings: leak_text(&description.warnings.join("\n")),
                params: declared.as_ptr(),
                param_count: declared.len(),
                ..Default::default()
            }
            .write(result);
            Ok(abi::OK)
        })
    }
}

unsafe extern "C" fn create<L: Language>(
    handle: *const c_void,
    values: *const *const abi::Value,
    instance: *mut *mut c_void,
    shape: *mut abi::Shape,
    error: *mut abi::Text,
) -> i32 {
    // SAFETY: `compile` made the handle, and the host passes one value for each of its parameters.
    unsafe {
        guard(error, || {
            let Handle { program, params } = &*handle.cast::<Handle<L>>();
            boxed::hand_over(program.create(&read_values(params, values))?, instance, shape)?;
            Ok(abi::OK)
        })
    }
}

unsafe extern "C" fn with_defaults<L: Language>(
    handle: *const c_void,
    values: *const *const abi::Value,
    order: u32,
    text: *mut abi::Text,
) -> i32 {
    // SAFETY: `compile` made the handle, and the host passes one value for each of its parameters.
    unsafe {
        answer(text, || {
            let Handle { program, params } = &*handle.cast::<Handle<L>>();
            let order = match order {
                abi::ORDER_SYNC => Order::Sync,
                abi::ORDER_ASYNC => Order::Async,
                _ => return None,
            };
            program.with_defaults(&read_values(params, values), order)
        })
    }
}

unsafe extern "C" fn program_extension<L: Language>(
    _handle: *const c_void,
    name: *const c_char,
) -> *const c_void {
    // SAFETY: the host passes a C string.
    instance::extension::<L::Instance>(unsafe { CStr::from_ptr(name) })
}

//! Parameters on their way to the host, and their values on the way back.

use std::ffi::CStr;
use std::{ptr, slice};

use super::text::leak_text;
use crate::abi::Growable;
use crate::params::Kind;
use crate::{Param, Set, Value, Values, abi};

pub fn declare(param: &Param) -> abi::Param {
    let plain = abi::Param {
        key: leak_text(param.key),
        default_value: leak_text(&param.default_value().spelled()),
        ..Default::default()
    };
    let ranged = |kind, min, max| abi::Param { kind, min, max, ..plain };
    match param.kind {
        Kind::Integer { min, max, .. } => ranged(abi::KIND_INTEGER, min as f64, max as f64),
        Kind::Real { min, max, .. } => ranged(abi::KIND_REAL, min, max),
        Kind::Set { min, max, .. } => ranged(abi::KIND_SET, min.into(), max.into()),
        Kind::Bool { .. } => abi::Param { kind: abi::KIND_BOOL, ..plain },
        Kind::Text { .. } => abi::Param { kind: abi::KIND_TEXT, ..plain },
        Kind::File { extension } => {
            abi::Param { kind: abi::KIND_FILE, extension: leak_text(extension), ..plain }
        }
        Kind::Choice { keys, .. } => {
            let keys: Vec<_> = keys.iter().map(|key| leak_text(key)).chain([ptr::null()]).collect();
            abi::Param { kind: abi::KIND_CHOICE, choices: keys.leak().as_ptr(), ..plain }
        }
    }
}

/// `values` points to one value for each of `params`.
pub unsafe fn read_values(params: &[Param], values: *const *const abi::Value) -> Values {
    let mut all = Values::new();
    for (index, param) in params.iter().enumerate() {
        // SAFETY: the caller's promise.
        unsafe {
            let value = abi::Value::read(*values.add(index));
            all = all.with(param.key, read_value(&value));
            if let Some(text) = read_file_text(&value) {
                all.file_texts.insert(param.key.to_owned(), text);
            }
        }
    }
    all
}

unsafe fn read_value(value: &abi::Value) -> Value {
    // SAFETY: `text` is never null.
    let text = unsafe { CStr::from_ptr(value.text) }.to_string_lossy().into_owned();
    match value.kind {
        abi::KIND_INTEGER => Value::Integer(value.integer),
        abi::KIND_REAL => Value::Real(value.real),
        abi::KIND_BOOL => Value::Bool(value.integer != 0),
        abi::KIND_SET => Value::Set(Set::from_bits(value.set)),
        abi::KIND_FILE => {
            // SAFETY: `data` is never null, and holds `data_length` bytes.
            Value::File(
                text,
                unsafe { slice::from_raw_parts(value.data, value.data_length) }.into(),
            )
        }
        _ => Value::Text(text),
    }
}

unsafe fn read_file_text(value: &abi::Value) -> Option<String> {
    if value.file_text.is_null() {
        return None;
    }
    let length = value.file_text_length as usize;
    // SAFETY: the text holds that many bytes.
    let bytes = unsafe { slice::from_raw_parts(value.file_text.cast(), length) };
    Some(String::from_utf8_lossy(bytes).into_owned())
}

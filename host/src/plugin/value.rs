//! A parameter's value in the form that a rule's `create` receives.

use std::ffi::CString;
use std::ptr;

use rulelab_sdk::abi;

use super::text::c_string;
use crate::format::decode;
use crate::world::{Description, Param, ParamKind, Params, Value};

/// Calls `body` with one value for each of the rule's parameters, in their order.
pub fn with_values<T>(
    description: &Description,
    abi_minor: u16,
    params: &Params,
    body: impl FnOnce(*const *const abi::Value) -> T,
) -> T {
    // The header promises a rule that values lie within their limits, and `adapt` clamps them.
    let params = description.adapt(params);
    let mut owned_values = Vec::new();
    for param in &description.params {
        owned_values.push(OwnedValue::new(param, &params[&param.key], abi_minor));
    }
    let values: Vec<abi::Value> = owned_values.iter().map(OwnedValue::as_abi).collect();
    let pointers: Vec<*const abi::Value> = values.iter().map(ptr::from_ref).collect();
    body(pointers.as_ptr())
}

/// Owns the strings that an [`abi::Value`] points to.
struct OwnedValue<'a> {
    param: &'a Param,
    value: &'a Value,
    key: CString,
    text: CString,
    /// A file's decoded contents and a final zero byte. It is no `CString`, as it may hold others.
    file_text: Option<String>,
}

impl<'a> OwnedValue<'a> {
    /// `abi_minor` is the rule's. A rule built for ABI 1.0 cannot see a file's text, so no time or
    /// memory is spent on decoding for it.
    fn new(param: &'a Param, value: &'a Value, abi_minor: u16) -> Self {
        let text = match value {
            Value::Text(text) | Value::File { name: text, .. } => c_string(text),
            _ => CString::default(),
        };
        let file_text = match value {
            Value::File { contents, .. } if abi_minor >= 1 => {
                Some([&*decode(contents), "\0"].concat())
            }
            _ => None,
        };
        Self { param, value, key: c_string(&param.key), text, file_text }
    }

    /// The result's pointers are valid as long as `self` lives.
    fn as_abi(&self) -> abi::Value {
        let mut raw = abi::Value::default();
        raw.key = self.key.as_ptr();
        raw.text = self.text.as_ptr();
        // The header promises that `data` is never NULL.
        raw.data = c"".as_ptr().cast();
        match (self.value, &self.param.kind) {
            (&Value::Integer(number), _) => {
                raw.kind = abi::KIND_INTEGER;
                raw.integer = number;
            }
            (&Value::Real(number), _) => {
                raw.kind = abi::KIND_REAL;
                raw.real = number;
            }
            (&Value::Bool(on), _) => {
                raw.kind = abi::KIND_BOOL;
                raw.integer = on.into();
            }
            (&Value::Set(bits), _) => {
                raw.kind = abi::KIND_SET;
                raw.set = bits;
            }
            (Value::Text(chosen), ParamKind::Choice(keys)) => {
                raw.kind = abi::KIND_CHOICE;
                raw.integer = keys.iter().position(|key| key == chosen).unwrap_or(0) as i64;
            }
            (Value::Text(_), _) => raw.kind = abi::KIND_TEXT,
            (Value::File { contents, .. }, _) => {
                raw.kind = abi::KIND_FILE;
                raw.data = contents.as_ptr();
                raw.data_length = contents.len();
            }
        }
        if let Some(text) = &self.file_text {
            raw.file_text = text.as_ptr().cast();
            raw.file_text_length = text.len() as u64 - 1;
        }
        raw
    }
}

//! What an instance has declared, kept in the form that the host reads.

use std::ffi::{CString, c_char};
use std::{ptr, slice};

use super::text::c_string;
use crate::{Field, Measures, abi};

/// An instance's fields, in the form that the host reads.
pub struct DeclaredFields {
    pub fields: Vec<abi::Field>,
    /// The names and origins that `fields` point to.
    _texts: Vec<CString>,
}

impl DeclaredFields {
    pub fn new(declared: &[Field]) -> Self {
        let mut texts = Vec::new();
        let mut keep = |text: &str| {
            texts.push(c_string(text));
            texts[texts.len() - 1].as_ptr()
        };
        let mut fields = Vec::new();
        for field in declared {
            fields.push(abi::Field {
                name: keep(&field.name),
                rest: field.rest,
                low: field.low,
                high: field.high,
                origin: field.origin.as_deref().map_or(ptr::null(), &mut keep),
                ..Default::default()
            });
        }
        Self { fields, _texts: texts }
    }

    pub fn count(&self) -> usize {
        self.fields.len()
    }

    /// The host's pointer for each field. There are none if `list` is null.
    #[inline(always)]
    pub unsafe fn pointers<'a, P>(&self, list: *const P) -> &'a [P] {
        if list.is_null() {
            return &[];
        }
        // SAFETY: the caller has the list from the host, which knows of this many fields.
        unsafe { slice::from_raw_parts(list, self.count()) }
    }
}

/// An instance's measures, in the form that the host reads.
pub struct DeclaredMeasures {
    pub names: Vec<CString>,
    /// One for each name, then null.
    pub pointers: Vec<*const c_char>,
    pub quantities: usize,
    pub range: u16,
}

impl DeclaredMeasures {
    pub fn new(measures: Measures, rule_range: u16) -> Self {
        let names: Vec<CString> = measures.names.iter().map(|name| c_string(name)).collect();
        Self {
            pointers: names.iter().map(|name| name.as_ptr()).chain([ptr::null()]).collect(),
            names,
            quantities: measures.quantities,
            range: measures.range.unwrap_or(rule_range).max(1),
        }
    }
}

//! The extension "fields".

use std::ffi::c_void;

use super::boxed::unbox;
use crate::abi::{self, Growable};
use crate::language::Instance;

pub fn table<I: Instance>() -> abi::Fields {
    abi::Fields { describe: Some(describe::<I>), ..Default::default() }
}

unsafe extern "C" fn describe<I: Instance>(instance: *const c_void, list: *mut abi::FieldList) {
    // SAFETY: the instance is alive.
    let fields = unsafe { &unbox::<I>(instance).fields.fields };
    if fields.is_empty() {
        return;
    }
    let count = u32::try_from(fields.len()).unwrap_or(u32::MAX);
    // SAFETY: `list` points to the host's variable.
    unsafe { abi::FieldList { count, fields: fields.as_ptr(), ..Default::default() }.write(list) };
}

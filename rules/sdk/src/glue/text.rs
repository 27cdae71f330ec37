//! Text for the host: answers, error messages and caught panics.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

use crate::abi::{self, Growable};

thread_local! {
    static LAST_PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Keeps the place and the message of each panic for [`guard`]. A dynamic library has its own copy
/// of std, so the hook sees only the plugin's panics.
pub fn note_panics() {
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map_or(String::new(), |at| format!(" at {at}"));
        let message = panic.payload_as_str().unwrap_or("no message");
        LAST_PANIC.set(format!("panicked{place}: {message}"));
    }));
}

/// Turns an error or a panic into a status and a message, since nothing may unwind into C.
pub unsafe fn guard(error: *mut abi::Text, body: impl FnOnce() -> Result<i32, String>) -> i32 {
    let message = match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(status)) => return status,
        Ok(Err(message)) => message,
        Err(_) => LAST_PANIC.take(),
    };
    // SAFETY: the caller passes the host's buffer.
    unsafe { write(error, &message) };
    abi::ERROR
}

pub unsafe fn answer(buffer: *mut abi::Text, body: impl FnOnce() -> Option<String>) -> i32 {
    // SAFETY: the caller passes the host's buffer.
    unsafe {
        guard(buffer, || {
            let Some(text) = body() else { return Ok(abi::NONE) };
            write(buffer, &text);
            Ok(abi::OK)
        })
    }
}

unsafe fn write(buffer: *mut abi::Text, text: &str) {
    // SAFETY: the buffer holds `capacity` bytes, which is at least one.
    unsafe {
        let buffer = abi::Text::read(buffer);
        let length = text.floor_char_boundary(buffer.capacity as usize - 1);
        ptr::copy_nonoverlapping(text.as_ptr(), buffer.data.cast(), length);
        *buffer.data.add(length) = 0;
    }
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

pub fn leak_text(text: &str) -> *const c_char {
    c_string(text).into_raw()
}

pub fn leak<T>(value: T) -> *const T {
    Box::into_raw(Box::new(value))
}

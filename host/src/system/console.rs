//! Windows has two kinds of program: one always gets a console, and the other never does by itself.
//! A package has rulelab as both, so that a double click opens only the window.
#![allow(unsafe_code)]

#[cfg(windows)]
use windows_sys::Win32::System::Console::{
    ATTACH_PARENT_PROCESS, AttachConsole, GetConsoleProcessList, GetStdHandle, STD_ERROR_HANDLE,
};

/// Lets a program of the second kind print in the console that it was started from, if any.
pub fn attach_to_parent() {
    #[cfg(windows)]
    // SAFETY: the call has no preconditions. It fails, and changes nothing, if there is a console
    // already. Streams that were redirected stay so.
    unsafe {
        AttachConsole(ATTACH_PARENT_PROCESS);
    }
}

#[cfg(windows)]
pub(super) fn exists() -> bool {
    let mut process = 0;
    // SAFETY: the list has room for the one entry that is asked for.
    unsafe { GetConsoleProcessList(&mut process, 1) != 0 }
}

/// Whether what goes to standard error is lost, as after a double click on Windows or macOS.
pub fn is_error_stream_lost() -> bool {
    #[cfg(windows)]
    // SAFETY: the call has no preconditions.
    let is_lost = unsafe { GetStdHandle(STD_ERROR_HANDLE).is_null() };
    // On macOS the Finder's programs are children of the first process, and have no terminal.
    #[cfg(unix)]
    let is_lost = cfg!(target_os = "macos")
        && std::os::unix::process::parent_id() == 1
        && std::env::var_os("TERM").is_none();
    is_lost
}

//! Waits for input with a timeout. miniquad cannot, and an idle window would have to keep drawing
//! to stay responsive.
#![allow(unsafe_code)]

use std::time::Duration;

/// On Linux, this holds the process's connections to an X server.
pub struct InputWaiter {
    #[cfg(target_os = "linux")]
    sockets: Vec<i32>,
}

impl InputWaiter {
    /// Call this once the window is open.
    pub fn new() -> Self {
        Self {
            #[cfg(target_os = "linux")]
            sockets: (3..256).filter(|&descriptor| leads_to_x11(descriptor)).collect(),
        }
    }

    /// Whether input arrived within `timeout`; `None`, at once, if there is no way to tell.
    #[cfg(target_os = "linux")]
    pub fn wait(&self, timeout: Duration) -> Option<bool> {
        if self.sockets.is_empty() {
            return None;
        }
        let wait_for = |&fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
        let mut waits: Vec<_> = self.sockets.iter().map(wait_for).collect();
        let milliseconds = timeout.as_millis() as i32;
        // SAFETY: the array has the stated length, and polling reads nothing from a descriptor.
        let ready = unsafe { libc::poll(waits.as_mut_ptr(), waits.len() as _, milliseconds) };
        Some(ready != 0)
    }

    #[cfg(windows)]
    pub fn wait(&self, timeout: Duration) -> Option<bool> {
        use windows_sys::Win32::Foundation::WAIT_TIMEOUT;
        use windows_sys::Win32::UI::WindowsAndMessaging::{
            MWMO_INPUTAVAILABLE, MsgWaitForMultipleObjectsEx, QS_ALLINPUT,
        };

        let milliseconds = timeout.as_millis() as u32;
        // SAFETY: with no handles, the call only looks at this thread's messages.
        let result = unsafe {
            MsgWaitForMultipleObjectsEx(
                0,
                std::ptr::null(),
                milliseconds,
                QS_ALLINPUT,
                MWMO_INPUTAVAILABLE,
            )
        };
        Some(result != WAIT_TIMEOUT)
    }

    #[cfg(not(any(target_os = "linux", windows)))]
    pub fn wait(&self, _timeout: Duration) -> Option<bool> {
        None
    }
}

#[cfg(target_os = "linux")]
fn leads_to_x11(descriptor: i32) -> bool {
    let mut address = [0u8; size_of::<libc::sockaddr_storage>()];
    let mut length = address.len() as libc::socklen_t;
    // SAFETY: the kernel writes at most `length` bytes, and fails on a bad descriptor.
    let found =
        unsafe { libc::getpeername(descriptor, address.as_mut_ptr().cast(), &mut length) } == 0;
    found && address.windows(9).any(|part| part == b".X11-unix")
}

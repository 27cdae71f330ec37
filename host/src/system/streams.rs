//! Keeps foreign code in this process away from its standard input and output.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;

/// Returns standard input and output, for the caller alone. From then on, whatever is printed goes
/// to standard error, unbuffered, and nothing can be read. Call this before any thread starts.
#[cfg(unix)]
pub fn take() -> io::Result<(File, File)> {
    use std::os::fd::{AsFd, AsRawFd};

    unsafe extern "C" {
        #[cfg_attr(target_os = "macos", link_name = "__stdoutp")]
        static stdout: *mut libc::FILE;
    }
    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    let nothing = File::open("/dev/null")?;
    // SAFETY: the standard descriptors stay open, and nothing has used C's stream yet.
    unsafe {
        if libc::dup2(nothing.as_raw_fd(), 0) < 0 || libc::dup2(2, 1) < 0 {
            return Err(io::Error::last_os_error());
        }
        libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IONBF, 0);
    }
    Ok((input.into(), output.into()))
}

/// As on Unix. Errors also go to standard error from then on, where Windows would show a dialog and
/// wait, so that a crash would look like a hang.
#[cfg(windows)]
pub fn take() -> io::Result<(File, File)> {
    use std::os::windows::io::{AsRawHandle, FromRawHandle, IntoRawHandle};

    use windows_sys::Win32::Foundation::{
        HANDLE_FLAG_INHERIT, HANDLE_FLAG_PROTECT_FROM_CLOSE, SetHandleInformation,
    };
    use windows_sys::Win32::System::Console::{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};
    use windows_sys::Win32::System::Diagnostics::Debug::{
        SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
    };

    let input = io::stdin().as_raw_handle();
    let output = io::stdout().as_raw_handle();
    let nothing = File::open("NUL")?.into_raw_handle();
    // SAFETY: the two handles are open, and nothing else uses them once they have been replaced.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
        // Each C runtime takes these for its own, and would close them.
        for handle in [input, output] {
            let flags = HANDLE_FLAG_PROTECT_FROM_CLOSE | HANDLE_FLAG_INHERIT;
            SetHandleInformation(handle, flags, HANDLE_FLAG_PROTECT_FROM_CLOSE);
        }
        // Visual Studio's libraries use the first, and those of many versions of GCC the second.
        for name in ["ucrtbase.dll", "msvcrt.dll"] {
            redirect_c_runtime(name).map_err(io::Error::other)?;
        }
        SetStdHandle(STD_INPUT_HANDLE, nothing);
        SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle());
        Ok((File::from_raw_handle(input), File::from_raw_handle(output)))
    }
}

/// # Safety
///
/// `name` must be one of Windows' own C runtimes, and nothing may have used its streams yet.
#[cfg(windows)]
unsafe fn redirect_c_runtime(name: &str) -> Result<(), libloading::Error> {
    use std::ffi::c_char;

    /// The older runtime has its streams in an array of these.
    type Stream = [usize; 6];
    const ERRORS_TO_STANDARD_ERROR: i32 = 1;

    // SAFETY: these are the functions' documented signatures, and the library is never unloaded.
    unsafe {
        let runtime = Box::leak(Box::new(libloading::Library::new(name)?));
        let open = runtime.get::<unsafe extern "C" fn(*const c_char, i32, ...) -> i32>("_open")?;
        let dup2 = runtime.get::<unsafe extern "C" fn(i32, i32) -> i32>("_dup2")?;
        dup2(open(c"NUL".as_ptr(), libc::O_RDONLY), 0);
        dup2(2, 1);
        runtime.get::<unsafe extern "C" fn(i32) -> i32>("_set_error_mode")?(
            ERRORS_TO_STANDARD_ERROR,
        );

        let setvbuf = runtime
            .get::<unsafe extern "C" fn(*mut Stream, *mut c_char, i32, usize) -> i32>("setvbuf")?;
        for index in [1, 2] {
            let stream =
                match runtime.get::<unsafe extern "C" fn(u32) -> *mut Stream>("__acrt_iob_func") {
                    Ok(stream_at) => stream_at(index),
                    Err(_) => runtime.get::<unsafe extern "C" fn() -> *mut Stream>("__iob_func")?()
                        .add(index as usize),
                };
            setvbuf(stream, std::ptr::null_mut(), libc::_IONBF, 0);
        }
    }
    Ok(())
}

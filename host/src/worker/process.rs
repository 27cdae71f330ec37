//! What std cannot do for a process: the only unsafe code outside `plugin` and vector loops.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::process::{Child, Command};
use std::time::Duration;

use crate::plugin::Beacon;

/// Takes standard input and output for the protocol, where a rule cannot disturb them. Whatever
/// a rule prints then goes to standard error, unbuffered, and it reads nothing.
pub fn take_standard_streams() -> io::Result<(File, File)> {
    #[cfg(unix)]
    let (input, output, nothing) = {
        use std::os::fd::AsFd;
        (
            io::stdin().as_fd().try_clone_to_owned()?,
            io::stdout().as_fd().try_clone_to_owned()?,
            c"/dev/null",
        )
    };
    #[cfg(windows)]
    let (input, output, nothing) = {
        use std::os::windows::io::AsHandle;
        (
            io::stdin().as_handle().try_clone_to_owned()?,
            io::stdout().as_handle().try_clone_to_owned()?,
            c"NUL",
        )
    };
    // SAFETY: these replace the standard descriptors, which stay open, before any thread starts.
    if unsafe {
        libc::dup2(libc::open(nothing.as_ptr(), libc::O_RDONLY), 0) < 0 || libc::dup2(2, 1) < 0
    } {
        return Err(io::Error::last_os_error());
    }
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        unsafe extern "C" {
            #[cfg_attr(target_os = "macos", link_name = "__stdoutp")]
            static stdout: *mut libc::FILE;
        }
        // SAFETY: nothing has used C's stream yet.
        unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IONBF, 0) };
    }
    Ok((input.into(), output.into()))
}

/// The signals with which a terminal, a scheduler or the system asks a program to end.
#[cfg(unix)]
pub const TERMINATION_SIGNALS: [i32; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

/// Whether the process was started with this signal ignored, as `nohup` does for SIGHUP.
#[cfg(unix)]
pub fn is_signal_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Starts a child that no termination signal reaches. A scheduler signals every process of a job,
/// and the host can save the world only while the worker lives.
#[cfg(unix)]
pub fn spawn_shielded(command: &mut Command) -> io::Result<Child> {
    // A child inherits the mask of the thread that starts it, so it is never unshielded.
    // SAFETY: both sets are initialized before they are read, and only this thread is affected.
    unsafe {
        let mut blocked: libc::sigset_t = std::mem::zeroed();
        let mut previous: libc::sigset_t = std::mem::zeroed();
        libc::sigemptyset(&mut blocked);
        for signal in TERMINATION_SIGNALS {
            libc::sigaddset(&mut blocked, signal);
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, &blocked, &mut previous);
        let child = command.spawn();
        libc::pthread_sigmask(libc::SIG_SETMASK, &previous, std::ptr::null_mut());
        child
    }
}

/// Starts a child that the console's Ctrl+C does not reach.
#[cfg(windows)]
pub fn spawn_shielded(command: &mut Command) -> io::Result<Child> {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP).spawn()
}

/// Ends the process at once. `exit` would run the rule's own clean-up, which may hang.
pub fn exit_now() -> ! {
    // SAFETY: it takes no pointers and does not return.
    unsafe { libc::_exit(0) }
}

/// A beacon in a file, which the host and the worker both map.
pub struct SharedBeacon(memmap2::MmapRaw);

impl SharedBeacon {
    pub fn open(path: &std::path::Path) -> io::Result<Self> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if file.metadata()?.len() == 0 {
            // Written, not just sized: touching a hole on a full disk would be a crash.
            io::Write::write_all(&mut &file, &[0; size_of::<Beacon>()])?;
        }
        memmap2::MmapOptions::new().len(size_of::<Beacon>()).map_raw(&file).map(Self)
    }

    pub fn get(&self) -> &Beacon {
        // SAFETY: the map is page-aligned and large enough, any bytes are a valid beacon, and
        // both processes use only its atomics. The file is in a private folder.
        unsafe { &*self.0.as_ptr().cast() }
    }
}

/// The process's connections to an X server. The window library offers no way to wait for input
/// with a timeout, and without one an idle window must keep redrawing to stay responsive.
#[cfg(target_os = "linux")]
pub struct InputSockets(Vec<i32>);

#[cfg(target_os = "linux")]
impl InputSockets {
    /// Call this once the window is open.
    pub fn find() -> Self {
        let is_x11 = |&descriptor: &i32| {
            let mut address = [0u8; size_of::<libc::sockaddr_storage>()];
            let mut length = address.len() as libc::socklen_t;
            // SAFETY: the kernel writes at most `length` bytes, and fails on a bad descriptor.
            let found =
                unsafe { libc::getpeername(descriptor, address.as_mut_ptr().cast(), &mut length) }
                    == 0;
            found && address.windows(9).any(|part| part == b".X11-unix")
        };
        Self((3..256).filter(is_x11).collect())
    }

    /// Whether input arrived within `timeout`; `None`, at once, if there is no way to tell.
    pub fn wait(&self, timeout: Duration) -> Option<bool> {
        let mut waits: Vec<_> = self
            .0
            .iter()
            .map(|&fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 })
            .collect();
        if waits.is_empty() {
            return None;
        }
        let milliseconds = timeout.as_millis() as i32;
        // SAFETY: the array has the stated length, and polling reads nothing from a descriptor.
        let ready = unsafe { libc::poll(waits.as_mut_ptr(), waits.len() as _, milliseconds) };
        Some(ready != 0)
    }
}

#[cfg(not(target_os = "linux"))]
pub struct InputSockets;

#[cfg(not(target_os = "linux"))]
impl InputSockets {
    pub fn find() -> Self {
        Self
    }

    pub fn wait(&self, _: Duration) -> Option<bool> {
        None
    }
}

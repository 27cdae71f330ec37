//! The ways in which a terminal, a scheduler or the system asks a program to end.
#![allow(unsafe_code)]

#[cfg(unix)]
pub use self::unix::{catch, spawn_shielded};
#[cfg(windows)]
pub use self::windows::{catch, spawn_shielded};

#[derive(Clone, Copy, PartialEq)]
pub enum Signal {
    /// Ctrl+C, or a scheduler's SIGTERM.
    Interrupt,
    /// The terminal has been closed.
    HangUp,
}

#[cfg(unix)]
mod unix {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use super::Signal;

    const TERMINATION_SIGNALS: [i32; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

    /// From now on a signal only calls `handler`, on another thread. Call this once.
    pub fn catch(handler: fn(Signal)) -> io::Result<()> {
        // Whoever has had one signal ignored, as `nohup` does, still wants the others caught.
        let wanted = TERMINATION_SIGNALS.into_iter().filter(|&signal| !is_ignored(signal));
        let mut signals = signal_hook::iterator::Signals::new(wanted)?;
        std::thread::spawn(move || {
            for signal in signals.forever() {
                handler(if signal == libc::SIGHUP { Signal::HangUp } else { Signal::Interrupt });
            }
        });
        Ok(())
    }

    fn is_ignored(signal: i32) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }

    /// Starts a child that no termination signal reaches. A scheduler signals every process of a job,
    /// and the host can save the world only while the worker lives.
    pub fn spawn_shielded(command: &mut Command) -> io::Result<Child> {
        command.process_group(0);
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
}

#[cfg(windows)]
mod windows {
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::OnceLock;
    use std::{io, thread};

    use windows_sys::Win32::System::Console::{
        CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler,
    };
    use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, DETACHED_PROCESS};

    use super::Signal;

    static HANDLER: OnceLock<fn(Signal)> = OnceLock::new();

    /// From now on a signal only calls `handler`, on another thread. Call this once.
    pub fn catch(handler: fn(Signal)) -> io::Result<()> {
        HANDLER.get_or_init(|| handler);
        // SAFETY: the function lives as long as the process, and may run on any thread.
        if unsafe { SetConsoleCtrlHandler(Some(on_console_event), 1) } == 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(())
    }

    extern "system" fn on_console_event(event: u32) -> i32 {
        let Some(handler) = HANDLER.get() else { return 0 };
        if event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT {
            handler(Signal::Interrupt);
            return 1;
        }
        handler(Signal::HangUp);
        // Windows ends the process as soon as this returns, and otherwise after five seconds.
        loop {
            thread::park();
        }
    }

    /// Starts a child with no console, so that neither Ctrl+C nor the console's closing reaches it.
    pub fn spawn_shielded(command: &mut Command) -> io::Result<Child> {
        command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP).spawn()
    }
}

//! How a worker ended.

use std::fmt::{self, Display};
use std::process::ExitStatus;
use std::time::Duration;

use crate::plugin::{Call, Reading};
use crate::world::Advice;

/// The worker is gone, and its world with it.
#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: Cause,
    /// The call into the rule that was under way.
    pub call: Option<Call>,
    /// The last generation that was whole.
    pub generation: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// The process did not start, or the library did not load, for this reason.
    CannotStart(String),
    /// The rule returned this error from a step or a measure.
    Reported(String),
    /// One call took longer than this.
    Hang(Duration),
    /// The system or a user killed the process, so the rule may be innocent.
    Killed,
    #[cfg(unix)]
    Signal(i32),
    Exit(i32),
    /// The process lives, but its pipe is closed or carries nonsense.
    NoAnswer,
}

impl Fault {
    pub(super) fn new(cause: Cause, reading: Reading) -> Self {
        let call = match (&cause, reading.last_call) {
            (Cause::Reported(_), Some(Call::Measure)) => Some(Call::Measure),
            (Cause::Reported(_), _) => Some(Call::Step),
            _ => reading.call,
        };
        Self { cause, call, generation: reading.generation }
    }

    pub(super) fn cannot_start(reason: String) -> Self {
        Self { cause: Cause::CannotStart(reason), call: None, generation: 0 }
    }

    pub fn is_hang(&self) -> bool {
        matches!(self.cause, Cause::Hang(_))
    }

    /// The words that follow the verb in the message, with a space in front.
    fn place(&self) -> String {
        match self.call {
            Some(Call::Load) => " while loading".into(),
            Some(Call::Create) => " in `create`".into(),
            Some(Call::Destroy) => " in `destroy`".into(),
            Some(Call::Notation) => " on a rule string".into(),
            Some(Call::Start) => " in `start`".into(),
            Some(Call::Step) => format!(" at generation {}", self.generation),
            Some(Call::Measure) => format!(" while measuring generation {}", self.generation),
            None => String::new(),
        }
    }
}

impl Cause {
    pub(super) fn of_exit(status: ExitStatus) -> Self {
        #[cfg(unix)]
        match std::os::unix::process::ExitStatusExt::signal(&status) {
            Some(libc::SIGKILL) => return Self::Killed,
            Some(signal) => return Self::Signal(signal),
            None => {}
        }
        status.code().map_or(Self::NoAnswer, Self::Exit)
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = self.place();
        match &self.cause {
            Cause::CannotStart(reason) => f.write_str(reason),
            Cause::Reported(message) => write!(f, "the rule failed{place}: {message}"),
            Cause::Hang(timeout) => write!(
                f,
                "the rule hung{place}: one call took over {} s; if it is only slow, {}",
                timeout.as_secs_f64(),
                Advice::RaiseHangTimeout
            ),
            Cause::Killed => write!(f, "the rule was killed{place}, perhaps for lack of memory"),
            #[cfg(unix)]
            Cause::Signal(signal) => write!(f, "the rule {}{place}", describe_signal(*signal)),
            // Windows reports a crash as a status with the top bit set.
            Cause::Exit(code @ ..0) => {
                write!(f, "the rule {}{place}", describe_exception(*code as u32))
            }
            Cause::Exit(code) => write!(f, "the rule exited with status {code}{place}"),
            Cause::NoAnswer => write!(f, "the rule stopped answering{place}"),
        }
    }
}

#[cfg(unix)]
fn describe_signal(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => "crashed (segmentation fault)".into(),
        libc::SIGABRT => "aborted".into(),
        libc::SIGBUS => "crashed (bus error)".into(),
        libc::SIGFPE => "crashed (division by zero)".into(),
        libc::SIGILL | libc::SIGTRAP => "crashed (illegal instruction)".into(),
        _ => format!("was ended by signal {signal}"),
    }
}

fn describe_exception(code: u32) -> String {
    match code {
        0xc000_0005 => "crashed (segmentation fault)".into(),
        0xc000_001d => "crashed (illegal instruction)".into(),
        0xc000_0094 => "crashed (division by zero)".into(),
        0xc000_00fd => "crashed (stack overflow)".into(),
        0xc000_0409 => "aborted".into(),
        _ => format!("crashed (code {code:#x})"),
    }
}

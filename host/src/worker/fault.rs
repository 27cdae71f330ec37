//! How a worker ended, in words.

use std::fmt::{self, Display};
use std::process::ExitStatus;

use crate::plugin::{Call, Reading};

/// The worker is gone, and its world with it.
#[derive(Clone, Debug)]
pub struct Fault {
    what: String,
    /// What the rule said, if it ended with an error of its own.
    message: Option<String>,
    pub call: Option<Call>,
    /// The last generation that was whole.
    pub generation: u64,
}

impl Fault {
    /// The worker never got as far as a world.
    pub fn at_start(cause: impl Display) -> Self {
        Self { what: cause.to_string(), message: None, call: None, generation: 0 }
    }

    pub(super) fn reported(message: String, reading: Reading) -> Self {
        Self {
            message: Some(message),
            ..Self::new("failed".into(), Reading { call: Some(Call::Step), ..reading })
        }
    }

    pub(super) fn hung(seconds: f64, reading: Reading) -> Self {
        let message =
            format!("one call took over {seconds} s; if it is only slow, raise --hang-timeout");
        Self { message: Some(message), ..Self::new("hung".into(), reading) }
    }

    pub(super) fn ended(status: Option<ExitStatus>, reading: Reading) -> Self {
        #[cfg(unix)]
        if let Some(signal) =
            status.and_then(|status| std::os::unix::process::ExitStatusExt::signal(&status))
        {
            let what = match signal {
                libc::SIGSEGV => "crashed (segmentation fault)".into(),
                libc::SIGABRT => "aborted".into(),
                libc::SIGBUS => "crashed (bus error)".into(),
                libc::SIGFPE => "crashed (division by zero)".into(),
                libc::SIGILL | libc::SIGTRAP => "crashed (illegal instruction)".into(),
                libc::SIGKILL => "was killed, perhaps for lack of memory,".into(),
                _ => format!("was ended by signal {signal}"),
            };
            return Self::new(what, reading);
        }
        let what = match status.and_then(|status| status.code()) {
            // Windows reports a crash as a status with the top bit set.
            Some(code @ ..0) => format!("crashed (code {code:#x})"),
            Some(code) => format!("exited with status {code}"),
            None => "stopped answering".into(),
        };
        Self::new(what, reading)
    }

    pub fn is_hang(&self) -> bool {
        self.what.ends_with("hung")
    }

    fn new(what: String, Reading { call, generation, .. }: Reading) -> Self {
        Self { what: format!("the rule {what}"), message: None, call, generation }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(
            self.what.strip_suffix(',').filter(|_| self.call.is_none()).unwrap_or(&self.what),
        )?;
        match self.call {
            Some(Call::Load) => write!(f, " while loading"),
            Some(Call::Create) => write!(f, " in `create`"),
            Some(Call::Destroy) => write!(f, " in `destroy`"),
            Some(Call::Notation) => write!(f, " on a rule string"),
            Some(Call::Step) => write!(f, " at generation {}", self.generation),
            None => Ok(()),
        }?;
        self.message.as_ref().map_or(Ok(()), |message| write!(f, ": {message}"))
    }
}

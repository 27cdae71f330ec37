//! Ctrl+C, a scheduler's SIGTERM and a closed terminal's SIGHUP, which only ask for an end, so
//! that the work so far can be saved.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::world::{Problem, Result};

/// What shells report for a command that Ctrl+C has ended.
pub const INTERRUPTED_STATUS: u8 = 130;
/// Signals that come closer together than this are one request: `timeout` sends each twice.
const ONE_REQUEST: Duration = Duration::from_secs(1);

static FIRST_SIGNAL: OnceLock<Instant> = OnceLock::new();

pub fn is_interrupted() -> bool {
    FIRST_SIGNAL.get().is_some()
}

/// From now on, the first signal sets [`is_interrupted`]. Call this once.
#[cfg(unix)]
pub fn catch() -> Result<()> {
    use crate::worker::{TERMINATION_SIGNALS, is_signal_ignored};

    // Whoever has had one signal ignored, as `nohup` does, still wants the others caught.
    let wanted = TERMINATION_SIGNALS.into_iter().filter(|&signal| !is_signal_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(wanted).map_err(Problem::new)?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            // A terminal that closes while the files are being written is no reason to lose them.
            if is_second_request() && signal != signal_hook::consts::SIGHUP {
                std::process::exit(INTERRUPTED_STATUS.into());
            }
        }
    });
    Ok(())
}

#[cfg(windows)]
pub fn catch() -> Result<()> {
    let handler = || {
        if is_second_request() {
            std::process::exit(INTERRUPTED_STATUS.into());
        }
    };
    ctrlc::set_handler(handler).map_err(Problem::new)
}

/// Notes a signal, and returns whether it insists on an earlier one, which ends the process at once.
fn is_second_request() -> bool {
    FIRST_SIGNAL.get_or_init(Instant::now).elapsed() > ONE_REQUEST
}

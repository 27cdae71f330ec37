//! Ctrl+C, a scheduler's SIGTERM and a closed terminal, which only ask for an end, so that the work
//! so far can be saved.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::system::signals::{self, Signal};
use crate::world::{Problem, Result};

/// What shells report for a command that Ctrl+C has ended.
pub const INTERRUPTED_STATUS: u8 = 130;
/// Signals that come closer together than this are one request: `timeout` sends each twice.
const ONE_REQUEST: Duration = Duration::from_secs(1);

static FIRST_SIGNAL: OnceLock<Instant> = OnceLock::new();

pub fn is_interrupted() -> bool {
    FIRST_SIGNAL.get().is_some()
}

/// From now on, the first signal sets [`is_interrupted`], and a second ends the process at once.
/// Call this once.
pub fn catch() -> Result<()> {
    signals::catch(on_signal).map_err(Problem::new)
}

fn on_signal(signal: Signal) {
    let is_second_request = FIRST_SIGNAL.get_or_init(Instant::now).elapsed() > ONE_REQUEST;
    // A terminal that closes while the files are being written is no reason to lose them.
    if is_second_request && signal != Signal::HangUp {
        std::process::exit(INTERRUPTED_STATUS.into());
    }
}

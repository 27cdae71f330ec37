//! What the checks share: a budget of time, and the way to report a broken promise.

use std::time::Duration;

/// A slow rule gets fewer rounds.
pub const BUDGET: Duration = Duration::from_millis(300);

pub fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

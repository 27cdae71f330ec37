//! The limit that `--memory` sets.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

/// The most memory that a world may take, whether it is being opened, run or saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryLimit {
    pub mib: u64,
}

impl MemoryLimit {
    pub fn bytes(self) -> usize {
        usize::try_from(self.mib << 20).unwrap_or(usize::MAX)
    }

    /// Refuses `what` if it needs more than the limit.
    pub fn check(self, what: impl Display, bytes: usize) -> Result<(), String> {
        let needed = bytes.div_ceil(1 << 20) as u64;
        if needed <= self.mib {
            return Ok(());
        }
        let limit = self.mib;
        Err(format!("{what} needs {needed} MiB, but the limit is {limit}; raise it with --memory"))
    }
}

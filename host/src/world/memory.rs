//! The limit that `--memory` sets.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::Advice;

/// The most memory that a world may take, whether it is being opened, run or saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryLimit {
    pub mib: u64,
}

impl MemoryLimit {
    /// More than any machine has.
    pub const UNLIMITED: Self = Self { mib: 1 << 30 };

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
        Err(format!("{what} needs {needed} MiB, but the limit is {limit}; {}", Advice::RaiseMemory))
    }

    /// Stops a reader once `what` has outgrown the limit, before its whole size is known.
    ///
    /// A file holds a little besides its cells. One more MiB is allowed for that, so that a world
    /// that just fits the limit opens again.
    #[inline]
    pub fn check_so_far(self, what: &str, bytes: usize) -> Result<(), String> {
        if bytes as u64 >> 20 <= self.mib {
            return Ok(());
        }
        let limit = self.mib;
        Err(format!("{what} needs more than the limit, {limit} MiB; {}", Advice::RaiseMemory))
    }
}

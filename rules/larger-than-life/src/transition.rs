//! What a cell counts, and what it becomes for each total.

use super::counts::Counts;
use super::neighborhood::Neighborhood;
use super::states::{ALIVE, DEAD};

pub struct Transition {
    pub neighborhood: Neighborhood,
    pub count_self: bool,
    /// Both are about the neighborhood's total, which a live middle cell always adds to.
    pub birth: Counts,
    pub survival: Counts,
    pub last_state: u8,
}

impl Transition {
    pub fn lives(&self, state: u8, total: u32) -> bool {
        if state == ALIVE { self.survival.contains(total) } else { self.birth.contains(total) }
    }

    #[inline(always)]
    pub fn outcome(&self, state: u8, lives: bool) -> u8 {
        if lives & (state <= ALIVE) {
            ALIVE
        } else if state == DEAD || state == self.last_state {
            DEAD
        } else {
            state + 1
        }
    }
}

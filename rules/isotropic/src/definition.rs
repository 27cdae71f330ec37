//! The two ways to say in which neighborhoods a cell lives.

use rulelab_sdk::isotropic::{Block, CENTER, Conditions, Map};

pub enum Definition {
    Hensel { birth: Conditions, survival: Conditions },
    Map(Map),
}

impl Definition {
    pub fn lives(&self, block: Block) -> bool {
        match self {
            Self::Hensel { birth, .. } if block & CENTER == 0 => birth.hold_in(block),
            Self::Hensel { survival, .. } => survival.hold_in(block),
            Self::Map(map) => map.lives(block),
        }
    }
}

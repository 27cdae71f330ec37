//! Why an edit is refused.

use serde::{Deserialize, Serialize};

/// Why an edit changed nothing.
#[derive(Serialize, Deserialize, Debug)]
pub enum Refusal {
    Because(String),
    /// It would lose this many cells, and the user has not agreed.
    WouldDrop(u128),
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Because(cause) => f.write_str(cause),
            Self::WouldDrop(cells) => write!(f, "{cells} cells would lie outside the world"),
        }
    }
}

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self::Because(cause)
    }
}

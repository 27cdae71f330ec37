//! What the host and a worker say to each other. Both are the same executable, so this can change.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::engine::{Conformance, Summary};
use crate::world::{
    Cells, Census, Description, Edit, Frame, Params, Parsed, Rect, Setup, Speed, Traits, View,
    World,
};

/// Handled in order. Each names the event that answers it; any may get `Refused` instead.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Would the rule take these parameters? `Traits`.
    Inspect(Params),
    /// Could a world with these settings run? `Traits`.
    Admit(Setup),
    /// `Parsed`.
    Parse(String),
    /// The conformance test. `Checked`.
    Check(Params),
    /// `Applied`.
    Edit(Edit),
    /// Runs until further notice, or stops, in the middle of a long step too. No answer.
    Run(Option<Tempo>),
    /// Advances this many generations at full speed. `Advanced`.
    Advance(u64),
    /// `Frame`, once there is something new to see. A later `Look` replaces a waiting one.
    Look(View),
    /// `Frame`, at once.
    Render(View),
    /// `Census`.
    Census,
    /// `Snapshot`.
    Snapshot,
    /// `Copied`.
    Copy(Errand),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tempo {
    /// In steps a second.
    pub speed: Speed,
    /// The generations in a step.
    pub stride: u64,
}

/// Which cells the host wants, and what for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Errand {
    /// With `cut`, the area is to be cleared once the copy is safe.
    Clipboard { area: Rect, cut: bool },
    /// All of them.
    Save(PathBuf),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    /// The first event.
    Loaded(Description),
    /// The rule went wrong. The last event.
    Failed(String),
    /// The request changed nothing, for this reason.
    Refused(String),
    Traits(Traits),
    Parsed(Parsed),
    Checked(Conformance),
    /// With the generations just before and after the edit, and the rule's traits after it.
    Applied {
        before: u64,
        after: u64,
        traits: Traits,
    },
    Advanced {
        time: Duration,
        engine: String,
    },
    Frame(Frame, Status),
    Census(Census),
    Snapshot(World),
    /// Sent now and then while a host is looking.
    Checkpoint(World),
    /// The cells, and their generation.
    Copied(Result<(Cells, u64), String>),
    /// Instead of `Applied`: the edit would lose this many cells, and changed nothing.
    WouldDrop(u128),
    /// The run cannot go on, for this reason. The world is intact.
    Stopped(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub world: Summary,
    /// Measured generations per second, while running.
    pub speed: Option<f64>,
    /// Whether a step is under way.
    pub stepping: bool,
}

pub fn write(out: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let length = postcard::experimental::serialized_size(message).map_err(io::Error::other)?;
    out.write_all(&(length as u64).to_le_bytes())?;
    postcard::to_io(message, &mut *out).map_err(io::Error::other)?;
    out.flush()
}

pub fn read<T: DeserializeOwned>(input: &mut impl Read) -> io::Result<T> {
    let mut length = [0; 8];
    input.read_exact(&mut length)?;
    // Grown as the bytes arrive, so that a garbled length allocates nothing.
    let mut bytes = Vec::new();
    input.take(u64::from_le_bytes(length)).read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}

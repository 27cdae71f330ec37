//! What the host and a worker say to each other. Both are the same executable, so this can change.

use std::io::{self, Read, Write};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::engine::{Conformance, Summary};
use crate::world::{
    Census, Description, Edit, Frame, Params, Parsed, Setup, Speed, Traits, View, World,
};

/// Handled in order. Each names the event that answers it; any may get `Refused` instead.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Could a world with these settings run? `Traits`.
    Admit(Setup),
    /// `Parsed`.
    Parse(String),
    /// The conformance test. `Checked`.
    Check(Params),
    /// `Applied`.
    Edit(Edit),
    /// Runs until further notice, sending a `Checkpoint` now and then, or stops. No answer.
    Run(Option<Speed>),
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
    Checkpoint(World),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub world: Summary,
    /// Measured generations per second, while running.
    pub speed: Option<f64>,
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

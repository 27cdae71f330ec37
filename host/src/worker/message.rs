//! What the host and a worker say to each other. Both are the same executable, so this can change.

use std::io::{self, Read, Write};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::engine::{Conformance, Summary};
use crate::world::{
    Census, Description, Edit, Frame, Params, Parsed, Rect, Sample, Speed, Traits, Verdict, View,
    World, WorldSettings,
};

/// Handled in order. Each names the event that answers it; any may get `Refused` instead.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Would the rule take these parameters? `Traits`.
    Inspect(Params),
    /// Could a world with these settings run? `Traits`.
    Admit(WorldSettings),
    /// `Parsed`.
    Parse(String),
    /// The conformance test. `Checked`.
    Check(Params),
    /// `Applied`.
    Edit(Edit),
    /// Runs until further notice, or stops, in the middle of a long step too. No answer, but an
    /// `Advance` that it cuts short gets its own.
    Run(Option<Tempo>),
    /// Advances this many generations at full speed. `Advanced`.
    Advance(u64),
    /// The same, up to this generation.
    Reach(u64),
    /// `Frame`, once there is something new to see. A later `Look` replaces a waiting one.
    Look(View),
    /// Keeps the host told of one cell's state. `Peeked`, now and with each frame.
    Peek(Option<(i64, i64)>),
    /// What to measure from now on. No answer.
    Watch(Watch),
    /// `Sample`.
    Sample,
    /// `Shot`, when it is due. The world then waits for the next of these.
    Film(Option<Shot>),
    /// `Census`.
    Census,
    /// `Snapshot`.
    Snapshot,
    /// `Extracted`.
    Extract(Extract),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tempo {
    /// In steps a second.
    pub speed: Speed,
    /// The generations in a step.
    pub stride: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Watch {
    Nothing,
    /// For a window: whatever costs little, with the frames; and checkpoints.
    Live,
    /// A sample of this generation and of every nth after it, with `Advanced`.
    Rows(u64),
    /// Every generation is judged, and a verdict ends the run.
    Verdict,
}

/// A frame of an animation, to be taken after this many more generations.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    pub view: View,
    pub after: u64,
}

/// What the host wants a copy of.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Extract {
    /// The world with only the cells of this area.
    Area(Rect),
    World,
    Picture(View),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Extraction {
    World(World),
    Picture(Frame),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Advanced {
    /// Spent on stepping and measuring.
    pub time: Duration,
    pub engine: String,
    pub samples: Vec<Sample>,
    pub verdict: Option<Verdict>,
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
    Advanced(Advanced),
    /// With the samples since the last frame.
    Frame(Frame, Status, Vec<Sample>),
    Peeked((i64, i64), u8),
    Sample(Sample),
    Shot(Frame),
    Census(Census),
    Snapshot(World),
    /// Sent now and then to a window, and right after an edit that begins a run from old cells.
    Checkpoint(World),
    Extracted(Result<Extraction, String>),
    /// Instead of `Applied`: the edit would lose this many cells, and changed nothing.
    WouldDrop(u128),
    /// The run cannot go on, for this reason. The world is intact. It stands in for `Advanced`,
    /// whose samples come with the next.
    Stopped(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub world: Summary,
    /// Measured generations per second, while running.
    pub speed: Option<f64>,
    /// Whether a step is under way.
    pub stepping: bool,
    pub verdict: Option<Verdict>,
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

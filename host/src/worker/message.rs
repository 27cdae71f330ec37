//! What the host and a worker say to each other. Both are the same executable, so this can change.

use std::io::{self, Read, Write};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::request::{AnyReply, AnyRequest};
use super::{Judging, Watch};
use crate::engine::{Resources, Summary};
use crate::world::{
    AreaCount, Description, Frame, PeekedCell, Rect, Sample, Script, Speed, Syntax, Verdict, View,
    World,
};

/// What a worker is told before anything else.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub resources: Resources,
    /// What to run, if the library is a language.
    pub script: Option<Script>,
}

/// What a worker has found in its library.
#[derive(Debug, Serialize, Deserialize)]
pub enum Contents {
    Rule(Description),
    /// There was no script, so the worker has nothing more to do.
    Language(Syntax),
}

/// From the host to the worker, which handles them in order.
#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    /// Gets an `Event::Reply` before the next message is read.
    Ask(AnyRequest),
    /// Replaces the world's motion, in the middle of a long step too.
    Move(Motion),
    /// Gets an `Event::Frame` once there is something new to see. It replaces a waiting `Look`.
    Look(View),
    /// Gets an `Event::Peeked` with what this cell holds, now and with each frame.
    Peek(Option<(i64, i64)>),
    /// Gets an `Event::Counted` for this area, now and as the world changes.
    Count(Option<Rect>),
    /// Says what to measure from now on.
    Watch(Watch),
    /// Changes only that part of the watch, and keeps what has been seen so far.
    Judge(Judging),
    /// Gets an `Event::Captured` when it is due. The world then waits for the next `Capture`.
    Capture(Option<CaptureRequest>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Motion {
    Stop,
    Run(Tempo),
    /// Computes at full speed up to this generation. It ends with an `Event::Advanced`, also when
    /// a `Stop` cuts it short.
    AdvanceTo(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tempo {
    /// In steps a second.
    pub speed: Speed,
    /// The generations in a step.
    pub stride: u64,
}

/// A frame of an animation, to be taken after this many more generations.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaptureRequest {
    pub view: View,
    pub after: u64,
    /// Whether the view moves, on the plane, to have the pattern in its middle.
    pub follows: bool,
}

/// From the worker to the host.
#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    /// The first event.
    Loaded(Contents),
    /// The rule reported an error. This is the last event.
    Failed(String),
    Reply(AnyReply),
    Advanced(Advanced),
    /// A `Motion::Run` has ended by itself.
    Stopped(EarlyEnd),
    /// With the samples since the last frame.
    Frame(Frame, Status, Vec<Sample>),
    Peeked(PeekedCell),
    Counted(AreaCount),
    Captured(Frame),
    /// Sent now and then under `Sampling::Live`, so that a replay has little to compute.
    Checkpoint(World),
}

/// How a `Motion::AdvanceTo` ended.
#[derive(Debug, Serialize, Deserialize)]
pub struct Advanced {
    pub generation: u64,
    pub early_end: Option<EarlyEnd>,
    /// The time spent on stepping and measuring.
    pub time: Duration,
    pub engine: String,
    pub samples: Vec<Sample>,
    pub verdict: Option<Verdict>,
}

/// Why a motion has ended by itself. The world is intact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EarlyEnd {
    Limit(String),
    /// The watch's condition holds at this generation.
    Condition(u64),
}

impl Advanced {
    pub fn limit(&self) -> Option<&str> {
        match &self.early_end {
            Some(EarlyEnd::Limit(limit)) => Some(limit),
            Some(EarlyEnd::Condition(_)) | None => None,
        }
    }

    pub fn has_met_condition(&self) -> bool {
        matches!(self.early_end, Some(EarlyEnd::Condition(_)))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub world: Summary,
    /// Measured generations per second, while running.
    pub speed: Option<f64>,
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

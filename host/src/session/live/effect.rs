//! What a session asks of the window in turn.

use std::path::PathBuf;

use crate::catalog::Editable;
use crate::session::RunConfig;
use crate::world::{Clip, Identification, Problem, Rect, Result, WorldSettings};

#[derive(Debug)]
pub enum Effect {
    /// Moves the camera of this rule.
    MoveCamera(String, Framing),
    /// A move was refused, so the selection is still here.
    RestoreSelection(Rect),
    CopyToClipboard(String),
    /// Lets the user place a pasted pattern, or open its text as a new world.
    FloatPaste(Clip, String),
    /// Shows a piece of good news for a moment.
    Remark(String),
    /// The file of an `OpenRequest::File` is now shown.
    Opened(PathBuf),
    /// The answer to `Command::Identify`.
    Identified(Result<Identification>),
    /// A rule has been started or copied, and this is its source.
    RuleCreated(Editable),
    /// Why `Command::NewRule` has made none.
    NewRuleRefused(Problem),
    /// The outcome of `Command::PrepareToQuit`, with what could not be saved.
    ReadyToQuit {
        unsaved: Vec<Problem>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    pub area: Rect,
    /// `None` to fit the area.
    pub cell_pixels: Option<f64>,
    /// Whether to keep `cell_pixels` even where the area would almost fit.
    pub exact: bool,
    pub follow: bool,
    pub center: Option<[f64; 2]>,
}

impl Framing {
    pub(super) fn fitting(area: Rect) -> Self {
        Self { area, cell_pixels: None, center: None, exact: false, follow: false }
    }

    /// The view with which a run begins.
    pub(super) fn of(config: &RunConfig, settings: &WorldSettings) -> Self {
        Self {
            area: config.start.area(settings),
            cell_pixels: config.viewpoint.cell_pixels,
            center: config.viewpoint.center,
            follow: config.viewpoint.follow,
            exact: false,
        }
    }
}

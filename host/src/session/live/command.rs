//! Everything that the window can ask of a session.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::NoticeKind;
use crate::catalog::{Brush, Template, Viewpoint};
use crate::session::{Direction, Limits, SettingsChange};
use crate::world::{
    Appearance, Clip, Condition, Palette, Problem, Rect, Speed, Stroke, Transform, Value, View,
};

/// Commands take effect in the order in which they were sent, each on the rule shown by then.
#[derive(Clone, Debug)]
pub enum Command {
    Edit(EditCommand),
    Playback(PlaybackCommand),
    /// The shown rule's runs then pause wherever this condition comes to hold. `None` ends that.
    PauseWhen(Option<Condition>),
    /// Changes what is shown of a world that has fields, as far as this chooses anything.
    Show(Appearance),
    /// Gives the states these colors. With `None`, they have those of the rule's controls.
    SetPalette(Option<Palette>),
    Save(SaveCommand),
    /// Undoes or redoes the last action, in whichever rule it was.
    History(Direction),
    /// Shows another rule. Each keeps its own world and settings.
    SelectRule(String),
    /// Sets the parameters from a rule string. Another rule's string switches to that rule.
    SetRuleString(String),
    /// Sets the parameters that this seed picks, and restarts.
    RandomRule(u64),
    Open(OpenRequest),
    NewRule {
        id: String,
        template: Template,
    },
    /// Copies the shown rule and its world under a new id, and goes on with the copy.
    CopyRule,
    /// Looks at the files at once, since the window has just written one.
    Rescan,
    /// Tells what the cells of an area would be if they were alone, or else what the world is.
    Identify(Option<Rect>),
    StopIdentifying,
    Copy(Rect),
    Cut(Rect),
    /// Shows a problem that the window itself has found with the user's input.
    Report(NoticeKind, Problem),
    DismissNotice(NoticeKind),
    DismissAutosaveOffers,
    /// Hands every world to a worker with these limits. If the shown one cannot run so, none changes.
    SetLimits(Limits),
    /// From now on nothing is autosaved, and no earlier world is offered.
    StopAutosaving,
    /// Drops all worlds and all that Undo knows, and begins as the session did.
    StartOver,
    /// Pauses and autosaves every world, and finishes all saves. An effect tells the outcome.
    PrepareToQuit,
}

/// A change to the world, which Undo can take back.
#[derive(Clone, Debug)]
pub enum EditCommand {
    /// Starts the preset with this file name.
    ChoosePreset(String),
    /// Goes back to the start of this run, with the same seed and the present settings.
    Restart,
    RestartWithSeed(u64),
    /// Begins a new run with this seed, which Restart then repeats.
    Randomize(u64),
    /// Sets the density of random fills. A run that began with one begins again, with its seed.
    SetDensity(f64, Gesture),
    Clear,
    /// One straight piece of a drag.
    Paint(Stroke, Gesture),
    /// Like `Paint`, but if the drag begins on a cell that the brush has no need to change, it erases.
    PaintOrErase(Stroke, Gesture),
    Paste(Arc<Clip>),
    Delete(Rect),
    /// Fills the area solidly with what the brush paints.
    FillWithBrush(Rect, Brush),
    FillAtRandom(Rect),
    Move {
        area: Rect,
        transform: Option<Transform>,
        by: (i64, i64),
    },
    SetParam {
        key: String,
        value: Value,
        gesture: Gesture,
    },
    /// If cells would be lost, the size and the edges wait for `AnswerDropQuestion`.
    ChangeSettings(SettingsChange),
    AnswerDropQuestion(DropAnswer),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DropAnswer {
    DropCells,
    KeepOldSize,
}

#[derive(Clone, Copy, Debug)]
pub enum PlaybackCommand {
    /// Pauses a run or a long step, and otherwise runs.
    RunOrPause,
    SetRunning(bool),
    /// In the past, this follows the run as it went, edits included.
    Step,
    StepBack,
    /// Goes to the nearest generation that the timeline has.
    Seek(u64),
    /// Like `Seek`, but computes on to a generation that is yet to come.
    GoTo(u64),
    SetSpeed(Speed),
    /// A step is then 2^this generations.
    SetStepLog(u8),
}

#[derive(Clone, Debug)]
pub enum SaveCommand {
    /// The extension picks the format. For a `.gif`, recording begins.
    File(PathBuf, SaveOptions),
    /// Writes to the rule's presets, and makes that file the current preset.
    Preset(PresetDetails),
    StopRecording,
}

#[derive(Clone, Debug, Default)]
pub struct PresetDetails {
    pub title: String,
    pub about: String,
    /// Whether it gets a button of its own.
    pub is_pinned: bool,
    pub with_cells: bool,
}

/// The user's choices for pictures, animations and tables.
#[derive(Clone, Copy, Debug)]
pub struct SaveOptions {
    /// What an animation shows.
    pub area: Rect,
    /// Pixels a cell.
    pub scale: usize,
    /// Generations from one frame or row to the next.
    pub every: u64,
    /// How many frames an animation is to have. With `None`, it is recorded until it is stopped.
    pub frames: Option<u64>,
    /// Whether an animation keeps the pattern in its middle.
    pub follows: bool,
}

#[derive(Clone, Debug)]
pub enum OpenRequest {
    File(PathBuf),
    /// An autosaved world, whose file is not followed.
    Autosave(PathBuf),
    /// Pattern text, as a new world.
    Text(String),
    /// Pattern text, to be placed in the present world unless it is another rule's.
    Paste(String),
}

/// Stands for one drag of the pointer. The edits of a gesture are undone as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gesture(u64);

impl Gesture {
    pub fn begin() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// What the window is looking at. It changes no world, so it does not wait in the queue.
#[derive(Clone, Debug)]
pub struct Viewport {
    pub rule: String,
    pub view: View,
    /// The cell whose state the window wants to know.
    pub peek: Option<(i64, i64)>,
    /// The area whose population the window wants to know.
    pub selection: Option<Rect>,
    /// The camera, as a saved world records it.
    pub viewpoint: Viewpoint,
}

impl Command {
    /// Whether this command makes `earlier` pointless, if it comes right after it.
    pub(super) fn replaces(&self, earlier: &Self) -> bool {
        use EditCommand::{SetDensity, SetParam};
        use PlaybackCommand::{Seek, SetSpeed, SetStepLog};
        match (earlier, self) {
            (
                Self::Edit(SetParam { key: old_key, gesture: old_gesture, .. }),
                Self::Edit(SetParam { key, gesture, .. }),
            ) => old_key == key && old_gesture == gesture,
            (Self::Edit(SetDensity(_, old_gesture)), Self::Edit(SetDensity(_, gesture))) => {
                old_gesture == gesture
            }
            (Self::SetPalette(_), Self::SetPalette(_))
            | (Self::Playback(Seek(_)), Self::Playback(Seek(_)))
            | (Self::Playback(SetSpeed(_)), Self::Playback(SetSpeed(_)))
            | (Self::Playback(SetStepLog(_)), Self::Playback(SetStepLog(_))) => true,
            _ => false,
        }
    }

    /// Whether it has to wait for the shown rule to open.
    pub(super) fn needs_world(&self) -> bool {
        matches!(
            self,
            Self::Edit(_)
                | Self::Playback(_)
                | Self::PauseWhen(_)
                | Self::Show(_)
                | Self::SetPalette(_)
                | Self::Save(_)
                | Self::SetRuleString(_)
                | Self::RandomRule(_)
                | Self::CopyRule
                | Self::Identify(_)
                | Self::Copy(_)
                | Self::Cut(_)
                | Self::Open(OpenRequest::Paste(_))
        )
    }

    /// The kind of notice that tells of its failure.
    pub(super) fn notice_kind(&self) -> NoticeKind {
        match self {
            Self::Open(_) | Self::SetRuleString(_) => NoticeKind::Open,
            Self::Save(_) => NoticeKind::Save,
            _ => NoticeKind::Refusal,
        }
    }

    /// Whether the user has turned away from a rule or a file that is still opening.
    pub(super) fn abandons_opening(&self) -> bool {
        match self {
            Self::Open(request) => !matches!(request, OpenRequest::Paste(_)),
            Self::SelectRule(_) | Self::NewRule { .. } | Self::StartOver | Self::PrepareToQuit => {
                true
            }
            _ => false,
        }
    }

    /// Whether the user no longer cares where a seek that is under way ends.
    pub(super) fn abandons_seek(&self) -> bool {
        use PlaybackCommand::{GoTo, Seek};
        matches!(self, Self::Playback(Seek(_) | GoTo(_)) | Self::PrepareToQuit)
    }
}

impl EditCommand {
    /// Whether it brings new settings, which makes complaints about the old ones obsolete.
    pub(super) fn changes_settings(&self) -> bool {
        matches!(
            self,
            Self::ChoosePreset(_)
                | Self::Restart
                | Self::RestartWithSeed(_)
                | Self::SetParam { .. }
                | Self::ChangeSettings(_)
        )
    }
}

impl From<EditCommand> for Command {
    fn from(command: EditCommand) -> Self {
        Self::Edit(command)
    }
}

impl From<PlaybackCommand> for Command {
    fn from(command: PlaybackCommand) -> Self {
        Self::Playback(command)
    }
}

impl From<SaveCommand> for Command {
    fn from(command: SaveCommand) -> Self {
        Self::Save(command)
    }
}

//! What a key or a button can ask for, which key that is, and how each request is carried out.

use egui::{Button, TextWrapMode, Ui};

use super::app::App;
use super::canvas::Canvas;
use super::dialogs::{Identify, LimitsForm, NewRule, PresetForm};
use super::presentation::Presentation;
use super::widgets::{named, with_help, with_system_keys};
use crate::catalog::{Preferences, Preset};
use crate::format::Output;
use crate::session::{Command, Direction, EditCommand, ExperimentState, PlaybackCommand, Session};
use crate::world::{Speed, Transform, fresh_seed};

const TEXT_STEP: f64 = 0.1;
/// The speed slider's right end, which stands for no limit.
pub const TOP_SPEED: f64 = 2000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    RunOrPause,
    Step,
    StepBack,
    Restart,
    Randomize,
    Clear,
    Slower,
    Faster,
    ShorterSteps,
    LongerSteps,
    ZoomIn,
    ZoomOut,
    Fit,
    Follow,
    Smaller,
    Larger,
    Select,
    SelectAll,
    Cut,
    Copy,
    Paste,
    Delete,
    Fill,
    FillAtRandom,
    Identify,
    Transform(Transform),
    History(Direction),
    Open,
    SaveAs(Output),
    SavePreset,
    NewRule,
    CopyRule,
    Pick,
    Gallery,
    /// Turns this many pages of the lesson, or opens a neighbor in the gallery.
    Turn(isize),
    Instruments,
    Panel,
    Output,
    Grid,
    LargerText,
    SmallerText,
    NormalText,
    FullScreen,
    Present,
    Limits,
    About,
    Keys,
    Quit,
}

/// Single characters are matched as typed, so that they hold on every keyboard layout. On macOS,
/// Ctrl stands for the Command key.
pub const KEYS: [(&str, Action, &str); 49] = [
    ("Space", Action::RunOrPause, "Run or pause; stop a long step"),
    ("N", Action::Step, "Take one step"),
    ("M", Action::StepBack, "Take one step back"),
    ("R", Action::Restart, "Restart with the same seed and settings"),
    ("X", Action::Randomize, "Fill the world at random, with a new seed"),
    ("C", Action::Clear, "Clear the world"),
    (",", Action::Slower, "Slower"),
    (".", Action::Faster, "Faster"),
    ("<", Action::ShorterSteps, "Halve the generations in a step"),
    (">", Action::LongerSteps, "Double the generations in a step"),
    ("+", Action::ZoomIn, "Zoom in"),
    ("-", Action::ZoomOut, "Zoom out"),
    ("F", Action::Fit, "Fit the world or the pattern in the window"),
    ("G", Action::Follow, "Keep the pattern in view as it moves or grows"),
    ("[", Action::Smaller, "Smaller brush"),
    ("]", Action::Larger, "Larger brush"),
    ("I", Action::Pick, "Paint with the state or the value under the pointer"),
    ("S", Action::Select, "Select instead of painting; drag a selection to move it"),
    ("Ctrl+A", Action::SelectAll, "Select everything"),
    ("Ctrl+X", Action::Cut, "Cut the selection, as pattern text"),
    ("Ctrl+C", Action::Copy, "Copy the selection, as pattern text"),
    ("Ctrl+V", Action::Paste, "Paste pattern text, then click to place it"),
    ("Delete", Action::Delete, "Clear the selection"),
    ("B", Action::Fill, "Fill the selection with what the brush paints"),
    ("Z", Action::FillAtRandom, "Fill the selection at random"),
    ("W", Action::Identify, "What is the selection, or the world? Counts its objects"),
    ("T", Action::Transform(Transform::Clockwise), "Rotate the selection or the paste clockwise"),
    ("L", Action::Transform(Transform::LeftRight), "Flip it left to right"),
    ("U", Action::Transform(Transform::UpDown), "Flip it upside down"),
    ("Ctrl+Z", Action::History(Direction::Undo), "Undo, back to the generation of the edit"),
    ("Ctrl+Y", Action::History(Direction::Redo), "Redo"),
    ("Ctrl+O", Action::Open, "Open a pattern or a preset"),
    (
        "Ctrl+S",
        Action::SaveAs(Output::World),
        "Save the world, a pattern or a picture; in the editor, apply",
    ),
    ("Ctrl+D", Action::SavePreset, "Save the settings as a preset"),
    ("Ctrl+G", Action::Gallery, "The gallery of rules, presets and patterns"),
    ("PageDown", Action::Turn(1), "The next step of the lesson, or the gallery's next card"),
    ("PageUp", Action::Turn(-1), "The one before"),
    ("F5", Action::Present, "Present: the full screen, with large text and few controls"),
    ("F11", Action::FullScreen, "Full screen"),
    ("Ctrl++", Action::LargerText, "Larger text"),
    ("Ctrl+-", Action::SmallerText, "Smaller text"),
    ("Ctrl+0", Action::NormalText, "Text of the normal size"),
    ("#", Action::Grid, "Hide or show the lines between cells, when zoomed in"),
    ("P", Action::Panel, "Hide or show the panel"),
    ("O", Action::Instruments, "Hide or show the timeline and the plots"),
    ("A", Action::About, "About the rule and the pattern"),
    ("?", Action::Keys, "Keys and mouse"),
    ("F1", Action::Keys, "The same"),
    ("Ctrl+Q", Action::Quit, "Quit"),
];

impl Action {
    /// Whether a kiosk's visitor may do it. These only play with the world.
    fn is_for_visitors(self) -> bool {
        matches!(
            self,
            Self::RunOrPause
                | Self::Step
                | Self::StepBack
                | Self::Restart
                | Self::Randomize
                | Self::Clear
                | Self::Slower
                | Self::Faster
                | Self::ZoomIn
                | Self::ZoomOut
                | Self::Fit
                | Self::Follow
                | Self::Smaller
                | Self::Larger
                | Self::History(_)
                | Self::Turn(_)
        )
    }

    /// Whether it would do anything now.
    pub fn is_enabled(self, app: &App) -> bool {
        if app.is_locked() && !self.is_for_visitors() {
            return false;
        }
        let state = app.session.state();
        match self {
            Self::History(_) if app.gallery.is_open => false,
            Self::History(Direction::Undo) => state.can_undo,
            Self::History(Direction::Redo) => state.can_redo,
            Self::Turn(offset) => match &app.lesson {
                Some(lesson) => lesson.has_page(offset),
                None => app.gallery.has_neighbor(offset),
            },
            Self::Open
            | Self::NewRule
            | Self::Paste
            | Self::Gallery
            | Self::Instruments
            | Self::Panel
            | Self::Output
            | Self::Grid
            | Self::LargerText
            | Self::SmallerText
            | Self::NormalText
            | Self::FullScreen
            | Self::Present
            | Self::Limits
            | Self::Keys
            | Self::Quit => true,
            // The rest act on a world, which must be in sight.
            _ if app.gallery.is_open => false,
            _ => state.experiment.as_ref().is_some_and(|experiment| {
                self.suits(experiment, app.canvases.get(&experiment.rule.key()))
            }),
        }
    }

    fn suits(self, experiment: &ExperimentState, canvas: Option<&Canvas>) -> bool {
        let has_area = canvas.is_some_and(|canvas| canvas.selection.area.is_some());
        let has_floating = canvas.is_some_and(|canvas| canvas.selection.floating.is_some());
        match self {
            Self::Cut | Self::Copy | Self::Delete | Self::Fill | Self::FillAtRandom => has_area,
            Self::Transform(_) => has_area || has_floating,
            Self::Follow => experiment.settings.edges.is_endless(),
            _ => true,
        }
    }

    /// For an action that switches something, whether that is on.
    pub fn is_on(self, app: &mut App) -> Option<bool> {
        let mut of_canvas =
            |read: fn(&Canvas) -> bool| app.current().is_some_and(|(_, canvas, _)| read(canvas));
        Some(match self {
            Self::Follow => of_canvas(|canvas| canvas.camera.following),
            Self::Select => of_canvas(|canvas| canvas.selection.active),
            Self::Instruments => *app.shows_plots(),
            Self::Panel => *app.shows_panel(),
            Self::Output => app.output.is_open(&app.session),
            Self::Grid => app.preferences.shows_grid,
            Self::FullScreen => app.is_full_screen(),
            _ => return None,
        })
    }

    pub fn perform(self, app: &mut App) {
        // Commands that still wait may bring a step to undo, so the state cannot tell yet.
        if !self.is_enabled(app) && !matches!(self, Self::History(_)) {
            return;
        }
        match self {
            Self::About => app.dialogs.about = !app.dialogs.about,
            Self::Keys => app.dialogs.keys = !app.dialogs.keys,
            Self::Panel => *app.shows_panel() = !*app.shows_panel(),
            Self::Instruments => *app.shows_plots() = !*app.shows_plots(),
            Self::Output => app.output.toggle(&app.session),
            Self::Gallery => app.gallery.is_open = !app.gallery.is_open,
            Self::Turn(offset) => turn(offset, app),
            Self::Grid => toggle_grid(app),
            Self::LargerText => scale_text(app.preferences.text_scale + TEXT_STEP, app),
            Self::SmallerText => scale_text(app.preferences.text_scale - TEXT_STEP, app),
            Self::NormalText => scale_text(1.0, app),
            Self::FullScreen if app.presentation.is_some() => {
                app.presentation = None;
                app.wants_full_screen = false;
            }
            Self::FullScreen => app.wants_full_screen = !app.wants_full_screen,
            Self::Present if app.presentation.is_some() => app.presentation = None,
            Self::Present => {
                app.presentation = Some(Presentation::unlocked());
                app.gallery.is_open = false;
            }
            Self::Open => app.dialogs.chooser.ask_to_open(),
            Self::SaveAs(kind) => app.dialogs.chooser.ask_to_save(kind),
            Self::SavePreset => match app.session.experiment() {
                // A rule from outside the workbench has no folder of presets.
                Some(experiment) if experiment.rule.source.is_guest() => {
                    Self::SaveAs(Output::World).perform(app);
                }
                Some(experiment) => app.dialogs.preset = Some(PresetForm::new(&experiment)),
                None => {}
            },
            Self::NewRule => app.dialogs.new_rule = Some(NewRule::new(&app.session)),
            Self::CopyRule => app.session.send(Command::CopyRule),
            Self::Limits => app.dialogs.limits = app.session.state().limits.map(LimitsForm),
            Self::Identify => {
                if let Some((_, canvas, session)) = app.current() {
                    session.send(Command::Identify(canvas.selection.area));
                    app.dialogs.identify =
                        Identify { is_open: true, is_working: true, found: None };
                }
            }
            Self::Paste => app.wants_paste = true,
            Self::Quit => app.dialogs.quit.ask(&mut app.session, &app.editor),
            Self::History(direction) => app.session.send(Command::History(direction)),
            _ => {
                if let Some((experiment, canvas, session)) = app.current() {
                    self.perform_on(&experiment, session, canvas);
                }
            }
        }
    }

    /// The actions that need an open world.
    fn perform_on(self, experiment: &ExperimentState, session: &mut Session, canvas: &mut Canvas) {
        let rate = experiment.config().speed.0.min(TOP_SPEED);
        let step_log = experiment.config().step_log;
        let brush = canvas.brush(experiment);
        let radius_step = 1 + brush.radius / 8;
        let middle = canvas.camera.screen.center();
        match (self, canvas.selection.area) {
            (Self::RunOrPause, _) => session.send(PlaybackCommand::RunOrPause),
            (Self::Step, _) => session.send(PlaybackCommand::Step),
            (Self::StepBack, _) => session.send(PlaybackCommand::StepBack),
            (Self::Pick, _) => canvas.pick_inspected(experiment),
            (Self::Restart, _) => session.send(EditCommand::Restart),
            (Self::Randomize, _) => session.send(EditCommand::Randomize(fresh_seed())),
            (Self::Clear, _) => session.send(EditCommand::Clear),
            (Self::Slower, _) => session.send(PlaybackCommand::SetSpeed(speed_of(rate / 2.0))),
            (Self::Faster, _) => session.send(PlaybackCommand::SetSpeed(speed_of(rate * 2.0))),
            (Self::ShorterSteps, _) => {
                session.send(PlaybackCommand::SetStepLog(step_log.saturating_sub(1)));
            }
            (Self::LongerSteps, _) => {
                session.send(PlaybackCommand::SetStepLog((step_log + 1).min(Preset::MAX_STEP_LOG)));
            }
            (Self::ZoomIn, _) => canvas.camera.zoom_by(2.0, middle),
            (Self::ZoomOut, _) => canvas.camera.zoom_by(0.5, middle),
            (Self::Fit, _) => canvas.fit(experiment),
            (Self::Follow, _) => canvas.camera.following = !canvas.camera.following,
            (Self::Smaller, _) => {
                canvas.set_radius(experiment, brush.radius.saturating_sub(radius_step))
            }
            (Self::Larger, _) => canvas.set_radius(experiment, brush.radius + radius_step),
            (Self::Select, _) => {
                canvas.selection.active = !canvas.selection.active;
                canvas.selection.area = None;
            }
            (Self::SelectAll, _) => {
                canvas.selection.active = true;
                canvas.selection.area = Some(experiment.occupied());
            }
            (Self::Transform(turn), _) => canvas.selection.turn(turn, experiment, session),
            (Self::Cut, Some(area)) => session.send(Command::Cut(area)),
            (Self::Copy, Some(area)) => session.send(Command::Copy(area)),
            (Self::Delete, Some(area)) => session.send(EditCommand::Delete(area)),
            (Self::Fill, Some(area)) => session.send(EditCommand::FillWithBrush(area, brush)),
            (Self::FillAtRandom, Some(area)) => session.send(EditCommand::FillAtRandom(area)),
            _ => {}
        }
    }

    /// Whether its key means nothing to a text field.
    pub fn works_while_typing(self) -> bool {
        matches!(
            self,
            Self::Quit
                | Self::Open
                | Self::Gallery
                | Self::Present
                | Self::FullScreen
                | Self::LargerText
                | Self::SmallerText
                | Self::NormalText
                | Self::Keys
        )
    }

    pub fn key(self) -> Option<&'static str> {
        KEYS.iter().find(|(_, action, _)| *action == self).map(|&(key, ..)| key)
    }

    /// The tooltip for this action's button, which names its key.
    pub fn help(self) -> String {
        let entry = KEYS.iter().find(|(_, action, _)| *action == self);
        entry
            .map_or(String::new(), |(name, _, help)| format!("{help} ({})", with_system_keys(name)))
    }

    /// Adds its button, and carries it out on a click. `name` is for screen readers and tests.
    pub fn button(self, ui: &mut Ui, app: &mut App, name: &str, button: Button) {
        let button = button.selected(self.is_on(app) == Some(true));
        let response = named(ui.add_enabled(self.is_enabled(app), button), name);
        if with_help(response, &self.help()).clicked() {
            self.perform(app);
        }
    }

    pub fn text_button(self, ui: &mut Ui, app: &mut App, label: &str) {
        self.button(ui, app, label, Button::new(label).wrap_mode(TextWrapMode::Extend));
    }
}

fn turn(offset: isize, app: &mut App) {
    if let Some(lesson) = &app.lesson {
        app.turn_to_page(lesson.index.saturating_add_signed(offset));
    } else if let Some(card) = app.gallery.go_to_neighbor(offset) {
        app.open_card(&card);
    }
}

fn toggle_grid(app: &mut App) {
    app.preferences.shows_grid = !app.preferences.shows_grid;
    let is_too_far = app.current().is_some_and(|(_, canvas, _)| !canvas.is_close_enough_for_grid());
    if app.preferences.shows_grid && is_too_far {
        app.say("Zoom in to see the grid.");
    }
}

fn scale_text(scale: f64, app: &mut App) {
    let scale = (scale * 100.0).round() / 100.0;
    app.preferences.text_scale = scale.clamp(Preferences::SMALLEST_TEXT, Preferences::LARGEST_TEXT);
}

/// The speed that this many steps a second stand for on the slider.
pub fn speed_of(rate: f64) -> Speed {
    if rate >= TOP_SPEED { Speed::UNLIMITED } else { Speed(rate.round().max(1.0)) }
}

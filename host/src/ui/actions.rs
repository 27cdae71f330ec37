//! What a key or a button can ask for, and how each request is carried out.

use super::app::App;
use super::canvas::Canvas;
use super::toolbar::TOP_SPEED;
use crate::catalog::Preset;
use crate::format::Output;
use crate::session::{Direction, Experiment};
use crate::world::{Speed, Transform};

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
    Transform(Transform),
    Go(Direction),
    Open,
    SaveAs,
    SavePreset,
    Pick,
    Instruments,
    Panel,
    About,
    Keys,
    Quit,
}

impl Action {
    pub fn perform(self, app: &mut App) {
        match self {
            Self::About => app.dialogs.about = !app.dialogs.about,
            Self::Keys => app.dialogs.keys = !app.dialogs.keys,
            Self::Panel => app.panel_hidden = !app.panel_hidden,
            Self::Open => app.dialogs.chooser.ask_to_open(),
            Self::SaveAs => app.dialogs.chooser.ask_to_save(Output::World),
            Self::SavePreset => {
                if let Some(experiment) = app.session.experiment() {
                    app.dialogs.files.ask_for_preset(experiment);
                }
            }
            Self::Instruments => app.instruments = Some(app.instruments != Some(true)),
            Self::Paste => app.wants_paste = true,
            Self::Quit => app.quitting = true,
            _ => {
                if let Some((experiment, canvas)) = app.current() {
                    self.perform_on(experiment, canvas);
                }
            }
        }
    }

    /// The actions that need an open world.
    fn perform_on(self, experiment: &mut Experiment, canvas: &mut Canvas) {
        let rate = experiment.config.speed.0.min(TOP_SPEED);
        let step_log = experiment.config.step_log;
        let brush = canvas.brush(experiment);
        let radius_step = 1 + brush.radius / 8;
        let middle = canvas.camera.screen.center();
        match (self, canvas.selection.area) {
            (Self::RunOrPause, _) => experiment.toggle_running(),
            (Self::Step, _) => experiment.step(),
            (Self::StepBack, _) => experiment.step_back(),
            (Self::Pick, _) => {
                if let Some((_, state)) = canvas.inspected {
                    canvas.pick(state);
                }
            }
            (Self::Restart, _) => experiment.restart(),
            (Self::Randomize, _) => experiment.randomize(),
            (Self::Clear, _) => experiment.clear(),
            (Self::Slower, _) => experiment.config.speed = Speed((rate / 2.0).round().max(1.0)),
            (Self::Faster, _) if rate * 2.0 >= TOP_SPEED => {
                experiment.config.speed = Speed::UNLIMITED
            }
            (Self::Faster, _) => experiment.config.speed = Speed(rate * 2.0),
            (Self::ShorterSteps, _) => experiment.config.step_log = step_log.saturating_sub(1),
            (Self::LongerSteps, _) => {
                experiment.config.step_log = (step_log + 1).min(Preset::MAX_STEP_LOG);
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
            (Self::Transform(turn), _) => canvas.selection.turn(turn, experiment),
            (Self::Go(direction), _) => experiment.go(direction),
            (Self::Cut | Self::Copy, Some(area)) => experiment.copy(area, self == Self::Cut),
            (Self::Delete, Some(area)) => experiment.clear_area(area),
            (Self::Fill, Some(area)) => experiment.fill_area(area, Some(&brush)),
            (Self::FillAtRandom, Some(area)) => experiment.fill_area(area, None),
            _ => {}
        }
    }
}

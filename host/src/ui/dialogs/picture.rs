//! The form for a picture or an animation, which follows the choice of its file.

use std::path::PathBuf;

use egui::{Button, DragValue, Label, Ui};

use crate::format::Output;
use crate::format::picture::Crop;
use crate::session::{ExperimentState, SaveCommand, SaveOptions, Session};
use crate::ui::canvas::Canvas;
use crate::ui::widgets::{Answer, Buttons, counted, dialog, grouped, note, row, toggle};
use crate::world::World;

const MOST_FRAMES: u64 = 100_000;

pub struct PictureForm {
    path: PathBuf,
    options: SaveOptions,
    length: Length,
    /// What `Length::Frames` stands for.
    frames: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Length {
    Frames,
    OnePeriod,
    UntilStopped,
}

/// The options that save the world as the window shows it.
pub fn options_for(experiment: &ExperimentState, canvas: &Canvas) -> SaveOptions {
    let settings = &experiment.settings;
    let is_endless = settings.edges.is_endless();
    let visible = canvas.camera.visible();
    SaveOptions {
        area: if is_endless {
            visible.intersection(settings.extent()).unwrap_or(visible)
        } else {
            settings.extent()
        },
        scale: (canvas.camera.zoom.round() as usize).max(1),
        every: experiment.config().stride(),
        frames: None,
        follows: is_endless && canvas.camera.following,
    }
}

fn period_of(experiment: &ExperimentState) -> Option<u64> {
    experiment.fate()?.period().filter(|period| (2..=MOST_FRAMES).contains(period))
}

impl PictureForm {
    pub fn new(path: PathBuf, options: SaveOptions, experiment: &ExperimentState) -> Self {
        let length =
            if period_of(experiment).is_some() { Length::OnePeriod } else { Length::Frames };
        Self { path, options, length, frames: 100 }
    }

    /// Returns whether it is done.
    pub fn show(&mut self, context: &egui::Context, session: &mut Session) -> bool {
        let Some(experiment) = session.experiment() else { return true };
        let is_gif = Output::of(&self.path) == Ok(Output::Gif);
        let answer =
            dialog(context, if is_gif { "Record a GIF" } else { "Save a picture" }, |ui| {
                ui.add(Label::new(note(self.path.display().to_string())).wrap());
                self.scale(ui, &experiment, is_gif);
                if is_gif {
                    self.animation(ui, &experiment);
                }
                Buttons::new(if is_gif { "Start recording" } else { "Save" })
            });
        if answer == Some(Answer::Confirm) {
            session.send(SaveCommand::File(self.path.clone(), self.chosen_options(&experiment)));
        }
        answer.is_some()
    }

    fn chosen_options(&self, experiment: &ExperimentState) -> SaveOptions {
        match (self.length, period_of(experiment)) {
            (Length::UntilStopped, _) => self.options,
            (Length::OnePeriod, Some(period)) => {
                SaveOptions { frames: Some(period), every: 1, ..self.options }
            }
            _ => SaveOptions { frames: Some(self.frames), ..self.options },
        }
    }

    fn scale(&mut self, ui: &mut Ui, experiment: &ExperimentState, is_gif: bool) {
        let options = &mut self.options;
        let (area, side) = if is_gif {
            (options.area, Crop::GIF_SIDE)
        } else {
            (experiment.occupied(), Crop::PNG_SIDE)
        };
        let crop =
            Crop::new(area, experiment.layer(), experiment.traits.lattice, options.scale, side);
        let help = "Pixels for each cell. What would be too large is scaled down.";
        row(ui, "Scale", help, |ui, label| {
            ui.add(DragValue::new(&mut options.scale).range(1..=256).speed(0.1)).labelled_by(label);
            let (width, height) = crop.size();
            ui.label(note(format!(
                "{} × {} pixels",
                grouped(width as u128),
                grouped(height as u128)
            )));
        });
    }

    fn animation(&mut self, ui: &mut Ui, experiment: &ExperimentState) {
        let period = period_of(experiment);
        if self.length == Length::OnePeriod && period.is_none() {
            self.length = Length::Frames;
        }
        row(ui, "Length", "", |ui, _| {
            if toggle(ui, self.length == Length::Frames, "Fixed").clicked() {
                self.length = Length::Frames;
            }
            let button = Button::new("One period").selected(self.length == Length::OnePeriod);
            let button = ui.add_enabled(period.is_some(), button);
            if button.on_disabled_hover_text("The world has not been seen to repeat.").clicked() {
                self.length = Length::OnePeriod;
            }
            if toggle(ui, self.length == Length::UntilStopped, "Until I stop it").clicked() {
                self.length = Length::UntilStopped;
            }
        });
        row(ui, "Frames", "", |ui, label| match (self.length, period) {
            (Length::OnePeriod, Some(period)) => {
                ui.label(format!("{}, which loop seamlessly", counted(period.into(), "frame")));
            }
            (Length::UntilStopped, _) => {
                ui.label("As many as you record");
            }
            _ => {
                ui.add(DragValue::new(&mut self.frames).range(1..=MOST_FRAMES)).labelled_by(label);
            }
        });
        ui.add_enabled_ui(self.length != Length::OnePeriod, |ui| {
            row(ui, "Every", "Generations from one frame to the next.", |ui, label| {
                let field = DragValue::new(&mut self.options.every).range(1..=World::MAX_NUMBER);
                ui.add(field.speed(0.1)).labelled_by(label);
                ui.label(note("generations; it plays at the present speed"));
            });
        });
        if experiment.settings.edges.is_endless() {
            row(ui, "", "", |ui, _| ui.checkbox(&mut self.options.follows, "Follow the pattern"));
        }
    }
}

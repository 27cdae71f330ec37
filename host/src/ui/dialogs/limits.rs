//! The form for how much memory and time a world may take, and which engine computes it.

use std::time::Duration;

use egui::{DragValue, Ui};

use crate::engine::EngineChoice;
use crate::session::{Command, Limits, Session};
use crate::ui::widgets::{Answer, Buttons, choice, dialog, note, row};
use crate::world::MemoryLimit;

const ENGINES: [(EngineChoice, &str, &str); 4] = [
    (EngineChoice::Auto, "Automatic", "Whichever suits the rule and the world."),
    (EngineChoice::Bytes, "bytes", "One byte a cell. It runs every rule."),
    (EngineChoice::Bits, "bits", "One bit a cell, for rules like Life."),
    (
        EngineChoice::Hash,
        "hash",
        "HashLife, which leaps ahead in orderly patterns on the infinite plane.",
    ),
];

pub struct LimitsForm(pub Limits);

impl LimitsForm {
    /// Returns whether it is done.
    pub fn show(&mut self, context: &egui::Context, session: &mut Session) -> bool {
        let answer = dialog(context, "Limits", |ui| {
            self.fields(ui);
            if let Some(experiment) = session.experiment() {
                let engine = &experiment.status.world.engine;
                ui.label(note(format!(
                    "All engines give the same cells. This world is on {engine}."
                )));
            }
            ui.label(note("These hold until the window closes."));
            Buttons::new("Apply")
        });
        if answer == Some(Answer::Confirm) {
            session.send(Command::SetLimits(self.0));
        }
        answer.is_some()
    }

    fn fields(&mut self, ui: &mut Ui) {
        let Limits { memory, hang_timeout, engine } = &mut self.0;
        row(ui, "Memory", "", |ui, label| {
            let field = DragValue::new(&mut memory.mib).range(1..=MemoryLimit::UNLIMITED.mib);
            ui.add(field.speed(16)).labelled_by(label);
            ui.label("MiB at most for each world");
        });
        row(ui, "Patience", "", |ui, label| {
            let mut seconds = hang_timeout.as_secs_f64();
            let field =
                DragValue::new(&mut seconds).range(0.1..=86_400.0).clamp_existing_to_range(false);
            if ui.add(field.max_decimals(1)).labelled_by(label).changed() {
                *hang_timeout = Duration::try_from_secs_f64(seconds).unwrap_or(*hang_timeout);
            }
            ui.label("seconds before a rule counts as hung");
        });
        row(ui, "Engine", "", |ui, _| choice(ui, engine, &ENGINES));
    }
}

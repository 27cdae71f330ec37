//! Quitting: the window stays open until every world is saved, or the user gives up on that.

use egui::Align2;

use crate::session::{Command, Session};
use crate::ui::theme;
use crate::ui::widgets::fixed_window;
use crate::world::Problem;

#[derive(Default, PartialEq)]
pub enum Quit {
    #[default]
    NotAsked,
    Saving,
    /// This could not be saved, and the user has yet to decide.
    Failed(Vec<Problem>),
    Saved,
    /// The user has chosen to lose what is not saved.
    Forced,
}

impl Quit {
    pub fn ask(&mut self, session: &mut Session) {
        if *self != Self::Saving {
            session.send(Command::PrepareToQuit);
            *self = Self::Saving;
        }
    }

    /// Takes in the outcome of saving, unless the user has canceled meanwhile.
    pub fn saving_ended(&mut self, unsaved: Vec<Problem>) {
        if *self == Self::Saving {
            *self = if unsaved.is_empty() { Self::Saved } else { Self::Failed(unsaved) };
        }
    }

    pub fn show(&mut self, context: &egui::Context, session: &Session) {
        let (title, advice, problems) = match self {
            Self::Saving if session.is_slow() => {
                ("Saving…", "rulelab will quit when your worlds are saved.", Vec::new())
            }
            Self::Failed(problems) => (
                "Not everything is saved",
                "Cancel, and use Save as to put your work somewhere else.",
                problems.clone(),
            ),
            _ => return,
        };
        fixed_window(title).anchor(Align2::CENTER_CENTER, [0.0, -80.0]).show(context, |ui| {
            for problem in problems {
                ui.colored_label(theme::WARNING, format!("⚠ {problem}"));
            }
            ui.label(advice);
            ui.horizontal(|ui| {
                if ui.button("Cancel").clicked() {
                    *self = Self::NotAsked;
                }
                if ui.button("Quit without saving").clicked() {
                    *self = Self::Forced;
                }
            });
        });
    }
}

//! Quitting: the window stays open until every world is saved, or the user gives up on that.

use egui::Align2;

use crate::session::{Command, Session};
use crate::ui::editor::Editor;
use crate::ui::theme;
use crate::ui::widgets::fixed_window;
use crate::world::Problem;

#[derive(Default, PartialEq)]
pub enum Quit {
    #[default]
    NotAsked,
    /// The editor has changes, and the user has yet to say what becomes of them.
    UnsavedText,
    Saving,
    /// This could not be saved, and the user has yet to decide.
    Failed(Vec<Problem>),
    Saved,
    /// The user has chosen to lose what is not saved.
    Forced,
}

impl Quit {
    pub fn ask(&mut self, session: &mut Session, editor: &Editor) {
        if !editor.unsaved_names().is_empty() {
            *self = Self::UnsavedText;
        } else if *self != Self::Saving {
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

    pub fn show(&mut self, context: &egui::Context, session: &mut Session, editor: &mut Editor) {
        let (title, advice, problems) = match self {
            Self::UnsavedText => return self.ask_about_text(context, session, editor),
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

    fn ask_about_text(
        &mut self,
        context: &egui::Context,
        session: &mut Session,
        editor: &mut Editor,
    ) {
        fixed_window("Save your changes?").anchor(Align2::CENTER_CENTER, [0.0, -80.0]).show(
            context,
            |ui| {
                ui.label(format!(
                    "The editor has changes to {}.",
                    editor.unsaved_names().join(" and ")
                ));
                ui.horizontal(|ui| {
                    if ui.button("Save and quit").clicked() {
                        *self = Self::NotAsked;
                        if editor.apply_all(session) {
                            self.ask(session, editor);
                        }
                    }
                    if ui.button("Drop them and quit").clicked() {
                        editor.discard_all();
                        self.ask(session, editor);
                    }
                    if ui.button("Cancel").clicked() {
                        *self = Self::NotAsked;
                    }
                });
            },
        );
    }
}

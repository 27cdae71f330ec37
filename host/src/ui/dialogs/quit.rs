//! Quitting: the window stays open until every world is saved, or the user gives up on that.

use crate::session::{Command, Session};
use crate::ui::editor::Editor;
use crate::ui::widgets::{Answer, Buttons, dialog, warning};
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
        let answer = dialog(context, title, |ui| {
            for problem in problems {
                warning(ui, problem);
            }
            ui.label(advice);
            Buttons { enter_confirms: false, ..Buttons::new("Quit without saving") }
        });
        match answer {
            Some(Answer::Confirm) => *self = Self::Forced,
            Some(_) => *self = Self::NotAsked,
            None => {}
        }
    }

    fn ask_about_text(
        &mut self,
        context: &egui::Context,
        session: &mut Session,
        editor: &mut Editor,
    ) {
        let answer = dialog(context, "Save your changes?", |ui| {
            ui.label(format!(
                "The editor has changes to {}.",
                editor.unsaved_names().join(" and ")
            ));
            Buttons { other: Some("Drop them and quit"), ..Buttons::new("Save and quit") }
        });
        let Some(answer) = answer else { return };
        *self = Self::NotAsked;
        let goes_on = match answer {
            Answer::Confirm => editor.apply_all(session),
            Answer::Other => {
                editor.discard_all();
                true
            }
            Answer::Cancel => false,
        };
        if goes_on {
            self.ask(session, editor);
        }
    }
}

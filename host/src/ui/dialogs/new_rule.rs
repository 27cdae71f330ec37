//! The form that starts a rule of the user's own.

use egui::{Key, TextEdit, Ui, vec2};

use crate::catalog::Language;
use crate::session::{Command, Session};
use crate::ui::theme;
use crate::ui::widgets::{choice, row};
use crate::world::Problem;

pub struct NewRule {
    id: String,
    language: Language,
    problem: Option<String>,
    focused: bool,
}

impl NewRule {
    pub fn new() -> Self {
        Self { id: String::new(), language: Language::Rust, problem: None, focused: false }
    }

    /// Shows why the rule was not made, and goes back to the id.
    pub fn refuse(&mut self, problem: &Problem) {
        self.problem = Some(problem.to_string());
        self.focused = false;
    }
}

/// The form stays open until the session has made the rule.
pub fn show(ui: &mut Ui, form: &mut NewRule, session: &mut Session) {
    ui.label("You get a small working rule to change. Each time you save its source, the window runs the new version on the same world.");
    ui.add_space(4.0);
    let field = row(ui, "Id", "Lowercase letters, digits, - and _.", |ui, label| {
        ui.add(TextEdit::singleline(&mut form.id).hint_text("my-rule").margin(vec2(6.0, 4.0)))
            .labelled_by(label)
    });
    if !form.focused {
        form.focused = true;
        field.request_focus();
    }
    row(ui, "Language", "", |ui, _| {
        choice(
            ui,
            &mut form.language,
            &[
                (Language::Rust, "Rust", "Built with cargo."),
                (Language::C, "C", "Built with your C compiler."),
            ],
        );
    });
    if let Some(problem) = &form.problem {
        ui.colored_label(theme::WARNING, format!("⚠ {problem}"));
    }
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.button("Create").clicked() || entered {
        session.send(Command::NewRule { id: form.id.trim().into(), language: form.language });
    }
}

//! The form that starts a rule of the user's own.

use std::sync::{Arc, OnceLock};
use std::thread;

use egui::{Key, TextEdit, Ui, vec2};

use crate::catalog::{Language, Template};
use crate::session::{Command, Session};
use crate::ui::theme;
use crate::ui::widgets::{choice, row};
use crate::world::Problem;

pub struct NewRule {
    id: String,
    template: Template,
    /// Why each language that lacks its compiler cannot be built, once that is known.
    missing_compilers: Arc<OnceLock<Vec<(Language, String)>>>,
    problem: Option<String>,
    focused: bool,
}

impl NewRule {
    pub fn new() -> Self {
        let missing_compilers = Arc::new(OnceLock::new());
        let answer = missing_compilers.clone();
        thread::spawn(move || {
            let missing = |language: Language| Some((language, language.check_compiler().err()?));
            answer.get_or_init(|| {
                [Language::Rust, Language::C].into_iter().filter_map(missing).collect()
            });
        });
        Self {
            id: String::new(),
            template: Template::Formula,
            missing_compilers,
            problem: None,
            focused: false,
        }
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
            &mut form.template,
            &[
                (Template::Formula, "Formula", "A few lines, with no compiler."),
                (
                    Template::Table,
                    "Table",
                    "A list of transitions in Golly's format, with no compiler.",
                ),
                (Template::Rust, "Rust", "Built with cargo."),
                (Template::C, "C", "Built with your C compiler."),
            ],
        );
    });
    let chosen = form.template.compiled_language();
    let mut missing = form.missing_compilers.get().into_iter().flatten();
    if let Some((_, cause)) = missing.find(|(language, _)| Some(*language) == chosen) {
        ui.colored_label(
            theme::WARNING,
            format!("⚠ This rule will not run yet: {cause}. A formula needs no compiler."),
        );
    }
    if let Some(problem) = &form.problem {
        ui.colored_label(theme::WARNING, format!("⚠ {problem}"));
    }
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.button("Create").clicked() || entered {
        session.send(Command::NewRule { id: form.id.trim().into(), template: form.template });
    }
}

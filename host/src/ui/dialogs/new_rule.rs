//! The form that starts a rule of the user's own.

use std::sync::{Arc, OnceLock};
use std::thread;

use egui::{Id, Ui};

use crate::catalog::{Language, Template, check_compiler};
use crate::session::{Command, Session};
use crate::ui::advice::in_window_words;
use crate::ui::widgets::{Answer, Buttons, InitialFocus, choice, dialog, row, text_field, warning};
use crate::world::Problem;

pub struct NewRule {
    id: String,
    /// Stands for an empty `id`.
    suggested_id: String,
    template: Template,
    /// Why each language that lacks its compiler cannot be built, once that is known.
    missing_compilers: Arc<OnceLock<Vec<(Language, String)>>>,
    problem: Option<String>,
    focus: InitialFocus,
}

impl NewRule {
    pub fn new(session: &Session) -> Self {
        let missing_compilers = Arc::new(OnceLock::new());
        let answer = missing_compilers.clone();
        thread::spawn(move || {
            let missing = |language: Language| Some((language, check_compiler(language).err()?));
            answer.get_or_init(|| {
                [Language::Rust, Language::C].into_iter().filter_map(missing).collect()
            });
        });
        Self {
            id: String::new(),
            suggested_id: unused_id(session),
            template: Template::Formula,
            missing_compilers,
            problem: None,
            focus: InitialFocus::default(),
        }
    }

    /// Shows why the rule was not made, and goes back to the id.
    pub fn refuse(&mut self, problem: &Problem) {
        self.problem = Some(problem.to_string());
        self.focus = InitialFocus::default();
    }

    /// A name like "My Spirals" stands for `my-spirals`.
    fn chosen_id(&self) -> String {
        let words: Vec<&str> = self.id.split_whitespace().collect();
        if words.is_empty() {
            self.suggested_id.clone()
        } else {
            words.join("-").to_ascii_lowercase()
        }
    }

    /// Returns whether it was canceled. Otherwise it stays open until the session has made the rule.
    pub fn show(&mut self, context: &egui::Context, session: &mut Session) -> bool {
        let answer = dialog(context, "Start a new rule", |ui| {
            fields(ui, self);
            Buttons::new("Create")
        });
        if answer == Some(Answer::Confirm) {
            session.send(Command::NewRule { id: self.chosen_id(), template: self.template });
        }
        answer == Some(Answer::Cancel)
    }
}

/// `my-rule`, then `my-rule-2`, and so on.
fn unused_id(session: &Session) -> String {
    let state = session.state();
    let mut id = String::from("my-rule");
    let mut number = 1;
    while state.registry.source(&id).is_some() {
        number += 1;
        id = format!("my-rule-{number}");
    }
    id
}

fn fields(ui: &mut Ui, form: &mut NewRule) {
    ui.label("You get a small working rule to change. Each time you save its source, the window runs the new version on the same world.");
    ui.add_space(4.0);
    let id = Id::unique("new rule's id");
    form.focus.give(ui, id, &form.id);
    let field = row(
        ui,
        "Id",
        "Its name in files and commands: letters from a to z, digits, - and _.",
        |ui, label| {
            ui.add(text_field(&mut form.id).id(id).hint_text(&form.suggested_id)).labelled_by(label)
        },
    );
    if field.changed() {
        form.problem = None;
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
        let cause = in_window_words(cause);
        warning(ui, format!("This rule will not run yet: {cause}. A formula needs no compiler."));
    }
    if let Some(problem) = &form.problem {
        warning(ui, problem);
    }
}

//! The small windows: About, Keys, New rule, and the question before cells are dropped.

mod chooser;
mod files;
pub mod offers;

use egui::{Align2, Grid, Key, RichText, ScrollArea, TextEdit, Ui, Window, vec2};

use self::chooser::Chooser;
use self::files::Files;
use crate::catalog::Language;
use crate::session::Experiment;
use crate::ui::app::App;
use crate::ui::shortcuts::{KEYS, OTHER_INPUT};
use crate::ui::theme;
use crate::ui::widgets::{choice, color32, dialog, grouped, note, row, section, state_name};

/// Which windows are open.
#[derive(Default)]
pub struct Dialogs {
    pub about: bool,
    pub keys: bool,
    pub console: bool,
    /// How many printed lines the user has been shown.
    pub console_seen: u64,
    new_rule: Option<NewRule>,
    pub files: Files,
    pub chooser: Chooser,
    /// Whether the offer of earlier worlds has shrunk to a button.
    pub offers_folded: bool,
}

struct NewRule {
    id: String,
    language: Language,
    problem: Option<String>,
    focused: bool,
}

impl Dialogs {
    pub fn close_all(&mut self) {
        (self.about, self.keys, self.new_rule) = (false, false, None);
        self.files.close();
    }

    pub fn ask_for_new_rule(&mut self) {
        self.new_rule = Some(NewRule {
            id: String::new(),
            language: Language::Rust,
            problem: None,
            focused: false,
        });
    }
}

pub fn show(context: &egui::Context, app: &mut App) {
    let screen = context.screen_rect();
    let window =
        |title| Window::new(title).collapsible(false).resizable(false).default_width(500.0);
    let corner = |title| {
        window(title).pivot(Align2::RIGHT_TOP).default_pos(screen.right_top() + vec2(-16.0, 56.0))
    };
    let scroll = || {
        ScrollArea::vertical()
            .max_height(screen.height() - 170.0)
            .min_scrolled_height(screen.height() - 170.0)
    };
    if let Some(experiment) = app.session.experiment() {
        corner("About this rule")
            .open(&mut app.dialogs.about)
            .show(context, |ui| scroll().show(ui, |ui| about(ui, experiment)));
    }
    corner("Keys and mouse")
        .open(&mut app.dialogs.keys)
        .show(context, |ui| scroll().show(ui, keys));
    files::show(context, app);
    if let Some(experiment) = app.session.experiment()
        && let Some((_, cells)) = experiment.dropping
    {
        window("Drop cells?").anchor(Align2::CENTER_CENTER, [0.0, -80.0]).show(context, |ui| {
            let cells = if cells == 1 {
                "1 cell lies".into()
            } else {
                format!("{} cells lie", grouped(cells))
            };
            ui.label(format!("{cells} outside the new world. Undo can bring dropped cells back."));
            ui.horizontal(|ui| {
                for (label, agreed) in [("Drop them", true), ("Keep the old size", false)] {
                    if ui.button(label).clicked() {
                        experiment.answer_dropping(agreed);
                    }
                }
            });
        });
    }
    if let Some(mut form) = app.dialogs.new_rule.take() {
        let done = dialog(context, "Start a new rule", |ui| new_rule(ui, &mut form, app));
        app.dialogs.new_rule = (!done).then_some(form);
    }
}

fn about(ui: &mut Ui, experiment: &Experiment) {
    let (controls, rule) = (experiment.controls(), experiment.rule());
    ui.heading(controls.title.as_ref().unwrap_or(&rule.description.title));
    ui.label(controls.about.trim());
    if let Some(about) = experiment.config.about.as_ref().filter(|about| !about.trim().is_empty()) {
        section(ui, experiment.config.title.as_deref().unwrap_or("This pattern"));
        ui.add(egui::Label::new(about.trim()).selectable(true));
    }
    section(ui, "States");
    ui.horizontal_wrapped(|ui| {
        for (state, color) in experiment.colors().into_iter().enumerate() {
            let mut text = egui::text::LayoutJob::default();
            let swatch = RichText::new("     ").background_color(color32(color));
            for part in [swatch, note(format!(" {}  ", state_name(experiment.traits(), state)))] {
                part.append_to(&mut text, ui.style(), Default::default(), egui::Align::Center);
            }
            ui.add(egui::Label::new(text).extend());
        }
    });
    ui.add_space(6.0);
    ui.label(note(format!("rulelab {}, running {}", env!("CARGO_PKG_VERSION"), rule.source.name)));
}

fn keys(ui: &mut Ui) {
    Grid::new("keys").min_row_height(19.0).spacing([18.0, 0.0]).show(ui, |ui| {
        for (key, help) in OTHER_INPUT.into_iter().chain(KEYS.map(|(key, _, help)| (key, help))) {
            ui.label(RichText::new(key).monospace().color(theme::HIGHLIGHT));
            ui.label(help);
            ui.end_row();
        }
    });
}

/// Returns whether the rule has been made.
fn new_rule(ui: &mut Ui, form: &mut NewRule, app: &mut App) -> bool {
    ui.label("You get a small working rule to change. Each time you save its source, the window runs the new version on the same world.");
    ui.add_space(4.0);
    let field = row(ui, "Id", "Lowercase letters, digits, - and _.", |ui, label| {
        ui.add(TextEdit::singleline(&mut form.id).hint_text("my-rule").margin(vec2(6.0, 4.0)))
            .labelled_by(label)
    });
    if !std::mem::replace(&mut form.focused, true) {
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
    if !(ui.button("Create").clicked() || entered) {
        return false;
    }
    match app.session.new_rule(form.id.trim(), form.language) {
        Ok(source) => app.editor.open(Ok(source)),
        Err(problem) => {
            (form.problem, form.focused) = (Some(problem.to_string()), false);
            return false;
        }
    }
    true
}

//! The small windows: About, Keys and New rule.

use egui::{Align2, Grid, Key, RichText, ScrollArea, TextEdit, Ui, Window, vec2};

use super::app::App;
use super::shortcuts::{KEYS, OTHER_INPUT, key_name};
use super::theme;
use super::widgets::{choice, note, row, section};
use crate::catalog::Language;
use crate::session::Experiment;

/// Which windows are open.
#[derive(Default)]
pub struct Dialogs {
    pub about: bool,
    pub keys: bool,
    pub console: bool,
    /// How many printed lines the user has been shown.
    pub console_seen: u64,
    new_rule: Option<NewRule>,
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
        |title| Window::new(title).collapsible(false).resizable(false).default_width(420.0);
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
    if let Some(mut form) = app.dialogs.new_rule.take() {
        let mut open = true;
        let dialog =
            window("Start a new rule").anchor(Align2::CENTER_CENTER, [0.0, -80.0]).open(&mut open);
        let done =
            dialog.show(context, |ui| new_rule(ui, &mut form, app)).and_then(|shown| shown.inner);
        app.dialogs.new_rule = (open && done != Some(true)).then_some(form);
    }
}

fn about(ui: &mut Ui, experiment: &Experiment) {
    let (controls, rule) = (experiment.controls(), experiment.rule());
    ui.heading(controls.title.as_ref().unwrap_or(&rule.description.title));
    ui.label(controls.about.trim());
    if let Some(about) = experiment.plan.about.as_ref().filter(|about| !about.trim().is_empty()) {
        section(ui, &format!("Preset: {}", experiment.plan.title.as_deref().unwrap_or("untitled")));
        ui.add(egui::Label::new(about.trim()).selectable(true));
    }
    section(ui, "States");
    ui.horizontal_wrapped(|ui| {
        for (state, (style, color)) in
            experiment.traits().states.iter().zip(experiment.colors()).enumerate()
        {
            let [red, green, blue] = color.0;
            let mut text = egui::text::LayoutJob::default();
            let swatch =
                RichText::new("     ").background_color(egui::Color32::from_rgb(red, green, blue));
            for part in
                [swatch, note(format!(" {state} {}  ", style.name.as_deref().unwrap_or_default()))]
            {
                part.append_to(&mut text, ui.style(), Default::default(), egui::Align::Center);
            }
            ui.add(egui::Label::new(text).extend());
        }
    });
    ui.add_space(6.0);
    ui.label(note(format!("rulelab {}, running {}", env!("CARGO_PKG_VERSION"), rule.source.name)));
}

fn keys(ui: &mut Ui) {
    Grid::new("keys").spacing([18.0, 0.0]).show(ui, |ui| {
        let typed = KEYS.iter().map(|(characters, _, help)| (key_name(characters), *help));
        for (key, help) in typed.chain(OTHER_INPUT) {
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

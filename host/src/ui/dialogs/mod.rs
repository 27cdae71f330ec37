//! The small windows: About, Keys, New rule, and the question before cells are dropped.

mod chooser;
mod files;
mod help;
mod new_rule;
pub mod offers;

use egui::{Align2, ScrollArea, Window, vec2};

use self::chooser::Chooser;
use self::files::Files;
use self::new_rule::NewRule;
use crate::catalog::Language;
use crate::ui::app::App;
use crate::ui::widgets::{dialog, grouped};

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
    let screen = context.content_rect();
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
            .show(context, |ui| scroll().show(ui, |ui| help::about(ui, experiment)));
    }
    corner("Keys and mouse")
        .open(&mut app.dialogs.keys)
        .show(context, |ui| scroll().show(ui, help::keys));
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
        let done = dialog(context, "Start a new rule", |ui| new_rule::show(ui, &mut form, app));
        app.dialogs.new_rule = (!done).then_some(form);
    }
}

//! The form that saves the present settings as a preset.

use egui::{Id, TextEdit, Ui, vec2};

use crate::catalog::built_in_file;
use crate::session::{ExperimentState, PresetDetails, SaveCommand, Session};
use crate::ui::widgets::{Answer, Buttons, InitialFocus, dialog, note, row, text_field, warning};

pub struct PresetForm {
    title: String,
    /// Until the user chooses these, they follow the preset that the title names.
    about: Option<String>,
    is_pinned: Option<bool>,
    with_cells: Option<bool>,
    focus: InitialFocus,
}

impl PresetForm {
    pub fn new(experiment: &ExperimentState) -> Self {
        // A built-in preset is replaced only if the user types its title.
        let own = experiment.preset().filter(|preset| built_in_file(&preset.file.name).is_none());
        Self {
            title: own.map_or_else(|| unused_title(experiment), |preset| preset.title()),
            about: own.and_then(|preset| preset.preset.about.clone()),
            is_pinned: own.map(|preset| preset.preset.button.is_some()),
            with_cells: None,
            focus: InitialFocus::default(),
        }
    }

    /// Returns whether it is done.
    pub fn show(&mut self, context: &egui::Context, session: &mut Session) -> bool {
        let Some(experiment) = session.experiment() else { return true };
        let mut details = PresetDetails::default();
        let answer = dialog(context, "Save as preset", |ui| {
            self.title_field(ui);
            let name = experiment.preset_file_name(&self.title);
            details = self.details(ui, &experiment, &name);
            let exists =
                built_in_file(&name).is_some() || session.workbench().path_of(&name).exists();
            ui.label(note(match (details.with_cells, exists) {
                (true, _) => "It will resume this very world.",
                (false, true) => {
                    "It will start from the file's own pattern, or else from random cells."
                }
                (false, false) => "It will start from random cells, with this seed.",
            }));
            if exists {
                warning(
                    ui,
                    format!(
                        "There is already a preset {name}. Change the title, or click Replace."
                    ),
                );
            } else {
                ui.label(note(format!("It goes to {name}.")));
            }
            Buttons {
                can_confirm: !self.title.trim().is_empty(),
                enter_confirms: !exists,
                ..Buttons::new(if exists { "Replace" } else { "Save" })
            }
        });
        if answer == Some(Answer::Confirm) {
            session.send(SaveCommand::Preset(details));
        }
        answer.is_some()
    }

    fn title_field(&mut self, ui: &mut Ui) {
        let id = Id::unique("preset's title");
        self.focus.give(ui, id, &self.title);
        row(ui, "Title", "", |ui, label| {
            ui.add(text_field(&mut self.title).id(id).desired_width(f32::INFINITY))
                .labelled_by(label)
        });
    }

    /// Shows the other fields, for a preset in the file with this `name`.
    fn details(&mut self, ui: &mut Ui, experiment: &ExperimentState, name: &str) -> PresetDetails {
        let replaced = experiment.presets.get(name);
        let old_about = replaced.as_ref().and_then(|preset| preset.preset.about.clone());
        let mut about = self.about.clone().or(old_about).unwrap_or_default();
        let field = TextEdit::multiline(&mut about)
            .hint_text("What to look for. It becomes the caption.")
            .desired_rows(3)
            .desired_width(f32::INFINITY)
            .margin(vec2(6.0, 4.0));
        if row(ui, "Description", "", |ui, label| ui.add(field).labelled_by(label)).changed() {
            self.about = Some(about.clone());
        }
        let was_pinned = replaced.is_some_and(|preset| preset.preset.button.is_some());
        let is_pinned = checkbox(ui, "Pin it as a button", &mut self.is_pinned, was_pinned);
        let with_cells =
            checkbox(ui, "With the cells", &mut self.with_cells, experiment.needs_cells_in(name));
        PresetDetails { title: self.title.clone(), about, is_pinned, with_cells }
    }
}

/// Shows the user's choice, or the `default` until there is one.
fn checkbox(ui: &mut Ui, label: &str, chosen: &mut Option<bool>, default: bool) -> bool {
    let mut is_on = chosen.unwrap_or(default);
    if row(ui, "", "", |ui, _| ui.checkbox(&mut is_on, label)).changed() {
        *chosen = Some(is_on);
    }
    is_on
}

fn unused_title(experiment: &ExperimentState) -> String {
    let mut title = String::from("My preset");
    let mut number = 1;
    while experiment.presets.get(&experiment.preset_file_name(&title)).is_some() {
        number += 1;
        title = format!("My preset {number}");
    }
    title
}

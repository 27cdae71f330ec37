//! What follows the choice of a file: opening, saving, and the forms for pictures and presets.

use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{DragValue, Key, TextEdit, Ui, vec2};

use super::chooser::Chosen;
use crate::format::Output;
use crate::format::picture::Crop;
use crate::session::{Experiment, Options, Wanted};
use crate::ui::app::App;
use crate::ui::canvas::Canvas;
use crate::ui::theme;
use crate::ui::widgets::{dialog, grouped, note, row};
use crate::world::{Edges, World};

#[derive(Default)]
pub struct Files {
    /// A picture or an animation that has its name, and waits for its options.
    picture: Option<(PathBuf, Options)>,
    preset: Option<PresetForm>,
}

struct PresetForm {
    title: String,
    /// `None` until the user chooses.
    cells: Option<bool>,
    focused: bool,
}

impl Files {
    pub fn ask_for_preset(&mut self, experiment: &Experiment) {
        // A built-in preset is replaced only if the user types its title.
        let own = experiment.preset.as_ref().filter(|preset| preset.file.path.is_some());
        let title = own.map_or_else(|| "My preset".into(), |preset| preset.title());
        self.preset = Some(PresetForm { title, cells: None, focused: false });
    }

    pub fn close(&mut self) {
        (self.picture, self.preset) = (None, None);
    }
}

pub fn show(context: &egui::Context, app: &mut App) {
    let chosen = app.dialogs.chooser.show(context);
    let (mut picture, mut preset) =
        (app.dialogs.files.picture.take(), app.dialogs.files.preset.take());
    match (chosen, app.current()) {
        (Some(Chosen::Save(Ok(path))), Some((experiment, canvas))) => {
            let options = options_for(experiment, canvas);
            match Output::of(&path) {
                Ok(Output::Png | Output::Gif) => picture = Some((path, options)),
                _ => experiment.save_as(path, Options { every: 1, ..options }),
            }
        }
        (Some(Chosen::Save(Err(problem))), Some((experiment, _))) => {
            experiment.fail_to_save(problem)
        }
        (Some(Chosen::Save(_)), None) | (None, _) => {}
        (Some(Chosen::Open(path)), _) => app.session.open(Wanted::File(path)),
    }
    if let Some(experiment) = app.session.experiment() {
        picture.take_if(|(path, options)| {
            let moves = Output::of(path) == Ok(Output::Gif);
            let title = if moves { "Record a GIF" } else { "Save a picture" };
            dialog(context, title, |ui| picture_form(ui, experiment, path, options, moves))
        });
        preset.take_if(|form| {
            dialog(context, "Save as preset", |ui| preset_form(ui, experiment, form))
        });
    }
    (app.dialogs.files.picture, app.dialogs.files.preset) = (picture, preset);
}

/// As the window shows it.
fn options_for(experiment: &Experiment, canvas: &Canvas) -> Options {
    let settings = experiment.settings();
    Options {
        area: if settings.edges == Edges::Infinite {
            canvas.camera.visible()
        } else {
            settings.extent()
        },
        scale: (canvas.camera.zoom.round() as usize).max(1),
        every: 1 << experiment.config.step_log,
    }
}

/// Returns whether it is done.
fn picture_form(
    ui: &mut Ui,
    experiment: &mut Experiment,
    path: &Path,
    options: &mut Options,
    moves: bool,
) -> bool {
    ui.label(note(path.display().to_string()));
    let crop = match moves {
        true => Crop::new(options.area, options.scale, Crop::GIF_SIDE),
        false => Crop::new(experiment.occupied(), options.scale, Crop::PNG_SIDE),
    };
    row(
        ui,
        "Scale",
        "Pixels for each cell. What would be too large is scaled down.",
        |ui, label| {
            ui.add(DragValue::new(&mut options.scale).range(1..=256).speed(0.1)).labelled_by(label);
            let (width, height) = crop.size();
            ui.label(note(format!(
                "{} × {} pixels",
                grouped(width as u128),
                grouped(height as u128)
            )));
        },
    );
    if moves {
        row(ui, "Every", "Generations from one frame to the next.", |ui, label| {
            ui.add(DragValue::new(&mut options.every).range(1..=World::MAX_NUMBER).speed(0.1))
                .labelled_by(label);
            ui.label(note("generations; it plays at the present speed"));
        });
    }
    let agreed = ui.button(if moves { "Start recording" } else { "Save" }).clicked();
    agreed.then(|| experiment.save_as(path.into(), *options)).is_some()
}

/// Returns whether it is done.
fn preset_form(ui: &mut Ui, experiment: &mut Experiment, form: &mut PresetForm) -> bool {
    let mut field = row(ui, "Title", "", |ui, label| {
        let field = TextEdit::singleline(&mut form.title).margin(vec2(6.0, 4.0)).show(ui);
        field.response.response.clone().labelled_by(label);
        field
    });
    if !std::mem::replace(&mut form.focused, true) {
        let all = CCursorRange::two(CCursor::new(0), CCursor::new(form.title.chars().count()));
        field.state.cursor.set_char_range(Some(all));
        field.state.store(ui.ctx(), field.response.id);
        field.response.request_focus();
    }
    let (name, exists) = experiment.preset_file(&form.title);
    let mut cells = form.cells.unwrap_or_else(|| experiment.needs_cells_in(&name));
    if row(ui, "", "", |ui, _| ui.checkbox(&mut cells, "With the cells")).changed() {
        form.cells = Some(cells);
    }
    ui.label(note(match (cells, exists) {
        (true, _) => "It will resume this very world.",
        (false, true) => "It will start from the file's own pattern, or else from random cells.",
        (false, false) => "It will start from random cells, with this seed.",
    }));
    if exists {
        ui.colored_label(theme::WARNING, format!("Replaces {name}, keeping its comments."));
    } else {
        ui.label(note(format!("Writes {name}.")));
    }
    let entered = ui.input(|input| input.key_pressed(Key::Enter))
        && ui.memory(|memory| memory.focused().is_none());
    let titled = !form.title.trim().is_empty();
    let agreed = ui.add_enabled(titled, egui::Button::new("Save")).clicked() || (entered && titled);
    agreed.then(|| experiment.save_preset(&form.title, cells)).is_some()
}

//! What follows the choice of a file: opening, saving, and the forms for pictures and presets.

use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{DragValue, Key, TextEdit, Ui, vec2};

use super::chooser::Chosen;
use crate::catalog::Workbench;
use crate::format::Output;
use crate::format::picture::Crop;
use crate::session::{Command, ExperimentState, OpenRequest, SaveCommand, SaveOptions, Session};
use crate::ui::app::App;
use crate::ui::canvas::Canvas;
use crate::ui::theme;
use crate::ui::widgets::{dialog, grouped, note, row};
use crate::world::World;

#[derive(Default)]
pub struct Files {
    /// A picture or an animation that has its name, and waits for its options.
    picture: Option<(PathBuf, SaveOptions)>,
    preset: Option<PresetForm>,
}

struct PresetForm {
    title: String,
    /// Whether to save the cells too. It is `None` until the user chooses.
    cells: Option<bool>,
    focused: bool,
}

impl Files {
    pub fn ask_for_preset(&mut self, experiment: &ExperimentState) {
        // A built-in preset is replaced only if the user types its title.
        let title = match experiment.preset() {
            Some(preset) if preset.file.path.is_some() => preset.title(),
            _ => "My preset".into(),
        };
        self.preset = Some(PresetForm { title, cells: None, focused: false });
    }

    pub fn close(&mut self) {
        self.picture = None;
        self.preset = None;
    }
}

pub fn show(context: &egui::Context, app: &mut App) {
    match app.dialogs.chooser.show(context) {
        Some(Chosen::Open(path)) => app.session.send(Command::Open(OpenRequest::File(path))),
        Some(Chosen::Save(path)) => save(app, path),
        None => {}
    }
    let Some(experiment) = app.session.experiment() else { return };
    let files = &mut app.dialogs.files;
    if let Some((path, options)) = &mut files.picture {
        let title = if is_gif(path) { "Record a GIF" } else { "Save a picture" };
        let done = dialog(context, title, |ui| {
            picture_form(ui, &experiment, &mut app.session, path, options)
        });
        if done {
            files.picture = None;
        }
    }
    if let Some(form) = &mut files.preset {
        let done = dialog(context, "Save as preset", |ui| {
            preset_form(ui, &experiment, &mut app.session, form)
        });
        if done {
            files.preset = None;
        }
    }
}

/// A picture or an animation first gets a form for its options. Anything else is saved at once.
fn save(app: &mut App, path: PathBuf) {
    let Some((experiment, canvas, session)) = app.current() else { return };
    let options = options_for(&experiment, canvas);
    match Output::of(&path) {
        Ok(Output::Png | Output::Gif) => app.dialogs.files.picture = Some((path, options)),
        _ => session.send(SaveCommand::File(path, SaveOptions { every: 1, ..options })),
    }
}

fn is_gif(path: &Path) -> bool {
    Output::of(path) == Ok(Output::Gif)
}

/// The options that save the world as the window shows it.
fn options_for(experiment: &ExperimentState, canvas: &Canvas) -> SaveOptions {
    let settings = &experiment.settings;
    SaveOptions {
        area: if settings.edges.is_endless() {
            let visible = canvas.camera.visible();
            visible.intersection(settings.extent()).unwrap_or(visible)
        } else {
            settings.extent()
        },
        scale: (canvas.camera.zoom.round() as usize).max(1),
        every: experiment.config().stride(),
        frames: None,
        follows: false,
    }
}

/// Returns whether it is done.
fn picture_form(
    ui: &mut Ui,
    experiment: &ExperimentState,
    session: &mut Session,
    path: &Path,
    options: &mut SaveOptions,
) -> bool {
    ui.label(note(path.display().to_string()));
    let animated = is_gif(path);
    let (area, side) = if animated {
        (options.area, Crop::GIF_SIDE)
    } else {
        (experiment.occupied(), Crop::PNG_SIDE)
    };
    let crop = Crop::new(area, experiment.layer(), experiment.traits.lattice, options.scale, side);
    let help = "Pixels for each cell. What would be too large is scaled down.";
    row(ui, "Scale", help, |ui, label| {
        ui.add(DragValue::new(&mut options.scale).range(1..=256).speed(0.1)).labelled_by(label);
        let (width, height) = crop.size();
        ui.label(note(format!("{} × {} pixels", grouped(width as u128), grouped(height as u128))));
    });
    if animated {
        row(ui, "Every", "Generations from one frame to the next.", |ui, label| {
            ui.add(DragValue::new(&mut options.every).range(1..=World::MAX_NUMBER).speed(0.1))
                .labelled_by(label);
            ui.label(note("generations; it plays at the present speed"));
        });
    }
    let agreed = ui.button(if animated { "Start recording" } else { "Save" }).clicked();
    if agreed {
        session.send(SaveCommand::File(path.into(), *options));
    }
    agreed
}

/// Returns whether it is done.
fn preset_form(
    ui: &mut Ui,
    experiment: &ExperimentState,
    session: &mut Session,
    form: &mut PresetForm,
) -> bool {
    let mut field = row(ui, "Title", "", |ui, label| {
        let field = TextEdit::singleline(&mut form.title).margin(vec2(6.0, 4.0)).show(ui);
        field.response.response.clone().labelled_by(label);
        field
    });
    if !form.focused {
        form.focused = true;
        let all = CCursorRange::two(CCursor::new(0), CCursor::new(form.title.chars().count()));
        field.state.cursor.set_char_range(Some(all));
        field.state.store(ui.ctx(), field.response.id);
        field.response.request_focus();
    }
    let name = experiment.preset_file_name(&form.title);
    let exists =
        Workbench::built_in(&name).is_some() || session.workbench().dir.join(&name).exists();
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
    if agreed {
        let title = form.title.clone();
        session.send(SaveCommand::Preset(crate::session::PresetDetails {
            title,
            with_cells: cells,
            ..Default::default()
        }));
    }
    agreed
}

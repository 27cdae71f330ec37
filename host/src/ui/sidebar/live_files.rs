//! The panel's section that opens the watched files in an editor.

use egui::{Button, Ui};

use crate::session::NamedFile;
use crate::ui::app::App;
use crate::ui::widgets::{note, section};

pub fn show(ui: &mut Ui, app: &mut App) {
    section(ui, "Live files");
    let workbench = app.session.workbench().clone();
    let state = app.session.state();
    let experiment = state.experiment.as_ref();
    let controls = format!("presets/{}/controls.toml", state.current_rule);
    let preset = experiment.and_then(|experiment| Some(&experiment.preset()?.file));
    let source = state.current_source.as_ref().and_then(|source| source.main_file(&workbench));
    let named_files =
        experiment.map_or(Vec::new(), |experiment| experiment.named_files(&workbench));
    ui.horizontal_wrapped(|ui| {
        let mut button = |label: &str, name: Option<&str>| {
            let help = format!(
                "Opens {} in your editor. Save it to see the change here.",
                name.unwrap_or_default()
            );
            ui.add_enabled(name.is_some(), Button::new(label)).on_hover_text(help).clicked()
        };
        if button("Edit preset", preset.as_ref().map(|file| &*file.name))
            && let Some(file) = &preset
        {
            match &file.path {
                Some(path) => app.editor.open(Ok(path.clone())),
                None => app.editor.open(workbench.editable(&file.name).on_disk()),
            }
        }
        if button("Edit controls", Some(&controls)) {
            app.editor.open(workbench.editable(&controls).on_disk());
        }
        if let Some(source) = source
            && button("Edit source", Some(&source.name))
        {
            app.editor.open(source.on_disk());
        }
        for file in named_files {
            // A built-in file has only a name until it is copied to the workbench.
            let name = match &file {
                NamedFile::OnDisk(path) => workbench.name_of(path),
                NamedFile::BuiltIn(name) => name.clone(),
            };
            let label = format!("Edit {}", name.rsplit(['/', '\\']).next().unwrap_or_default());
            if button(&label, Some(&name)) {
                app.editor.open(match file {
                    NamedFile::OnDisk(path) => Ok(path),
                    NamedFile::BuiltIn(name) => workbench.editable(&name).on_disk(),
                });
            }
        }
    });
    ui.add(
        egui::Label::new(note(format!("Watching {}", workbench.dir.display()))).selectable(true),
    );
}

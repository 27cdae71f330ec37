//! The panel's section that opens the watched files in the editor.

use egui::{Button, Ui};

use crate::catalog::Editable;
use crate::ui::app::App;
use crate::ui::live_files::LiveFiles;
use crate::ui::widgets::{note, section};

pub fn show(ui: &mut Ui, app: &mut App) {
    section(ui, "Live files");
    let LiveFiles { preset, controls, source, named } = LiveFiles::of(&app.session);
    ui.horizontal_wrapped(|ui| {
        edit_button(ui, app, "Edit preset", preset);
        edit_button(ui, app, "Edit controls", controls);
        if source.is_some() {
            edit_button(ui, app, "Edit source", source);
        }
        for file in named {
            let label =
                format!("Edit {}", file.name.rsplit(['/', '\\']).next().unwrap_or_default());
            edit_button(ui, app, &label, Some(file));
        }
    });
    let folder = app.session.workbench().dir.display();
    ui.add(egui::Label::new(note(format!("Watching {folder}"))).selectable(true));
}

pub fn edit_button(ui: &mut Ui, app: &mut App, label: &str, file: Option<Editable>) {
    let button = ui.add_enabled(file.is_some(), Button::new(label));
    if let Some(file) = file
        && button.on_hover_text(format!("Opens {} beside the world.", file.name)).clicked()
    {
        app.editor.open(file, &app.session);
    }
}

//! The window that tells what the selection or the world is, and lists its objects.

use egui::{Grid, Label, RichText, Ui};

use crate::ui::advice;
use crate::ui::widgets::{grouped, note, warning, with_system_keys};
use crate::world::{Identification, ObjectCensus, Result};

#[derive(Default)]
pub struct Identify {
    pub is_open: bool,
    pub is_working: bool,
    pub found: Option<Result<Identification>>,
}

/// Longer codes are cut short. A click still copies all of one.
const LONGEST_CODE: usize = 24;

pub fn show(ui: &mut Ui, found: Option<&Result<Identification>>) {
    match found {
        None => {
            ui.horizontal(|ui| {
                ui.spinner();
                ui.label("Running a copy until it settles…");
            });
        }
        Some(Err(problem)) => {
            warning(ui, format!("Not identified: {}", advice::text_of(problem)));
        }
        Some(Ok(found)) => {
            for line in found.summary() {
                ui.add(Label::new(line).selectable(true));
            }
            if let Some(census) = found.census.as_ref().filter(|census| !census.objects.is_empty())
            {
                objects(ui, census);
            }
        }
    }
}

fn objects(ui: &mut Ui, census: &ObjectCensus) {
    ui.add_space(4.0);
    Grid::new("objects").striped(true).spacing([14.0, 2.0]).show(ui, |ui| {
        for heading in ["Count", "Name", "Kind", "Apgcode"] {
            ui.label(note(heading));
        }
        ui.end_row();
        for (object, count) in &census.objects {
            ui.label(grouped((*count).into()));
            ui.label(object.name.as_deref().unwrap_or("–"));
            ui.label(object.to_string());
            let code = object.apgcode.as_deref().unwrap_or_default();
            let shown = match code.split_at_checked(LONGEST_CODE) {
                Some((start, rest)) if !rest.is_empty() => format!("{start}…"),
                _ => code.to_owned(),
            };
            let link = ui.link(RichText::new(shown).monospace());
            if link
                .on_hover_text(with_system_keys("Copy it. Ctrl+V then places the object."))
                .clicked()
            {
                ui.copy_text(code.to_owned());
            }
            ui.end_row();
        }
    });
}

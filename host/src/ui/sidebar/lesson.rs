//! The top of the panel during a lesson: where it is, and the way on and back.

use egui::{Button, Label, RichText, Ui, vec2};

use crate::ui::actions::Action;
use crate::ui::app::App;
use crate::ui::widgets::{emphasized, note, skip_to_end, width_of_buttons};
use crate::world::label_for;

const END: &str = "End lesson";
const BUTTON_WIDTH: f32 = 110.0;

pub fn show(ui: &mut Ui, app: &mut App) {
    let Some(open) = &app.lesson else { return };
    let lesson_title = open.lesson.title.clone();
    let position = format!("{} of {}", open.index + 1, open.lesson.pages.len());
    let experiment = app.session.experiment();
    let title = match &experiment {
        Some(experiment) => {
            let of_page = open.page_about(experiment).and_then(|page| page.title.clone());
            let stem = experiment.opened_file().and_then(|path| path.file_stem());
            let of_file = stem.map(|stem| label_for(&stem.to_string_lossy()));
            of_page.or(experiment.config().title.clone()).or(of_file)
        }
        None => open.page().title.clone(),
    };
    let title = title.unwrap_or_else(|| app.session.state().current_title().into());

    ui.horizontal(|ui| {
        let can_end = app.presentation.is_none();
        let beside = if can_end { width_of_buttons(ui, &[END]) + 8.0 } else { 0.0 };
        ui.allocate_ui(vec2(ui.available_width() - beside, 26.0), |ui| {
            ui.add(Label::new(note(lesson_title)).truncate());
        });
        if can_end {
            skip_to_end(ui, &[END]);
            if ui.button(END).clicked() {
                app.lesson = None;
            }
        }
    });
    ui.horizontal(|ui| {
        let size = vec2(BUTTON_WIDTH, 30.0);
        Action::Turn(-1).button(ui, app, "Previous", Button::new("⏴ Previous").min_size(size));
        let between = ui.available_width() - BUTTON_WIDTH - ui.spacing().item_spacing.x;
        ui.add_sized([between, size.y], Label::new(position));
        Action::Turn(1).button(ui, app, "Next", emphasized("Next ⏵").min_size(size));
    });
    ui.add(Label::new(RichText::new(title).heading()).truncate());
}

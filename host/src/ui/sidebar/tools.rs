//! The panel's tab for selecting, stamping, and painting single states.

use egui::{Align2, Button, ComboBox, FontId, Ui, vec2};

use super::brushes::state_picker;
use crate::catalog::Stamp;
use crate::session::{Direction, ExperimentState};
use crate::ui::actions::Action;
use crate::ui::app::App;
use crate::ui::canvas::selection::Floating;
use crate::ui::widgets::{color32, list_item, named, note, section, with_help};
use crate::world::{Clip, Color, Transform};

const STAMP_SIZE: egui::Vec2 = vec2(83.0, 66.0);
/// The picture of a larger stamp is cut off here.
const MOST_RUNS_DRAWN: usize = 2000;

pub fn show(ui: &mut Ui, app: &mut App) {
    selection(ui, app);
    let Some((experiment, canvas, session)) = app.current() else { return };
    match stamps(ui, &experiment) {
        Some(Ok(clip)) => canvas.selection.floating = Some(Floating { clip, text: None }),
        Some(Err(cause)) => session.report(cause),
        None => {}
    }
    if experiment.traits.states.len() > 2 {
        section(ui, "Paint one state");
        ui.scope(|ui| state_picker(ui, &experiment, canvas));
    }
}

fn selection(ui: &mut Ui, app: &mut App) {
    let rows: [&[(&str, Action)]; 3] = [
        &[
            ("Select", Action::Select),
            ("Identify", Action::Identify),
            ("Undo", Action::History(Direction::Undo)),
            ("Redo", Action::History(Direction::Redo)),
        ],
        &[
            ("Cut", Action::Cut),
            ("Copy", Action::Copy),
            ("Paste", Action::Paste),
            ("Delete", Action::Delete),
            ("Fill", Action::Fill),
        ],
        &[
            ("Rotate", Action::Transform(Transform::Clockwise)),
            ("Flip left-right", Action::Transform(Transform::LeftRight)),
            ("Flip up-down", Action::Transform(Transform::UpDown)),
        ],
    ];
    for row in rows {
        ui.horizontal_wrapped(|ui| {
            for &(label, action) in row {
                action.text_button(ui, app, label);
            }
        });
    }
}

/// Returns the stamp that was clicked, or why it does not suit the rule.
fn stamps(ui: &mut Ui, experiment: &ExperimentState) -> Option<Result<Clip, String>> {
    let traits = &experiment.traits;
    let listed = &experiment.controls().stamps;
    let mut presets = experiment.presets.presets();
    presets.retain(|preset| preset.config.start.cells.is_some());
    if listed.is_empty() && presets.is_empty() {
        return None;
    }
    section(ui, "Stamps");
    let mut chosen = None;
    let colors = experiment.colors();
    if !listed.is_empty() {
        ui.horizontal_wrapped(|ui| {
            for stamp in listed {
                let cells = stamp.pattern.cells_for(traits.states.len(), &traits.fields);
                let clip = cells.and_then(|cells| Clip::of(&cells, &traits.fields));
                if stamp_button(ui, stamp, clip.as_ref().ok(), &colors) {
                    chosen = Some(clip);
                }
            }
        });
    }
    if !presets.is_empty() {
        let list = ComboBox::from_id_salt("stamps").selected_text("A preset's whole pattern");
        let list = list.width(ui.available_width()).show_ui(ui, |ui| {
            for preset in presets {
                let item = list_item(ui, false, preset.title());
                if named(item, &format!("Stamp all of {}", preset.title())).clicked() {
                    let cells = preset.config.start.cells.as_ref();
                    chosen = cells.map(|cells| Clip::of(cells, &traits.fields));
                }
            }
        });
        named(list.response, "Stamps of presets");
    }
    ui.label(note("Choose one, and click on the world to place it."));
    chosen
}

fn stamp_button(ui: &mut Ui, stamp: &Stamp, clip: Option<&Clip>, colors: &[Color]) -> bool {
    let button =
        named(ui.add(Button::new("").min_size(STAMP_SIZE)), &format!("Stamp {}", stamp.label));
    let painter = ui.painter_at(button.rect.shrink(2.0));
    let picture = button.rect.shrink(4.0).with_max_y(button.rect.bottom() - 21.0);
    painter.rect_filled(picture, 3.0, color32(colors[0]));
    if let Some(Clip { runs, frame, .. }) = clip {
        let size = vec2(frame.width() as f32, frame.height() as f32);
        let cell = ((picture.size() - vec2(8.0, 8.0)) / size).min_elem().min(8.0);
        let corner = (picture.center() - size * cell / 2.0).round();
        for run in runs.iter().take(MOST_RUNS_DRAWN) {
            let offset = vec2((run.x - frame.left) as f32, (run.y - frame.top) as f32) * cell;
            let cells =
                egui::Rect::from_min_size(corner + offset, vec2(run.length as f32, 1.0) * cell);
            painter.rect_filled(cells, 0.0, color32(colors[usize::from(run.state)]));
        }
    }
    let baseline = button.rect.center_bottom() - vec2(0.0, 4.0);
    let color = ui.visuals().text_color();
    painter.text(baseline, Align2::CENTER_BOTTOM, &stamp.label, FontId::proportional(13.0), color);
    with_help(button, &stamp.help).clicked()
}

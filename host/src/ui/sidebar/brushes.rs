//! The panel's section for brushes, and for picking a single state.

use egui::{
    Align2, Color32, DragValue, FontId, Rgba, ScrollArea, Sense, Slider, StrokeKind, Ui, vec2,
};

use super::params::{NUMBER_WIDTH, RESET_WIDTH};
use crate::session::Experiment;
use crate::ui::canvas::Canvas;
use crate::ui::widgets::{choice, color32, named, note, row, section, state_name, swatch};
use crate::world::Stroke;

const SWATCH: f32 = 19.0;
/// With more states, the swatches bear their numbers.
const TOLD_BY_COLOR: usize = 10;

pub fn show(ui: &mut Ui, experiment: &Experiment, canvas: &mut Canvas) {
    section(ui, "Brush");
    let brushes = experiment.controls().all_brushes();
    canvas.brush_index = canvas.brush_index.min(brushes.len() - 1);
    canvas.picked.take_if(|state| usize::from(*state) >= experiment.traits().states.len());
    let options: Vec<_> = brushes
        .iter()
        .enumerate()
        .map(|(index, brush)| (index, &*brush.label, &*brush.help))
        .collect();
    // While selecting, no brush is lit, and a click on one returns to painting.
    let lit = if canvas.selection.active || canvas.picked.is_some() {
        usize::MAX
    } else {
        canvas.brush_index
    };
    let mut chosen = lit;
    ui.horizontal_wrapped(|ui| choice(ui, &mut chosen, &options));
    if chosen != lit {
        canvas.choose_brush(chosen);
    }
    if experiment.traits().states.len() > 2 {
        let help = "Paint with one state. I picks the one under the pointer.";
        row(ui, "One state", help, |ui, _| ui.vertical(|ui| picker(ui, experiment, canvas)));
    }
    let before = canvas.brush(experiment).radius;
    let mut radius = before;
    row(ui, "Radius", "In cells. 0 is a single cell.", |ui, label| {
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - RESET_WIDTH - 12.0;
        let slider = Slider::new(&mut radius, 0..=50).clamping(egui::SliderClamping::Never);
        ui.add(slider.show_value(false)).labelled_by(label);
        let number =
            DragValue::new(&mut radius).range(0..=Stroke::MAX_RADIUS).update_while_editing(false);
        ui.add_sized([NUMBER_WIDTH, ui.spacing().interact_size.y], number).labelled_by(label);
    });
    if radius != before {
        canvas.set_radius(experiment, radius);
    }
}

fn picker(ui: &mut Ui, experiment: &Experiment, canvas: &mut Canvas) {
    let picked = canvas.picked.filter(|_| !canvas.selection.active);
    (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing) = (SWATCH, vec2(3.0, 3.0));
    ui.add_space(3.0);
    let numbered = experiment.traits().states.len() > TOLD_BY_COLOR;
    let height = 4.5 * (SWATCH + 3.0);
    ScrollArea::vertical().id_salt("states").max_height(height).min_scrolled_height(height).show(
        ui,
        |ui| {
            ui.horizontal_wrapped(|ui| {
                for (state, color) in (0..=u8::MAX).zip(experiment.colors()) {
                    let name = state_name(experiment.traits(), state.into());
                    let square =
                        named(swatch(ui, color, SWATCH, Sense::click()), &format!("Paint {name}"));
                    if numbered {
                        let dark = Rgba::from(color32(color)).intensity() < 0.25;
                        let ink = if dark { Color32::WHITE } else { Color32::BLACK };
                        let (at, font) = (square.rect.center(), FontId::proportional(10.0));
                        ui.painter().text(at, Align2::CENTER_CENTER, state, font, ink);
                    }
                    if picked == Some(state) {
                        for (width, rim) in [(3.5, Color32::BLACK), (2.0, Color32::WHITE)] {
                            ui.painter().rect_stroke(
                                square.rect,
                                3.0,
                                (width, rim),
                                StrokeKind::Inside,
                            );
                        }
                    }
                    if square.on_hover_text(name).clicked() {
                        canvas.pick(state);
                    }
                }
            });
        },
    );
    if let Some(state) = picked {
        ui.label(note(state_name(experiment.traits(), state.into())));
    }
}

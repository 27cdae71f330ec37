//! The panel's section for brushes, and the swatches for painting a single state.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{Align2, Color32, DragValue, FontId, Rgba, Sense, Slider, StrokeKind, Ui, vec2};

use super::params::{NUMBER_WIDTH, RESET_WIDTH};
use crate::session::ExperimentState;
use crate::ui::canvas::Canvas;
use crate::ui::widgets::{
    color32, named, note, row, scroll_area, section, state_name, swatch, toggle, with_help,
};
use crate::world::{Field, Stroke, Target};

const SWATCH: f32 = 23.0;
/// With more states than this, colors are hard to tell apart, so the swatches show numbers too.
const MOST_UNNUMBERED: usize = 10;

pub fn show(ui: &mut Ui, experiment: &ExperimentState, canvas: &mut Canvas) {
    section(ui, "Brush");
    let brushes = experiment.brushes();
    canvas.brush_index = canvas.brush_index.min(brushes.len() - 1);
    // While selecting, no brush is lit, and a click on one returns to painting.
    let lit = !canvas.selection.active && canvas.picked.is_none();
    ui.horizontal_wrapped(|ui| {
        for (index, brush) in brushes.iter().enumerate() {
            let is_current = lit && index == canvas.brush_index;
            if with_help(toggle(ui, is_current, &brush.label), &brush.help).clicked() && !is_current
            {
                canvas.choose_brush(index);
            }
        }
        if let Some(state) = canvas.picked.filter(|_| !canvas.selection.active) {
            toggle(ui, true, &state_name(&experiment.traits, state.into()));
        }
    });
    let before = canvas.brush(experiment);
    let mut brush = before.clone();
    slider(
        ui,
        "Radius",
        "In cells. 0 is a single cell.",
        &mut brush.radius,
        0..=50,
        0..=Stroke::MAX_RADIUS,
    );
    for setting in &mut brush.sets {
        let fields = &experiment.traits.fields;
        if let (Ok(index), Target::Value(value)) =
            (Field::find(fields, &setting.name), &mut setting.target)
        {
            let Field { name, low, high, .. } = &fields[index];
            let help = "What the brush sets this field to. I picks the value under the pointer.";
            slider(ui, &format!("Value of {name}"), help, value, *low..=*high, f32::MIN..=f32::MAX);
        }
    }
    if !brush.sets.is_empty() {
        let help = "The share of the radius over which the effect on fields fades out.";
        slider(ui, "Soft edge", help, &mut brush.softness, 0.0..=1.0, 0.0..=1.0);
    }
    if brush != before {
        canvas.adjust_brush(experiment, brush);
    }
}

/// A slider over the `usual` values, and a number that may be anywhere within the `limits`.
fn slider<T: Numeric>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    value: &mut T,
    usual: RangeInclusive<T>,
    limits: RangeInclusive<T>,
) {
    let speed = (usual.end().to_f64() - usual.start().to_f64()) / 200.0;
    row(ui, label, help, |ui, label| {
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - RESET_WIDTH - 12.0;
        let slider = Slider::new(value, usual).clamping(egui::SliderClamping::Never);
        ui.add(slider.show_value(false)).labelled_by(label);
        let number = DragValue::new(value).range(limits).speed(speed).update_while_editing(false);
        ui.add_sized([NUMBER_WIDTH, ui.spacing().interact_size.y], number).labelled_by(label);
    });
}

pub fn state_picker(ui: &mut Ui, experiment: &ExperimentState, canvas: &mut Canvas) {
    let picked = if canvas.selection.active { None } else { canvas.picked };
    ui.spacing_mut().interact_size.y = SWATCH;
    ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
    let numbered = experiment.traits.states.len() > MOST_UNNUMBERED;
    let height = 4.5 * (SWATCH + 3.0);
    let area = scroll_area(height).id_salt("states");
    area.show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (state, color) in (0..=u8::MAX).zip(experiment.colors()) {
                let name = state_name(&experiment.traits, state.into());
                let square =
                    named(swatch(ui, color, SWATCH, Sense::click()), &format!("Paint {name}"));
                if numbered {
                    draw_number(ui, square.rect, state, color32(color));
                }
                if picked == Some(state) {
                    draw_rim(ui, square.rect);
                }
                if square.on_hover_text(name).clicked() {
                    canvas.pick(state);
                }
            }
        });
    });
    if let Some(state) = picked {
        ui.label(note(state_name(&experiment.traits, state.into())));
    }
}

fn draw_number(ui: &Ui, square: egui::Rect, state: u8, background: Color32) {
    let is_dark = Rgba::from(background).intensity() < 0.25;
    let ink = if is_dark { Color32::WHITE } else { Color32::BLACK };
    let font = FontId::proportional(10.0);
    ui.painter().text(square.center(), Align2::CENTER_CENTER, state, font, ink);
}

/// White on black shows on any color.
fn draw_rim(ui: &Ui, square: egui::Rect) {
    for stroke in [(3.5, Color32::BLACK), (2.0, Color32::WHITE)] {
        ui.painter().rect_stroke(square, 3.0, stroke, StrokeKind::Inside);
    }
}

//! The key to a field's colors, in a corner of the world, with the values under the pointer.

use egui::{
    Align2, Area, Color32, Frame, Id, Label, Mesh, Order, Sense, Sides, Stroke, Ui, pos2, vec2,
};

use crate::session::ExperimentState;
use crate::ui::theme;
use crate::ui::widgets::{color32, note, number_text};
use crate::world::{ColorMap, Field, PeekedCell};

const WIDTH: f32 = 168.0;
const BAR_HEIGHT: f32 = 12.0;
const BAR_PIECES: usize = 84;
const MARGIN: f32 = 8.0;

pub fn show(
    ui: &Ui,
    canvas: egui::Rect,
    experiment: &ExperimentState,
    inspected: Option<&PeekedCell>,
) {
    let fields = &experiment.traits.fields;
    if fields.is_empty() {
        return;
    }
    let shown = experiment.layer().field().map(|index| &fields[index]);
    let value_of = |field: &Field| inspected?.value_of(field);
    let area = Area::new(Id::unique("color bar"))
        .order(Order::Background)
        .interactable(false)
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(canvas.left_bottom() + vec2(MARGIN, -MARGIN));
    let colors = theme::colors(ui);
    let frame =
        Frame::new().fill(colors.panel.gamma_multiply(0.92)).corner_radius(5).inner_margin(8);
    area.show(ui.ctx(), |ui| {
        frame.show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().interact_size.y = 0.0;
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.style_mut().interaction.selectable_labels = false;
            for field in fields.iter().filter(|&field| Some(field) != shown) {
                reading(ui, field, value_of(field), colors.muted);
            }
            if let Some(field) = shown {
                reading(ui, field, value_of(field), colors.text);
                bar(ui, field, experiment.color_map(), value_of(field));
            }
        })
    });
}

fn reading(ui: &mut Ui, field: &Field, value: Option<f32>, color: Color32) {
    let text = match value {
        Some(value) => format!("{} = {}", field.name, number_text(value.into())),
        None => field.name.clone(),
    };
    ui.add(Label::new(note(text).color(color)).truncate());
}

fn bar(ui: &mut Ui, field: &Field, color_map: ColorMap, value: Option<f32>) {
    let (place, _) = ui.allocate_exact_size(vec2(WIDTH, BAR_HEIGHT), Sense::hover());
    let x_of = |share: f32| place.left() + share * WIDTH;
    let mut mesh = Mesh::default();
    for piece in 0..BAR_PIECES {
        let [left, right] = [piece, piece + 1].map(|end| x_of(end as f32 / BAR_PIECES as f32));
        let color = color_map.color_at(piece as f64 / (BAR_PIECES - 1) as f64);
        mesh.add_colored_rect(
            egui::Rect::from_x_y_ranges(left..=right, place.y_range()),
            color32(color),
        );
    }
    ui.painter().add(mesh);
    if let Some(value) = value {
        let x = x_of(field.share_of_range(value));
        // White on black shows on any color.
        for stroke in [Stroke::new(3.5, Color32::BLACK), Stroke::new(1.5, Color32::WHITE)] {
            ui.painter()
                .line_segment([pos2(x, place.top() - 1.0), pos2(x, place.bottom() + 1.0)], stroke);
        }
    }
    let [low, high] = [field.low, field.high].map(|end| note(format!("{end:?}")));
    Sides::new().show(ui, |ui| ui.label(low), |ui| ui.label(high));
}

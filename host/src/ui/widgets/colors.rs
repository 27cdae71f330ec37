//! A world's colors in the panels.

use egui::{Color32, Response, Sense, StrokeKind, Ui, vec2};

use crate::ui::theme;
use crate::world::Color;

pub fn color32(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A square of a state's color.
pub fn swatch(ui: &mut Ui, color: Color, side: f32, sense: Sense) -> Response {
    let (square, response) = ui.allocate_exact_size(vec2(side, side), sense);
    let rim = (1.0, theme::colors(ui).muted.gamma_multiply(0.5));
    ui.painter().rect(square, 3.0, color32(color), rim, StrokeKind::Inside);
    response
}

//! What is drawn over the world's cells.

use egui::{Color32, Painter, Stroke, StrokeKind};

use super::Canvas;
use crate::world::Rect;

const GRID_FROM_ZOOM: f64 = 10.0;

impl Canvas {
    pub(super) fn draw_grid(&self, painter: &Painter, world: Rect) {
        let camera = self.camera;
        let Some(cells) =
            camera.visible().intersection(world).filter(|_| camera.zoom >= GRID_FROM_ZOOM)
        else {
            return;
        };
        let (area, pixel) = (camera.area_on_screen(cells), 1.0 / camera.pixels_per_point);
        let color = Color32::from_gray(128).gamma_multiply((camera.zoom as f32 / 80.0).min(0.3));
        for x in (cells.left..cells.right).map(|x| camera.to_screen(x, cells.top).x) {
            painter.rect_filled(
                egui::Rect::from_x_y_ranges(x..=x + pixel, area.y_range()),
                0.0,
                color,
            );
        }
        for y in (cells.top..cells.bottom).map(|y| camera.to_screen(cells.left, y).y) {
            painter.rect_filled(
                egui::Rect::from_x_y_ranges(area.x_range(), y..=y + pixel),
                0.0,
                color,
            );
        }
    }

    pub(super) fn draw_brush(&self, painter: &Painter, (x, y): (i64, i64), radius: u32) {
        let cell = self.camera.area_on_screen(Rect::new(x, y, 1, 1));
        // White on black shows on any color.
        for stroke in
            [Stroke::new(3.0, Color32::from_black_alpha(170)), Stroke::new(1.2, Color32::WHITE)]
        {
            match radius {
                0 => painter.rect_stroke(cell, 0.0, stroke, StrokeKind::Middle),
                _ => painter.circle_stroke(
                    cell.center(),
                    ((f64::from(radius) + 0.5) * self.camera.zoom) as f32,
                    stroke,
                ),
            };
        }
    }
}

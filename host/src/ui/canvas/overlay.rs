//! What is drawn over the world's cells.

use std::f32::consts::TAU;

use egui::{Align2, Color32, CursorIcon, FontId, Painter, Shape, Stroke, Vec2, vec2};

use super::camera::Camera;
use super::close_up::{corners_around, grid_color};
use super::pointer::Drag;
use super::selection::Selection;
use crate::session::ExperimentState;
use crate::world::{Lattice, Rect};

/// A longer label wraps, in points.
const LABEL_WIDTH: f32 = 260.0;

/// What the overlay shows in one frame.
pub struct Overlay<'a> {
    pub camera: Camera,
    pub selection: &'a Selection,
    pub drag: Option<&'a Drag>,
    pub hovered: Option<(i64, i64)>,
    pub brush_radius: u32,
    pub shows_grid: bool,
    pub shows_labels: bool,
}

impl Overlay<'_> {
    pub fn draw(&self, painter: &Painter, experiment: &ExperimentState) {
        let world = experiment.settings.extent();
        if let Some(corners) = self.camera.outline_of(world) {
            let stroke = Stroke::new(1.0, Color32::GRAY.gamma_multiply(0.6));
            painter.add(Shape::closed_line(corners.into(), stroke));
        }
        if self.shows_grid && self.camera.lattice == Lattice::Square {
            self.draw_grid(painter, world);
        }
        if self.shows_labels {
            self.draw_labels(painter, experiment);
        }
        let dragged = match self.drag {
            Some(&Drag::Move { by, .. }) => by,
            _ => (0, 0),
        };
        self.selection.draw(painter, self.camera, self.hovered, dragged, experiment);
        if self.selection.floating.is_none()
            && let Some(cell) = self.hovered
        {
            let cursor = if self.selection.contains(cell) {
                CursorIcon::Move
            } else {
                CursorIcon::Crosshair
            };
            painter.ctx().set_cursor_icon(cursor);
            if !self.selection.active {
                self.draw_brush(painter, cell, self.brush_radius);
            }
        }
    }

    fn draw_grid(&self, painter: &Painter, world: Rect) {
        let camera = self.camera;
        let Some(cells) = camera.visible().intersection(world) else { return };
        let area = egui::Rect::from_points(&camera.corners_of(cells));
        let pixel = 1.0 / camera.pixels_per_point;
        let color = grid_color(camera);
        for column in cells.left..cells.right {
            let x = camera.to_screen(column, cells.top).x;
            let line = egui::Rect::from_x_y_ranges(x..=x + pixel, area.y_range());
            painter.rect_filled(line, 0.0, color);
        }
        for row in cells.top..cells.bottom {
            let y = camera.to_screen(cells.left, row).y;
            let line = egui::Rect::from_x_y_ranges(area.x_range(), y..=y + pixel);
            painter.rect_filled(line, 0.0, color);
        }
    }

    /// White on a dark plate can be read on any world.
    fn draw_labels(&self, painter: &Painter, experiment: &ExperimentState) {
        for label in experiment.labels() {
            let middle = self.camera.middle_at(label.at);
            if self.camera.screen.expand(LABEL_WIDTH).contains(middle) {
                let font = FontId::proportional(16.0);
                let text = painter.layout(label.text.clone(), font, Color32::WHITE, LABEL_WIDTH);
                let place = Align2::CENTER_CENTER.anchor_size(middle, text.size());
                painter.rect_filled(
                    place.expand2(vec2(7.0, 3.0)),
                    5.0,
                    Color32::from_black_alpha(170),
                );
                painter.galley(place.min, text, Color32::WHITE);
            }
        }
    }

    fn draw_brush(&self, painter: &Painter, cell: (i64, i64), radius: u32) {
        let Camera { lattice, zoom, .. } = self.camera;
        let middle = self.camera.middle_of(cell);
        let reach = ((f64::from(radius) + 0.5) * zoom) as f32;
        // White on black shows on any color.
        for stroke in
            [Stroke::new(3.0, Color32::from_black_alpha(170)), Stroke::new(1.2, Color32::WHITE)]
        {
            let corner = |sixth: u8| middle + reach * Vec2::angled(f32::from(sixth) * TAU / 6.0);
            painter.add(match (radius, lattice) {
                (0, _) => Shape::closed_line(
                    corners_around(lattice, middle, zoom as f32).collect(),
                    stroke,
                ),
                (_, Lattice::Square) => Shape::circle_stroke(middle, reach, stroke),
                (_, Lattice::Hexagonal) => Shape::closed_line((0..6).map(corner).collect(), stroke),
            });
        }
    }
}

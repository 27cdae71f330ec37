//! The world on the screen: the pointer's work on it, and what is drawn over it.

pub mod camera;
mod overlay;
mod pointer;
pub mod selection;

use std::sync::Arc;

use egui::{CursorIcon, Sense, Stroke, StrokeKind, Ui};

use self::camera::Camera;
use self::pointer::Drag;
use self::selection::Selection;
use crate::catalog::{Brush, Viewpoint};
use crate::session::{Experiment, Framing};
use crate::ui::plots::Plots;
use crate::ui::theme;
use crate::world::{Color, Edges, Frame, Rect};

/// What the backdrop draws. Positions are in points.
pub struct Scene {
    pub frame: Arc<Frame>,
    pub colors: Vec<Color>,
    /// Where the frame goes. It may have been made for an earlier camera.
    pub covered: egui::Rect,
    pub world: egui::Rect,
}

/// One rule's camera and brushes.
#[derive(Default)]
pub struct Canvas {
    pub camera: Camera,
    pub brush_index: usize,
    /// A state to paint with, in the place of that brush.
    pub picked: Option<u8>,
    pub plots: Plots,
    /// The last cell under the pointer whose state is known, with that state.
    pub inspected: Option<((i64, i64), u8)>,
    pub selection: Selection,
    /// Radii that the user has set, each for a brush as its file defined it.
    radii: Vec<(Brush, u32)>,
    drag: Option<Drag>,
    pub hovered: Option<(i64, i64)>,
}

impl Canvas {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn stop_dragging(&mut self) {
        self.drag = None;
    }

    fn defined_brush(&self, experiment: &Experiment) -> Brush {
        if let Some(state) = self.picked {
            return Brush::plain("", [state].into_iter().collect());
        }
        let mut brushes = experiment.controls().all_brushes();
        brushes.swap_remove(self.brush_index.min(brushes.len() - 1))
    }

    pub fn brush(&self, experiment: &Experiment) -> Brush {
        let brush = self.defined_brush(experiment);
        let set = self.radii.iter().find(|(own, _)| same_tool(own, &brush));
        Brush { radius: set.map_or(brush.radius, |(_, radius)| *radius), ..brush }
    }

    pub fn set_radius(&mut self, experiment: &Experiment, radius: u32) {
        let brush = self.defined_brush(experiment);
        self.radii.retain(|(own, _)| !same_tool(own, &brush));
        self.radii.push((brush, radius.min(crate::world::Stroke::MAX_RADIUS)));
    }

    pub fn choose_brush(&mut self, index: usize) {
        (self.brush_index, self.picked, self.selection) = (index, None, Selection::default());
    }

    pub fn pick(&mut self, state: u8) {
        (self.picked, self.selection) = (Some(state), Selection::default());
    }

    /// Drops what floats, or else the selection.
    pub fn cancel(&mut self) {
        if self.selection.floating.take().is_none() {
            self.selection.area = None;
        }
    }

    pub fn fit(&mut self, experiment: &Experiment) {
        self.camera.fitted = true;
        self.camera.fit_pattern(experiment.occupied());
    }

    pub fn show(&mut self, ui: &mut Ui, experiment: &mut Experiment) -> Scene {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
        let settings = experiment.settings();
        let (world, infinite) = (settings.extent(), settings.edges == Edges::Infinite);
        // A world that was seen whole stays so when a panel opens.
        let was_whole = self.camera.visible().contains(world);
        (self.camera.screen, self.camera.pixels_per_point) =
            (response.rect, ui.ctx().pixels_per_point());
        self.camera.fitted |= was_whole && !self.camera.visible().contains(world);
        if let Some(framing) = experiment.framing.take() {
            self.frame(framing, infinite);
        }
        self.selection.area = experiment.unmoved.take().or(self.selection.area);
        self.follow_pointer(ui, experiment);
        self.camera.fitted &= !infinite;
        if self.camera.fitted {
            self.camera.fit(world);
        }
        if let Some(bounds) = experiment.status().world.bounds.filter(|_| self.camera.following) {
            self.camera.follow(bounds);
        }
        self.camera.confine(world);
        experiment.look(self.camera.view(world));
        let placed = !self.camera.fitted;
        experiment.viewpoint = Viewpoint {
            cell_pixels: placed.then(|| rounded(self.camera.zoom)),
            center: (placed && (infinite || !self.camera.visible().contains(world)))
                .then(|| self.camera.center().map(f64::round)),
            follow: self.camera.following,
        };

        let colors = experiment.colors();
        let outline = self.camera.area_on_screen(world).intersect(response.rect.expand(4.0));
        painter.rect_stroke(
            outline,
            0.0,
            Stroke::new(1.0, theme::MUTED.gamma_multiply(0.4)),
            StrokeKind::Outside,
        );
        self.draw_grid(&painter, world);
        self.hovered = response.hover_pos().map(|point| self.camera.cell_at(point));
        let within = self.hovered.filter(|&(x, y)| world.contains(Rect::new(x, y, 1, 1)));
        self.inspected = experiment.inspect(within);
        let dragged = if let Some(Drag::Move { by, .. }) = self.drag { by } else { (0, 0) };
        self.selection.draw(&painter, self.camera, self.hovered, dragged, &colors);
        if let Some(cell) = self.hovered.filter(|_| self.selection.floating.is_none()) {
            ui.ctx().set_cursor_icon(if self.is_selected(cell) {
                CursorIcon::Move
            } else {
                CursorIcon::Crosshair
            });
            if !self.selection.active {
                self.draw_brush(&painter, cell, self.brush(experiment).radius);
            }
        }
        let frame = experiment.frame().clone();
        Scene {
            covered: self.camera.area_on_screen(frame.view.cells()),
            world: outline.intersect(response.rect),
            frame,
            colors,
        }
    }

    fn is_selected(&self, (x, y): (i64, i64)) -> bool {
        self.selection.area.is_some_and(|area| area.contains(Rect::new(x, y, 1, 1)))
    }

    fn frame(
        &mut self,
        Framing { area, cell_pixels, center, exact, follow }: Framing,
        infinite: bool,
    ) {
        if infinite {
            self.camera.fit_pattern(area)
        } else {
            self.camera.fit(area)
        }
        // What a preset means to show whole must not be cropped on a smaller screen.
        let room = self.camera.zoom_to_fit(area);
        let cell_pixels = cell_pixels
            .filter(|&pixels| exact || center.is_some() || pixels <= room || pixels > 3.0 * room);
        self.camera.fitted = cell_pixels.is_none() && center.is_none();
        self.camera.zoom = cell_pixels.unwrap_or(self.camera.zoom);
        center.into_iter().for_each(|center| self.camera.center_on(center));
        (self.camera.following, self.selection.area) = (follow, None);
    }
}

/// All picked states share one radius.
fn same_tool(a: &Brush, b: &Brush) -> bool {
    a == b || (a.label.is_empty() && b.label.is_empty())
}

/// To three significant digits.
fn rounded(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}

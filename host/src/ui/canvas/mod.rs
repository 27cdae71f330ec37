//! The world on the screen: the pointer's work on it, and what is drawn over it.

pub mod camera;
pub mod selection;

use std::sync::Arc;
use std::time::Instant;

use egui::{
    Color32, CursorIcon, Event, Painter, PointerButton, Pos2, Sense, Stroke, StrokeKind, Ui,
};

use self::camera::Camera;
use self::selection::Selection;
use crate::catalog::{Brush, Viewpoint};
use crate::session::{Experiment, Framing};
use crate::ui::plots::Plots;
use crate::ui::theme;
use crate::world::{Color, Edges, Frame, Rect, fresh_seed};

/// A held spray makes a new pass this often, in seconds.
const SPRAY_PASS: f64 = 0.12;
const GRID_FROM_ZOOM: f64 = 10.0;
/// In points for each cell, on the plane.
const FARTHEST_PAINTING: f64 = 0.25;
const WHEEL_ZOOM: f64 = 1.25;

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

enum Drag {
    Pan(Pos2),
    Select((i64, i64)),
    Move { from: (i64, i64), by: (i64, i64) },
    Paint { last: (i64, i64), seed: u64, since: f64 },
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

    /// Goes through the events one by one: a fast stroke, or a whole click, fits in one frame.
    fn follow_pointer(&mut self, ui: &Ui, experiment: &mut Experiment) {
        let (events, now, pointer) =
            ui.input(|input| (input.events.clone(), input.time, input.pointer.latest_pos()));
        let screen = self.camera.screen;
        let menu_open = ui.memory(|memory| memory.any_popup_open());
        let is_ours = |point: Pos2| {
            screen.contains(point)
                && !menu_open
                && ui.ctx().layer_id_at(point).is_none_or(|layer| layer == ui.layer_id())
        };
        for event in events {
            match event {
                Event::PointerButton { pressed: false, .. } => {
                    if let Some(Drag::Move { by, .. }) = self.drag.take()
                        && by != (0, 0)
                    {
                        self.selection.shift(None, by, experiment);
                    }
                }
                Event::PointerButton { pos, button, modifiers, .. } if is_ours(pos) => {
                    let pans = button != PointerButton::Primary || modifiers.shift;
                    self.drag = if pans {
                        Some(Drag::Pan(pos))
                    } else {
                        self.press(self.camera.cell_at(pos), now, experiment)
                    };
                }
                Event::PointerMoved(pos) => self.drag_to(pos, false, experiment),
                Event::MouseWheel { delta, .. }
                    if let Some(pos) = pointer.filter(|&pos| is_ours(pos)) =>
                {
                    self.camera.zoom_by(WHEEL_ZOOM.powf(delta.y.clamp(-5.0, 5.0).into()), pos);
                }
                _ => {}
            }
        }
        let sprays = self.brush(experiment).radius > 0;
        if let (Some(Drag::Paint { seed, since, .. }), Some(pos)) = (&mut self.drag, pointer)
            && sprays
            && now - *since > SPRAY_PASS
        {
            (*seed, *since) = (fresh_seed(), now);
            self.drag_to(pos, true, experiment);
        }
    }

    fn press(&mut self, cell: (i64, i64), now: f64, experiment: &mut Experiment) -> Option<Drag> {
        if self.selection.floating.is_some() {
            self.selection.place(cell, experiment);
            None
        } else if self.is_selected(cell) {
            Some(Drag::Move { from: cell, by: (0, 0) })
        } else if self.selection.active {
            self.selection.area = None;
            Some(Drag::Select(cell))
        } else if self.camera.zoom < FARTHEST_PAINTING
            && experiment.settings().edges == Edges::Infinite
        {
            // A stray click would drop a cell, unseen, into a huge machine.
            experiment.remark = Some(("Zoom in to paint.".into(), Instant::now()));
            None
        } else {
            let seed = fresh_seed();
            experiment.paint(&self.brush(experiment), [cell, cell], seed, true);
            Some(Drag::Paint { last: cell, seed, since: now })
        }
    }

    fn drag_to(&mut self, point: Pos2, even_in_place: bool, experiment: &mut Experiment) {
        let (cell, brush) = (self.camera.cell_at(point), self.brush(experiment));
        match &mut self.drag {
            Some(Drag::Pan(last)) => self.camera.pan(point - std::mem::replace(last, point)),
            Some(Drag::Paint { last, seed, .. }) if even_in_place || *last != cell => {
                experiment.paint(&brush, [std::mem::replace(last, cell), cell], *seed, false);
            }
            Some(Drag::Select((x, y))) => {
                let spanned = Rect::new(*x, *y, 1, 1).union(Rect::new(cell.0, cell.1, 1, 1));
                self.selection.area = spanned.intersection(experiment.settings().extent());
            }
            Some(Drag::Move { from, by }) => *by = (cell.0 - from.0, cell.1 - from.1),
            _ => {}
        }
    }

    fn draw_grid(&self, painter: &Painter, world: Rect) {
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

    fn draw_brush(&self, painter: &Painter, (x, y): (i64, i64), radius: u32) {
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

/// All picked states share one radius.
fn same_tool(a: &Brush, b: &Brush) -> bool {
    a == b || (a.label.is_empty() && b.label.is_empty())
}

/// To three significant digits.
fn rounded(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}

//! The world on the screen, with its camera, brushes and selection.

pub mod camera;
mod close_up;
mod color_bar;
mod coloring;
mod overlay;
mod pointer;
mod scene;
pub mod selection;

use std::sync::Arc;

use egui::{Sense, Ui};

use self::camera::Camera;
use self::close_up::{CloseUp, GRID_FROM_ZOOM};
use self::coloring::Ages;
pub use self::coloring::Coloring;
use self::overlay::Overlay;
use self::pointer::{Drag, Pointer};
pub use self::scene::Scene;
use self::selection::Selection;
use crate::catalog::{Brush, Viewpoint};
use crate::session::{ExperimentState, Framing, Session, Viewport};
use crate::ui::plots::Plots;
use crate::world::{Edges, FieldSetting, Frame, Layer, PeekedCell, Rect, Stroke, Target};

/// A finite world that its preset makes this large, in points, is meant to fill the window.
const FILLS_WINDOW_FROM: f64 = 720.0;

/// One rule's camera and brushes.
#[derive(Default)]
pub struct Canvas {
    pub camera: Camera,
    pub brush_index: usize,
    /// A single state to paint with, which takes the place of the brush at `brush_index`.
    pub picked: Option<u8>,
    pub plots: Plots,
    /// The last cell under the pointer that the worker has told of.
    pub inspected: Option<PeekedCell>,
    pub selection: Selection,
    /// The brushes that the user has adjusted: each as its file defined it, and as it is now.
    adjusted_brushes: Vec<(Brush, Brush)>,
    /// The radius that the user has set for painting single states, which all share it.
    picked_radius: u32,
    drag: Option<Drag>,
    close_up: CloseUp,
    pub hovered: Option<(i64, i64)>,
    /// Where the camera is to go, once the canvas is drawn and so knows its size.
    pub wanted_framing: Option<Framing>,
    /// The frame that was shown when the camera was last framed. It may be of the world before.
    frame_before_framing: Arc<Frame>,
    pub coloring: Coloring,
    ages: Ages,
    pub hides_labels: bool,
    /// Whether the user has just clicked for the world's menu.
    pub wants_menu: bool,
    /// A hint that the window has yet to show.
    pub remark: Option<&'static str>,
}

impl Canvas {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn stop_dragging(&mut self) {
        self.drag = None;
    }

    fn defined_brush(&self, experiment: &ExperimentState) -> Brush {
        if let Some(state) = self.picked {
            return Brush::plain("One state", [state].into_iter().collect());
        }
        let mut brushes = experiment.brushes();
        brushes.swap_remove(self.brush_index.min(brushes.len() - 1))
    }

    pub fn brush(&self, experiment: &ExperimentState) -> Brush {
        let brush = self.defined_brush(experiment);
        if self.picked.is_some() {
            return Brush { radius: self.picked_radius, ..brush };
        }
        let adjusted = self.adjusted_brushes.iter().find(|(defined, _)| *defined == brush);
        adjusted.map_or(brush, |(_, adjusted)| adjusted.clone())
    }

    /// Puts `adjusted` in the place of the current brush.
    pub fn adjust_brush(&mut self, experiment: &ExperimentState, adjusted: Brush) {
        if self.picked.is_some() {
            self.picked_radius = adjusted.radius;
        } else {
            let brush = self.defined_brush(experiment);
            self.adjusted_brushes.retain(|(defined, _)| *defined != brush);
            self.adjusted_brushes.push((brush, adjusted));
        }
    }

    pub fn set_radius(&mut self, experiment: &ExperimentState, radius: u32) {
        let radius = radius.min(Stroke::MAX_RADIUS);
        self.adjust_brush(experiment, Brush { radius, ..self.brush(experiment) });
    }

    /// Paints on with what is seen under the pointer: a state, or a value of the shown field.
    pub fn pick_inspected(&mut self, experiment: &ExperimentState) {
        let Some(cell) = self.inspected.clone() else { return };
        let index = match experiment.layer() {
            Layer::Field(index) => index,
            Layer::StatesOverField(index) if cell.state == 0 => index,
            Layer::States | Layer::StatesOverField(_) => return self.pick(cell.state),
        };
        let field = &experiment.traits.fields[index];
        let of_field = Brush::of_field(field);
        if let Some(brush_index) = experiment.brushes().iter().position(|brush| *brush == of_field)
            && let Some(value) = cell.value_of(field)
        {
            self.choose_brush(brush_index);
            let sets =
                vec![FieldSetting { name: field.name.clone(), target: Target::Value(value) }];
            self.adjust_brush(experiment, Brush { sets, ..self.brush(experiment) });
        }
    }

    pub fn choose_brush(&mut self, index: usize) {
        self.brush_index = index;
        self.picked = None;
        self.selection = Selection::default();
    }

    pub fn pick(&mut self, state: u8) {
        self.picked = Some(state);
        self.selection = Selection::default();
    }

    /// Discards the floating pattern, or the selection if there is none. Returns whether there was either.
    pub fn cancel(&mut self) -> bool {
        self.selection.floating.take().is_some() || self.selection.area.take().is_some()
    }

    pub fn is_close_enough_for_grid(&self) -> bool {
        self.camera.zoom >= GRID_FROM_ZOOM
    }

    pub fn fit(&mut self, experiment: &ExperimentState) {
        self.camera.fitted = true;
        self.camera.fit_pattern(experiment.occupied());
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        experiment: &ExperimentState,
        session: &mut Session,
        shows_grid: bool,
    ) -> Scene {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
        let settings = &experiment.settings;
        let world = settings.extent();
        self.camera.lattice = experiment.traits.lattice;
        self.resize(response.rect, ui.ctx().pixels_per_point(), world);
        if let Some(framing) = self.wanted_framing.take() {
            self.apply_framing(framing, settings.edges);
            self.frame_before_framing = experiment.frame.clone();
        }
        if self.picked.is_some_and(|state| usize::from(state) >= experiment.traits.states.len()) {
            self.picked = None;
        }
        let brush = self.brush(experiment);
        let mut pointer = Pointer {
            drag: &mut self.drag,
            camera: &mut self.camera,
            selection: &mut self.selection,
            wants_menu: &mut self.wants_menu,
            remark: &mut self.remark,
            brush: &brush,
            experiment,
            session,
        };
        pointer.follow(ui);
        // The bounds come with a frame, so until the next one they may be those of the old pattern.
        let is_outdated = Arc::ptr_eq(&self.frame_before_framing, &experiment.frame);
        let bounds = experiment.status.world.bounds.filter(|_| !is_outdated);
        self.aim_camera(world, settings.edges, bounds);

        self.hovered = response.hover_pos().map(|point| self.camera.cell_at(point));
        let hovered_in_world = self.hovered.filter(|&(x, y)| world.contains(Rect::new(x, y, 1, 1)));
        self.inspected = hovered_in_world.and(experiment.peeked.clone());
        session.look(Viewport {
            rule: experiment.rule.key(),
            view: self.camera.view(world).showing(experiment.layer()),
            peek: hovered_in_world,
            selection: self.selection.area,
            viewpoint: self.viewpoint(world, settings.edges),
        });

        let mut scene = self.scene(experiment);
        let shows_grid = shows_grid && self.is_close_enough_for_grid();
        if CloseUp::suits(self.camera, &scene, &experiment.traits) {
            self.close_up.draw(&painter, self.camera, &scene, experiment, shows_grid);
            scene.placement = None;
        }
        let overlay = Overlay {
            camera: self.camera,
            selection: &self.selection,
            drag: self.drag.as_ref(),
            hovered: self.hovered,
            brush_radius: brush.radius,
            shows_grid,
            shows_labels: !self.hides_labels,
        };
        overlay.draw(&painter, experiment);
        color_bar::show(ui, response.rect, experiment, self.inspected.as_ref());
        scene
    }

    fn scene(&mut self, experiment: &ExperimentState) -> Scene {
        let world = experiment.settings.extent();
        let mut scene =
            Scene::new(self.camera, world, experiment.frame.clone(), experiment.frame_colors());
        let is_recolored = self.coloring != Coloring::State
            && self.coloring.suits(&experiment.traits)
            && experiment.frame.view.layer == Layer::States;
        if !is_recolored {
            self.ages = Ages::default();
            return scene;
        }
        let generation = experiment.status.world.generation;
        self.ages.note(&experiment.frame, generation, experiment.config().stride());
        scene.frame = self.ages.recolored(self.coloring, experiment.traits.states.len());
        scene.colors = self.coloring.colors(scene.colors);
        scene.shows_states = false;
        scene
    }

    /// A world that was seen whole stays so when a panel opens or the window shrinks.
    fn resize(&mut self, screen: egui::Rect, pixels_per_point: f32, world: Rect) {
        let was_whole = self.camera.shows_all_of(world);
        self.camera.screen = screen;
        self.camera.pixels_per_point = pixels_per_point;
        if was_whole && !self.camera.shows_all_of(world) {
            self.camera.fitted = true;
        }
    }

    /// Keeps a fitted world fitted, and a followed pattern in view.
    fn aim_camera(&mut self, world: Rect, edges: Edges, pattern: Option<Rect>) {
        if edges.is_endless() {
            self.camera.fitted = false;
        }
        if self.camera.fitted {
            self.camera.fit(world);
        }
        if self.camera.following
            && let Some(bounds) = pattern
        {
            self.camera.follow(bounds);
        }
        self.camera.confine(world);
    }

    /// What a saved world needs to bring this view back. A fitted view needs nothing.
    fn viewpoint(&self, world: Rect, edges: Edges) -> Viewpoint {
        let mut viewpoint =
            Viewpoint { cell_pixels: None, center: None, follow: self.camera.following };
        if !self.camera.fitted {
            viewpoint.cell_pixels = Some(rounded(self.camera.zoom));
            if edges.is_endless() || !self.camera.shows_all_of(world) {
                viewpoint.center = Some(self.camera.center().map(f64::round));
            }
        }
        viewpoint
    }

    /// Points the camera as a preset or an opened file asks.
    fn apply_framing(&mut self, framing: Framing, edges: Edges) {
        let Framing { area, cell_pixels, center, exact, follow } = framing;
        if edges.is_endless() {
            self.camera.fit_pattern(area);
        } else {
            self.camera.fit(area);
        }
        // What a preset means to show whole is not cropped on a smaller screen, and what it means to
        // fill the window grows on a larger one.
        let room = self.camera.zoom_to_fit(area);
        let side = area.width().max(area.height()) as f64;
        let gives_way = |pixels: f64| {
            let fills_window = !edges.is_endless() && pixels * side >= FILLS_WINDOW_FROM;
            (pixels > room || fills_window) && pixels <= 3.0 * room
        };
        let cell_pixels =
            cell_pixels.filter(|&pixels| exact || center.is_some() || !gives_way(pixels));
        self.camera.fitted = cell_pixels.is_none() && center.is_none();
        if let Some(zoom) = cell_pixels {
            self.camera.zoom = zoom;
        }
        if let Some(center) = center {
            self.camera.center_on(center);
        }
        self.camera.following = follow;
        self.selection.area = None;
    }
}

/// Rounds to three significant digits.
fn rounded(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}

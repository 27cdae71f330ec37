//! What the pointer does on the world: painting, selecting, panning and zooming.

use egui::{Event, MouseWheelUnit, PointerButton, Pos2, Ui};

use super::camera::Camera;
use super::selection::Selection;
use crate::catalog::Brush;
use crate::session::{EditCommand, ExperimentState, Gesture, Session};
use crate::ui::theme::POINTS_PER_NOTCH;
use crate::world::{Rect, fresh_seed};

/// A held spray makes a new pass this often, in seconds.
const SPRAY_PASS: f64 = 0.12;
/// On the plane, the brush works only at this zoom or closer, in points for each cell.
const FARTHEST_PAINTING: f64 = 0.25;
/// A press that moves no farther than this, in points, is a click.
const CLICK_DISTANCE: f32 = 4.0;
/// The zoom factor of one notch of the wheel.
const WHEEL_ZOOM: f64 = 1.25;

pub enum Drag {
    /// A press of the right button, which pans if it moves and else opens the menu.
    MenuOrPan(Pos2),
    Pan(Pos2),
    Select((i64, i64)),
    Move {
        from: (i64, i64),
        by: (i64, i64),
    },
    Paint {
        last: (i64, i64),
        seed: u64,
        since: f64,
        gesture: Gesture,
    },
}

/// All that the pointer reads and changes during one frame.
pub struct Pointer<'a> {
    pub drag: &'a mut Option<Drag>,
    pub camera: &'a mut Camera,
    pub selection: &'a mut Selection,
    pub wants_menu: &'a mut bool,
    pub remark: &'a mut Option<&'static str>,
    pub brush: &'a Brush,
    pub experiment: &'a ExperimentState,
    pub session: &'a mut Session,
}

impl Pointer<'_> {
    /// Goes through the events one by one: a fast stroke, or a whole click, fits in one frame.
    pub fn follow(&mut self, ui: &Ui) {
        let events = ui.input(|input| input.events.clone());
        let now = ui.input(|input| input.time);
        let pointer = ui.input(|input| input.pointer.latest_pos());
        let screen = self.camera.screen;
        let menu_open = egui::Popup::is_any_open(ui.ctx());
        let is_on_world = |point: Pos2| {
            screen.contains(point)
                && !menu_open
                && ui.ctx().layer_id_at(point).is_none_or(|layer| layer == ui.layer_id())
        };
        for event in events {
            match event {
                Event::PointerButton { pressed: false, .. } => match self.drag.take() {
                    Some(Drag::Move { by, .. }) if by != (0, 0) => {
                        self.selection.shift(None, by, self.experiment, self.session);
                    }
                    Some(Drag::MenuOrPan(_)) => *self.wants_menu = true,
                    _ => {}
                },
                Event::PointerButton { pos, button, modifiers, .. } if is_on_world(pos) => {
                    *self.drag = match button {
                        PointerButton::Primary if !modifiers.shift => {
                            self.press(self.camera.cell_at(pos), now)
                        }
                        PointerButton::Secondary => Some(Drag::MenuOrPan(pos)),
                        _ => Some(Drag::Pan(pos)),
                    };
                }
                Event::PointerMoved(pos) => self.drag_to(pos),
                Event::MouseWheel { unit, delta, .. }
                    if let Some(pos) = pointer.filter(|&pos| is_on_world(pos)) =>
                {
                    let notches = match unit {
                        MouseWheelUnit::Point => delta.y / POINTS_PER_NOTCH,
                        MouseWheelUnit::Line | MouseWheelUnit::Page => delta.y,
                    };
                    self.camera.zoom_by(WHEEL_ZOOM.powf(notches.clamp(-5.0, 5.0).into()), pos);
                }
                _ => {}
            }
        }
        let sprays = self.brush.radius > 0;
        if let (Some(Drag::Paint { seed, since, .. }), Some(pos)) = (&mut *self.drag, pointer)
            && sprays
            && now - *since > SPRAY_PASS
        {
            *seed = fresh_seed();
            *since = now;
            self.paint_to(self.camera.cell_at(pos));
        }
    }

    fn press(&mut self, cell: (i64, i64), now: f64) -> Option<Drag> {
        if self.session.state().is_opening {
            // The click was meant for the world that is about to go.
            None
        } else if self.selection.floating.is_some() {
            self.selection.place(cell, self.experiment, self.session);
            None
        } else if self.selection.contains(cell) {
            Some(Drag::Move { from: cell, by: (0, 0) })
        } else if self.selection.active {
            self.selection.area = None;
            Some(Drag::Select(cell))
        } else if self.camera.zoom < FARTHEST_PAINTING
            && self.experiment.settings.edges.is_endless()
        {
            // A stray click would drop a cell, unseen, into a huge machine.
            *self.remark = Some("Zoom in to paint.");
            None
        } else {
            let seed = fresh_seed();
            let gesture = Gesture::begin();
            self.session.send(paint_command(self.brush, cell, cell, seed, gesture));
            Some(Drag::Paint { last: cell, seed, since: now, gesture })
        }
    }

    /// Continues the stroke to `cell`.
    fn paint_to(&mut self, cell: (i64, i64)) {
        if let Some(Drag::Paint { last, seed, gesture, .. }) = self.drag {
            self.session.send(paint_command(self.brush, *last, cell, *seed, *gesture));
            *last = cell;
        }
    }

    fn drag_to(&mut self, point: Pos2) {
        let cell = self.camera.cell_at(point);
        match self.drag {
            Some(Drag::MenuOrPan(start)) if start.distance(point) > CLICK_DISTANCE => {
                self.camera.pan(point - *start);
                *self.drag = Some(Drag::Pan(point));
            }
            Some(Drag::Pan(last)) => {
                self.camera.pan(point - *last);
                *last = point;
            }
            Some(Drag::Paint { last, .. }) if *last != cell => self.paint_to(cell),
            Some(Drag::Select((x, y))) => {
                let spanned = Rect::new(*x, *y, 1, 1).union(Rect::new(cell.0, cell.1, 1, 1));
                self.selection.area = spanned.intersection(self.experiment.settings.extent());
            }
            Some(Drag::Move { from, by }) => *by = (cell.0 - from.0, cell.1 - from.1),
            _ => {}
        }
    }
}

fn paint_command(
    brush: &Brush,
    from: (i64, i64),
    to: (i64, i64),
    seed: u64,
    gesture: Gesture,
) -> EditCommand {
    let stroke = brush.stroke(from, to, seed);
    if brush.is_pencil() {
        EditCommand::PaintOrErase(stroke, gesture)
    } else {
        EditCommand::Paint(stroke, gesture)
    }
}

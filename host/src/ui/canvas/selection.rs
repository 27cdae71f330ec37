//! The selected area, and a pattern that floats under the pointer until it is placed.

use egui::{Color32, Painter, Shape, Stroke};

use super::camera::Camera;
use super::close_up::add_polygon;
use crate::session::{EditCommand, ExperimentState, Session};
use crate::ui::theme;
use crate::ui::widgets::color32;
use crate::world::{Clip, Rect, Transform};

/// The preview of a floating pattern draws at most this many runs or squares of cells, and skips the rest.
const MOST_PREVIEWED: usize = 40_000;

#[derive(Default)]
pub struct Selection {
    /// Whether dragging selects, rather than paints.
    pub active: bool,
    pub area: Option<Rect>,
    pub floating: Option<Floating>,
}

pub struct Floating {
    pub clip: Clip,
    /// What was pasted, unless this is a stamp.
    pub text: Option<String>,
}

impl Floating {
    /// How far the clip moves to have its middle on `cell`. The preview and the paste share this.
    pub fn offset(&self, (x, y): (i64, i64)) -> (i64, i64) {
        let frame = self.clip.frame;
        (x - frame.left - (frame.width() / 2) as i64, y - frame.top - (frame.height() / 2) as i64)
    }
}

impl Selection {
    pub fn contains(&self, (x, y): (i64, i64)) -> bool {
        self.area.is_some_and(|area| area.contains(Rect::new(x, y, 1, 1)))
    }

    pub fn place(&mut self, cell: (i64, i64), experiment: &ExperimentState, session: &mut Session) {
        if let Some(floating) = self.floating.take() {
            let (dx, dy) = floating.offset(cell);
            let clip = floating.clip.moved(dx, dy);
            // One that does not fit is refused with a message, and stays for another try.
            if !experiment.settings.extent().contains(clip.frame) {
                self.floating = Some(floating);
            }
            session.send(EditCommand::Paste(clip.into()));
        }
    }

    /// Turns the floating pattern, or the selection if there is none.
    pub fn turn(&mut self, turn: Transform, experiment: &ExperimentState, session: &mut Session) {
        if let Some(floating) = &mut self.floating {
            floating.clip = floating.clip.turned(turn);
        } else {
            self.shift(Some(turn), (0, 0), experiment, session);
        }
    }

    pub fn shift(
        &mut self,
        turn: Option<Transform>,
        by: (i64, i64),
        experiment: &ExperimentState,
        session: &mut Session,
    ) {
        let Some(area) = self.area else { return };
        session.send(EditCommand::Move { area, transform: turn, by });
        self.area = turn
            .map_or(area, |turn| turn.frame(area))
            .moved(by.0, by.1)
            .intersection(experiment.settings.extent());
    }

    /// `dragged` is how far the selection is being moved.
    pub fn draw(
        &self,
        painter: &Painter,
        camera: Camera,
        hovered: Option<(i64, i64)>,
        dragged: (i64, i64),
        experiment: &ExperimentState,
    ) {
        let outline = |area: Rect| {
            if let Some(corners) = camera.outline_of(area) {
                let fill = theme::ON_WORLD.gamma_multiply(0.14);
                let stroke = Stroke::new(1.5, theme::ON_WORLD);
                painter.add(Shape::convex_polygon(corners.into(), fill, stroke));
            }
        };
        if let Some(area) = self.area {
            outline(area.moved(dragged.0, dragged.1));
        }
        let (Some(floating), Some(cell)) = (&self.floating, hovered) else { return };
        let (dx, dy) = floating.offset(cell);
        outline(floating.clip.frame.moved(dx, dy));
        let visible = camera.visible().moved(-dx, -dy);
        preview_field(painter, camera, &floating.clip, (dx, dy), experiment);
        let colors = experiment.colors();
        let runs = &floating.clip.runs;
        let mut mesh = egui::Mesh::default();
        let first = runs.partition_point(|run| run.y < visible.top);
        let end = runs.partition_point(|run| run.y < visible.bottom);
        for run in runs[first..end].iter().step_by((end - first) / MOST_PREVIEWED + 1) {
            let Some(shown) = run.rect().intersection(visible) else { continue };
            let color = colors.get(usize::from(run.state)).copied().map_or(Color32::WHITE, color32);
            let mut corners = camera.corners_of(shown.moved(dx, dy));
            // From afar, a run still takes a point each way.
            corners[1].x = corners[1].x.max(corners[0].x + 1.0);
            corners[3].y = corners[3].y.max(corners[0].y + 1.0);
            corners[2] = corners[1] + (corners[3] - corners[0]);
            add_polygon(&mut mesh, corners, color.gamma_multiply(0.75));
        }
        painter.add(mesh);
    }
}

/// Draws the shown field of a clip that is moved by (`dx`, `dy`).
fn preview_field(
    painter: &Painter,
    camera: Camera,
    clip: &Clip,
    (dx, dy): (i64, i64),
    experiment: &ExperimentState,
) {
    let Some(field) = experiment.layer().field().map(|index| &experiment.traits.fields[index])
    else {
        return;
    };
    let Some(pasted) = clip.fields.iter().find(|pasted| pasted.name == field.name) else { return };
    let Some(area) = clip.frame.intersection(camera.visible().moved(-dx, -dy)) else { return };
    let side = ((area.width() * area.height()) as usize / MOST_PREVIEWED).isqrt() + 1;
    let color_map = experiment.color_map();
    let mut mesh = egui::Mesh::default();
    for (y, row) in (area.top..).zip(area.rows_within(clip.frame, &pasted.values)).step_by(side) {
        for (x, &value) in (area.left..).zip(row).step_by(side) {
            if !field.is_at_rest(value) {
                let square = Rect::new(x + dx, y + dy, side as u64, side as u64);
                let color = color32(color_map.color_at(field.share_of_range(value).into()));
                add_polygon(&mut mesh, camera.corners_of(square), color.gamma_multiply(0.75));
            }
        }
    }
    painter.add(mesh);
}

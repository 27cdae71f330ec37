//! What the backdrop draws: the world as one picture, with a pixel for each sample.

use std::sync::Arc;

use egui::{Pos2, pos2};

use super::camera::Camera;
use crate::world::{Color, Frame, Layer, Rect};

/// Corners go clockwise from the top left, and are in points.
pub struct Scene {
    pub frame: Arc<Frame>,
    /// One for each byte of the frame.
    pub colors: Vec<Color>,
    /// Whether those bytes are plain states.
    pub shows_states: bool,
    /// The world's corners, unless it is off the screen.
    pub world: Option<[Pos2; 4]>,
    /// `None` if the frame is not to be drawn.
    pub placement: Option<Placement>,
}

pub struct Placement {
    pub corners: [Pos2; 4],
    /// The part of the frame that goes there, in shares of its sides.
    pub part: egui::Rect,
    /// Whether a sample is smaller than a pixel.
    pub is_shrunk: bool,
}

impl Scene {
    pub fn new(camera: Camera, world: Rect, frame: Arc<Frame>, colors: Vec<Color>) -> Self {
        Self {
            world: camera.outline_of(world),
            placement: Placement::of(&frame, world, camera),
            shows_states: frame.view.layer == Layer::States,
            colors,
            frame,
        }
    }
}

impl Placement {
    /// The frame may have been made for an earlier camera.
    fn of(frame: &Frame, world: Rect, camera: Camera) -> Option<Self> {
        let all = frame.view.cells();
        let shown = all.intersection(world)?.intersection(camera.visible())?;
        let share = |x: i64, y: i64| {
            let across = (x - all.left) as f64 / all.width() as f64;
            let down = (y - all.top) as f64 / all.height() as f64;
            pos2(across as f32, down as f32)
        };
        let cell_pixels = camera.zoom * f64::from(camera.pixels_per_point);
        Some(Self {
            corners: camera.corners_of(shown),
            part: egui::Rect::from_min_max(
                share(shown.left, shown.top),
                share(shown.right, shown.bottom),
            ),
            is_shrunk: cell_pixels * 2f64.powi(frame.view.level.into()) < 1.0,
        })
    }
}

//! Draws the world with macroquad, beneath egui's panels.

use std::sync::Arc;

use macroquad::prelude as quad;

use crate::ui::canvas::Scene;
use crate::world::{Color, Frame};

#[derive(Default)]
pub struct Backdrop {
    texture: Option<quad::Texture2D>,
    /// The frame and the palette that the texture was made from.
    frame: Arc<Frame>,
    colors: Vec<Color>,
    pixels: Vec<[u8; 4]>,
}

impl Backdrop {
    /// `scale` is how much larger egui's points are than macroquad's.
    pub fn draw(&mut self, scene: Option<&Scene>, outside: egui::Color32, scale: f32) {
        let scaled = |corners: [egui::Pos2; 4]| corners.map(|corner| corner * scale);
        let [red, green, blue, _] = outside.to_array();
        quad::clear_background(quad::Color::from_rgba(red, green, blue, 255));
        let Some(scene) = scene else { return };
        let Color([red, green, blue]) = scene.colors[0];
        if let Some(corners) = scene.world {
            let color = quad::Color::from_rgba(red, green, blue, 255);
            draw_quadrilateral(scaled(corners), egui::Rect::ZERO, color, None);
        }
        let Some(placement) = scene.placement.as_ref().filter(|_| !scene.frame.states.is_empty())
        else {
            return;
        };
        let texture = self.upload(scene);
        texture.set_filter(if placement.is_shrunk {
            quad::FilterMode::Linear
        } else {
            quad::FilterMode::Nearest
        });
        draw_quadrilateral(
            scaled(placement.corners),
            placement.part,
            quad::WHITE,
            Some(texture.clone()),
        );
    }

    fn upload(&mut self, Scene { frame, colors, .. }: &Scene) -> &quad::Texture2D {
        let (width, height) = (frame.view.width(), frame.view.height());
        let is_current = Arc::ptr_eq(&self.frame, frame) && self.colors == *colors;
        if !is_current {
            // A frame may be a moment older than the palette, and hold a state that is gone.
            let mut table = [[0, 0, 0, 255]; 256];
            for (pixel, color) in table.iter_mut().zip(colors) {
                pixel[..3].copy_from_slice(&color.0);
            }
            self.pixels.clear();
            self.pixels.extend(frame.states.iter().map(|&state| table[usize::from(state)]));
            self.frame = frame.clone();
            self.colors = colors.clone();
            match &self.texture {
                Some(texture) if texture.size() == quad::vec2(width as f32, height as f32) => {
                    texture.update_from_bytes(
                        width as u32,
                        height as u32,
                        self.pixels.as_flattened(),
                    );
                }
                _ => self.texture = None,
            }
        }
        self.texture.get_or_insert_with(|| {
            quad::Texture2D::from_rgba8(width as u16, height as u16, self.pixels.as_flattened())
        })
    }
}

/// `corners` go clockwise from the one that shows the top left of this `part` of the texture.
fn draw_quadrilateral(
    corners: [egui::Pos2; 4],
    part: egui::Rect,
    color: quad::Color,
    texture: Option<quad::Texture2D>,
) {
    let in_texture = [part.left_top(), part.right_top(), part.right_bottom(), part.left_bottom()];
    let vertex = |(corner, texel): (egui::Pos2, egui::Pos2)| {
        quad::Vertex::new(corner.x, corner.y, 0.0, texel.x, texel.y, color)
    };
    let vertices = corners.into_iter().zip(in_texture).map(vertex).collect();
    quad::draw_mesh(&quad::Mesh { vertices, indices: vec![0, 1, 2, 0, 2, 3], texture });
}

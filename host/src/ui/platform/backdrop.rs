//! Draws the world with macroquad, beneath egui's panels.

use std::sync::Arc;

use macroquad::prelude as quad;

use crate::ui::canvas::Scene;
use crate::ui::theme;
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
    pub fn draw(&mut self, scene: Option<&Scene>) {
        let [red, green, blue, _] = theme::OUTSIDE.to_array();
        quad::clear_background(quad::Color::from_rgba(red, green, blue, 255));
        let Some(scene) = scene else { return };
        let Color([red, green, blue]) = scene.colors[0];
        let world = scene.world;
        quad::draw_rectangle(
            world.min.x,
            world.min.y,
            world.width(),
            world.height(),
            quad::Color::from_rgba(red, green, blue, 255),
        );

        let visible = scene.covered.intersect(world);
        if scene.frame.states.is_empty() || !visible.is_positive() {
            return;
        }
        let texels_per_point = scene.frame.view.width() as f32 / scene.covered.width();
        let corner = (visible.min - scene.covered.min) * texels_per_point;
        let size = visible.size() * texels_per_point;
        let texture = self.upload(scene);
        let shrunk = texels_per_point > quad::screen_dpi_scale();
        texture.set_filter(if shrunk {
            quad::FilterMode::Linear
        } else {
            quad::FilterMode::Nearest
        });
        let placement = quad::DrawTextureParams {
            source: Some(quad::Rect::new(corner.x, corner.y, size.x, size.y)),
            dest_size: Some(quad::vec2(visible.width(), visible.height())),
            ..Default::default()
        };
        quad::draw_texture_ex(texture, visible.min.x, visible.min.y, quad::WHITE, placement);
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

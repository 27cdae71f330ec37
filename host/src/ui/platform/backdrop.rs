//! Draws the world with macroquad, beneath egui's panels.

use std::sync::Arc;

use macroquad::prelude as quad;

use crate::ui::canvas::Scene;
use crate::ui::theme;
use crate::world::{Color, Frame};

#[derive(Default)]
pub struct Backdrop {
    texture: Option<quad::Texture2D>,
    /// What the texture holds.
    uploaded: (Arc<Frame>, Vec<Color>),
    pixels: Vec<[u8; 4]>,
}

impl Backdrop {
    pub fn draw(&mut self, scene: Option<&Scene>) {
        let [red, green, blue, _] = theme::OUTSIDE.to_array();
        quad::clear_background(quad::Color::from_rgba(red, green, blue, 255));
        let Some(scene) = scene else { return };
        let (Color([red, green, blue]), world) = (scene.colors[0], scene.world);
        quad::draw_rectangle(
            world.min.x,
            world.min.y,
            world.width(),
            world.height(),
            quad::Color::from_rgba(red, green, blue, 255),
        );

        let (view, visible) = (scene.frame.view, scene.covered.intersect(world));
        if scene.frame.states.is_empty() || !visible.is_positive() {
            return;
        }
        let per_point = view.width() as f32 / scene.covered.width();
        let (corner, size) =
            ((visible.min - scene.covered.min) * per_point, visible.size() * per_point);
        let texture = self.upload(scene);
        let shrunk = per_point > quad::screen_dpi_scale();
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
        let fresh = Arc::ptr_eq(&self.uploaded.0, frame) && self.uploaded.1 == *colors;
        if !fresh {
            // A frame may be a moment older than the palette, and hold a state that is gone.
            let mut table = [[0, 0, 0, 255]; 256];
            table
                .iter_mut()
                .zip(colors)
                .for_each(|(pixel, color)| pixel[..3].copy_from_slice(&color.0));
            self.pixels.clear();
            self.pixels.extend(frame.states.iter().map(|&state| table[usize::from(state)]));
            self.uploaded = (frame.clone(), colors.clone());
            self.texture
                .take_if(|texture| texture.size() != quad::vec2(width as f32, height as f32));
            if let Some(texture) = &self.texture {
                texture.update_from_bytes(width as u32, height as u32, self.pixels.as_flattened());
            }
        }
        self.texture.get_or_insert_with(|| {
            quad::Texture2D::from_rgba8(width as u16, height as u16, self.pixels.as_flattened())
        })
    }
}

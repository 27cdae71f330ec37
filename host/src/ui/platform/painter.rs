//! Draws egui's triangles with miniquad.

use std::collections::HashMap;

use egui::epaint::{ImageDelta, Primitive, Vertex};
use egui::{ClippedPrimitive, ImageData, Mesh, Rect, TextureFilter, TexturesDelta, Vec2};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource, BufferType,
    BufferUsage, Equation, FilterMode, PassAction, Pipeline, PipelineParams, RenderingBackend,
    ShaderError, ShaderMeta, ShaderSource, TextureId, TextureParams, UniformBlockLayout,
    UniformDesc, UniformType, UniformsSource, VertexAttribute, VertexFormat,
};

const VERTEX_SHADER: &str = "#version 100
uniform vec2 screen_points;
attribute vec2 position;
attribute vec2 uv;
attribute vec4 color;
varying vec2 texture_position;
varying vec4 tint;

void main() {
    vec2 from_center = 2.0 * position / screen_points - 1.0;
    gl_Position = vec4(from_center.x, -from_center.y, 0.0, 1.0);
    texture_position = uv;
    tint = color / 255.0;
}";

/// egui means its colors to be multiplied and blended as they are, without decoding sRGB.
const FRAGMENT_SHADER: &str = "#version 100
precision highp float;
uniform sampler2D image;
varying vec2 texture_position;
varying vec4 tint;

void main() {
    gl_FragColor = tint * texture2D(image, texture_position);
}";

pub struct Painter {
    pipeline: Pipeline,
    vertices: StreamBuffer,
    indices: StreamBuffer,
    textures: HashMap<egui::TextureId, TextureId>,
}

impl Painter {
    pub fn new(graphics: &mut dyn RenderingBackend) -> Result<Self, ShaderError> {
        let source = ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER };
        let uniforms = vec![UniformDesc::new("screen_points", UniformType::Float2)];
        let meta =
            ShaderMeta { images: vec!["image".into()], uniforms: UniformBlockLayout { uniforms } };
        let shader = graphics.new_shader(source, meta)?;
        // These are the fields of egui's `Vertex`, in order.
        let attributes = [
            VertexAttribute::new("position", VertexFormat::Float2),
            VertexAttribute::new("uv", VertexFormat::Float2),
            VertexAttribute::new("color", VertexFormat::Byte4),
        ];
        // egui's colors are already multiplied by their alpha.
        let blend = BlendState::new(
            Equation::Add,
            BlendFactor::One,
            BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
        );
        let params = PipelineParams { color_blend: Some(blend), ..PipelineParams::default() };
        let layout = [BufferLayout::default()];
        Ok(Self {
            pipeline: graphics.new_pipeline(&layout, &attributes, shader, params),
            vertices: StreamBuffer::new::<Vertex>(graphics, BufferType::VertexBuffer, 1024),
            indices: StreamBuffer::new::<u32>(graphics, BufferType::IndexBuffer, 1024),
            textures: HashMap::new(),
        })
    }

    /// Draws over what is already in the window, whose size is `screen_pixels`.
    pub fn paint(
        &mut self,
        graphics: &mut dyn RenderingBackend,
        primitives: &[ClippedPrimitive],
        mut textures: TexturesDelta,
        screen_pixels: Vec2,
        pixels_per_point: f32,
    ) {
        for (id, changes) in textures.set.drain() {
            for change in &changes {
                self.update_texture(graphics, id, change);
            }
        }

        graphics.begin_default_pass(PassAction::Nothing);
        graphics.apply_pipeline(&self.pipeline);
        let screen_points: [f32; 2] = (screen_pixels / pixels_per_point).into();
        graphics.apply_uniforms(UniformsSource::table(&screen_points));
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            if let Primitive::Mesh(mesh) = primitive
                && let Some([x, y, width, height]) =
                    scissor(*clip_rect * pixels_per_point, screen_pixels)
            {
                graphics.apply_scissor_rect(x, y, width, height);
                self.draw_mesh(graphics, mesh);
            }
        }
        graphics.end_render_pass();

        // This frame's meshes may still have used these.
        for id in textures.free.drain() {
            if let Some(texture) = self.textures.remove(&id) {
                graphics.delete_texture(texture);
            }
        }
    }

    fn draw_mesh(&mut self, graphics: &mut dyn RenderingBackend, mesh: &Mesh) {
        let Some(&texture) = self.textures.get(&mesh.texture_id) else { return };
        self.vertices.upload(graphics, &mesh.vertices);
        self.indices.upload(graphics, &mesh.indices);
        graphics.apply_bindings_from_slice(&[self.vertices.id], self.indices.id, &[texture]);
        graphics.draw(0, mesh.indices.len() as i32, 1);
    }

    fn update_texture(
        &mut self,
        graphics: &mut dyn RenderingBackend,
        id: egui::TextureId,
        change: &ImageDelta,
    ) {
        let ImageData::Color(image) = &change.image;
        let [width, height] = image.resolution();
        let bytes = image.as_raw();
        if let Some([x, y]) = change.pos {
            if let Some(&texture) = self.textures.get(&id) {
                let [x, y, width, height] = [x, y, width, height].map(|pixels| pixels as i32);
                graphics.texture_update_part(texture, x, y, width, height, bytes);
            }
            return;
        }
        let params = TextureParams {
            width: width as u32,
            height: height as u32,
            min_filter: filter_mode(change.options.minification),
            mag_filter: filter_mode(change.options.magnification),
            ..TextureParams::default()
        };
        let texture = graphics.new_texture_from_data_and_format(bytes, params);
        if let Some(replaced) = self.textures.insert(id, texture) {
            graphics.delete_texture(replaced);
        }
    }
}

/// A buffer on the graphics card that is refilled for each mesh, and grows to fit the largest.
struct StreamBuffer {
    id: BufferId,
    kind: BufferType,
    /// In items, not bytes.
    capacity: usize,
}

impl StreamBuffer {
    fn new<T>(graphics: &mut dyn RenderingBackend, kind: BufferType, capacity: usize) -> Self {
        let id = graphics.new_buffer(kind, BufferUsage::Stream, BufferSource::empty::<T>(capacity));
        Self { id, kind, capacity }
    }

    fn upload<T>(&mut self, graphics: &mut dyn RenderingBackend, items: &[T]) {
        if items.len() > self.capacity {
            graphics.delete_buffer(self.id);
            *self = Self::new::<T>(graphics, self.kind, items.len().next_power_of_two());
        }
        graphics.buffer_update(self.id, BufferSource::slice(items));
    }
}

fn filter_mode(filter: TextureFilter) -> FilterMode {
    match filter {
        TextureFilter::Nearest => FilterMode::Nearest,
        TextureFilter::Linear => FilterMode::Linear,
    }
}

/// The part of `clip` that is on the screen, if any, as OpenGL wants it: x, y, width and height in
/// whole pixels, with y counted from the bottom.
fn scissor(clip: Rect, screen: Vec2) -> Option<[i32; 4]> {
    let visible = clip.intersect(Rect::from_min_size(egui::Pos2::ZERO, screen));
    let visible = Rect::from_min_max(visible.min.round(), visible.max.round());
    if !visible.is_positive() {
        return None;
    }
    let sides = [visible.left(), screen.y - visible.bottom(), visible.width(), visible.height()];
    Some(sides.map(|pixels| pixels as i32))
}

#[test]
fn a_clip_is_cut_to_the_screen_and_counted_from_the_bottom() {
    let screen = Vec2::new(800.0, 600.0);
    let clip = Rect::from_x_y_ranges(10.4..=900.0, -5.0..=99.6);
    assert_eq!(scissor(clip, screen), Some([10, 500, 790, 100]));
    assert_eq!(scissor(Rect::EVERYTHING, screen), Some([0, 0, 800, 600]));
    assert_eq!(scissor(Rect::from_x_y_ranges(801.0..=900.0, 0.0..=9.0), screen), None);
}

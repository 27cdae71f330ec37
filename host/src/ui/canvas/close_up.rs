//! Draws each cell by itself, when it is a hexagon or has an icon, and is large enough to show that.

use egui::{
    Color32, ColorImage, Mesh, Painter, Pos2, TextureHandle, TextureOptions, Vec2, pos2, vec2,
};

use super::Scene;
use super::camera::Camera;
use crate::session::ExperimentState;
use crate::ui::widgets::color32;
use crate::world::{Color, Icon, Lattice, StateStyle, Traits};

/// In points for each cell.
const HEXAGONS_FROM_ZOOM: f64 = 6.0;
const ICONS_FROM_ZOOM: f64 = 10.0;
pub const GRID_FROM_ZOOM: f64 = 10.0;

/// Each icon has a slot this wide in the texture, with a clear border against its neighbors.
const SLOT: usize = 34;
const SLOTS_IN_A_ROW: usize = 16;

#[derive(Default)]
pub struct CloseUp {
    /// All icons in one texture, with the states and the colors that it was made from.
    icons: Option<(TextureHandle, Vec<StateStyle>, Vec<Color>)>,
}

fn shows_icons(camera: Camera, scene: &Scene, rule: &Traits) -> bool {
    camera.zoom >= ICONS_FROM_ZOOM
        && scene.shows_states
        && rule.states.iter().any(|style| style.icon.is_some())
}

impl CloseUp {
    pub fn suits(camera: Camera, scene: &Scene, rule: &Traits) -> bool {
        let shows_hexagons =
            camera.lattice == Lattice::Hexagonal && camera.zoom >= HEXAGONS_FROM_ZOOM;
        // The frame may be from a moment ago, when the camera was far away.
        scene.frame.view.level == 0 && (shows_hexagons || shows_icons(camera, scene, rule))
    }

    pub fn draw(
        &mut self,
        painter: &Painter,
        camera: Camera,
        scene: &Scene,
        experiment: &ExperimentState,
        shows_grid: bool,
    ) {
        let Scene { frame, colors, .. } = scene;
        let world = experiment.settings.extent();
        let shown = frame.view.cells().intersection(world);
        let Some(shown) = shown.and_then(|shown| shown.intersection(camera.visible())) else {
            return;
        };
        let styles = if shows_icons(camera, scene, &experiment.traits) {
            &experiment.traits.states[..]
        } else {
            &[]
        };
        let color_of =
            |state: u8| colors.get(usize::from(state)).copied().map_or(Color32::BLACK, color32);
        let mut cells = Mesh::default();
        let mut icons = Mesh::with_texture(self.texture(painter, styles, colors));
        let mut width = camera.zoom as f32;
        // Between hexagons, the grid is the ground that shows through their gaps.
        let has_gaps = camera.lattice == Lattice::Hexagonal && shows_grid;
        let line_color = color_of(0).blend(grid_color(camera));
        let screen = camera.screen.expand(width);
        let mut ground = Mesh::default();
        if has_gaps {
            width -= 1.0 / camera.pixels_per_point;
        }
        for (y, row) in (shown.top..).zip(shown.rows_within(frame.view.cells(), &frame.states)) {
            for (x, &state) in (shown.left..).zip(row) {
                let middle = camera.middle_of((x, y));
                if !screen.contains(middle) {
                    continue;
                }
                if has_gaps {
                    add_cell(
                        &mut ground,
                        camera.lattice,
                        middle,
                        2.0 * camera.zoom as f32 - width,
                        line_color,
                    );
                }
                let icon = styles.get(usize::from(state)).and_then(|style| style.icon.as_ref());
                let fill = if icon.is_some() { 0 } else { state };
                if fill != 0 || has_gaps {
                    add_cell(&mut cells, camera.lattice, middle, width, color_of(fill));
                }
                if let Some(icon) = icon {
                    let square = egui::Rect::from_center_size(middle, Vec2::splat(width));
                    icons.add_rect_with_uv(square, place_in_texture(state, icon), Color32::WHITE);
                }
            }
        }
        painter.extend([ground, cells, icons].map(egui::Shape::mesh));
    }

    fn texture(
        &mut self,
        painter: &Painter,
        styles: &[StateStyle],
        colors: &[Color],
    ) -> egui::TextureId {
        if styles.is_empty() {
            return egui::TextureId::default();
        }
        if let Some((_, old_styles, old_colors)) = &self.icons
            && (old_styles != styles || old_colors != colors)
        {
            self.icons = None;
        }
        let (texture, ..) = self.icons.get_or_insert_with(|| {
            let texture = painter.ctx().load_texture(
                "icons",
                picture_of(styles, colors),
                TextureOptions::LINEAR,
            );
            (texture, styles.to_vec(), colors.to_vec())
        });
        texture.id()
    }
}

pub fn grid_color(camera: Camera) -> Color32 {
    Color32::from_gray(128).gamma_multiply((camera.zoom as f32 / 80.0).min(0.3))
}

/// The corners of a cell that is this many points wide.
pub fn corners_around(lattice: Lattice, middle: Pos2, width: f32) -> impl Iterator<Item = Pos2> {
    lattice.corners().iter().map(move |&[x, y]| middle + width * vec2(x as f32, y as f32))
}

fn add_cell(mesh: &mut Mesh, lattice: Lattice, middle: Pos2, width: f32, color: Color32) {
    add_polygon(mesh, corners_around(lattice, middle, width), color);
}

/// Unlike separate shapes, those of a mesh are not smoothed, and so leave no seams.
pub fn add_polygon(mesh: &mut Mesh, corners: impl IntoIterator<Item = Pos2>, color: Color32) {
    let first = mesh.vertices.len() as u32;
    for corner in corners {
        mesh.colored_vertex(corner, color);
    }
    for corner in first + 2..mesh.vertices.len() as u32 {
        mesh.add_triangle(first, corner - 1, corner);
    }
}

/// The column and the row of an icon's first pixel.
fn corner_in_texture(state: usize) -> (usize, usize) {
    (state % SLOTS_IN_A_ROW * SLOT + 1, state / SLOTS_IN_A_ROW * SLOT + 1)
}

fn place_in_texture(state: u8, icon: &Icon) -> egui::Rect {
    let (left, top) = corner_in_texture(state.into());
    let pixels =
        egui::Rect::from_min_size(pos2(left as f32, top as f32), Vec2::splat(icon.side as f32));
    pixels / (SLOTS_IN_A_ROW * SLOT) as f32
}

fn picture_of(styles: &[StateStyle], colors: &[Color]) -> ColorImage {
    let mut picture = ColorImage::filled([SLOTS_IN_A_ROW * SLOT; 2], Color32::TRANSPARENT);
    for (state, (style, own_color)) in styles.iter().zip(colors).enumerate() {
        let Some(icon) = &style.icon else { continue };
        let (left, top) = corner_in_texture(state);
        for (index, &[red, green, blue, opacity]) in icon.pixels.as_chunks().0.iter().enumerate() {
            let [red, green, blue] = if icon.is_tinted { own_color.0 } else { [red, green, blue] };
            picture[(left + index % icon.side, top + index / icon.side)] =
                Color32::from_rgba_unmultiplied(red, green, blue, opacity);
        }
    }
    picture
}

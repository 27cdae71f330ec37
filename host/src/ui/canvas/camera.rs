//! Which part of the world lies where on the screen.

use egui::{Pos2, Vec2, pos2};

use crate::world::{Rect, View};

const MAX_ZOOM: f64 = 256.0;
/// The bits after the point, in the fixed-point numbers that place the camera.
const FRACTION: u32 = 20;

fn fixed(cells: f64) -> i128 {
    (cells * f64::from(1 << FRACTION)) as i128
}

fn fixed_cell(cell: i64) -> i128 {
    i128::from(cell) << FRACTION
}

#[derive(Clone, Copy)]
pub struct Camera {
    /// In 2^-`FRACTION` cells, since an f64 cannot tell cells apart far from the origin.
    center: [i128; 2],
    /// Points for each cell.
    pub zoom: f64,
    /// Whether to keep the world fitted when the window changes size.
    pub fitted: bool,
    /// Whether to keep a pattern on the plane in view.
    pub following: bool,
    pub screen: egui::Rect,
    pub pixels_per_point: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            center: [0; 2],
            zoom: 4.0,
            fitted: true,
            following: false,
            screen: egui::Rect::ZERO,
            pixels_per_point: 1.0,
        }
    }
}

impl Camera {
    fn look_at(&mut self, area: Rect) {
        self.center =
            [fixed_cell(area.left + area.right) / 2, fixed_cell(area.top + area.bottom) / 2];
    }

    pub fn center(&self) -> [f64; 2] {
        self.center.map(|fixed| fixed as f64 / f64::from(1 << FRACTION))
    }

    pub fn center_on(&mut self, cells: [f64; 2]) {
        self.center = cells.map(fixed);
    }

    /// Moves the center by a distance on the screen.
    fn shift(&mut self, points: Vec2, cells_per_point: f64) {
        self.center = [0, 1].map(|axis| {
            self.center[axis].saturating_add(fixed(f64::from(points[axis]) * cells_per_point))
        });
    }

    pub fn zoom_to_fit(&self, area: Rect) -> f64 {
        let room = (self.screen.size() - Vec2::splat(12.0)).max(Vec2::splat(1.0));
        (f64::from(room.x) / area.width() as f64).min(f64::from(room.y) / area.height() as f64)
    }

    pub fn fit(&mut self, area: Rect) {
        self.look_at(area);
        // A whole number of pixels makes all cells alike, if that wastes little room.
        let pixels = self.zoom_to_fit(area) * f64::from(self.pixels_per_point);
        let even = if pixels.floor() >= 0.8 * pixels { pixels.floor() } else { pixels };
        self.zoom = (even / f64::from(self.pixels_per_point)).min(MAX_ZOOM);
    }

    /// Fits a pattern on the plane, with room to grow, and no closer than is pleasant.
    pub fn fit_pattern(&mut self, bounds: Rect) {
        let margin = |side: u64| (side / 10).max(20u64.saturating_sub(side / 2)) as i64;
        let (dx, dy) = (margin(bounds.width()), margin(bounds.height()));
        self.fit(Rect {
            left: bounds.left - dx,
            right: bounds.right + dx,
            top: bounds.top - dy,
            bottom: bounds.bottom + dy,
        });
    }

    /// Moves only once the pattern has left the view, so that an oscillator does not shake it.
    pub fn follow(&mut self, bounds: Rect) {
        if !self.visible().contains(bounds) {
            let zoom = self.zoom;
            self.fit_pattern(bounds);
            self.zoom = self.zoom.min(zoom);
        }
    }

    /// Zooms so that the cell under `anchor` stays there.
    pub fn zoom_by(&mut self, factor: f64, anchor: Pos2) {
        let old_zoom = self.zoom;
        self.zoom = (old_zoom * factor).min(MAX_ZOOM);
        self.fitted = false;
        self.shift(anchor - self.screen.center(), 1.0 / old_zoom - 1.0 / self.zoom);
    }

    pub fn pan(&mut self, by: Vec2) {
        self.shift(by, -1.0 / self.zoom);
        self.fitted = false;
        self.following = false;
    }

    /// Keeps `world` from being lost off the screen, or shrunk to nothing.
    pub fn confine(&mut self, world: Rect) {
        self.zoom = self.zoom.max((self.zoom_to_fit(world) / 4.0).min(1.0));
        self.center[0] = self.center[0].clamp(fixed_cell(world.left), fixed_cell(world.right));
        self.center[1] = self.center[1].clamp(fixed_cell(world.top), fixed_cell(world.bottom));
    }

    /// The top left corner of a cell.
    pub fn to_screen(self, x: i64, y: i64) -> Pos2 {
        let along = |cell: i64, center: i128, middle: f32| {
            let distance = (fixed_cell(cell) - center) as f64 / f64::from(1 << FRACTION);
            let pixels =
                (f64::from(middle) + distance * self.zoom) * f64::from(self.pixels_per_point);
            (pixels.round().clamp(-1e7, 1e7) / f64::from(self.pixels_per_point)) as f32
        };
        let middle = self.screen.center();
        pos2(along(x, self.center[0], middle.x), along(y, self.center[1], middle.y))
    }

    pub fn area_on_screen(self, area: Rect) -> egui::Rect {
        egui::Rect::from_min_max(
            self.to_screen(area.left, area.top),
            self.to_screen(area.right, area.bottom),
        )
    }

    pub fn cell_at(self, point: Pos2) -> (i64, i64) {
        let offset = point - self.screen.center();
        let along = |center: i128, offset: f32| {
            let cell = center.saturating_add(fixed(f64::from(offset) / self.zoom)) >> FRACTION;
            cell.clamp((-Rect::REACH).into(), Rect::REACH.into()) as i64
        };
        (along(self.center[0], offset.x), along(self.center[1], offset.y))
    }

    pub fn visible(self) -> Rect {
        let (left, top) = self.cell_at(self.screen.min);
        let (right, bottom) = self.cell_at(self.screen.max);
        Rect { left, top, right: right.max(left) + 1, bottom: bottom.max(top) + 1 }
    }

    /// The visible part of `world`, with about one sample for each pixel.
    pub fn view(self, world: Rect) -> View {
        let level =
            (-(self.zoom * f64::from(self.pixels_per_point)).log2()).round().clamp(0.0, 60.0);
        View::covering(
            self.visible().intersection(world).unwrap_or(Rect::new(0, 0, 1, 1)),
            level as u8,
        )
    }
}

#[test]
fn cells_stay_apart_far_from_the_origin() {
    let screen = egui::Rect::from_min_size(Pos2::ZERO, Vec2::splat(800.0));
    let mut camera = Camera { screen, ..Camera::default() };
    let far = (1 << 59) + 77;
    camera.fit_pattern(Rect::new(far, -far, 3, 3));
    camera.pan(Vec2::new(-camera.zoom as f32, 0.0));
    assert_eq!(camera.cell_at(screen.center()), (far + 2, 1 - far));
}

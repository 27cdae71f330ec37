//! Which part of the world lies where on the screen.

use egui::{Pos2, Vec2, pos2};

use crate::world::{Lattice, Rect, View};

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
    pub lattice: Lattice,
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
            lattice: Lattice::Square,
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
        let by = self
            .lattice
            .position_of([points.x, points.y].map(|by| f64::from(by) * cells_per_point));
        self.center = [0, 1].map(|axis| self.center[axis].saturating_add(fixed(by[axis])));
    }

    pub fn zoom_to_fit(&self, area: Rect) -> f64 {
        let room = (self.screen.size() - Vec2::splat(12.0)).max(Vec2::splat(1.0));
        let [width, height] = self.lattice.picture_size(area.width() as f64, area.height() as f64);
        (f64::from(room.x) / width).min(f64::from(room.y) / height)
    }

    pub fn fit(&mut self, area: Rect) {
        self.look_at(area);
        // A whole number of pixels makes all cells alike, if that wastes little room.
        let pixels = self.zoom_to_fit(area) * f64::from(self.pixels_per_point);
        let even = if pixels.floor() >= 0.88 * pixels { pixels.floor() } else { pixels };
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
        if !self.shows_all_of(bounds) {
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

    /// The top left corner of a cell, on a whole pixel. For a hexagon, it is that of the slanted
    /// square around its middle.
    pub fn to_screen(self, x: i64, y: i64) -> Pos2 {
        let on_pixel = |points: f64| {
            let pixels_per_point = f64::from(self.pixels_per_point);
            ((points * pixels_per_point).round().clamp(-1e7, 1e7) / pixels_per_point) as f32
        };
        let [x, y] = self.exactly_on_screen([x, y].map(fixed_cell));
        pos2(on_pixel(x), on_pixel(y))
    }

    pub fn middle_of(self, (x, y): (i64, i64)) -> Pos2 {
        let [x, y] = self.exactly_on_screen([x, y].map(|cell| fixed_cell(cell) + fixed(0.5)));
        pos2(x as f32, y as f32)
    }

    /// Like [`Self::middle_of`], for a place that may lie between cells.
    pub fn middle_at(self, cells: [f64; 2]) -> Pos2 {
        let [x, y] = self.exactly_on_screen(cells.map(|cell| fixed(cell + 0.5)));
        pos2(x as f32, y as f32)
    }

    fn exactly_on_screen(self, position: [i128; 2]) -> [f64; 2] {
        let from_center =
            |axis: usize| (position[axis] - self.center[axis]) as f64 / f64::from(1 << FRACTION);
        let [x, y] = self.lattice.point_of([0, 1].map(from_center));
        let middle = self.screen.center();
        [f64::from(middle.x) + x * self.zoom, f64::from(middle.y) + y * self.zoom]
    }

    /// The corners of an area, clockwise from the top left.
    pub fn corners_of(self, Rect { left, top, right, bottom }: Rect) -> [Pos2; 4] {
        [(left, top), (right, top), (right, bottom), (left, bottom)]
            .map(|(x, y)| self.to_screen(x, y))
    }

    /// The corners of as much of `area` as is near the screen. Farther off, coordinates grow too
    /// large to draw exactly.
    pub fn outline_of(self, area: Rect) -> Option<[Pos2; 4]> {
        let margin = (4.0 / self.zoom).ceil().min(Rect::REACH as f64 / 2.0) as i64;
        Some(self.corners_of(area.intersection(self.visible().grown(margin))?))
    }

    pub fn cell_at(self, point: Pos2) -> (i64, i64) {
        let offset = point - self.screen.center();
        let by = self
            .lattice
            .position_of([offset.x, offset.y].map(|points| f64::from(points) / self.zoom));
        let position = [0, 1].map(|axis| self.center[axis].saturating_add(fixed(by[axis])));
        let fraction =
            |fixed: i128| fixed.rem_euclid(1 << FRACTION) as f64 / f64::from(1 << FRACTION);
        let (dx, dy) = self.lattice.cell_at(position.map(fraction));
        let cell = |fixed: i128, by: i64| {
            ((fixed >> FRACTION) + i128::from(by)).clamp((-Rect::REACH).into(), Rect::REACH.into())
                as i64
        };
        (cell(position[0], dx), cell(position[1], dy))
    }

    /// The bounds of the cells on the screen.
    pub fn visible(self) -> Rect {
        // Hexagons lean so that these two corners are the farthest out for them too.
        let (left, top) = self.cell_at(self.screen.min);
        let (right, bottom) = self.cell_at(self.screen.max);
        let bounds = Rect { left, top, right: right.max(left) + 1, bottom: bottom.max(top) + 1 };
        match self.lattice {
            Lattice::Square => bounds,
            // Their rows reach into one another.
            Lattice::Hexagonal => bounds.grown(1),
        }
    }

    pub fn shows_all_of(self, area: Rect) -> bool {
        match self.lattice {
            Lattice::Square => self.visible().contains(area),
            Lattice::Hexagonal => {
                let screen = self.screen.expand(self.zoom as f32);
                self.corners_of(area).into_iter().all(|corner| screen.contains(corner))
            }
        }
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

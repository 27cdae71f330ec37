//! Colors and sizes, chosen to stay legible on a projector.

use egui::{Color32, CornerRadius, FontId, Stroke, TextStyle, Theme, vec2};
use macroquad::miniquad::conf::Icon;

pub const OUTSIDE: Color32 = Color32::from_rgb(0x2a, 0x2e, 0x37);
pub const PANEL: Color32 = Color32::from_rgb(0x19, 0x1c, 0x23);
pub const TEXT: Color32 = Color32::from_rgb(0xec, 0xef, 0xf4);
pub const MUTED: Color32 = Color32::from_rgb(0xb0, 0xb8, 0xc6);
pub const ACCENT: Color32 = Color32::from_rgb(0x1f, 0x6f, 0xb5);
pub const HIGHLIGHT: Color32 = Color32::from_rgb(0x7c, 0xc4, 0xf2);
pub const GOOD: Color32 = Color32::from_rgb(0x8f, 0xe0, 0xa8);
pub const WARNING: Color32 = Color32::from_rgb(0xff, 0xb4, 0x54);
pub const CODE_KEYWORD: Color32 = Color32::from_rgb(0xd3, 0xa6, 0xf5);
pub const CODE_NUMBER: Color32 = Color32::from_rgb(0xf2, 0xd4, 0x7c);
pub const CODE_COMMENT: Color32 = Color32::from_rgb(0x8d, 0x97, 0xa8);
pub const CODE_ERROR: Color32 = Color32::from_rgb(0xff, 0x80, 0x78);

pub fn install(context: &egui::Context) {
    context.set_theme(Theme::Dark);
    // The window's own keys zoom the world instead.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.text_styles = [
            (TextStyle::Heading, FontId::proportional(22.0)),
            (TextStyle::Body, FontId::proportional(15.0)),
            (TextStyle::Button, FontId::proportional(15.0)),
            (TextStyle::Small, FontId::proportional(13.0)),
            (TextStyle::Monospace, FontId::monospace(13.0)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.3;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size = vec2(44.0, 25.0);
        style.spacing.window_margin = 14.into();
        style.spacing.combo_height = 480.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = Color32::from_rgb(0x0d, 0x0f, 0x14);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.slider_trailing_fill = true;
        visuals.error_fg_color = WARNING;
        visuals.handle_shape = egui::style::HandleShape::Circle;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(0x36, 0x3c, 0x49);
        for (state, shade) in [
            (&mut widgets.inactive, 0),
            (&mut widgets.open, 8),
            (&mut widgets.hovered, 18),
            (&mut widgets.active, 30),
        ] {
            let fill = Color32::from_rgb(0x2f + shade, 0x35 + shade, 0x42 + shade);
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.fg_stroke.color = TEXT;
            state.corner_radius = CornerRadius::same(5);
            state.expansion = 0.0;
        }
    });
}

pub fn icon() -> Icon {
    Icon { small: spiral(), medium: spiral(), big: spiral() }
}

/// A square RGBA picture of a three-armed spiral.
fn spiral<const BYTES: usize>() -> [u8; BYTES] {
    const ARMS: [[u8; 4]; 3] =
        [[0xe6, 0x9f, 0x00, 0xff], [0x56, 0xb4, 0xe9, 0xff], [0x00, 0x9e, 0x73, 0xff]];
    let side = (BYTES / 4).isqrt();
    let from_center = |pixel: usize| (pixel as f32 + 0.5) / side as f32 - 0.5;
    let mut bytes = [0; BYTES];
    for (index, pixel) in bytes.chunks_exact_mut(4).enumerate() {
        let (x, y) = (from_center(index % side), from_center(index / side));
        let turns = y.atan2(x) / std::f32::consts::TAU + 2.5 * x.hypot(y) + 1.0;
        pixel.copy_from_slice(&ARMS[(3.0 * turns) as usize % 3]);
    }
    bytes
}

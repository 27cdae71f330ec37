//! Colors and sizes, in a dark and a light theme, chosen to stay legible on a projector.

use egui::{
    Color32, CornerRadius, FontDefinitions, FontFamily, FontId, Shadow, Stroke, Style, TextStyle,
    Theme, vec2,
};

/// How far egui scrolls for one notch of a wheel.
pub const POINTS_PER_NOTCH: f32 = 40.0;

pub struct Colors {
    /// What lies around the world.
    pub outside: Color32,
    pub panel: Color32,
    /// The ground of text fields, plots and cards.
    pub field: Color32,
    /// The ground of a caption.
    pub raised: Color32,
    pub line: Color32,
    button: Color32,
    hovered_button: Color32,
    /// The ground of what is chosen.
    selected: Color32,
    pub text: Color32,
    pub muted: Color32,
    pub highlight: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub error: Color32,
    pub code_keyword: Color32,
    pub code_number: Color32,
    pub code_comment: Color32,
}

/// The ground of the one button that matters most, in either theme. Its text is white.
pub const ACCENT: Color32 = rgb(0x1f6fb5);
/// For outlines on the world, whose colors no theme changes.
pub const ON_WORLD: Color32 = rgb(0x7cc4f2);

pub const DARK: Colors = Colors {
    outside: rgb(0x2a2e37),
    panel: rgb(0x191c23),
    field: rgb(0x0d0f14),
    raised: rgb(0x232731),
    line: rgb(0x363c49),
    button: rgb(0x2f3542),
    hovered_button: rgb(0x434b5c),
    selected: rgb(0x285580),
    text: rgb(0xeceff4),
    muted: rgb(0xb0b8c6),
    highlight: rgb(0x7cc4f2),
    good: rgb(0x8fe0a8),
    warning: rgb(0xffb454),
    error: rgb(0xff8078),
    code_keyword: rgb(0xd3a6f5),
    code_number: rgb(0xf2d47c),
    code_comment: rgb(0x8d97a8),
};

const LIGHT: Colors = Colors {
    outside: rgb(0xd5d9e0),
    panel: rgb(0xf5f6f8),
    field: rgb(0xffffff),
    raised: rgb(0xe9edf3),
    line: rgb(0xc6ccd6),
    button: rgb(0xe0e4ea),
    hovered_button: rgb(0xcdd3dd),
    selected: rgb(0xa9cff5),
    text: rgb(0x10141b),
    muted: rgb(0x434b59),
    highlight: rgb(0x0f579a),
    good: rgb(0x14662f),
    warning: rgb(0x934400),
    error: rgb(0xb3261e),
    code_keyword: rgb(0x7226b0),
    code_number: rgb(0x7a5200),
    code_comment: rgb(0x5d6675),
};

const fn rgb(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// The colors of the theme that is in use.
pub fn colors(context: &egui::Context) -> &'static Colors {
    match context.theme() {
        Theme::Dark => &DARK,
        Theme::Light => &LIGHT,
    }
}

/// Only the first call does anything.
pub fn install(context: &egui::Context) {
    if context.style_of(Theme::Dark).visuals.panel_fill == DARK.panel {
        return;
    }
    // The window has keys of its own for this, which it remembers.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.set_fonts(fonts());
    context.all_styles_mut(set_sizes);
    context.style_mut_of(Theme::Dark, |style| set_colors(style, &DARK));
    context.style_mut_of(Theme::Light, |style| set_colors(style, &LIGHT));
}

/// Arrows and many signs of mathematics are only in the monospace font, so it stands in for the other.
fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let monospace = fonts.families[&FontFamily::Monospace][0].clone();
    fonts.families.entry(FontFamily::Proportional).or_default().push(monospace);
    fonts
}

fn set_sizes(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Heading, FontId::proportional(21.0)),
        (TextStyle::Body, FontId::proportional(15.0)),
        (TextStyle::Button, FontId::proportional(15.0)),
        (TextStyle::Small, FontId::proportional(13.0)),
        (TextStyle::Monospace, FontId::monospace(13.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.3;
    style.spacing.item_spacing = vec2(6.0, 6.0);
    style.spacing.button_padding = vec2(9.0, 3.0);
    style.spacing.interact_size = vec2(44.0, 26.0);
    style.spacing.icon_width = 18.0;
    style.spacing.icon_width_inner = 11.0;
    style.spacing.window_margin = 16.into();
    style.spacing.combo_height = 480.0;
    style.spacing.scroll = egui::style::ScrollStyle::thin();
}

fn set_colors(style: &mut Style, colors: &Colors) {
    let visuals = &mut style.visuals;
    let shadow =
        Shadow { offset: [0, 4], blur: 14, spread: 0, color: Color32::from_black_alpha(70) };
    visuals.panel_fill = colors.panel;
    visuals.window_fill = colors.panel;
    visuals.window_stroke = Stroke::new(1.0, colors.line);
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.window_shadow = shadow;
    visuals.popup_shadow = shadow;
    visuals.extreme_bg_color = colors.field;
    visuals.weak_text_color = Some(colors.muted);
    visuals.hyperlink_color = colors.highlight;
    visuals.warn_fg_color = colors.warning;
    visuals.error_fg_color = colors.warning;
    visuals.selection.bg_fill = colors.selected;
    visuals.selection.stroke = Stroke::new(1.0, colors.text);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = colors.text;
    widgets.noninteractive.bg_stroke.color = colors.line;
    for (state, fill) in [
        (&mut widgets.inactive, colors.button),
        (&mut widgets.open, colors.hovered_button),
        (&mut widgets.hovered, colors.hovered_button),
        (&mut widgets.active, colors.hovered_button),
    ] {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.bg_stroke = Stroke::new(1.0, fill);
        state.fg_stroke.color = colors.text;
        state.corner_radius = CornerRadius::same(5);
        state.expansion = 0.0;
    }
    // An empty field or check box would otherwise be hard to tell from the panel.
    widgets.inactive.bg_stroke.color = colors.line;
}

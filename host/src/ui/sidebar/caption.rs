//! The words that go with the world: a preset's description, or a lesson's page.

use egui::{Color32, FontId, Frame, Label, RichText, Ui};

use crate::ui::app::App;
use crate::ui::theme;
use crate::ui::widgets::scroll_area;

const MARGIN: i8 = 9;
/// The controls below need this much of the panel, so a longer caption scrolls.
const HEIGHT_OF_THE_REST: f32 = 545.0;
const HEIGHT_OF_THE_REST_IN_A_LESSON: f32 = 440.0;
const HEIGHT_OF_THE_REST_FOR_AUDIENCE: f32 = 430.0;
const LEAST_HEIGHT: f32 = 58.0;
/// A lesson's page with no text shows its preset's, which is not read until then.
const HEIGHT_FOR_UNKNOWN_TEXT: f32 = 140.0;
/// Only so much of a text is laid out. The About window has all of it.
const MOST_CHARACTERS: usize = 4000;

/// The box is as high as the longest caption that a click nearby may bring, so nothing below it jumps.
pub fn show(ui: &mut Ui, app: &App, panel_height: f32) {
    let experiment = app.session.experiment();
    let mut caption = String::new();
    let mut neighbors = Vec::new();
    if let Some(experiment) = &experiment {
        let page = app.lesson.as_ref().and_then(|lesson| lesson.page_about(experiment));
        let text = page.and_then(|page| page.text.as_ref()).or(experiment.config().about.as_ref());
        let text = text.filter(|text| !text.trim().is_empty());
        caption = shortened(text.map_or(experiment.about_rule(), String::as_str));
        let presets = experiment.presets.presets();
        neighbors.extend(
            presets.iter().filter_map(|preset| preset.config.about.as_deref().map(shortened)),
        );
    }
    let mut least_height = LEAST_HEIGHT;
    if let Some(open) = &app.lesson {
        if open.lesson.pages.iter().any(|page| page.text.is_none()) {
            least_height = HEIGHT_FOR_UNKNOWN_TEXT;
        }
        neighbors = open
            .lesson
            .pages
            .iter()
            .filter_map(|page| page.text.as_deref().map(shortened))
            .collect();
    }
    let (size, height_of_the_rest) = match (&app.presentation, &app.lesson) {
        (Some(_), _) => (16.0, HEIGHT_OF_THE_REST_FOR_AUDIENCE),
        (None, Some(_)) => (15.0, HEIGHT_OF_THE_REST_IN_A_LESSON),
        (None, None) => (14.0, HEIGHT_OF_THE_REST),
    };
    let font = FontId::proportional(size);
    let frame = Frame::new().fill(theme::colors(ui).raised).corner_radius(6).inner_margin(MARGIN);
    frame.show(ui, |ui| {
        let width = ui.available_width() - 8.0;
        let height_of =
            |text| ui.painter().layout(text, font.clone(), Color32::WHITE, width).size().y;
        neighbors.push(caption.clone());
        let tallest = neighbors.into_iter().map(height_of).fold(least_height, f32::max).ceil();
        let mut room = panel_height - height_of_the_rest;
        if app.lesson.is_some() {
            // A lesson's words matter more than that its controls fit without scrolling.
            room = room.max(0.4 * panel_height);
        }
        let height = tallest.min(room).max(LEAST_HEIGHT);
        // Each caption starts at its top.
        let area = scroll_area(height).id_salt(&caption).auto_shrink(false);
        area.show(ui, |ui| {
            ui.set_max_width(width);
            ui.add(Label::new(RichText::new(&caption).font(font.clone())).wrap());
        });
    });
}

fn shortened(text: &str) -> String {
    match text.trim().char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}… About has the rest.", &text.trim()[..end]),
        None => text.trim().into(),
    }
}

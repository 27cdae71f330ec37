//! One frame of the window: which panels there are, and where.
//!
//! Tab goes through widgets in the order in which they are added, so that is the order of reading.

use egui::{CentralPanel, Frame, Margin, Panel, Ui, vec2};

use super::app::App;
use super::presentation::Presentation;
use super::widgets::show_focus;
use super::{
    dialog_layer, gallery, instruments, menus, messages, offers, shortcuts, sidebar, status, theme,
    toolbar,
};
use crate::catalog::Theme;

const PANEL_WIDTH: f32 = 380.0;
const EDITOR_WIDTH: f32 = 540.0;
const INSTRUMENTS_WIDTH: f32 = 330.0;
/// The panels beside the world give way before it gets narrower than this.
const NARROWEST_WORLD: f32 = 240.0;
/// In points. Text grows only as far as leaves the layout this much room.
pub const SMALLEST_WINDOW: egui::Vec2 = vec2(680.0, 440.0);

pub fn show(ui: &mut Ui, app: &mut App) {
    let context = &ui.ctx().clone();
    theme::install(context);
    app.catch_up(context);
    shortcuts::handle(context, app);
    apply_preferences(context, app);

    if app.presentation.is_none() {
        bar(Panel::top("menus"), ui, 2).show(ui, |ui| menus::show(ui, app));
    }
    if app.gallery.is_open {
        app.scene = None;
        show_gallery(ui, app);
    } else {
        app.gallery.rest();
        show_panels(ui, app);
        show_world(ui, app);
    }
    dialog_layer::show(context, app);
    show_focus(context);
    if !context.input(|input| input.pointer.any_down()) {
        for canvas in app.canvases.values_mut() {
            canvas.stop_dragging();
        }
    }
}

fn apply_preferences(context: &egui::Context, app: &App) {
    context.set_theme(match app.preferences.theme {
        Theme::Dark => egui::Theme::Dark,
        Theme::Light => egui::Theme::Light,
    });
    let screen = (context.content_rect().size() * context.zoom_factor()).round();
    let mut scale = app.preferences.text_scale as f32;
    if app.presentation.is_some() {
        scale *= Presentation::scale(screen);
    }
    let largest = (screen / SMALLEST_WINDOW).min_elem().max(1.0);
    // Each new scale has its letters drawn anew, so a window that is being resized takes few.
    context.set_zoom_factor((scale.min(largest) * 20.0).round() / 20.0);
}

fn panel_frame(ui: &Ui, x: i8, y: i8) -> Frame {
    Frame::new().fill(theme::colors(ui).panel).inner_margin(Margin::symmetric(x, y))
}

fn bar(panel: Panel, ui: &Ui, margin: i8) -> Panel {
    panel.resizable(false).frame(panel_frame(ui, 10, margin))
}

fn show_gallery(ui: &mut Ui, app: &mut App) {
    match app.gallery.show(ui, &app.session, &mut app.preferences) {
        Some(gallery::Request::Open(card)) => app.open_card(&card),
        Some(gallery::Request::AddFolder) => app.dialogs.chooser.ask_for_folder(),
        None => {}
    }
    messages::show_problems(ui.ctx(), app, ui.content_rect());
}

/// Each panel takes its room from what the earlier ones have left.
fn show_panels(ui: &mut Ui, app: &mut App) {
    let is_presenting = app.presentation.is_some();
    if !is_presenting {
        bar(Panel::bottom("status"), ui, 1).show(ui, |ui| status::show(ui, app));
    }
    let shows_editor = app.shows_editor();
    let is_crowded =
        shows_editor && ui.available_width() < PANEL_WIDTH + 2.0 * NARROWEST_WORLD + 80.0;
    if *app.shows_panel() && !is_crowded {
        let panel = Panel::left("panel").exact_size(PANEL_WIDTH).resizable(false);
        panel.frame(panel_frame(ui, 0, 0)).show(ui, |ui| sidebar::show(ui, app));
    }
    bar(Panel::top("toolbar"), ui, 8).show(ui, |ui| toolbar::show(ui, app));
    if !is_presenting && !app.session.state().autosave_offers.is_empty() {
        bar(Panel::top("offers"), ui, 5).show(ui, |ui| offers::show(ui, &mut app.session));
    }
    if shows_editor {
        Panel::right("editor")
            .default_size(EDITOR_WIDTH.min(0.55 * ui.available_width()))
            .size_range(280.0..=(0.62 * ui.available_width()).max(280.0))
            .frame(panel_frame(ui, 10, 8))
            .show(ui, |ui| app.editor.show(ui, &mut app.session));
    }
    if *app.shows_plots() {
        let width = (ui.available_width() - NARROWEST_WORLD).clamp(250.0, INSTRUMENTS_WIDTH);
        let panel = Panel::right("instruments").exact_size(width).resizable(false);
        panel.frame(panel_frame(ui, 12, 4)).show(ui, |ui| instruments::show(ui, app));
    }
    if !is_presenting {
        app.output.show(ui, &app.session);
    }
}

fn show_world(ui: &mut Ui, app: &mut App) {
    let shows_grid = app.preferences.shows_grid;
    let shown = CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
        app.scene = app
            .current()
            .map(|(experiment, canvas, session)| canvas.show(ui, &experiment, session, shows_grid));
        menus::show_on_world(ui, app);
    });
    if let Some(remark) = app.current().and_then(|(_, canvas, _)| canvas.remark.take()) {
        app.say(remark);
    }
    messages::show(ui.ctx(), app, shown.response.rect);
}

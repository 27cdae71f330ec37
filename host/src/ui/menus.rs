//! The menu bar, and the menu that a right click on the world opens.

use egui::containers::menu::{MenuBar, MenuConfig, menu_style};
use egui::{Align, Button, Id, Layout, Popup, PopupAnchor, PopupKind, SetOpenCommand, Ui};

use super::actions::Action;
use super::app::App;
use super::live_files::LiveFiles;
use super::widgets::{named, note, scroll_area, with_system_keys};
use crate::catalog::Lesson;
use crate::catalog::{Editable, Heading, Openable, Theme};
use crate::format::Output;
use crate::session::Direction;
use crate::world::{Transform, label_for};

const MENU_WIDTH: f32 = 250.0;

type Menu = fn(&mut Ui, &mut App);

const MENUS: [(&str, Menu); 6] = [
    ("File", file_menu),
    ("Edit", edit_menu),
    ("View", view_menu),
    ("Run", run_menu),
    ("Rule", rule_menu),
    ("Help", help_menu),
];

pub fn show(ui: &mut Ui, app: &mut App) {
    MenuBar::new().style(style).config(MenuConfig::new().style(style)).ui(ui, |ui| {
        let mut buttons = Vec::new();
        for (title, menu) in MENUS {
            let button = ui.menu_button(title, |ui| scrolling(ui, |ui| menu(ui, app))).response;
            buttons.push(named(button, &format!("{title} menu")));
        }
        // Once one menu is open, the pointer opens the others as it passes.
        let is_open =
            |button: &egui::Response| Popup::is_id_open(ui, Popup::default_response_id(button));
        if buttons.iter().any(is_open)
            && ui.input(|input| input.pointer.is_moving())
            && let Some(button) = buttons.iter().find(|button| button.hovered() && !is_open(button))
        {
            Popup::open_id(ui, Popup::default_response_id(button));
        }
    });
}

fn style(style: &mut egui::Style) {
    menu_style(style);
    style.spacing.button_padding.x = 9.0;
    style.spacing.item_spacing = egui::vec2(2.0, 1.0);
    style.spacing.interact_size.y = 25.0;
}

/// A long menu scrolls in a small window.
fn scrolling(ui: &mut Ui, items: impl FnOnce(&mut Ui)) {
    ui.set_min_width(MENU_WIDTH);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let height = ui.content_rect().height() - 60.0;
    scroll_area(height).show(ui, items);
}

/// Returns whether it was clicked. All items leave room for a check mark, so that they line up.
fn plain_item(ui: &mut Ui, label: &str, key: &str, is_checked: bool, is_enabled: bool) -> bool {
    let button = Button::new(indented(label)).shortcut_text(key);
    let response = named(ui.add_enabled(is_enabled, button), label);
    if is_checked {
        let place = response.rect.left_center() + egui::vec2(7.0, 0.0);
        let font = egui::FontId::proportional(13.0);
        ui.painter().text(place, egui::Align2::LEFT_CENTER, "✔", font, ui.visuals().text_color());
    }
    // egui closes the menu after a click, but not after Enter.
    if response.clicked() {
        Popup::close_all(ui);
    }
    response.clicked()
}

fn indented(label: &str) -> String {
    format!("     {label}")
}

fn items(ui: &mut Ui, app: &mut App, items: &[(&str, Action)]) {
    for &(label, action) in items {
        let is_checked = action.is_on(app) == Some(true);
        let key = &with_system_keys(action.key().unwrap_or_default());
        if plain_item(ui, label, key, is_checked, action.is_enabled(app)) {
            action.perform(app);
        }
    }
}

fn submenu(ui: &mut Ui, label: &str, is_enabled: bool, items: impl FnOnce(&mut Ui)) {
    ui.add_enabled_ui(is_enabled, |ui| {
        named(ui.menu_button(indented(label), |ui| scrolling(ui, items)).response, label);
    });
}

fn file_menu(ui: &mut Ui, app: &mut App) {
    items(ui, app, &[("Browse the gallery…", Action::Gallery), ("Open…", Action::Open)]);
    submenu(ui, "Open recent", !app.preferences.recent.is_empty(), |ui| recent_files(ui, app));
    ui.separator();
    items(
        ui,
        app,
        &[
            ("Save as…", Action::SaveAs(Output::World)),
            ("Save as preset…", Action::SavePreset),
            ("Save a picture…", Action::SaveAs(Output::Png)),
            ("Record a GIF…", Action::SaveAs(Output::Gif)),
            ("Save the plots' numbers…", Action::SaveAs(Output::Csv)),
        ],
    );
    ui.separator();
    items(ui, app, &[("Quit", Action::Quit)]);
}

fn recent_files(ui: &mut Ui, app: &mut App) {
    for path in app.preferences.recent.clone() {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let folder = path.parent().and_then(|folder| folder.file_name()).unwrap_or_default();
        if plain_item(ui, &name, &folder.to_string_lossy(), false, true) {
            app.open_path(path);
        }
    }
    ui.separator();
    if plain_item(ui, "Clear this list", "", false, true) {
        app.preferences.recent.clear();
    }
}

const CLIPBOARD: [(&str, Action); 4] = [
    ("Cut", Action::Cut),
    ("Copy", Action::Copy),
    ("Paste", Action::Paste),
    ("Delete", Action::Delete),
];

const CHANGES_OF_SELECTION: [(&str, Action); 5] = [
    ("Rotate", Action::Transform(Transform::Clockwise)),
    ("Flip left-right", Action::Transform(Transform::LeftRight)),
    ("Flip up-down", Action::Transform(Transform::UpDown)),
    ("Fill with the brush", Action::Fill),
    ("Fill at random", Action::FillAtRandom),
];

const SELECTING: [(&str, Action); 3] = [
    ("Select by dragging", Action::Select),
    ("Select all", Action::SelectAll),
    ("What is this?", Action::Identify),
];

fn edit_menu(ui: &mut Ui, app: &mut App) {
    let history =
        [("Undo", Action::History(Direction::Undo)), ("Redo", Action::History(Direction::Redo))];
    for group in [&history[..], &CLIPBOARD, &CHANGES_OF_SELECTION] {
        items(ui, app, group);
        ui.separator();
    }
    items(ui, app, &SELECTING);
}

fn view_menu(ui: &mut Ui, app: &mut App) {
    let camera = [
        ("Zoom in", Action::ZoomIn),
        ("Zoom out", Action::ZoomOut),
        ("Fit the world", Action::Fit),
        ("Follow the pattern", Action::Follow),
        ("Grid", Action::Grid),
    ];
    let panels = [
        ("Panel", Action::Panel),
        ("Timeline and plots", Action::Instruments),
        ("The rule's output", Action::Output),
    ];
    let text = [
        ("Larger text", Action::LargerText),
        ("Smaller text", Action::SmallerText),
        ("Normal text", Action::NormalText),
    ];
    for group in [&camera[..], &panels, &text] {
        items(ui, app, group);
        ui.separator();
    }
    for (label, theme) in [("Dark theme", Theme::Dark), ("Light theme", Theme::Light)] {
        if plain_item(ui, label, "", app.preferences.theme == theme, true) {
            app.preferences.theme = theme;
        }
    }
    if app.dialogs.chooser.has_system_dialog {
        let is_used = &mut app.preferences.system_file_dialog;
        if plain_item(ui, "The system's file dialog", "", *is_used, true) {
            *is_used = !*is_used;
        }
    }
    ui.separator();
    items(ui, app, &[("Full screen", Action::FullScreen), ("Start presenting", Action::Present)]);
}

fn run_menu(ui: &mut Ui, app: &mut App) {
    let playback = [
        ("Run or pause", Action::RunOrPause),
        ("Step forward", Action::Step),
        ("Step back", Action::StepBack),
    ];
    let starts = [
        ("Restart the run", Action::Restart),
        ("Randomize the world", Action::Randomize),
        ("Clear the world", Action::Clear),
    ];
    let pace = [
        ("Faster", Action::Faster),
        ("Slower", Action::Slower),
        ("Longer steps", Action::LongerSteps),
        ("Shorter steps", Action::ShorterSteps),
    ];
    let turns = if app.lesson.is_some() {
        [("Next in the lesson", Action::Turn(1)), ("Previous in the lesson", Action::Turn(-1))]
    } else {
        [("Next in the gallery", Action::Turn(1)), ("Previous in the gallery", Action::Turn(-1))]
    };
    for group in [&playback[..], &starts, &pace, &turns] {
        items(ui, app, group);
        ui.separator();
    }
    items(ui, app, &[("Limits…", Action::Limits)]);
}

fn rule_menu(ui: &mut Ui, app: &mut App) {
    let state = app.session.state();
    submenu(ui, "Switch to", true, |ui| {
        for (key, title) in &state.rules {
            if plain_item(ui, title, "", *key == state.current_rule, true) {
                app.open(Openable::Rule(key.clone()));
            }
        }
    });
    items(ui, app, &[("Change this rule", Action::CopyRule), ("New rule…", Action::NewRule)]);
    ui.separator();
    let LiveFiles { preset, controls, source, named } = LiveFiles::of(&app.session);
    let mut files = vec![
        ("Edit the preset".to_owned(), preset),
        ("Edit controls".to_owned(), controls),
        ("Edit the source".to_owned(), source),
    ];
    files.extend(named.into_iter().map(|file| (format!("Edit {}", file.file_name()), Some(file))));
    for (label, file) in &files {
        if plain_item(ui, label, "", false, file.is_some())
            && let Some(file) = file
        {
            app.gallery.is_open = false;
            app.editor.open(file.clone(), &app.session);
        }
    }
    let files = files.into_iter().filter_map(|(_, file)| file);
    let changed: Vec<Editable> = files.filter(Editable::is_changed_built_in).collect();
    submenu(ui, "Restore the original", !changed.is_empty(), |ui| {
        for file in changed {
            if plain_item(ui, &format!("Restore {}…", file.file_name()), "", false, true) {
                app.dialogs.restore = Some(file);
            }
        }
    });
}

fn help_menu(ui: &mut Ui, app: &mut App) {
    items(ui, app, &[("About this rule", Action::About), ("Keys and mouse", Action::Keys)]);
    ui.separator();
    ui.label(note("       Lessons"));
    for file in Lesson::files(&app.session.state().scan) {
        let title = Heading::of(file).title.unwrap_or_else(|| label_for(file.stem()));
        if plain_item(ui, &title, "", false, true) {
            app.start_lesson(file.clone());
        }
    }
    ui.separator();
    if plain_item(ui, "About rulelab", "", false, true) {
        app.dialogs.about_program = true;
    }
}

/// Shows the world's menu, from the right click on.
pub fn show_on_world(ui: &mut Ui, app: &mut App) {
    let is_locked = app.is_locked();
    let Some((_, canvas, _)) = app.current() else { return };
    let opens = std::mem::take(&mut canvas.wants_menu) && !is_locked;
    let has_selection = canvas.selection.area.is_some();
    let popup = Popup::new(
        Id::unique("world's menu"),
        ui.ctx().clone(),
        PopupAnchor::PointerFixed,
        ui.layer_id(),
    )
    .kind(PopupKind::Menu)
    .layout(Layout::top_down_justified(Align::Min))
    .style(style)
    .open_memory(if opens { Some(SetOpenCommand::Bool(true)) } else { None });
    let playing = [
        ("Run or pause", Action::RunOrPause),
        ("Fit the world", Action::Fit),
        ("Paste", Action::Paste),
    ];
    let groups: &[&[_]] =
        if has_selection { &[&CLIPBOARD, &CHANGES_OF_SELECTION] } else { &[&playing] };
    popup.show(|ui| {
        scrolling(ui, |ui| {
            for group in groups {
                items(ui, app, group);
                ui.separator();
            }
            items(ui, app, &SELECTING);
        });
    });
}

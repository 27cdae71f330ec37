//! The top of the panel: which rule this is, and the way to the others.

use egui::{Label, RichText, Ui, vec2};

use crate::session::Command;
use crate::ui::actions::Action;
use crate::ui::app::App;
use crate::ui::widgets::{named, skip_to_end, width_of_buttons};

/// This many rules get a button, and the others are in the gallery.
const RULE_BUTTONS: usize = 2;
const GALLERY: &str = "Gallery…";
const ABOUT: &str = "About";

pub fn switcher(ui: &mut Ui, app: &mut App) {
    let state = app.session.state();
    ui.horizontal(|ui| {
        for (key, title) in state.rules.iter().take(RULE_BUTTONS) {
            let button = egui::Button::new(title).selected(*key == state.current_rule).truncate();
            let clicked = ui.scope(|ui| {
                ui.set_max_width((ui.available_width() - 140.0).max(60.0));
                ui.add(button).clicked()
            });
            if clicked.inner {
                app.session.send(Command::SelectRule(key.clone()));
            }
        }
        skip_to_end(ui, &[GALLERY]);
        Action::Gallery.text_button(ui, app, GALLERY);
    });
    ui.separator();
}

pub fn heading(ui: &mut Ui, app: &mut App) {
    let state = app.session.state();
    let has_about = app.presentation.is_none();
    ui.horizontal(|ui| {
        let beside = if has_about { width_of_buttons(ui, &[ABOUT]) + 8.0 } else { 0.0 };
        ui.allocate_ui(vec2(ui.available_width() - beside, 28.0), |ui| {
            let title = RichText::new(state.current_title()).heading();
            named(
                ui.add(Label::new(title).truncate()),
                &format!("Rule: {}", state.current_title()),
            );
        });
        if has_about {
            skip_to_end(ui, &[ABOUT]);
            Action::About.text_button(ui, app, ABOUT);
        }
    });
}

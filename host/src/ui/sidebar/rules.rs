//! The top of the panel: the buttons for files, and the choice of a rule.

use egui::{Align, Button, ComboBox, Layout, RichText, Ui};

use super::live_files::edit_button;
use crate::session::Command;
use crate::ui::actions::Action;
use crate::ui::app::App;
use crate::ui::theme;
use crate::ui::widgets::{named, toggle};

/// This many rules get a button, and the others are in a list.
const RULE_BUTTONS: usize = 2;

pub fn show(ui: &mut Ui, app: &mut App) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("rulelab").heading().strong());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui
                .button("New rule…")
                .on_hover_text("Start a rule of your own: a formula, a table, Rust or C.")
                .clicked()
            {
                app.dialogs.ask_for_new_rule();
            }
            for (action, label) in [(Action::SaveAs, "Save as…"), (Action::Open, "Open…")] {
                if ui.button(label).on_hover_text(action.help()).clicked() {
                    action.perform(app);
                }
            }
        });
    });
    ui.add_space(2.0);
    let state = app.session.state();
    let rules = &state.rules;
    let current = state.current_rule.as_str();
    let (first, others) = rules.split_at(rules.len().min(RULE_BUTTONS));
    ui.horizontal_wrapped(|ui| {
        for (id, title) in first {
            if toggle(ui, *id == current, title).clicked() {
                app.session.send(Command::SelectRule(id.clone()));
            }
        }
        let shown = match others.iter().find(|(id, _)| *id == current) {
            Some((_, title)) => {
                let widgets = &mut ui.visuals_mut().widgets;
                widgets.inactive.weak_bg_fill = theme::ACCENT;
                title.clone()
            }
            None => format!("{} more rules", others.len()),
        };
        let width = ui.available_size_before_wrap().x.max(120.0);
        let list = ui.allocate_ui(egui::vec2(width, ui.spacing().interact_size.y), |ui| {
            ComboBox::from_id_salt("rules").selected_text(shown).width(width).truncate().show_ui(
                ui,
                |ui| {
                    for (id, title) in others {
                        if ui.selectable_label(*id == current, title).clicked() {
                            app.session.send(Command::SelectRule(id.clone()));
                        }
                    }
                },
            )
        });
        named(list.inner.response, "More rules");
    });
    ui.horizontal(|ui| change_buttons(ui, app));
}

fn change_buttons(ui: &mut Ui, app: &mut App) {
    let state = app.session.state();
    let change = ui.add_enabled(state.experiment.is_some(), Button::new("Change this rule"));
    if change.on_hover_text("Copy it, with its sliders and cells, and edit the copy.").clicked() {
        app.session.send(Command::CopyRule);
    }
    if let Some(source) = state.current_source.as_ref().filter(|source| source.script().is_some())
        && let Some(file) = source.main_file(app.session.workbench())
    {
        edit_button(ui, app, "Edit formula", Some(file));
    }
}

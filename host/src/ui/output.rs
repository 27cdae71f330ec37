//! The pane below the world, with what the shown rule and its compiler have printed.

use std::collections::HashMap;

use egui::{Label, Panel, RichText, ScrollArea, TextStyle, Ui, vec2};

use super::widgets::{named, note};
use crate::session::Session;

#[derive(Default)]
pub struct OutputPane {
    /// By the rule's key. For a rule that is not here, it opens as soon as there is any output.
    is_open: HashMap<String, bool>,
}

impl OutputPane {
    pub fn is_open(&self, session: &Session) -> bool {
        let chosen = self.is_open.get(&session.state().current_rule).copied();
        chosen.unwrap_or_else(|| session.output().total > 0)
    }

    pub fn toggle(&mut self, session: &Session) {
        self.is_open.insert(session.state().current_rule.clone(), !self.is_open(session));
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session) {
        if !self.is_open(session) {
            return;
        }
        let lines = session.output().kept;
        Panel::bottom("output").resizable(true).default_size(130.0).show(ui, |ui| {
            ui.add_space(4.0);
            ui.horizontal_top(|ui| {
                if named(ui.button("×"), "Hide output").clicked() {
                    self.toggle(session);
                }
                ui.vertical(|ui| {
                    if lines.is_empty() {
                        ui.label(note("This rule has printed nothing."));
                    }
                    ui.spacing_mut().item_spacing = vec2(0.0, 1.0);
                    let height = ui.text_style_height(&TextStyle::Monospace);
                    let area = ScrollArea::both().auto_shrink(false).stick_to_bottom(true);
                    area.show_rows(ui, height, lines.len(), |ui, rows| {
                        for line in lines.range(rows) {
                            let text = RichText::new(line).monospace();
                            ui.add(Label::new(text).extend().selectable(true));
                        }
                    });
                });
            });
        });
    }
}

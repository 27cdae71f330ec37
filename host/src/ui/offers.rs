//! The bar that offers to restore the worlds of windows that have ended.

use std::time::Duration;

use egui::{Button, ComboBox, Ui};

use super::widgets::{grouped, list_item, named};
use crate::session::{AutosaveOffer, Command, OpenRequest, Session, SessionState};

pub fn show(ui: &mut Ui, session: &mut Session) {
    let state = session.state();
    let Some((newest, others)) = state.autosave_offers.split_first() else { return };
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.label("Go on where you left off?");
        let button =
            ui.add(Button::new(format!("Restore {}", describe(newest, &state))).truncate());
        if button.on_hover_text(newest.path.display().to_string()).clicked() {
            chosen = Some(newest);
        }
        if !others.is_empty() {
            let list =
                ComboBox::from_id_salt("offers").selected_text(format!("{} more", others.len()));
            let list = list.show_ui(ui, |ui| {
                for offer in others {
                    if list_item(ui, false, describe(offer, &state)).clicked() {
                        chosen = Some(offer);
                    }
                }
            });
            named(list.response, "Other earlier worlds");
        }
        if ui.button("No, thanks").clicked() {
            session.send(Command::DismissAutosaveOffers);
        }
    });
    if let Some(offer) = chosen {
        session.send(Command::Open(OpenRequest::Autosave(offer.path.clone())));
    }
}

fn describe(offer: &AutosaveOffer, state: &SessionState) -> String {
    // What follows a dot only tells a guest from other rules of its id.
    let id = offer.rule.split('.').next().unwrap_or_default();
    let known = state.rules.iter().find(|(key, _)| *key == offer.rule);
    let rule = known.map_or(id, |(_, title)| title);
    let mut text: String = offer.title.as_deref().unwrap_or(rule).chars().take(32).collect();
    // A copy of a rule has the same presets as its original.
    let is_namesake =
        |other: &AutosaveOffer| other.title == offer.title && other.rule != offer.rule;
    if offer.title.is_some() && state.autosave_offers.iter().any(is_namesake) {
        text += &format!(" ({rule})");
    }
    if let Some(generation) = offer.generation {
        text += &format!(", generation {}", grouped(generation.into()));
    }
    format!("{text}, {}", ago(offer.saved.elapsed().unwrap_or_default()))
}

fn ago(time: Duration) -> String {
    match time.as_secs() / 60 {
        0..2 => "just now".into(),
        minutes @ ..120 => format!("{minutes} minutes ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

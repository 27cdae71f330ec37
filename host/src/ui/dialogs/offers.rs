//! The offer to restore the worlds of windows that have ended.

use std::time::Duration;

use egui::{Align2, RichText, ScrollArea};

use crate::session::{Command, OpenRequest};
use crate::ui::app::App;
use crate::ui::theme;
use crate::ui::widgets::{Clicks, card, grouped};

pub fn show(context: &egui::Context, app: &mut App, canvas: egui::Rect) {
    let state = app.session.state();
    let offers = state.autosave_offers.clone();
    if offers.is_empty() {
        return;
    }
    let place =
        card(context, "offers", Clicks::Taken, Align2::LEFT_TOP, canvas, theme::HIGHLIGHT, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            if app.dialogs.offers_folded {
                if ui.small_button("Earlier worlds…").clicked() {
                    app.dialogs.offers_folded = false;
                }
                return;
            }
            ui.label(RichText::new("Go on where you left off?").color(theme::HIGHLIGHT));
            ScrollArea::vertical().max_height(165.0).min_scrolled_height(165.0).show(ui, |ui| {
                for offer in offers {
                    // What follows a dot only tells a guest from other rules of its id.
                    let id = offer.rule.split('.').next().unwrap_or_default();
                    let known = state.rules.iter().find(|(id, _)| *id == offer.rule);
                    let rule = known.map_or(id, |(_, title)| title);
                    let mut title: String =
                        offer.title.as_deref().unwrap_or(rule).chars().take(32).collect();
                    // A copy of a rule has the same presets as its original.
                    if offer.title.is_some()
                        && state
                            .autosave_offers
                            .iter()
                            .any(|other| other.title == offer.title && other.rule != offer.rule)
                    {
                        title += &format!(" ({id})");
                    }
                    let generation = offer
                        .generation
                        .map(|generation| format!(", generation {}", grouped(generation.into())));
                    let ago = ago(offer.saved.elapsed().unwrap_or_default());
                    let button = ui.button(format!(
                        "Restore {title}{}, {ago}",
                        generation.unwrap_or_default()
                    ));
                    if button.on_hover_text(format!("{rule}\n{}", offer.path.display())).clicked() {
                        app.session.send(Command::Open(OpenRequest::Autosave(offer.path)));
                        app.dialogs.offers_folded = true;
                    }
                }
            });
            if ui.button("No, thanks").clicked() {
                app.session.send(Command::DismissAutosaveOffers);
            }
        });
    // Whoever has gone on to something else wants to see the world.
    let pressed = context.input(|input| input.pointer.press_origin());
    if pressed.is_some_and(|position| !place.contains(position)) {
        app.dialogs.offers_folded = true;
    }
}

fn ago(time: Duration) -> String {
    match time.as_secs() / 60 {
        0..2 => "just now".into(),
        minutes @ ..120 => format!("{minutes} minutes ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

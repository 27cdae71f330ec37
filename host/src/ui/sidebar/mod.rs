//! The panel beside the world, with one module for each of its parts.

mod brushes;
mod caption;
mod colors;
mod lesson;
mod params;
mod presets;
mod rules;
mod tools;
mod world;

use egui::{Frame, Margin, ScrollArea, Ui};

use self::params::Audience;
use super::app::{App, Tab};
use super::widgets::{grouped, note, scroll_to_focus, tabs};

const TABS: [(Tab, &str); 4] = [
    (Tab::Controls, "Controls"),
    (Tab::Tools, "Tools"),
    (Tab::World, "World"),
    (Tab::Colors, "Colors"),
];

pub fn show(ui: &mut Ui, app: &mut App) {
    let height = ui.available_height();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Frame::new().inner_margin(Margin::symmetric(14, 8)).show(ui, |ui| {
            if app.presentation.is_some() {
                for_audience(ui, app, height);
            } else {
                for_work(ui, app, height);
            }
        });
        scroll_to_focus(ui);
    });
}

fn for_work(ui: &mut Ui, app: &mut App, height: f32) {
    if app.lesson.is_some() {
        lesson::show(ui, app);
    } else {
        rules::switcher(ui, app);
        rules::heading(ui, app);
        presets::pinned(ui, app);
        presets::list(ui, app);
    }
    caption::show(ui, app, height);
    tabs(ui, &mut app.tab, &TABS);
    // Each rule's fields keep their own drafts.
    ui.push_id(&app.session.state().current_rule, |ui| match app.tab {
        Tab::Controls => controls(ui, app, Audience::Author),
        Tab::Tools => tools::show(ui, app),
        Tab::World => {
            if let Some(experiment) = app.session.experiment() {
                world::show(ui, &experiment, &mut app.session);
            }
        }
        Tab::Colors => colors::show(ui, app),
    });
}

fn for_audience(ui: &mut Ui, app: &mut App, height: f32) {
    if app.lesson.is_some() {
        lesson::show(ui, app);
    } else {
        rules::heading(ui, app);
        presets::pinned(ui, app);
    }
    caption::show(ui, app, height);
    ui.push_id(&app.session.state().current_rule, |ui| controls(ui, app, Audience::Visitors));
    if let Some(experiment) = app.session.experiment() {
        ui.add_space(4.0);
        ui.label(note(format!(
            "Generation {}",
            grouped(experiment.status.world.generation.into())
        )));
    }
}

fn controls(ui: &mut Ui, app: &mut App, audience: Audience) {
    let Some((experiment, canvas, session)) = app.current() else { return };
    params::show(ui, &experiment, session, audience);
    brushes::show(ui, &experiment, canvas);
    if audience == Audience::Author {
        params::notation(ui, &experiment, session);
    }
}

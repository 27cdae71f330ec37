//! The bars above and below the world.

use egui::{Align, Button, Layout, RichText, Slider, SliderClamping, Ui, vec2};

use super::app::App;
use super::shortcuts::Action;
use super::theme;
use super::widgets::{grouped, named, note, toggle};
use crate::world::{Edges, Speed};

/// The slider's right end, which stands for no limit.
pub const TOP_SPEED: f64 = 2000.0;

pub fn controls(ui: &mut Ui, app: &mut App) {
    let running = app
        .session
        .experiment()
        .map(|experiment| experiment.running || experiment.status().stepping);
    let on_plane =
        app.current().filter(|(experiment, _)| experiment.setup().edges == Edges::Infinite);
    let following = on_plane.map(|(_, canvas)| canvas.camera.following);
    let mut chosen = None;
    let mut button = |ui: &mut Ui, action: Action, label: &str, button: Button| {
        if named(ui.add(button), label).on_hover_text(action.help()).clicked() {
            chosen = Some(action);
        }
    };
    ui.horizontal_wrapped(|ui| {
        button(ui, Action::Panel, "Panel", Button::new("☰"));
        if let Some(running) = running {
            let (label, text) = if running { ("Pause", "⏸ Pause") } else { ("Run", "▶ Run") };
            button(
                ui,
                Action::RunOrPause,
                label,
                Button::new(text).fill(theme::ACCENT).min_size(vec2(82.0, 0.0)),
            );
            let actions = [
                (Action::Step, "Step"),
                (Action::Restart, "Restart"),
                (Action::Randomize, "Randomize"),
                (Action::Clear, "Clear"),
            ];
            actions
                .into_iter()
                .for_each(|(action, label)| button(ui, action, label, Button::new(label)));
            speed(ui, app);
            button(ui, Action::Fit, "Fit", Button::new("Fit"));
            if let Some(following) = following {
                button(ui, Action::Follow, "Follow", Button::new("Follow").selected(following));
            }
        }
        button(ui, Action::About, "About", Button::new("About").selected(app.dialogs.about));
        button(ui, Action::Keys, "Keys", Button::new("Keys").selected(app.dialogs.keys));
    });
    if let Some(action) = chosen {
        action.perform(app);
    }
}

fn speed(ui: &mut Ui, app: &mut App) {
    let Some(experiment) = app.session.experiment() else { return };
    let mut rate = experiment.plan.speed.0.min(TOP_SPEED);
    let shown = if experiment.plan.speed == Speed::UNLIMITED {
        "unlimited".into()
    } else {
        format!("{:.0}/s", experiment.plan.speed.0)
    };
    ui.allocate_ui_with_layout(
        vec2(228.0, ui.spacing().interact_size.y),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.set_min_width(228.0);
            let label = ui.label("Speed");
            ui.spacing_mut().slider_width = 104.0;
            let slider = Slider::new(&mut rate, 1.0..=TOP_SPEED)
                .logarithmic(true)
                .clamping(SliderClamping::Never)
                .show_value(false);
            if ui
                .add(slider)
                .labelled_by(label.id)
                .on_hover_text("Steps a second. The right end is unlimited.")
                .changed()
            {
                experiment.plan.speed =
                    if rate >= TOP_SPEED { Speed::UNLIMITED } else { Speed(rate.round().max(1.0)) };
            }
            ui.label(shown);
        },
    );
}

pub fn status(ui: &mut Ui, app: &mut App) {
    let printed = app.session.console.lines().total > 0;
    ui.horizontal_wrapped(|ui| {
        if let Some((experiment, canvas)) = app.current() {
            let status = experiment.status();
            let speed = match status.speed.filter(|_| experiment.running) {
                _ if experiment.is_stuck() => "The rule is not responding".into(),
                _ if status.stepping => "Stepping…".into(),
                Some(rate) if rate < 9.95 => format!("{rate:.1} generations/s"),
                Some(rate) => format!("{} generations/s", grouped(rate.round() as u128)),
                None => if experiment.running { "Running" } else { "Paused" }.into(),
            };
            field(
                ui,
                140.0,
                format!("Generation {}", grouped(status.world.generation.into())).into(),
            );
            field(ui, 150.0, format!("Population {}", grouped(status.world.population)).into());
            field(ui, 100.0, format!("Seed {}", status.world.seed).into());
            field(ui, 130.0, speed.into());
            field(ui, 90.0, format!("Engine {}", status.world.engine).into());
            if experiment.is_busy() {
                field(ui, 60.0, RichText::new("Loading…").color(theme::HIGHLIGHT));
            } else {
                field(
                    ui,
                    60.0,
                    note(canvas.hovered.map_or(String::new(), |(x, y)| format!("x {x}, y {y}"))),
                );
            }
        }
        if printed
            && toggle(ui, app.dialogs.console, "Output")
                .on_hover_text("What the rule and its compiler printed.")
                .clicked()
        {
            app.dialogs.console ^= true;
        }
    });
}

/// Text in a box of steady width, so that changing numbers do not shake the bar.
fn field(ui: &mut Ui, width: f32, text: RichText) {
    ui.allocate_ui_with_layout(
        vec2(width, ui.spacing().interact_size.y),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.set_min_width(width);
            ui.add(egui::Label::new(text).extend());
            ui.add_space(8.0);
        },
    );
}

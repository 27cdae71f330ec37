//! The bar above the world.

use egui::{Align, Button, Layout, Slider, SliderClamping, Ui, vec2};

use super::actions::{Action, TOP_SPEED, speed_of};
use super::app::App;
use super::widgets::{emphasized, grouped, note, skip_to_end};
use crate::session::PlaybackCommand;
use crate::world::Speed;

const SPEED_WIDTH: f32 = 200.0;

pub fn show(ui: &mut Ui, app: &mut App) {
    let experiment = app.session.experiment();
    let is_running = experiment.as_ref().is_some_and(|shown| shown.is_running || shown.is_stepping);
    let is_presenting = app.presentation.is_some();
    ui.horizontal_wrapped(|ui| {
        let (name, text) = if is_running { ("Pause", "⏸ Pause") } else { ("Run", "▶ Run") };
        Action::RunOrPause.button(ui, app, name, emphasized(text).min_size(vec2(86.0, 0.0)));
        if !is_presenting {
            Action::StepBack.button(ui, app, "Back", Button::new("⏴"));
        }
        Action::Step.text_button(ui, app, "Step");
        ui.add_space(6.0);
        Action::Restart.text_button(ui, app, "Restart");
        Action::Randomize.text_button(ui, app, "Randomize");
        Action::Clear.text_button(ui, app, "Clear");
        ui.add_space(6.0);
        speed(ui, app);

        let mut buttons = vec![("Fit", Action::Fit)];
        if !is_presenting {
            if Action::Follow.is_enabled(app) {
                buttons.insert(0, ("Follow", Action::Follow));
            }
            buttons.extend([("Plots", Action::Instruments), ("Present", Action::Present)]);
        } else if !app.is_locked() {
            buttons.push(("Leave", Action::Present));
        }
        skip_to_end(ui, &Vec::from_iter(buttons.iter().map(|&(label, _)| label)));
        for (label, action) in buttons {
            action.text_button(ui, app, label);
        }
    });
}

fn speed(ui: &mut Ui, app: &mut App) {
    let Some(experiment) = app.session.experiment() else { return };
    let mut rate = experiment.config().speed.0.min(TOP_SPEED);
    let shown = if experiment.config().speed == Speed::UNLIMITED {
        "unlimited".into()
    } else {
        format!("{:.0}/s", experiment.config().speed.0)
    };
    ui.allocate_ui_with_layout(
        vec2(SPEED_WIDTH, ui.spacing().interact_size.y),
        Layout::left_to_right(Align::Center),
        |ui| {
            ui.set_min_width(SPEED_WIDTH);
            let label = ui.label("Speed");
            ui.spacing_mut().slider_width = 78.0;
            let slider = Slider::new(&mut rate, 1.0..=TOP_SPEED)
                .logarithmic(true)
                .clamping(SliderClamping::Never)
                .show_value(false);
            let help = "Steps a second. The right end is unlimited.";
            if ui.add(slider).labelled_by(label.id).on_hover_text(help).changed() {
                app.session.send(PlaybackCommand::SetSpeed(speed_of(rate)));
            }
            ui.label(shown);
        },
    );
    if experiment.config().step_log > 0 {
        let stride = grouped(experiment.config().stride().into());
        let help = "Each step takes this many generations. The World tab has the step size.";
        ui.add(egui::Label::new(note(format!("× {stride}"))).extend()).on_hover_text(help);
    }
}

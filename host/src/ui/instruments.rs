//! The panel on the right: the timeline, the plots, and the condition to pause on.

use egui::{Button, DragValue, Slider, Ui};

use super::actions::Action;
use super::app::App;
use super::widgets::{choice, entry, named, row, section, toggle, warning};
use crate::session::{Command, ExperimentState, PlaybackCommand, Session};
use crate::world::Condition;

/// The height of everything in the panel but its two plots.
const HEIGHT_WITHOUT_PLOTS: f32 = 370.0;

pub fn show(ui: &mut Ui, app: &mut App) {
    let height = (ui.available_height() - HEIGHT_WITHOUT_PLOTS).clamp(150.0, 460.0);
    let Some((experiment, canvas, session)) = app.current() else { return };
    timeline(ui, &experiment, session);
    pause_condition(ui, &experiment, session);
    ui.horizontal(|ui| {
        let spans = [
            (false, "All", "Plot the whole run."),
            (true, "Recent", "Plot only the last 300 samples."),
        ];
        choice(ui, &mut canvas.plots.recent, &spans);
        let help =
            "Give both plots a logarithmic axis, on which values of 0 and below are left out.";
        if toggle(ui, canvas.plots.is_logarithmic, "Log").on_hover_text(help).clicked() {
            canvas.plots.is_logarithmic = !canvas.plots.is_logarithmic;
        }
    });
    canvas.plots.show(ui, &experiment, height);
}

fn timeline(ui: &mut Ui, experiment: &ExperimentState, session: &mut Session) {
    section(ui, "Timeline");
    let span = &experiment.span;
    let position = experiment.position;
    let first = *span.start();
    let length = span.end() - first;
    // The slider counts from the start, so that its float is exact in all but the longest runs.
    let mut offset = position.saturating_sub(first);
    ui.add_enabled_ui(length > 0, |ui| {
        ui.spacing_mut().slider_width = ui.available_width();
        let slider = Slider::new(&mut offset, 0..=length.max(1)).smart_aim(false).show_value(false);
        let help = "Drag to any earlier generation. Run or edit there to go on from it.";
        if named(ui.add(slider), "Timeline").on_hover_text(help).changed() {
            session.send(PlaybackCommand::Seek(first + offset));
        }
    });
    ui.horizontal(|ui| {
        if named(ui.add_enabled(position > first, Button::new("⏮")), "To the start").clicked() {
            session.send(PlaybackCommand::Seek(first));
        }
        if named(ui.add_enabled(position > first, Button::new("⏴")), "Earlier")
            .on_hover_text(Action::StepBack.help())
            .clicked()
        {
            session.send(PlaybackCommand::StepBack);
        }
        let mut generation = position;
        let field = DragValue::new(&mut generation).update_while_editing(false);
        let field = ui.add_sized(
            [(ui.available_width() - 80.0).clamp(40.0, 110.0), ui.spacing().interact_size.y],
            field.custom_formatter(|_, _| position.to_string()),
        );
        let field = field.on_hover_text("The generation. Click to type one, earlier or later.");
        if field.changed() && field.dragged() {
            session.send(PlaybackCommand::Seek(generation));
        } else if field.changed() && field.lost_focus() {
            session.send(PlaybackCommand::GoTo(generation));
        }
        let past = position < *span.end();
        if named(ui.add_enabled(past, Button::new("⏵")), "Later")
            .on_hover_text(Action::Step.help())
            .clicked()
        {
            session.send(PlaybackCommand::Step);
        }
        if named(ui.add_enabled(past, Button::new("⏭")), "To the present").clicked() {
            session.send(PlaybackCommand::Seek(*span.end()));
        }
    });
}

fn pause_condition(ui: &mut Ui, experiment: &ExperimentState, session: &mut Session) {
    let help = "The run pauses wherever this comes to hold, as in “sick == 0” or “population > 500 and \
                activity < 0.01”. Compare measures, states, population, activity or generation with numbers.";
    // Text that is no condition stays in the field, to be corrected.
    let id = ui.scope_id().with("unreadable condition");
    let unreadable: Option<String> = ui.data(|data| data.get_temp(id));
    let is_unreadable = unreadable.is_some();
    let active = experiment.pause_condition.as_ref().map(ToString::to_string);
    let shown = unreadable.or(active).unwrap_or_default();
    let entered = row(ui, "Pause when", help, |ui, label| {
        entry(ui, "pause when", &shown, label, ui.available_width() - 12.0)
    });
    let read = |text: &str| {
        let condition: Condition = text.parse()?;
        condition.check(&experiment.traits, &experiment.controls().measures)?;
        Ok::<_, String>(condition)
    };
    // A new version of the rule may have lost a measure or a state, or gained the missing one.
    let reading = (!shown.is_empty()).then(|| read(&shown));
    if let Some(Err(cause)) = &reading {
        warning(ui, cause);
    }
    let is_mended = is_unreadable && matches!(reading, Some(Ok(_)));
    let Some(text) = entered.or(is_mended.then_some(shown)) else { return };
    let condition = read(&text).ok();
    ui.data_mut(|data| {
        data.remove_temp::<String>(id);
        if condition.is_none() && !text.trim().is_empty() {
            data.insert_temp(id, text);
        }
    });
    session.send(Command::PauseWhen(condition));
}

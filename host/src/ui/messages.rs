//! What the window has to tell: problems, good news, and that the world has frozen.

use egui::{Align2, Label, RichText, Ui};

use super::actions::Action;
use super::app::App;
use super::editor::is_about;
use super::live_files::LiveFiles;
use super::widgets::{Clicks, card, counted, note, scroll_area, warning};
use super::{advice, theme};
use crate::session::{Command, ExperimentState, Notice, OpenRequest, SaveCommand, Session};
use crate::world::{Fate, Problem};

/// How long a remark stays, in seconds.
const REMARK_DURATION: f64 = 2.5;

/// Shows cards over the canvas, whose place on the screen is `area`.
pub fn show(context: &egui::Context, app: &mut App, area: egui::Rect) {
    show_problems(context, app, area);
    if app.session.state().is_opening {
        card(
            context,
            "opening",
            Clicks::PassedOn,
            Align2::CENTER_CENTER,
            area,
            theme::colors(context).highlight,
            |ui| {
                ui.add(Label::new("Opening…").extend());
            },
        );
    }
    let now = context.input(|input| input.time);
    if app.remark.as_ref().is_some_and(|(_, since)| now - since > REMARK_DURATION) {
        app.remark = None;
    }
    let remark = app.remark.clone();
    let Some((experiment, canvas, session)) = app.current() else { return };
    recording_card(context, &experiment, session, area);
    // These three share one place.
    if let Some((remark, _)) = remark {
        card(
            context,
            "remark",
            Clicks::PassedOn,
            Align2::CENTER_TOP,
            area,
            theme::colors(context).highlight,
            |ui| {
                ui.add(Label::new(remark).extend());
            },
        );
        context.request_repaint();
    } else if let Some(floating) = &canvas.selection.floating {
        if let Some(text) = floating_card(context, floating.text.as_deref(), area) {
            canvas.cancel();
            app.session.send(Command::Open(OpenRequest::Text(text)));
        }
    } else if experiment.is_frozen() && experiment.labels().is_empty() {
        // Labels show that the preset means its world to be looked at as it is.
        frozen_card(context, &experiment, area);
    }
}

fn card_width(area: egui::Rect) -> f32 {
    (area.width() - 56.0).clamp(120.0, 760.0)
}

/// A notice stays until it is dismissed, and a problem in a file until the file is mended.
pub fn show_problems(context: &egui::Context, app: &mut App, area: egui::Rect) {
    let state = app.session.state();
    // The editor shows what is wrong with its own file, unless there is more to it than one line.
    let shown_file = app.editor.shown_file().filter(|_| app.shows_editor()).cloned();
    let is_in_editor = |problem: &&Problem| {
        shown_file.as_ref().is_some_and(|file| is_about(problem, file))
            && !problem.cause.contains('\n')
    };
    let problems: Vec<&Problem> =
        state.problems.iter().filter(|problem| !is_in_editor(problem)).collect();
    if problems.is_empty() && state.notices.is_empty() && app.editor.problem().is_none() {
        return;
    }
    card(
        context,
        "problems",
        Clicks::Taken,
        Align2::CENTER_BOTTOM,
        area,
        theme::colors(context).warning,
        |ui| {
            ui.set_width(card_width(area));
            let height = area.height() * 0.45;
            scroll_area(height).show(ui, |ui| {
            if let Some(problem) = app.editor.problem() {
                describe(ui, problem);
                if ui.button("Dismiss").clicked() {
                    *app.editor.problem() = None;
                }
            }
            for Notice { kind, problem } in &state.notices {
                describe(ui, problem);
                ui.horizontal(|ui| {
                    if ui.button("Dismiss").clicked() {
                        app.session.send(Command::DismissNotice(*kind));
                    }
                    offer_remedy(ui, app, problem);
                });
            }
            for problem in &problems {
                describe(ui, problem);
                offer_remedy(ui, app, problem);
            }
            if !problems.is_empty() && app.session.experiment().is_some() {
                ui.label(note(
                    "Until you mend and save this, the last good version that this window has seen stays in force.",
                ));
            }
        });
        },
    );
}

/// A button that leads to the limit that was met, or to the line that a problem blames.
fn offer_remedy(ui: &mut Ui, app: &mut App, problem: &Problem) {
    if app.is_locked() {
        return;
    }
    if advice::calls_for_limits(problem) {
        Action::Limits.text_button(ui, app, "Limits…");
    }
    let Some(location) = problem.location.as_ref().filter(|location| location.line.is_some())
    else {
        return;
    };
    if let Some(file) = LiveFiles::find(&app.session, &location.file)
        && ui.button("Show in the editor").clicked()
    {
        app.reveal_editor();
        app.editor.open_at(file, problem, &app.session);
    }
}

fn recording_card(
    context: &egui::Context,
    experiment: &ExperimentState,
    session: &mut Session,
    area: egui::Rect,
) {
    let Some(frames) = experiment.recorded_frames else { return };
    let progress = format!("Recording: {}", counted(frames.into(), "frame"));
    card(
        context,
        "recording",
        Clicks::Taken,
        Align2::RIGHT_TOP,
        area,
        theme::colors(context).warning,
        |ui| {
            ui.add(Label::new(progress).extend());
            if ui.button("Stop and save").clicked() {
                session.send(SaveCommand::StopRecording);
            }
        },
    );
}

/// Returns the `pasted` text if the user would rather open it as a world.
fn floating_card(
    context: &egui::Context,
    pasted: Option<&str>,
    area: egui::Rect,
) -> Option<String> {
    let mut to_open = None;
    card(
        context,
        "floating",
        Clicks::Taken,
        Align2::CENTER_TOP,
        area,
        theme::colors(context).highlight,
        |ui| {
            ui.horizontal(|ui| {
                ui.add(Label::new("Click to place it. T rotates, Esc cancels.").extend());
                if let Some(text) = pasted
                    && ui.button("Open as a new world").clicked()
                {
                    to_open = Some(text.to_owned());
                }
            });
        },
    );
    to_open
}

fn frozen_card(context: &egui::Context, experiment: &ExperimentState, area: egui::Rect) {
    let headline = match experiment.fate() {
        Some(Fate::Empty) => "The world is empty.",
        _ => "The world has stopped changing.",
    };
    // A world of one color needs cells, not the other settings that the rule advises.
    let is_uniform = experiment.frame.states.windows(2).all(|pair| pair[0] == pair[1]);
    let controls = experiment.controls();
    let advice = match &controls.when_frozen {
        Some(advice) if !is_uniform => advice.trim(),
        _ if experiment.presets.presets().is_empty() => "Paint on it, or press Randomize.",
        _ => "Paint on it, press Randomize, or pick a preset.",
    };
    card(
        context,
        "frozen",
        Clicks::PassedOn,
        Align2::CENTER_TOP,
        area,
        theme::colors(context).highlight,
        |ui| {
            ui.set_width(card_width(area).min(460.0));
            ui.label(RichText::new(headline).color(theme::colors(ui).highlight));
            ui.label(advice);
        },
    );
}

fn describe(ui: &mut Ui, problem: &Problem) {
    let text = advice::text_of(problem);
    let (headline, details) = text.split_once('\n').unwrap_or((&text, ""));
    warning(ui, headline);
    // A blank line sets a compiler's output apart from a remark of ours.
    if let Some(log) = details.strip_prefix('\n') {
        let lines: Vec<_> = log.lines().take(200).collect();
        ui.add(Label::new(RichText::new(lines.join("\n")).monospace()).selectable(true));
    } else if !details.is_empty() {
        ui.label(details);
    }
}

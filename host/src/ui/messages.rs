//! What the window has to tell: problems, a frozen world, and the rule's printed output.

use std::time::Duration;

use egui::{Align2, Label, Panel, RichText, ScrollArea, Ui, vec2};

use super::app::App;
use super::theme;
use super::widgets::{card, grouped, named, note};
use crate::session::Wanted;
use crate::world::{Fate, Problem};

const REMARK: Duration = Duration::from_millis(2500);

/// Shows cards over the `canvas`.
pub fn show(context: &egui::Context, app: &mut App, canvas: egui::Rect) {
    let width = (canvas.width() - 56.0).clamp(120.0, 760.0);
    let problems = app.session.problems();
    let mut notices = vec![app.editor.problem()];
    notices.extend(app.session.notices());
    notices.retain(|notice| notice.is_some());
    if !problems.is_empty() || !notices.is_empty() {
        card(context, "problems", Align2::CENTER_BOTTOM, canvas, theme::WARNING, |ui| {
            ui.set_width(width);
            let height = canvas.height() * 0.45;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                for notice in notices {
                    notice.iter().for_each(|notice| problem(ui, notice));
                    notice.take_if(|_| ui.button("Dismiss").clicked());
                }
                problems.iter().for_each(|each| problem(ui, each));
                if !problems.is_empty() {
                    ui.label(note(
                        "Until you mend and save this, the last good version that this window has seen stays in force.",
                    ));
                }
            });
        });
    }
    if app.session.is_opening() {
        card(context, "opening", Align2::CENTER_CENTER, canvas, theme::HIGHLIGHT, |ui| {
            drop(ui.add(Label::new("Opening…").extend()))
        });
    }
    let Some((experiment, own)) = app.current() else { return };
    if let Some(frames) = experiment.recording.as_ref().map(|recording| recording.frames) {
        card(context, "recording", Align2::RIGHT_TOP, canvas, theme::WARNING, |ui| {
            ui.add(Label::new(format!("Recording: {} frames", grouped(frames.into()))).extend());
            ui.button("Stop and save").clicked().then(|| experiment.stop_recording());
        });
    }
    if experiment.remark.take_if(|(_, since)| since.elapsed() > REMARK).is_none()
        && let Some((remark, _)) = &experiment.remark
    {
        card(context, "remark", Align2::CENTER_TOP, canvas, theme::HIGHLIGHT, |ui| {
            drop(ui.add(Label::new(remark).extend()))
        });
        context.request_repaint();
    } else if let Some(floating) = &own.selection.floating {
        let mut as_world = None;
        card(context, "floating", Align2::CENTER_TOP, canvas, theme::HIGHLIGHT, |ui| {
            ui.horizontal(|ui| {
                ui.add(Label::new("Click to place it. T rotates, Esc cancels.").extend());
                as_world = floating
                    .text
                    .as_ref()
                    .filter(|_| ui.button("Open as a new world").clicked())
                    .cloned();
            });
        });
        if let Some(text) = as_world {
            own.cancel();
            app.session.open(Wanted::Text(text));
        }
    } else if experiment.is_frozen() {
        let controls = experiment.controls();
        // A world of one color needs cells, not other settings.
        let (empty, uniform) = (
            experiment.fate() == Some(Fate::Empty),
            experiment.frame().states.windows(2).all(|pair| pair[0] == pair[1]),
        );
        let advice = controls.when_frozen.as_deref().filter(|_| !uniform);
        card(context, "frozen", Align2::CENTER_TOP, canvas, theme::HIGHLIGHT, |ui| {
            ui.set_width(width.min(460.0));
            ui.label(
                RichText::new(if empty {
                    "The world is empty."
                } else {
                    "The world has stopped changing."
                })
                .color(theme::HIGHLIGHT),
            );
            ui.label(advice.unwrap_or("Paint on it, press Randomize, or pick a preset.").trim());
        });
    }
}

fn problem(ui: &mut Ui, problem: &Problem) {
    let text = problem.to_string();
    let (headline, details) = text.split_once('\n').unwrap_or((&text, ""));
    ui.add(
        Label::new(RichText::new(format!("⚠ {headline}")).color(theme::WARNING)).selectable(true),
    );
    // A blank line sets a compiler's output apart from a remark of ours.
    match details.strip_prefix('\n') {
        Some(log) => drop(
            ui.add(
                Label::new(
                    RichText::new(log.lines().take(200).collect::<Vec<_>>().join("\n")).monospace(),
                )
                .selectable(true),
            ),
        ),
        None if details.is_empty() => {}
        None => drop(ui.label(details)),
    }
}

/// The rule's printed output. It opens by itself the first time that there is any.
pub fn console(ui: &mut Ui, app: &mut App) {
    let dialogs = &mut app.dialogs;
    // The lines are copied, so that the rule can go on printing while they are drawn.
    let kept = {
        let lines = app.session.console.lines();
        if dialogs.console_seen == 0 && lines.total > 0 {
            dialogs.console = true;
        }
        dialogs.console_seen = lines.total;
        lines.kept.clone()
    };
    let mut hide_clicked = false;
    let panel = Panel::bottom("console").resizable(true).drag_to_open(false).default_size(130.0);
    panel.show_collapsible(ui, &mut dialogs.console, |ui| {
        ui.horizontal_top(|ui| {
            hide_clicked = named(ui.button("×"), "Hide output").clicked();
            let height = ui.text_style_height(&egui::TextStyle::Monospace);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing = vec2(0.0, 1.0);
                let area = ScrollArea::both().auto_shrink(false).stick_to_bottom(true);
                area.show_rows(ui, height, kept.len(), |ui, rows| {
                    for line in kept.range(rows) {
                        let text = RichText::new(line).monospace();
                        ui.add(Label::new(text).extend().selectable(true));
                    }
                });
            });
        });
    });
    if hide_clicked {
        dialogs.console = false;
    }
}

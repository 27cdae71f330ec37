//! The panel's tab for the world's size, edges, update order, step size and random fill.

use egui::{ComboBox, DragValue, Slider, Ui};

use super::params::{NUMBER_WIDTH, end_gesture, gesture_of_change};
use crate::catalog::Preset;
use crate::session::{EditCommand, ExperimentState, PlaybackCommand, Session, SettingsChange};
use crate::ui::widgets::{checked_row, choice, counted, list_item, note, row, section};
use crate::world::{Axis, Edges, Needs, Seams, Size, Update, World, WorldSettings, quoted};

const EDGES: [(Edges, &str, &str); 3] = [
    (Edges::Wrap, "Wrap", "Opposite edges meet, as on a doughnut."),
    (Edges::Dead, "Dead", "Every cell beyond the edge is dead."),
    (Edges::Infinite, "Infinite", "There is no edge. The size is then only that of a random fill."),
];

const OTHER_GRIDS: [(Edges, &str); 12] = [
    (Edges::Joined(Seams::Shifted(Axis::X, 1)), "Torus, top shifted"),
    (Edges::Joined(Seams::Shifted(Axis::Y, 1)), "Torus, sides shifted"),
    (Edges::klein(Axis::X, false), "Klein bottle, top mirrored"),
    (Edges::klein(Axis::Y, false), "Klein bottle, sides mirrored"),
    (Edges::klein(Axis::X, true), "Klein bottle, top shifted too"),
    (Edges::klein(Axis::Y, true), "Klein bottle, sides shifted too"),
    (Edges::Joined(Seams::CrossSurface), "Cross-surface"),
    (Edges::Joined(Seams::Sphere), "Sphere"),
    (Edges::Tube(Axis::X), "Endless tube, lying"),
    (Edges::Tube(Axis::Y), "Endless tube, upright"),
    (Edges::Strip(Axis::X), "Endless strip, lying"),
    (Edges::Strip(Axis::Y), "Endless strip, upright"),
];

const UPDATES: [(Update, &str, &str); 2] = [
    (Update::Sync, "All at once", "Synchronous: every cell looks at the last generation."),
    (
        Update::Async,
        "Random order",
        "Asynchronous: one cell after another, each once in a generation.",
    ),
];

pub fn show(ui: &mut Ui, experiment: &ExperimentState, session: &mut Session) {
    let mut settings = experiment.settings.clone();
    let needs = &experiment.traits.needs;
    if let Some(size) = size(ui, settings.size, needs) {
        settings.size = size;
    }
    row(ui, "Edges", "What lies beyond the edge of the world.", |ui, _| {
        choice(ui, &mut settings.edges, &only(&EDGES, &needs.edges));
    });
    other_grids(ui, &mut settings, needs);
    if experiment.traits.background.is_some() && settings.edges.is_endless() {
        ui.label(note("This rule fills empty space. Shown are the cells that differ from it."));
    }
    row(ui, "Update", "The order in which cells change.", |ui, _| {
        if experiment.traits.has_events {
            let help = "Random cells act on random neighbors. A generation is one unit of time.";
            ui.label("Random events").on_hover_text(help);
        } else {
            choice(ui, &mut settings.update, &only(&UPDATES, &needs.orders));
        }
    });
    if settings != experiment.settings {
        let change = SettingsChange::between(&experiment.settings, &settings);
        session.send(EditCommand::ChangeSettings(change));
    }
    step_size(ui, experiment, session);
    section(ui, "Random start");
    density(ui, experiment, session);
    seed(ui, experiment, session);
}

fn other_grids(ui: &mut Ui, settings: &mut WorldSettings, needs: &Needs) {
    let grids = Vec::from_iter(OTHER_GRIDS.into_iter().filter(|&(edges, _)| needs.allows(edges)));
    if grids.is_empty() {
        return;
    }
    // The list has one entry for each way to shift, whatever the amount.
    let listed = match settings.edges {
        Edges::Joined(Seams::Shifted(axis, _)) => Edges::shifted(axis, 1),
        edges => edges,
    };
    let shown = grids.iter().find(|(edges, _)| *edges == listed).map_or("None", |(_, name)| name);
    row(ui, "Other edges", "Golly's other ways to join the edges.", |ui, label| {
        let list = ComboBox::from_id_salt("grids").selected_text(shown).width(ui.available_width());
        let list = list.height(ui.content_rect().height()).truncate().show_ui(ui, |ui| {
            for (edges, name) in grids {
                if list_item(ui, edges == listed, name).clicked() && edges != listed {
                    settings.edges = edges;
                    settings.size = settings.grid().size_that_suits();
                }
            }
        });
        list.response.labelled_by(label);
    });
    if let Edges::Joined(Seams::Shifted(axis, mut by)) = settings.edges {
        let help = "A cell that leaves by the bottom or the right returns this far along.";
        row(ui, "Shift", help, |ui, label| {
            let most = Size::MAX_SIDE;
            let field = DragValue::new(&mut by).range(-most..=most).speed(0.1);
            if ui.add(field.update_while_editing(false)).labelled_by(label).changed() {
                settings.edges = Edges::shifted(axis, by);
            }
        });
    }
}

/// The options whose values suit the rule.
fn only<'a, T: PartialEq + Copy>(
    options: &[(T, &'a str, &'a str)],
    suitable: &[T],
) -> Vec<(T, &'a str, &'a str)> {
    options.iter().copied().filter(|(value, ..)| suitable.contains(value)).collect()
}

/// Returns the size that the user has entered, if any. A single number is the side of a square.
fn size(ui: &mut Ui, current: Size, needs: &Needs) -> Option<Size> {
    let mut help = String::from("Width × height in cells. The middle of the world is kept.");
    if let Some(demand) = needs.size_demand() {
        help += &format!(" This rule needs {demand}.");
    }
    let shown = format!("{} × {}", current.width(), current.height());
    checked_row(ui, "Size", &help, &shown, |text| {
        format!("{text}x{text}").parse().or_else(|_| text.parse())
    })
}

fn step_size(ui: &mut Ui, experiment: &ExperimentState, session: &mut Session) {
    let help =
        "How far each step goes. It doubles as you drag. Long steps can leap ahead very fast.";
    row(ui, "Step size", help, |ui, label| {
        let mut step_log = experiment.config().step_log;
        let field = DragValue::new(&mut step_log)
            .range(0..=Preset::MAX_STEP_LOG)
            .speed(0.1)
            .update_while_editing(false)
            .custom_formatter(|log, _| counted(1 << log.round() as u32, "generation"))
            .custom_parser(step_log_of);
        let field = ui.add_sized([140.0, ui.spacing().interact_size.y], field);
        if field.labelled_by(label).on_hover_text(help).changed() {
            session.send(PlaybackCommand::SetStepLog(step_log));
        }
    });
}

/// Reads "1,024 generations" or "2^10", and rounds to a power of two.
fn step_log_of(text: &str) -> Option<f64> {
    let text =
        text.trim_end_matches(|symbol: char| !symbol.is_ascii_digit()).replace([',', ' '], "");
    match text.strip_prefix("2^") {
        Some(exponent) => exponent.parse().ok(),
        None => Some(text.parse::<f64>().ok()?.max(1.0).log2().round()),
    }
}

fn density(ui: &mut Ui, experiment: &ExperimentState, session: &mut Session) {
    let Some(before) = experiment.density() else { return };
    let help =
        "The share of the cells that Randomize fills. A world that began at random begins again.";
    let mut percent = 100.0 * before;
    let changed = row(ui, "Density", help, |ui, label| {
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - 7.0;
        let bar = Slider::new(&mut percent, 0.0..=100.0).clamping(egui::SliderClamping::Edits);
        let bar = ui.add(bar.step_by(1.0).show_value(false)).labelled_by(label);
        let field = DragValue::new(&mut percent).range(0.0..=100.0).suffix("%").speed(0.3);
        let field = field.min_decimals(0).max_decimals(3).update_while_editing(false);
        let field = ui.add_sized([NUMBER_WIDTH, ui.spacing().interact_size.y], field);
        bar.changed() | field.labelled_by(label).changed()
    });
    if changed && percent.is_finite() && percent != 100.0 * before {
        session.send(EditCommand::SetDensity(percent / 100.0, gesture_of_change(ui)));
    }
    end_gesture(ui);
}

fn seed(ui: &mut Ui, experiment: &ExperimentState, session: &mut Session) {
    let help = "The same seed gives the same run. Enter one to restart with it.";
    let read = |text: &str| match text.trim().parse() {
        Ok(seed) if seed <= World::MAX_NUMBER => Ok(seed),
        _ => Err(format!("the seed must be a whole number from 0 up, not {}", quoted(text))),
    };
    if let Some(seed) =
        checked_row(ui, "Seed", help, &experiment.status.world.seed.to_string(), read)
    {
        session.send(EditCommand::RestartWithSeed(seed));
    }
}

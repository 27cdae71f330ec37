//! The panel's section for the world's edges, update order, size, step size and seed.

use egui::{DragValue, Ui};

use crate::catalog::Preset;
use crate::session::Experiment;
use crate::ui::widgets::{choice, entry, grouped, note, row, section};
use crate::world::{Edges, Size, Update, World, quoted};

pub fn show(ui: &mut Ui, experiment: &mut Experiment) {
    section(ui, "World");
    let mut settings = experiment.settings();
    row(ui, "Edges", "What lies beyond the edge of the world.", |ui, _| {
        choice(
            ui,
            &mut settings.edges,
            &[
                (Edges::Wrap, "Wrap", "Opposite edges meet, as on a doughnut."),
                (Edges::Dead, "Dead", "Every cell beyond the edge is dead."),
                (
                    Edges::Infinite,
                    "Infinite",
                    "There is no edge. The size is then only that of a random fill.",
                ),
            ],
        );
    });
    row(ui, "Update", "The order in which cells change.", |ui, _| {
        choice(
            ui,
            &mut settings.update,
            &[
                (
                    Update::Sync,
                    "All at once",
                    "Synchronous: every cell looks at the last generation.",
                ),
                (
                    Update::Async,
                    "Random order",
                    "Asynchronous: one cell after another, each once in a generation.",
                ),
            ],
        );
    });
    let size = row(
        ui,
        "Size",
        "Width × height in cells. The middle of the world is kept.",
        |ui, label| {
            entry(
                ui,
                "size",
                &format!("{} × {}", settings.size.width(), settings.size.height()),
                label,
                130.0,
            )
        },
    );
    match size.map(|text| {
        text.parse::<Size>().or_else(|cause| format!("{text}x{text}").parse().map_err(|_| cause))
    }) {
        Some(Ok(size)) => settings.size = size,
        Some(Err(cause)) => experiment.notice = Some(cause.into()),
        None => {}
    }
    experiment.configure(settings);

    row(
        ui,
        "Step size",
        "Generations in each step, as a power of two. Long steps let HashLife leap ahead.",
        |ui, label| {
            let exponent = DragValue::new(&mut experiment.config.step_log)
                .range(0..=Preset::MAX_STEP_LOG)
                .speed(0.1)
                .prefix("2^");
            ui.add(exponent.update_while_editing(false)).labelled_by(label);
            ui.label(note(format!("= {}", grouped(1 << experiment.config.step_log))));
        },
    );

    let help = "The same seed gives the same run. Enter one to restart with it.";
    let current = experiment.status().world.seed.to_string();
    if let Some(text) = row(ui, "Seed", help, |ui, label| entry(ui, "seed", &current, label, 130.0))
    {
        match text.trim().parse().ok().filter(|&seed| seed <= World::MAX_NUMBER) {
            Some(seed) => experiment.restart_with_seed(seed),
            None => {
                experiment.notice = Some(
                    format!("the seed must be a whole number from 0 up, not {}", quoted(&text))
                        .into(),
                )
            }
        }
    }
}

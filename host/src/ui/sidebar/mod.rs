//! The panel beside the world.

mod brushes;
mod edit;
mod params;

use std::sync::Arc;

use egui::{Align, Button, ComboBox, DragValue, Layout, RichText, Ui};

use crate::catalog::Preset;
use crate::session::{Experiment, LoadedPreset};
use crate::ui::app::App;
use crate::ui::shortcuts::Action;
use crate::ui::theme;
use crate::ui::widgets::{choice, entry, grouped, named, note, row, section, toggle, with_help};
use crate::world::{Edges, Size, Update, World, quoted};

/// The other rules are in a list.
const RULE_BUTTONS: usize = 2;

pub fn show(ui: &mut Ui, app: &mut App) {
    rules(ui, app);
    let mut saves = false;
    if let Some((experiment, canvas)) = app.current() {
        // Each rule's fields keep their own drafts.
        ui.push_id(experiment.rule().id().to_owned(), |ui| {
            saves = presets(ui, experiment);
            params::show(ui, experiment);
            brushes::show(ui, experiment, canvas);
        });
    }
    saves.then(|| Action::SavePreset.perform(app));
    edit::show(ui, app);
    if let Some(experiment) = app.session.experiment() {
        ui.push_id(("world", experiment.rule().id().to_owned()), |ui| world(ui, experiment));
    }
    files(ui, app);
}

fn rules(ui: &mut Ui, app: &mut App) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("rulelab").heading().strong());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui
                .button("New rule…")
                .on_hover_text("Start a rule of your own, in Rust or C.")
                .clicked()
            {
                app.dialogs.ask_for_new_rule();
            }
            for (action, label) in [(Action::SaveAs, "Save as…"), (Action::Open, "Open…")] {
                if ui.button(label).on_hover_text(action.help()).clicked() {
                    action.perform(app);
                }
            }
        });
    });
    ui.add_space(2.0);
    let (rules, current) = (app.session.rules.clone(), app.session.current_id().to_owned());
    let (first, others) = rules.split_at(rules.len().min(RULE_BUTTONS));
    ui.horizontal_wrapped(|ui| {
        for (id, title) in first {
            toggle(ui, *id == current, title).clicked().then(|| app.session.select(id));
        }
        let shown = match others.iter().find(|(id, _)| *id == current) {
            Some((_, title)) => {
                let widgets = &mut ui.visuals_mut().widgets;
                widgets.inactive.weak_bg_fill = theme::ACCENT;
                title.clone()
            }
            None => format!("{} more rules", others.len()),
        };
        let width = ui.available_size_before_wrap().x.max(120.0);
        let list = ui.allocate_ui(egui::vec2(width, ui.spacing().interact_size.y), |ui| {
            ComboBox::from_id_salt("rules").selected_text(shown).width(width).truncate().show_ui(
                ui,
                |ui| {
                    for (id, title) in others {
                        ui.selectable_label(*id == current, title)
                            .clicked()
                            .then(|| app.session.select(id));
                    }
                },
            )
        });
        named(list.inner.response, "More rules");
    });
}

/// Returns whether the user wants to save one.
fn presets(ui: &mut Ui, experiment: &mut Experiment) -> bool {
    let presets = experiment.shelf.presets();
    let current = experiment.preset.as_ref().map(|preset| preset.file.name.clone());
    let distinct_title = |preset: &Arc<LoadedPreset>| match presets
        .iter()
        .filter(|other| other.title() == preset.title())
        .count()
    {
        1 => preset.title(),
        _ => format!("{} ({})", preset.title(), preset.file.stem()),
    };
    let mut chosen = None;
    section(ui, "Presets");
    ui.horizontal_wrapped(|ui| {
        for preset in presets.iter().filter(|preset| preset.preset.button.is_some()) {
            let button = toggle(ui, Some(&preset.file.name) == current.as_ref(), &preset.title());
            if with_help(button, preset.config.about.as_deref().unwrap_or_default()).clicked() {
                chosen = Some(preset);
            }
        }
    });
    let unpinned = experiment.preset.as_ref().filter(|preset| preset.preset.button.is_none());
    let shown = unpinned
        .map_or_else(|| format!("All presets ({})", presets.len()), |preset| preset.title());
    let saves = ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let saves =
                ui.button("Save as preset…").on_hover_text(Action::SavePreset.help()).clicked();
            let list = ComboBox::from_id_salt("presets")
                .selected_text(shown)
                .width(ui.available_width())
                .truncate();
            let list = list.show_ui(ui, |ui| {
                for preset in &presets {
                    let item = ui.selectable_label(
                        Some(&preset.file.name) == current.as_ref(),
                        distinct_title(preset),
                    );
                    if with_help(item, preset.config.about.as_deref().unwrap_or_default()).clicked()
                    {
                        chosen = Some(preset);
                    }
                }
            });
            named(list.response, "All presets");
            saves
        })
    });
    if let Some(about) = experiment.config.about.as_deref().filter(|about| !about.trim().is_empty())
    {
        // The rest is in the About window.
        let mut text = egui::text::LayoutJob::default();
        note(about.trim()).append_to(&mut text, ui.style(), Default::default(), Align::Min);
        text.wrap.max_rows = 4;
        ui.label(text);
    }
    if let Some(preset) = chosen {
        experiment.choose(preset.clone());
    }
    saves.inner.inner
}

fn world(ui: &mut Ui, experiment: &mut Experiment) {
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

fn files(ui: &mut Ui, app: &mut App) {
    section(ui, "Live files");
    let workbench = app.session.workbench().clone();
    let controls = format!("presets/{}/controls.toml", app.session.current_id());
    let preset = app
        .session
        .experiment()
        .and_then(|experiment| Some(experiment.preset.as_ref()?.file.clone()));
    let source = app.session.source_file();
    let named = app.session.experiment().map(|own| own.named_files()).unwrap_or_default();
    ui.horizontal_wrapped(|ui| {
        let mut button = |label: &str, name: Option<&str>| {
            let help = format!(
                "Opens {} in your editor. Save it to see the change here.",
                name.unwrap_or_default()
            );
            ui.add_enabled(name.is_some(), Button::new(label)).on_hover_text(help).clicked()
        };
        if button("Edit preset", preset.as_ref().map(|file| &*file.name))
            && let Some(file) = &preset
        {
            app.editor.open(file.path.clone().map_or_else(|| workbench.editable(&file.name), Ok));
        }
        if button("Edit controls", Some(&controls)) {
            app.editor.open(workbench.editable(&controls));
        }
        if let Some(source) = source
            && button("Edit source", Some(&source))
        {
            app.editor.open(workbench.editable(&source));
        }
        for file in named {
            let name = file.as_ref().map_or_else(String::clone, |path| workbench.name_of(path));
            let label = format!("Edit {}", name.rsplit(['/', '\\']).next().unwrap_or_default());
            if button(&label, Some(&name)) {
                app.editor.open(file.or_else(|name| workbench.editable(&name)));
            }
        }
    });
    ui.add(
        egui::Label::new(note(format!("Watching {}", workbench.dir.display()))).selectable(true),
    );
}

//! The panel's section for selecting, pasting and undoing.

use egui::{Button, ComboBox, Ui};

use crate::session::Direction;
use crate::ui::actions::Action;
use crate::ui::app::App;
use crate::ui::canvas::selection::Floating;
use crate::ui::widgets::{named, section};
use crate::world::{Clip, Transform};

pub fn show(ui: &mut Ui, app: &mut App) {
    let state = app.session.state();
    let Some((experiment, canvas, session)) = app.current() else { return };
    let selection = &mut canvas.selection;
    let selected = selection.area.is_some();
    let floats = selection.floating.is_some();

    let mut chosen = None;
    let mut button = |ui: &mut Ui, action: Action, button: Button, enabled: bool| {
        if ui.add_enabled(enabled, button).on_hover_text(action.help()).clicked() {
            chosen = Some(action);
        }
    };
    section(ui, "Edit");
    ui.horizontal_wrapped(|ui| {
        button(ui, Action::Select, Button::new("Select").selected(selection.active), true);
        button(ui, Action::History(Direction::Undo), Button::new("Undo"), state.can_undo);
        button(ui, Action::History(Direction::Redo), Button::new("Redo"), state.can_redo);
        button(ui, Action::Paste, Button::new("Paste"), true);
        if experiment.traits.pure && experiment.traits.fields.is_empty() {
            button(ui, Action::Identify, Button::new("Identify"), true);
        }
        let presets = experiment.presets.presets();
        let stamps: Vec<_> = presets
            .iter()
            .filter_map(|preset| Some((preset.title(), preset.config.start.cells.as_ref()?)))
            .collect();
        if stamps.is_empty() {
            return;
        }
        let list =
            ComboBox::from_id_salt("stamps").selected_text("Stamp").width(80.0).show_ui(ui, |ui| {
                for (title, cells) in stamps {
                    if named(ui.selectable_label(false, &title), &format!("Stamp {title}"))
                        .clicked()
                    {
                        match Clip::of(cells, &experiment.traits.fields) {
                            Ok(clip) => selection.floating = Some(Floating { clip, text: None }),
                            Err(cause) => session.report(cause),
                        }
                    }
                }
            });
        named(list.response, "Stamps").on_hover_text("Places a copy of a preset's pattern.");
    });
    if selected || floats {
        ui.horizontal_wrapped(|ui| {
            for (turn, label) in [
                (Transform::Clockwise, "Rotate"),
                (Transform::LeftRight, "Flip left-right"),
                (Transform::UpDown, "Flip up-down"),
            ] {
                button(ui, Action::Transform(turn), Button::new(label), true);
            }
        });
    }
    if selected && !floats {
        ui.horizontal_wrapped(|ui| {
            let actions = [
                (Action::Cut, "Cut"),
                (Action::Copy, "Copy"),
                (Action::Delete, "Delete"),
                (Action::Fill, "Fill"),
                (Action::FillAtRandom, "Random fill"),
            ];
            for (action, label) in actions {
                button(ui, action, Button::new(label), true);
            }
        });
    }
    if let Some(action) = chosen {
        action.perform(app);
    }
}

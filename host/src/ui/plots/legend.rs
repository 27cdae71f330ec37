//! The curves' names and values: below the plots, and beside the pointer.

use std::collections::BTreeSet;

use egui::{Label, RichText, ScrollArea, Sense, Ui};

use super::chart::Chart;
use super::curve::Curve;
use crate::ui::widgets::{grouped, named, note, swatch};
use crate::world::{Observable, Sample};

const ROW_HEIGHT: f32 = 19.0;

pub struct Legend {
    /// The names of the observables whose curves are hidden.
    hidden: BTreeSet<String>,
}

impl Default for Legend {
    fn default() -> Self {
        // The background would dwarf the other states.
        Self { hidden: [Observable::Count(0).name()].into() }
    }
}

impl Legend {
    pub fn is_shown(&self, curve: &Curve) -> bool {
        !self.hidden.contains(&curve.observable.name())
    }

    /// `all` are the curves that the rule has, of which some are `listed`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        listed: &[&Curve],
        all: &[&Curve],
        sample: Option<&Sample>,
    ) {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = ROW_HEIGHT;
        let list = ScrollArea::vertical()
            .id_salt("legend")
            .auto_shrink(false)
            .min_scrolled_height(3.0 * ROW_HEIGHT);
        list.show_rows(ui, ROW_HEIGHT, listed.len(), |ui, rows| {
            for curve in &listed[rows] {
                let name = curve.observable.name();
                let place = row(ui, curve, self.is_shown(curve), sample);
                let response = ui.interact(place, ui.scope_id().with(&name), Sense::click());
                let help =
                    "Click to show or hide its line. Right-click to show only this one, or all.";
                let response =
                    named(response, &format!("Line of {}", curve.label)).on_hover_text(help);
                if response.secondary_clicked() {
                    self.show_alone_or_all(curve, all);
                } else if response.clicked() && !self.hidden.remove(&name) {
                    self.hidden.insert(name);
                }
            }
        });
    }

    /// Changes only the plot that `curve` is in.
    fn show_alone_or_all(&mut self, curve: &Curve, all: &[&Curve]) {
        let is_beside = |other: &&Curve| {
            other.observable != curve.observable
                && other.observable.is_measure() == curve.observable.is_measure()
        };
        let others: BTreeSet<String> =
            all.iter().copied().filter(is_beside).map(|other| other.observable.name()).collect();
        if self.is_shown(curve) && others.is_subset(&self.hidden) {
            self.hidden
                .retain(|name| !others.contains(name) || Self::default().hidden.contains(name));
        } else {
            self.hidden.extend(others);
            self.hidden.remove(&curve.observable.name());
        }
    }
}

/// Returns its place.
fn row(ui: &mut Ui, curve: &Curve, is_shown: bool, sample: Option<&Sample>) -> egui::Rect {
    let label = if is_shown {
        RichText::new(&curve.label).small()
    } else {
        note(&curve.label).strikethrough()
    };
    let value = sample.and_then(|sample| curve.text(sample)).unwrap_or_default();
    let row = ui.horizontal(|ui| {
        swatch(ui, curve.color, 13.0, Sense::hover());
        egui::Sides::new().height(ROW_HEIGHT).show(
            ui,
            |ui| ui.add(Label::new(label).truncate()),
            |ui| {
                ui.add_space(10.0);
                ui.label(note(value));
            },
        );
    });
    row.response.rect
}

/// Lists the largest of the `curves`. The legend has the rest.
pub fn tooltip(ui: &mut Ui, chart: &Chart, sample: &Sample, curves: &[&Curve]) {
    const MOST_LISTED: usize = 12;
    const MOST_MARKS: usize = 4;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.label(format!("At generation {}", grouped(sample.generation.into())));
    let value = |index: usize| curves[index].observable.read(sample).unwrap_or(f64::MIN);
    let mut listed: Vec<usize> = (0..curves.len()).collect();
    listed.sort_by(|&a, &b| value(b).total_cmp(&value(a)));
    listed.truncate(MOST_LISTED);
    listed.sort_unstable();
    for curve in listed.into_iter().map(|index| curves[index]) {
        ui.horizontal(|ui| {
            swatch(ui, curve.color, 13.0, Sense::hover());
            let text = curve.text(sample).unwrap_or_else(|| "not known".into());
            ui.label(note(format!("{}: {text}", curve.label)));
        });
    }
    let marks: Vec<_> = chart.marks_near(sample.generation).collect();
    for mark in &marks[marks.len().saturating_sub(MOST_MARKS)..] {
        ui.label(note(format!("From {} on: {}", grouped(mark.generation.into()), mark.text)));
    }
}

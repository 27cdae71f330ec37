//! The plots of each state's count and of activity, and their legend.

use std::collections::BTreeSet;

use egui::{Color32, Label, RichText, ScrollArea, Sense, Ui, vec2};
use egui_plot::{GridInput, GridMark, Line, LineStyle, Plot, PlotUi, Points, VLine};

use super::theme;
use super::widgets::{color32, grouped, named, note, section, state_name, swatch};
use crate::session::ExperimentState;
use crate::world::Sample;

/// The most points that the lines of one plot have together.
const MOST_POINTS: usize = 12_000;
const MOST_POINTS_IN_A_LINE: usize = 500;
/// How many samples "Recent" shows.
const RECENT: usize = 300;
/// With more states, the legend leaves out those that are not in the plot, and lists the absent last.
const FEW_STATES: usize = 8;
const LEGEND_ROW: f32 = 19.0;

pub struct Plots {
    pub recent: bool,
    hidden: BTreeSet<usize>,
}

impl Default for Plots {
    fn default() -> Self {
        // The background would dwarf the others.
        Self { recent: false, hidden: [0].into() }
    }
}

impl Plots {
    pub fn show(&mut self, ui: &mut Ui, experiment: &ExperimentState, height: f32) {
        let series = experiment.series.read();
        let all = series.samples();
        let position = experiment.position;
        let now = all.partition_point(|sample| sample.generation <= position);
        let samples = if self.recent {
            let first = now.saturating_sub(RECENT);
            &all[first..all.len().min(first + RECENT)]
        } else {
            all
        };
        let colors: Vec<Color32> = experiment.colors().into_iter().map(color32).collect();
        let states: Vec<usize> =
            (0..colors.len()).filter(|state| !self.hidden.contains(state)).collect();
        let shown = spread(samples, (MOST_POINTS / states.len().max(1)).min(MOST_POINTS_IN_A_LINE));
        // With hundreds of states, most are usually absent.
        let occurs = |state: &usize| shown.iter().any(|sample| sample.count(*state) > Some(0));
        let states: Vec<usize> = states.into_iter().filter(occurs).collect();
        let listed = |state: &usize| colors.len() <= FEW_STATES || *state == 0 || occurs(state);
        let mut listed: Vec<usize> = (0..colors.len()).filter(listed).collect();
        if colors.len() > FEW_STATES {
            // Looking back a little keeps the rows of a running world from jumping about.
            let lately = &all[now.saturating_sub(if experiment.is_running { 30 } else { 1 })..now];
            let is_absent =
                |state: &usize| lately.iter().all(|sample| sample.count(*state) == Some(0));
            listed.sort_by_cached_key(is_absent);
        }
        let cursor = if position < *experiment.span.end() { Some(position) } else { None };

        section(ui, "Cells in each state");
        let pointed = plot(ui, "counts", 0.62 * height, samples, cursor, grouped_briefly, |plot| {
            for &state in &states {
                line(plot, &shown, colors[state], |sample| Some(sample.count(state)? as f64));
            }
        });
        if let Some((response, sample)) = &pointed {
            response.clone().on_hover_ui_at_pointer(|ui| tooltip(ui, experiment, sample, &states));
        }
        section(ui, "Activity: cells that changed");
        let percent = |share: f64| format!("{}%", (share * 1e5).round() / 1e3);
        let on_activity = plot(ui, "activity", 0.38 * height, samples, cursor, percent, |plot| {
            line(plot, &spread(samples, MOST_POINTS_IN_A_LINE), theme::HIGHLIGHT, |sample| {
                sample.activity
            });
        });
        if let Some((response, sample)) = &on_activity {
            response.clone().on_hover_ui_at_pointer(|ui| tooltip(ui, experiment, sample, &[]));
        }
        let sample = pointed.or(on_activity).map(|(_, sample)| sample).or(all[..now].last());
        self.legend(ui, experiment, &listed, sample);
    }

    fn legend(
        &mut self,
        ui: &mut Ui,
        experiment: &ExperimentState,
        listed: &[usize],
        sample: Option<&Sample>,
    ) {
        let colors = experiment.colors();
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = LEGEND_ROW;
        let list = ScrollArea::vertical()
            .id_salt("legend")
            .auto_shrink(false)
            .min_scrolled_height(3.0 * LEGEND_ROW);
        list.show_rows(ui, LEGEND_ROW, listed.len(), |ui, rows| {
            for &state in &listed[rows] {
                let name = state_name(&experiment.traits, state);
                let hidden = self.hidden.contains(&state);
                let count = sample.and_then(|sample| sample.count(state)).map(grouped);
                let row = ui.horizontal(|ui| {
                    swatch(ui, colors[state], 13.0, Sense::hover());
                    let text = |text: &str| {
                        if hidden {
                            note(text).strikethrough()
                        } else {
                            RichText::new(text).small()
                        }
                    };
                    egui::Sides::new().height(LEGEND_ROW).show(
                        ui,
                        |ui| ui.add(Label::new(text(&name)).truncate()),
                        |ui| {
                            ui.add_space(10.0);
                            ui.label(note(count.unwrap_or_default()));
                        },
                    );
                });
                let row = ui.interact(row.response.rect, ui.scope_id().with(state), Sense::click());
                let help =
                    "Click to show or hide its line. Right-click to show only this one, or all.";
                let row = named(row, &format!("Line of {name}")).on_hover_text(help);
                if row.secondary_clicked() {
                    let others: BTreeSet<usize> =
                        (0..256).filter(|&other| other != state).collect();
                    self.hidden =
                        if self.hidden == others { Self::default().hidden } else { others };
                } else if row.clicked() && hidden {
                    self.hidden.remove(&state);
                } else if row.clicked() {
                    self.hidden.insert(state);
                }
            }
        });
    }
}

/// Thins the samples to about `most`, at generations that stay the same while the run grows.
fn spread(samples: &[Sample], most: usize) -> Vec<&Sample> {
    let [first, .., last] = samples else { return samples.iter().collect() };
    // The stride is odd, so that a period of two still shows.
    let stride = ((last.generation - first.generation) / most as u64 + 1).next_power_of_two() | 1;
    if samples.len() <= most {
        return samples.iter().collect();
    }
    let mut shown = Vec::new();
    let mut rest = samples;
    while let [sample, ..] = rest {
        // On the plane, a sample without activity is often followed by one with it.
        match rest.get(1) {
            Some(next) if sample.activity.is_none() => shown.push(next),
            _ => shown.push(sample),
        }
        let due = (sample.generation / stride + 1).saturating_mul(stride);
        rest = &rest[rest.partition_point(|later| later.generation < due).max(1)..];
    }
    shown.push(last);
    shown
}

/// Returns the sample under the pointer.
fn plot<'a>(
    ui: &mut Ui,
    name: &str,
    height: f32,
    samples: &'a [Sample],
    cursor: Option<u64>,
    format_value: impl Fn(f64) -> String,
    lines: impl FnOnce(&mut PlotUi),
) -> Option<(egui::Response, &'a Sample)> {
    let first = samples.first().map_or(0.0, |sample| sample.generation as f64);
    let last = samples.last().map_or(0.0, |sample| sample.generation as f64);
    let plot = Plot::new(name)
        .height(height)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_x(false)
        .show_y(false)
        .include_x(first)
        .include_x(last.max(first + 10.0))
        .include_y(0.0)
        .include_y(0.01)
        .set_margin_fraction(vec2(0.0, 0.05))
        .grid_spacing(4.0..=500.0)
        .x_grid_spacer(|input| marks(input, 4.5))
        // Labels that would overlap are all left out.
        .y_grid_spacer(move |input| marks(input, f64::from((height - 40.0) / 19.0).clamp(2.0, 7.0)))
        .custom_x_axes(vec![
            egui_plot::AxisHints::new_x()
                .label_spacing(10.0..=11.0)
                .formatter(|mark, _| grouped_briefly(mark.value)),
        ])
        .custom_y_axes(vec![
            egui_plot::AxisHints::new_y()
                .min_thickness(42.0)
                .label_spacing(8.0..=9.0)
                .formatter(move |mark, _| format_value(mark.value)),
        ]);
    let shown = plot.show(ui, |plot| {
        lines(plot);
        let mark = |generation: u64| VLine::new("", generation as f64).color(theme::MUTED);
        if let Some(cursor) = cursor {
            plot.vline(mark(cursor).style(LineStyle::dashed_dense()));
        }
        if !plot.response().hovered() {
            return None;
        }
        let x = plot.pointer_coordinate()?.x;
        let after = samples.partition_point(|sample| (sample.generation as f64) < x);
        let distance = |sample: &&Sample| (sample.generation as f64 - x).abs();
        let sample = (samples[after.saturating_sub(1)..].iter().take(2))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        plot.vline(mark(sample.generation));
        Some(sample)
    });
    Some((named(shown.response, &format!("Plot of {name}")), shown.inner?))
}

/// Round numbers, with at most this many gaps in the whole range.
fn marks(GridInput { bounds: (min, max), .. }: GridInput, gaps: f64) -> Vec<GridMark> {
    let least = (max - min) / gaps;
    let unit = 10f64.powf(least.log10().floor());
    let step_size =
        unit * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * unit >= least).unwrap_or(10.0);
    // Adding zero turns -0 into 0, which would otherwise be labeled with its sign.
    let values =
        (0..8).map(|index| ((min / step_size).ceil() + f64::from(index)) * step_size + 0.0);
    values.filter(|&value| value <= max).map(|value| GridMark { value, step_size }).collect()
}

fn line(
    plot: &mut PlotUi,
    samples: &[&Sample],
    color: Color32,
    value: impl Fn(&Sample) -> Option<f64>,
) {
    let point = |sample: &&Sample| Some([sample.generation as f64, value(sample)?]);
    let points: Vec<[f64; 2]> = samples.iter().filter_map(point).collect();
    if points.len() == 1 {
        return plot.points(Points::new("", points).color(color).radius(2.5).allow_hover(false));
    }
    // A dark color needs a rim to show on the dark plot.
    if color.r().max(color.g()).max(color.b()) < 90 {
        plot.line(Line::new("", points.clone()).color(theme::MUTED).width(3.0).allow_hover(false));
    }
    plot.line(Line::new("", points).color(color).width(1.5).allow_hover(false));
}

/// Lists the most numerous of the `states`. The legend has the rest.
fn tooltip(ui: &mut Ui, experiment: &ExperimentState, sample: &Sample, states: &[usize]) {
    const MOST_LISTED: usize = 12;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.spacing_mut().interact_size.y = LEGEND_ROW;
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.label(format!("At generation {}", grouped(sample.generation.into())));
    if let Some(activity) = sample.activity {
        ui.label(note(format!("{:.2}% changed", 100.0 * activity)));
    }
    let mut listed = states.to_vec();
    listed.sort_by_key(|&state| std::cmp::Reverse(sample.count(state)));
    listed.truncate(MOST_LISTED);
    listed.sort_unstable();
    let colors = experiment.colors();
    for state in listed {
        ui.horizontal(|ui| {
            swatch(ui, colors[state], 13.0, Sense::hover());
            let count = grouped(sample.count(state).unwrap_or(0));
            ui.label(note(format!("{}: {count}", state_name(&experiment.traits, state))));
        });
    }
}

/// 12500 as "12.5k". Marks between whole numbers stay blank.
fn grouped_briefly(number: f64) -> String {
    match number {
        _ if number < 0.0 || number.fract() != 0.0 => String::new(),
        ..1e4 => format!("{number}"),
        ..1e6 => format!("{}k", number / 1e3),
        ..1e9 => format!("{}M", number / 1e6),
        _ => format!("{number:.2e}"),
    }
}
